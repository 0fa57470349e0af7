"""A package changes under the copy that hosts run, and that copy under a running `serve`."""

import json
import shutil

import pytest
from support import packages, scratch
from support.packages import LATER, version_of
from support.prompts import TINY
from support.waiting import wait_until


@pytest.fixture
def prefix(home, monkeypatch):
    """Set up from a package whose command is a link into its version's folder, as Homebrew's is."""
    command = home.root / "bin/farebox"
    command.parent.mkdir()
    command.symlink_to(packages.install(home.root / "version 1"))
    monkeypatch.setattr(scratch, "FAREBOX", command)
    home.ok("init", "--yes", "--host", "claude", "--preset", "auto", "--no-statusline")
    monkeypatch.setattr(scratch, "FAREBOX", home.data / "program/farebox")
    return home.root / "version 1"


def program_finding(home):
    checks = json.loads(home.run("doctor", "--json").stdout)["checks"]
    return next(check["finding"] for check in checks if check["subject"] == "program")


def test_the_packages_command_is_not_hidden_by_a_link_to_the_copy(home, prefix):
    assert "already in place" in home.ok("init", "--yes", "--host", "claude", "--no-statusline")
    assert not (home.path / ".local/bin").exists()
    manifest = json.loads((home.path / ".claude/skills/farebox/.claude-plugin/plugin.json").read_text())
    assert manifest["version"] == version_of(prefix / "bin/farebox")
    home.ok("uninstall", "--yes")
    assert not (home.data / "program").exists()


@pytest.mark.parametrize("by_hook", [False, True])
def test_the_next_conversation_takes_up_a_changed_package(home, prefix, by_hook):
    running = home.serve()
    assert running.ask(TINY) == ("haiku", "low")
    mod = home.path / ".claude/skills/farebox/hooks/mod.js"
    current = mod.read_text()
    mod.write_text("// an older version's")
    (home.path / ".codex").mkdir()  # a host that was never set up
    packages.upgrade(prefix)
    if by_hook:
        (home.root / "bin/farebox").unlink()
        (home.root / "bin/farebox").symlink_to(prefix.rename(home.root / "version 2") / "bin/farebox")
    assert "has changed" in program_finding(home)

    if by_hook:
        home.hook("SessionStart", source="startup", env={"PATH": ""})
    else:
        home.serve(session="next").send("start")
    wait_until(lambda: "has changed" not in program_finding(home))
    assert mod.read_text() == current
    assert running.route("version")["text"].strip() == f"farebox {LATER}"
    assert running.ask(TINY) == ("haiku", "low")
    assert len(home.rows("decisions")) == 2 and home.failures() == {}
    assert not list((home.path / ".codex").iterdir()) and not (home.path / ".claude/settings.json").exists()


def test_serve_outlives_its_package_and_its_own_files(home, prefix):
    running = home.serve()
    assert running.ask(TINY) == ("haiku", "low")
    shutil.rmtree(prefix)
    running.send("start")
    assert home.failures() == {}
    home.ok("uninstall", "--yes")
    assert running.ask(TINY + " please") == ("haiku", "low")


def test_refresh_installs_nothing_new(home):
    assert "not installed; run `farebox init`" in home.error("init", "--refresh")
    assert "cannot go with --dry-run" in home.error("init", "--refresh", "--dry-run")
    assert not (home.data / "program").exists()
