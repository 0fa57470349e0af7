"""docs/commands.md lists all that the program has."""

import re

from support.scratch import ROOT


def first_cells(heading):
    """The code in each row's first cell, in the table under `heading`."""
    section = (ROOT / "docs/commands.md").read_text().split(f"{heading}\n")[1].split("\n## ")[0]
    return [re.findall(r"`([^`]+)`", cell) for cell in re.findall(r"^\| (.*?) \| ", section, re.MULTILINE)]


def test_every_command_is_listed():
    table = re.findall(r"&command_(\w+),", (ROOT / "src/cli/command.c").read_text())
    listed = {code.split()[0] for row in first_cells("# Commands and settings") for code in row}
    assert len(table) > 25 and set(table) - listed == set()


def test_every_setting_is_listed(home):
    listed = set()
    for row in first_cells("## Settings"):
        group = ""
        for code in row:
            key = group + code if code.startswith(".") else code
            group = group if code.startswith(".") else key.rpartition(".")[0]
            listed.add(re.sub("[A-Z]+", "*", key))
    keys = {re.sub("[A-Z]+", "*", row["key"]) for row in home.report("config", "--keys")["keys"]}
    assert {key for key in keys if key not in listed and ".".join(key.split(".")[:2]) not in listed} == set()
