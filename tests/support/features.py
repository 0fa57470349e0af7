"""The table of features by host in docs/hosts.md, which decides the hosts that each test runs in."""

import re

from support.scratch import ROOT


def table():
    """By feature, the titles of the hosts that have a tick."""
    section = (ROOT / "docs/hosts.md").read_text().split("## Features\n")[1].split("\n## ")[0]
    head, _, *rows = (
        [cell.strip() for cell in row.split("|")] for row in re.findall(r"^\|(.*)\|$", section, re.M)
    )
    return {row[0]: [host for host, cell in zip(head, row, strict=True) if "✓" in cell] for row in rows}
