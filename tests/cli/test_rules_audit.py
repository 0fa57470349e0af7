"""`farebox rules audit` holds past edits and commands to today's rules."""

import shutil

import pytest
from support.calls import Conversation

RULES = "# Rules\n\n- Never use `console.log`.\n- Never run `git stash`.\n"


@pytest.fixture
def past(home):
    (home.project / "CLAUDE.md").write_text(RULES)
    return Conversation(home, home.path / ".claude/projects/p/one.jsonl")


def counts(home, *args):
    report = home.report("rules", "audit", *args)
    return report["checked"], report["blocked"]


def test_each_block_is_listed_by_rule(home, past):
    past.edit("a.ts", "console.log(1)")
    past.edit("a.ts", "log(1)")
    past.bash("git stash && make")
    past.bash("cd src; git stash")
    past.bash("git stash", failed=True)
    past.call("Read", {"file_path": str(home.project / "a.ts")})
    report = home.report("rules", "audit")
    assert [report[key] for key in ("checked", "edits", "commands", "blocked")] == [4, 2, 2, 3]
    assert [(rule["rule"], rule["count"]) for rule in report["rules"]] == [
        ("CLAUDE.md:4", 2),
        ("CLAUDE.md:3", 1),
    ]
    assert [(each["tool"], each["path"], each["excerpt"]) for each in report["breaches"]] == [
        ("Edit", "a.ts", "console.log(1)"),
        ("Bash", None, "git stash && make"),
        ("Bash", None, "cd src; git stash"),
    ]
    screen = home.ok("rules", "audit")
    assert "CLAUDE.md:4: 2 blocks" in screen
    assert f"{report['breaches'][1]['time'][:10]}  runs `git stash`" in screen
    assert "Of 2 accepted edits and 2 commands, today's rules would block 3 (75.0%)." in screen
    home.ok("rules", "mute", "CLAUDE.md:4")
    assert counts(home) == (4, 1)


def test_an_edit_is_read_with_the_file_as_it_was_then(home, past):
    past.edit("a.ts", "console.log(1)", "old", details={"originalFile": "/*\r\nold\r\n*/\r\n"})
    past.write("b.ts", "console.log(1)\nx\n", details={"type": "update", "originalFile": "console.log(1)\n"})
    past.write("c.ts", "console.log(1)\n", details={"type": "update", "originalFile": None})
    assert counts(home) == (3, 0)
    past.write("d.ts", "console.log(1)\n", details={"type": "create", "originalFile": None})
    assert counts(home) == (4, 1)


def test_a_call_counts_once_and_only_in_its_own_repository(home, past):
    past.bash("git stash")
    shutil.copy(past.path, past.path.with_name("resumed.jsonl"))
    Conversation(home, past.path.parent / "one/subagents/agent-a.jsonl", home.project / "src").bash("make")
    Conversation(home, past.path.with_name("other.jsonl"), home.root / "project2").bash("git stash")
    assert counts(home) == (2, 1)


def test_damaged_lines_and_windows_line_ends_change_nothing(home, past):
    past.bash("git stash")
    lines = past.path.read_bytes().replace(b"\n", b'\r\n{"tool_use\r\n')
    past.path.write_bytes(b"\xef\xbb\xbf" + lines)
    assert counts(home) == (1, 1)


def test_days(home, past):
    past.bash("git stash", days_ago=10)
    past.bash("make", days_ago=1)
    assert counts(home, "--days", "3") == (1, 0)
    assert counts(home, "--days", "36500") == (2, 1)
    for days in ("0", "x", "1.5", "9" * 30):
        assert "--days takes a whole number" in home.error("rules", "audit", "--days", days)


def test_no_history(home):
    assert "no edit or command" in home.ok("rules", "audit")
