"""What the API receives from the real Claude Code, with the mod alive."""

import json
import re
import subprocess

import pytest
from support.claude_code import NEWEST, OLDEST_WITH_MODS, agent_call
from support.messages_api import USAGE
from support.prompts import (
    BULK,
    FABLE,
    HAIKU,
    HARD,
    LARGE_OFFER,
    OPUS,
    SMALL_OFFER,
    SONNET,
    STANDARD,
    TINY,
    UNREADABLE,
)

ECHO = {"tool": "Bash", "input": {"command": "echo hello"}}


@pytest.mark.parametrize(
    ("prompt", "choice"),
    [(TINY, (HAIKU, "low")), (BULK, (HAIKU, "high")), (STANDARD, (SONNET, "medium")), (HARD, (OPUS, "high"))],
)
def test_each_bucket_gets_its_model_and_effort(home, claude, prompt, choice):
    assert claude.ask(prompt) == choice
    [decision] = home.rows("decisions")
    assert (decision["model"], decision["effort"], decision["by_hook"]) == (*choice, 0)
    [request] = home.rows("requests")
    assert (request["model"], request["write_5m"], request["output"]) == (choice[0], 9000, 50)
    assert home.failures() == {}


def test_the_ledger_agrees_with_the_hosts_own_bill(home, claude):
    claude.api.script = {STANDARD: [ECHO, agent_call(BULK), "done"]}
    result = claude.run(STANDARD)[-1]
    assert len(home.rows("requests")) == len(claude.api.requests) == 4
    assert home.report("status")["usd"] == pytest.approx(result["total_cost_usd"])


def test_the_user_is_told_and_the_model_is_not(claude):
    events = claude.run(TINY)
    claude.run(TINY, "--continue")
    assert json.dumps(events).count("routed: haiku-5-5, low effort (tiny") == 1
    assert not any("routed:" in request.text for request in claude.api.requests)


def test_plan_mode_takes_its_route(home, claude):
    assert claude.ask(TINY, "--permission-mode", "plan") == (OPUS, "high")
    home.ok("set", "plan", "fable", "xhigh")
    assert claude.ask(TINY, "--permission-mode", "plan") == (FABLE, "xhigh")


def test_a_subagent_is_judged_by_its_brief(claude):
    claude.api.script = {HARD: [agent_call(BULK), "done"], BULK: [ECHO, "found"]}
    claude.ask(HARD)
    assert [request.choice for request in claude.api.turns(agents=True)] == [(HAIKU, "high")] * 2
    assert {request.model for request in claude.api.turns()} == {OPUS}


def test_an_explore_subagent_takes_its_route(home, claude):
    home.ok("set", "sub:Explore", "sonnet", "low")
    claude.api.script = {HARD: [agent_call(BULK), agent_call(TINY, "general-purpose"), "done"]}
    claude.ask(HARD)
    assert [request.choice for request in claude.api.turns(agents=True)] == [(SONNET, "low"), (HAIKU, "low")]


def test_a_model_named_in_a_call_or_definition_beats_auto(home, claude):
    agents = home.project / ".claude/agents"
    agents.mkdir(parents=True)
    (agents / "careful.md").write_text(
        "---\nname: careful\ndescription: d\nmodel: opus\neffort: max\n---\nWork.\n"
    )
    (agents / "open.md").write_text("---\nname: open\ndescription: d\n---\nWork.\n")
    flagged = json.dumps({"flagged": {"description": "d", "prompt": "p", "model": "opus"}})
    calls = [
        agent_call(TINY, model="sonnet"),
        *(agent_call(TINY, type) for type in ("careful", "flagged", "open")),
    ]
    claude.api.script = {HARD: [*calls, "done"]}
    claude.ask(HARD, "--agents", flagged)
    requests = claude.api.turns(agents=True)
    assert [request.model for request in requests] == [SONNET, OPUS, OPUS, HAIKU]
    assert requests[1].choice == (OPUS, "max")


def test_a_workflows_agents_take_the_workflow_route(home, claude):
    home.ok("set", "workflow", "sonnet", "low")
    script = f"export const meta = {{name: 'w', description: 'd'}}\nreturn await agent({json.dumps(BULK)})"
    claude.api.script = {HARD: [{"tool": "Workflow", "input": {"script": script}}, "done"]}
    claude.ask(HARD, "--settings", json.dumps({"permissions": {"allow": ["Workflow"]}}))
    assert [request.choice for request in claude.api.turns(agents=True)] == [(SONNET, "low")]


def test_the_model_stays_for_the_tool_loop_and_the_background_result(claude):
    claude.api.script = {STANDARD: [ECHO, agent_call(BULK, run_in_background=True), "started"]}
    claude.ask(STANDARD)
    assert "task-notification" in claude.api.turns()[-1].text
    assert {request.choice for request in claude.api.turns()} == {(SONNET, "medium")}


@pytest.mark.parametrize(("offer", "model"), [(SMALL_OFFER, HAIKU), (LARGE_OFFER, OPUS)])
@pytest.mark.parametrize("flags", [["--continue"], ["--continue", "--fork-session"]])
def test_an_approval_is_rated_as_the_work_it_approves(claude, offer, model, flags):
    claude.api.script = {TINY: [offer]}
    claude.ask(TINY)
    assert claude.ask("yes, do it", *flags)[0] == model


def test_a_large_warm_cache_holds_the_model(claude):
    claude.api.usage = lambda request: USAGE | {"cache_creation_input_tokens": 150_000}
    assert claude.ask(STANDARD) == (SONNET, "medium")
    assert claude.ask(TINY, "--continue") == (SONNET, "low")
    assert claude.ask(HARD, "--continue") == (OPUS, "high")


def test_the_conversations_own_model_is_the_ceiling(claude):
    assert claude.ask(HARD, "--model", "sonnet") == (SONNET, "high")


@pytest.mark.parametrize("flags", [["--continue"], ["--continue", "--fork-session"]])
def test_resuming_does_not_make_the_routed_model_the_ceiling(claude, flags):
    claude.api.script = {HARD + "!": ["found"], HARD: [agent_call(HARD + "!"), "done"]}
    assert claude.ask(TINY)[0] == HAIKU
    assert claude.ask(HARD, *flags) == (OPUS, "high")
    assert [request.model for request in claude.api.turns(agents=True)] == [OPUS]


def test_a_model_that_the_user_chose_is_still_the_ceiling_on_resuming(claude):
    claude.ask(TINY, "--model", "sonnet")
    assert claude.ask(HARD, "--continue")[0] == SONNET
    claude.ask(TINY)
    assert claude.ask(HARD, "--continue", "--model", "haiku")[0] == HAIKU


def test_an_effort_set_by_flag_or_variable_is_kept(claude):
    assert claude.ask(TINY, "--effort", "medium") == (HAIKU, "medium")
    assert claude.ask(TINY, CLAUDE_CODE_EFFORT_LEVEL="max") == (HAIKU, "max")


def comparable(requests):
    """Without what differs between any two runs: ids, times and counts."""
    varying = r"[0-9a-f]{8}-[0-9a-f-]{27}|toolu_\d+|\ba[0-9a-f]{16}\b|duration_ms\W+\d+"
    return [re.sub(varying, "", request.text) for request in requests]


@pytest.mark.parametrize(
    "setup", [[], [("preset", "auto"), ("off",)], [("preset", "max"), ("off", "--here")]]
)
def test_inherit_and_off_change_no_request(home, bare_claude, setup):
    api = bare_claude.api
    api.script = {TINY: [ECHO, agent_call(BULK), "done"]}
    bare_claude.ask(TINY)
    without, api.requests = api.requests, []
    home.ok("init", "--yes")
    for command in setup:
        home.ok(*command)
    events = bare_claude.run(TINY)
    assert comparable(api.requests) == comparable(without)
    assert "routed:" not in json.dumps(events)
    assert len(home.rows("requests")) == 4
    would_have = [] if setup else [(HAIKU, 0), (HAIKU, 0)]
    assert [(row["model"], row["applied"]) for row in home.rows("decisions")] == would_have


def test_delegation_is_asked_for_once_and_never_to_the_same_model(home, claude):
    home.ok("preset", "strong-base")
    assert claude.ask(STANDARD) == (OPUS, "medium")
    assert claude.api.turns()[-1].text.count('Agent tool with model \\"sonnet\\"') == 1
    for prompt, flags in ((STANDARD, ["--model", "sonnet"]), (TINY, [])):
        claude.ask(prompt, *flags)
        assert "[farebox]" not in claude.api.turns()[-1].text


def test_another_model_answering_is_said_and_counted(home, claude):
    claude.api.substitute = OPUS
    assert f"chose {HAIKU}, but {OPUS} answered" in json.dumps(claude.run(TINY))
    assert home.failures()["mismatch"]["count"] == 1
    assert home.rows("requests")[0]["model"] == OPUS


@pytest.mark.parametrize("version", [NEWEST, OLDEST_WITH_MODS])
def test_route_is_the_command_line_and_makes_no_request(home, claude):
    assert "Preset frugal" in json.dumps(claude.run("/route preset frugal"))
    assert home.report("status")["preset"] == "frugal"
    assert claude.api.requests == []


@pytest.mark.parametrize("version", [OLDEST_WITH_MODS])
def test_the_oldest_version_with_mods_routes_too(home, claude):
    claude.api.script = {STANDARD: [agent_call(BULK), "done"]}
    assert claude.ask(TINY)[0] == "claude-haiku-4-5-20251001"
    assert claude.ask(STANDARD) == ("claude-sonnet-5-5", "medium")
    assert claude.ask(HARD) == ("claude-opus-5-5", "high")
    assert [request.model for request in claude.api.turns(agents=True)] == ["claude-haiku-4-5-20251001"]
    assert [row["by_hook"] for row in home.rows("decisions")] == [0] * 4
    assert len(home.rows("requests")) == len(claude.api.requests)
    assert home.failures() == {}


def test_the_host_finds_the_plugin_valid_and_doctor_finds_no_problem(home, claude):
    command = [claude.program, "plugin", "validate", home.path / ".claude/skills/farebox"]
    done = subprocess.run(command, env=claude.env, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout
    claude.ask(TINY)
    assert {check["health"] for check in home.report("doctor")["checks"]} == {"ok"}


def test_importing_after_a_live_conversation_adds_only_its_side_calls(home, claude):
    claude.api.script = {STANDARD: [ECHO, agent_call(BULK), "done"]}
    claude.api.side_reply = "tiny"
    claude.run(STANDARD)
    claude.api.script = {"<summary> block": ["<summary>Short.</summary>"]}
    claude.run("/compact", "--continue")
    bill = claude.run(UNREADABLE, "--continue")[-1]["total_cost_usd"]
    home.ok("cost")
    rows = home.rows("requests")
    assert len(rows) == len(claude.api.requests)
    assert sum(row["usd"] for row in rows) == pytest.approx(bill)
