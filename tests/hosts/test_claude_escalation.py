"""Failing tools in the real Claude Code."""

import pytest
from support.claude_code import NEWEST, OLDEST_WITH_MODS, agent_call
from support.prompts import BULK, HAIKU, HARD, SONNET, TINY

FAILS = {"tool": "Bash", "input": {"command": "ls no-such-file"}}
DENIED = {"tool": "Write", "input": {"file_path": "notes.txt", "content": "x"}}


@pytest.mark.parametrize("version", [NEWEST, OLDEST_WITH_MODS])
def test_failing_tools_move_the_turn_up(home, claude):
    claude.api.script = {TINY: [FAILS, FAILS, FAILS, FAILS, "done"]}
    claude.run(TINY)
    assert [request.model.split("-")[1] for request in claude.api.turns()] == ["haiku"] * 3 + ["sonnet"] * 2
    assert home.report("why")["trouble"] == "failing_tools"
    assert home.failures() == {}


def test_failing_tools_move_a_subagent_up(claude):
    claude.api.script = {HARD: [agent_call(BULK), "done"], BULK: [FAILS, FAILS, FAILS, "found"]}
    claude.run(HARD)
    assert [request.model for request in claude.api.turns(agents=True)] == [HAIKU] * 3 + [SONNET]


def test_calls_that_were_not_allowed_are_no_failures(claude):
    claude.api.script = {TINY: [DENIED, DENIED, DENIED, "done"]}
    claude.run(TINY, "--permission-mode", "default")
    requests = claude.api.turns()
    assert requests[-1].text.count("is_error") == 3
    assert [request.model for request in requests] == [HAIKU] * 4
