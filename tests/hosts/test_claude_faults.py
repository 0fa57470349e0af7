"""Whatever goes wrong, the prompt goes through, and status says what went wrong."""

import json
import os
import signal

import pytest
from support.claude_code import NEWEST, OLDEST_WITH_MODS, agent_call
from support.prompts import BULK, HAIKU, HARD, OPUS, STANDARD, TINY

ECHO = {"tool": "Bash", "input": {"command": "echo hello"}}
both_versions = pytest.mark.parametrize("version", [NEWEST, OLDEST_WITH_MODS])


@both_versions
def test_a_missing_program(home, claude):
    (home.data / "program/farebox").unlink()
    assert "opus" in claude.ask(TINY)[0]
    assert "farebox serve failed" in home.failures()["adapter"]["cause"]
    assert "is missing; run `farebox init`" in home.run("doctor").stdout


@both_versions
def test_a_hung_child(home, claude):
    home.wrap_child("exec sleep 20")
    assert "opus" in claude.ask(TINY)[0]
    assert "no answer in" in home.failures()["adapter"]["cause"]


@pytest.mark.parametrize("script", ["kill -9 $$", "echo nonsense; exit", "echo null; exit"])
def test_a_child_that_dies_or_babbles(home, claude, script):
    home.wrap_child(script)
    assert claude.ask(TINY) == (OPUS, "medium")
    assert "adapter" in home.failures()


def test_a_child_killed_in_mid_turn_is_replaced_and_the_model_stays(home, claude):
    pids = home.root / "pids"
    home.wrap_child(f'echo $$ >> "{pids}"')
    claude.api.script = {TINY: [ECHO, ECHO, "done"]}
    claude.api.before_reply = lambda _: os.kill(int(pids.read_text().split()[-1]), signal.SIGKILL)
    claude.ask(TINY)
    assert [request.model for request in claude.api.turns()] == [HAIKU] * 3
    assert len(home.rows("requests")) == 3
    assert home.failures()["adapter"]["count"] == 3


@both_versions
@pytest.mark.parametrize("status", [429, 404, 403, 529])
def test_a_refused_model_is_retried_on_the_own_and_remembered(home, claude, status):
    claude.api.refusals = {"haiku": status}
    claude.api.script = {TINY: [ECHO, "done"]}
    events = claude.run(TINY)
    assert events[-1]["result"] == "done"
    assert "was refused" in json.dumps(events)
    assert not any(event.get("error") and event["type"] == "assistant" for event in events)
    assert "haiku" in claude.api.turns()[0].model
    assert [request.choice[1] for request in claude.api.turns() if "opus" in request.model] == ["medium"] * 2
    assert home.failures()["refused"]["count"] == 1

    claude.api.requests.clear()
    claude.ask(TINY)
    assert not any("haiku" in request.model for request in claude.api.requests)
    assert home.report("status")["last_decisions"][-1]["reason"] == "refused"


@pytest.mark.parametrize("status", [429, 404])
def test_a_refused_subagent_is_retried_too(claude, status):
    claude.api.refusals = {"haiku": status}
    claude.api.script = {HARD: [agent_call(BULK), "done"], BULK: ["the subagent's result"]}
    claude.ask(HARD)
    assert claude.api.turns(agents=True)[-1].model == OPUS
    assert "the subagent's result" in claude.api.turns()[-1].text


def test_a_slow_answer_is_not_taken_for_a_refusal(home, claude):
    claude.api.pause_after_start = 2
    assert claude.ask(STANDARD)[0] != OPUS
    assert len(claude.api.turns()) == 1
    assert home.failures() == {}


@both_versions
def test_a_long_retry_after_is_not_waited_for(claude):
    claude.api.refusals = {"haiku": 429}
    claude.api.retry_after = "60"
    assert "opus" in claude.ask(TINY)[0]
    assert ["haiku" in request.model for request in claude.api.turns()] == [True, False]


@pytest.mark.parametrize("after", ["message_start", "content_block_delta"])
def test_a_stream_that_breaks_is_retried_on_the_own_model(home, claude, after):
    claude.api.breaks = {"haiku": after}
    claude.api.script = {TINY: ["the answer"]}
    assert claude.run(TINY)[-1]["result"] == "the answer"
    assert claude.api.turns()[-1].model == OPUS
    assert "(529)" in home.failures()["refused"]["cause"]


def test_a_model_off_the_allowlist_is_not_chosen_again(home, claude):
    allowlist = ["--settings", json.dumps({"availableModels": ["opus", "sonnet"]})]
    claude.ask(TINY, *allowlist)
    claude.ask(TINY, *allowlist)
    assert [row["reason"] for row in home.rows("decisions")] == ["judged", "refused"]


def test_damaged_settings(home, claude):
    home.write_config('{"preset": "auto"')
    assert claude.ask(TINY) == (OPUS, "medium")
    home.write_config("{}")
    assert "config.json: line 1" in home.failures()["settings"]["cause"]


def test_a_missing_model_file(home, claude):
    (home.data / "program/farebox.model").unlink()
    assert claude.ask(TINY) == (OPUS, "medium")
    assert "farebox.model" in home.failures()["judge"]["cause"]
    home.ok("preset", "frugal")
    assert "sonnet" in claude.ask(TINY)[0]


def test_a_damaged_ledger(home, claude):
    (home.data / "ledger.db").write_bytes(b"not a database" * 100)
    assert claude.ask(TINY) == (HAIKU, "low")
    assert "set aside" in home.failures()["ledger"]["cause"]
    assert (home.data / "ledger.db.damaged-1").read_bytes() == b"not a database" * 100
