"""The manual lists all that the program has, and its links hold."""

import re

from support.scratch import ROOT


def first_cells(page):
    """The code in each row's first cell, in the page's first section."""
    section = (ROOT / "docs" / page).read_text().split("\n## ")[0]
    return [re.findall(r"`([^`]+)`", cell) for cell in re.findall(r"^\| (.*?) \| ", section, re.MULTILINE)]


def test_every_command_is_listed():
    table = re.findall(r"&command_(\w+),", (ROOT / "src/cli/command.c").read_text())
    listed = {code.split()[0] for row in first_cells("commands.md") for code in row}
    assert len(table) > 25 and set(table) - listed == set()


def test_every_setting_is_listed(home):
    listed = set()
    for row in first_cells("settings.md"):
        group = ""
        for code in row:
            key = group + code if code.startswith(".") else code
            group = group if code.startswith(".") else key.rpartition(".")[0]
            listed.add(re.sub("[A-Z]+", "*", key))
    keys = {re.sub("[A-Z]+", "*", row["key"]) for row in home.report("config", "--keys")["keys"]}
    assert {key for key in keys if key not in listed and ".".join(key.split(".")[:2]) not in listed} == set()


def test_the_architecture_page_places_every_folder():
    page = (ROOT / "docs/architecture.md").read_text()
    folders = {f"{path.parent.relative_to(ROOT)}/" for path in (ROOT / "src").glob("*/**/*.*")}
    assert len(folders) > 20 and set(re.findall(r"`(src/[\w/]+/)`", page)) == folders
    files = {path.name for path in (ROOT / "src").rglob("*.[ch]")}
    assert set(re.findall(r"[`/](\w+\.[ch])`", page)) - files == set()


def anchors_in(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


def test_every_link_leads_somewhere():
    broken = []
    for page in [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")]:
        for name, anchor in re.findall(r"\]\((?!https?:)([^)#\s]*)(?:#([^)]+))?\)", page.read_text()):
            target = page.parent / name if name else page
            if not target.exists() or (anchor and anchor not in anchors_in(target)):
                broken.append((page.name, name, anchor))
    assert broken == []
