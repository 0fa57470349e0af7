"""Where the mod is not alive, the command hooks take over."""

import json

import pytest
from support.claude_code import NEWEST, OLDEST, WITHOUT_MODS, agent_call
from support.prompts import BULK, HARD, STANDARD, TINY

pytestmark = pytest.mark.parametrize("version", [NEWEST, WITHOUT_MODS, OLDEST])


@pytest.fixture(autouse=True)
def mod_that_no_longer_loads(home, claude, version):
    if version == NEWEST:
        mod = home.path / ".claude/skills/farebox/hooks/mod.js"
        mod.write_text(mod.read_text().replace("'turn.start'", "'turn.renamed'"))


def test_subagents_are_routed_and_every_request_is_booked(home, claude):
    claude.api.script = {HARD: [agent_call(BULK, "general-purpose"), "done"], BULK: ["the subagent's result"]}
    claude.ask(HARD, "--model", "opus")
    [subagent] = claude.api.turns(agents=True)
    assert "haiku" in subagent.model
    assert "the subagent's result" in claude.api.turns()[-1].text
    assert all("opus" in request.model for request in claude.api.turns())
    assert [(row["route"], row["by_hook"]) for row in home.rows("decisions")] == [
        ("main", 1),
        ("sub:general-purpose", 1),
    ]
    assert len(home.rows("requests")) == 3
    assert home.failures() == {}
    assert "ran without the mod" in home.run("doctor").stdout


def test_a_route_sets_a_subagents_effort(home, claude, version):
    home.ok("set", "sub:Explore", "sonnet", "low")
    claude.api.script = {HARD: [agent_call(BULK), "done"]}
    claude.ask(HARD)
    [subagent] = claude.api.turns(agents=True)
    assert "sonnet" in subagent.model
    assert version != NEWEST or subagent.choice[1] == "low"


def test_work_is_delegated_and_only_the_user_sees_the_routed_line(home, claude):
    home.ok("preset", "strong-base")
    claude.ask(STANDARD, "--model", "opus")
    assert claude.api.turns()[-1].text.count('Agent tool with model \\"sonnet\\"') == 1
    claude.ask(TINY, "--continue", "--model", "opus")
    assert claude.api.turns()[-1].text.count("[farebox]") == 1
    assert not any("routed:" in request.text for request in claude.api.requests)
    [transcript] = (home.path / ".claude/projects").glob("*/*.jsonl")
    shown = [line.get("attachment", {}) for line in map(json.loads, transcript.read_text().splitlines())]
    notices = [each["content"] for each in shown if each.get("type") == "hook_system_message"]
    assert [notice.split(" (")[0] for notice in notices] == ["routed: sonnet subagent", "routed: inline"]
