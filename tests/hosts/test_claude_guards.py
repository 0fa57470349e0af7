"""The guards in the real Claude Code, with its mod and with command hooks alone."""

import json
import time

import pytest
from support.claude_code import NEWEST, OLDEST_WITH_MODS, WITHOUT_MODS, agent_call
from support.prompts import STANDARD

EACH_WAY = pytest.mark.parametrize("version", [NEWEST, OLDEST_WITH_MODS, WITHOUT_MODS])
SOURCE = "export const run = () => 1\n"


@pytest.fixture
def source(home):
    (home.project / "CLAUDE.md").write_text(
        "# Rules\n\n- Never use `console.log`.\n- Never run `npm install`.\n"
    )
    (home.project / "a.ts").write_text(SOURCE)
    return home.project / "a.ts"


def read_and_edit(path):
    change = {"file_path": str(path), "old_string": "1", "new_string": "console.log(1)"}
    return {"tool": "Read", "input": {"file_path": str(path)}}, {"tool": "Edit", "input": change}


def last_result(claude, agents=False):
    return json.dumps(claude.api.turns(agents)[-1].results()[-1])


@EACH_WAY
def test_the_file_is_unchanged_and_the_citation_is_in_the_next_request(home, claude, source):
    claude.api.script = {STANDARD: [*read_and_edit(source), "understood"]}
    claude.ask(STANDARD)
    assert source.read_text() == SOURCE and "CLAUDE.md:3" in last_result(claude)
    assert [row["outcome"] for row in home.rows("guards")] == ["blocked"]


@EACH_WAY
def test_with_nobody_there_a_repeat_goes_through(home, claude, source):
    read, edit = read_and_edit(source)
    claude.api.script = {STANDARD: [read, edit, edit, "done"]}
    claude.ask(STANDARD)
    assert "console.log" in source.read_text() and "seems to break" in claude.api.turns()[-1].text
    assert [row["outcome"] for row in home.rows("guards")] == ["blocked", "warned"]


@pytest.mark.parametrize("version", [NEWEST, WITHOUT_MODS])
def test_a_repeat_is_put_to_the_user(claude, source):
    read, edit = read_and_edit(source)
    claude.api.script = {STANDARD: [read, edit, edit, "it is edited"]}
    claude.open()
    claude.type(STANDARD)
    claude.wait_for("Do you want to")
    assert source.read_text() == SOURCE and "CLAUDE.md:3" in claude.screen()
    time.sleep(1)  # a new dialog ignores keys
    claude.tmux("send-keys", "Enter")
    claude.wait_for("it is edited")
    assert "console.log" in source.read_text()


def test_a_subagents_command(claude, source):
    brief = "Find out which packages are outdated"
    command = {"tool": "Bash", "input": {"command": "ls && npm install"}}
    claude.api.script = {brief: [command], STANDARD: [agent_call(brief)]}
    claude.ask(STANDARD)
    assert "CLAUDE.md:4" in last_result(claude, agents=True)


@EACH_WAY
def test_a_brief_is_sent_back_once(home, claude):
    home.ok("config", "--unset", "briefs")
    brief = "Implement retries for the upload client."
    first, second = (
        agent_call(brief, "general-purpose"),
        agent_call(f"{brief} Be careful.", "general-purpose"),
    )
    claude.api.script = {STANDARD: [first, second]}
    claude.ask(STANDARD)
    sent_back, started = claude.api.turns()[-1].results()
    assert "commit_policy" in json.dumps(sent_back) and not started.get("is_error")
    assert len(claude.api.turns(agents=True)) == 1


@EACH_WAY
def test_an_unchecked_claim_is_sent_back_once(home, claude):
    home.ok("config", "verify", "on")
    write = {"tool": "Write", "input": {"file_path": str(home.project / "a.py"), "content": "x = 1\n"}}
    claim = "Done. The bug is fixed and everything works."
    claude.api.script = {"[farebox] You say": [claim], STANDARD: [write, claim]}
    claude.ask(STANDARD)
    assert ["no test or build" in request.text for request in claude.api.turns()] == [False, False, True]
