"""Hints and tool subsets, as the API sees them from the real Claude Code."""

import os
import signal

import pytest
from support import skills
from support.claude_code import NEWEST, OLDEST_WITH_MODS, WITHOUT_MODS, agent_call
from support.skills import PDF, SKILLS, SLIDES

WITH_MODS = [NEWEST, OLDEST_WITH_MODS]


@pytest.fixture
def claude(home, bare_claude):
    home.ok("init", "--yes")
    skills.install(home)
    bare_claude.env["ENABLE_TOOL_SEARCH"] = "true"  # or older versions defer nothing behind a mock
    return bare_claude


def visible(request):
    return {tool["name"] for tool in request.body["tools"] if not tool.get("defer_loading")}


@pytest.mark.parametrize("version", [NEWEST, WITHOUT_MODS])
def test_a_hint_is_given_once_and_its_use_is_seen(home, claude):
    home.ok("config", "hints", "on")
    home.ok("config", "judge.second_opinion", "never")
    claude.api.script = {PDF: [{"tool": "Skill", "input": {"skill": "pdf"}}, "done"]}
    claude.run(PDF)
    assert claude.api.turns()[0].text.count('Hint: the skill \\"pdf\\"') == 1
    assert [(row["kind"], row["used"]) for row in home.rows("hints")] == [("skill", 1)]
    assert home.failures() == {}


@pytest.mark.parametrize("version", WITH_MODS)
def test_a_subset_lasts_for_the_conversation(home, claude):
    claude.api.thinks = True
    claude.api.script = {PDF: [agent_call(SLIDES, "general-purpose"), "done"]}
    claude.run(PDF, FAREBOX_LEAN="1")
    first, agent = claude.api.turns()[0], claude.api.turns(agents=True)[0]
    assert {"Agent", "Bash", "Skill", "ToolSearch"} <= visible(first)
    assert "ScheduleWakeup" not in visible(first) | visible(agent)
    assert "ScheduleWakeup" in first.text
    assert SKILLS["pdf"] in first.text and SKILLS["slides"] in agent.text
    assert "- init\\n" in first.text and "- init\\n" in agent.text

    claude.run("now schedule a wakeup and run a workflow", "--continue")
    assert claude.api.turns()[-1].body["tools"] == first.body["tools"]
    assert "- init\\n" in claude.api.turns()[-1].text
    assert "thinking" in {block["type"] for m in claude.api.turns()[-1].body["messages"] if m["role"] == "assistant" for block in m["content"]}

    claude.run("try it another way", "--continue", "--fork-session")
    claude.api.side_reply = "<summary>The files are merged.</summary>"
    claude.run("/compact", "--continue")
    claude.run(SLIDES, "--continue")
    assert claude.api.turns()[-1].body["tools"] == first.body["tools"]
    assert [request.fault for request in claude.api.requests if request.fault] == []
    assert home.failures() == {}


def test_a_deferred_tool_comes_back_by_name(claude):
    search = {"tool": "ToolSearch", "input": {"query": "select:ScheduleWakeup"}}
    claude.api.script = {PDF: [search, "done"]}
    claude.run(PDF, FAREBOX_LEAN="1")
    first, second = claude.api.turns()
    assert "ScheduleWakeup" not in visible(first)
    assert {"type": "tool_reference", "tool_name": "ScheduleWakeup"} in second.results()[0]["content"]
    assert "ScheduleWakeup" in {tool["name"] for tool in second.body["tools"]}


def test_a_conversation_that_began_whole_stays_whole(claude):
    claude.api.thinks = True
    claude.run(PDF)
    claude.run(SLIDES, "--continue", FAREBOX_LEAN="1")
    first, second = claude.api.turns()
    assert "ScheduleWakeup" in visible(first)
    assert (second.body["tools"], second.fault) == (first.body["tools"], None)


def test_the_subset_outlasts_its_child_and_a_clear(home, claude):
    home.ok("config", "tools.subset", "on")
    home.wrap_child(f'echo $$ > "{home.root}/child"')
    claude.api.thinks = True
    claude.open()
    claude.converse(PDF)
    os.kill(int((home.root / "child").read_text()), signal.SIGKILL)
    claude.converse("and compress the result")
    claude.type("/clear")
    claude.wait_until(lambda: "compress" not in claude.screen())
    claude.converse("schedule a wakeup")
    first, *later = claude.api.turns()
    assert "ScheduleWakeup" not in visible(first)
    assert [(request.body["tools"], request.fault) for request in later] == [(first.body["tools"], None)] * 2
