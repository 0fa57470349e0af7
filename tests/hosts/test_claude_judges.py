"""Other judges, through the real Claude Code."""

import json
import time

import pytest
from support.claude_code import NEWEST, OLDEST_WITH_MODS, agent_call
from support.prompts import HAIKU, HARD, OPUS, STANDARD, TINY, UNREADABLE


def side_calls(claude):
    return [request for request in claude.api.requests if "You are a classifier" in request.text]


@pytest.mark.parametrize("version", [NEWEST, OLDEST_WITH_MODS])
def test_a_second_opinion_uses_the_hosts_login_and_routes(home, claude):
    claude.api.side_reply = '{"bucket": {"tiny": 0.02, "bulk": 0.03, "standard": 0.9, "hard": 0.05}}'
    claude.api.script = {
        UNREADABLE + "。": ["found"],
        UNREADABLE: [agent_call(UNREADABLE + "。" + UNREADABLE), "done"],
    }
    assert "sonnet" in claude.ask(UNREADABLE)[0]
    assert ["sonnet" in request.model for request in claude.api.turns(agents=True)] == [True]
    assert ["haiku" in request.model for request in side_calls(claude)] == [True, True]
    assert [row["purpose"] for row in home.rows("requests")].count("judge:host") == 2
    assert [row["judge"] for row in home.rows("decisions")] == ["host", "host"]
    assert home.failures() == {}


def test_a_slow_second_opinion_is_given_up(home, claude):
    home.ok("config", "judge.timeout_ms", "200")
    claude.api.side_reply = "tiny"
    claude.api.before_reply = lambda request: request.body.get("tools") or time.sleep(3)
    assert claude.ask(UNREADABLE) == (OPUS, "medium")
    assert "small model: no answer" in home.failures()["judge"]["cause"]


def test_the_hosts_model_can_be_scored(home, claude):
    cases = [{"text": TINY, "bucket": "tiny"}, {"text": HARD, "bucket": "hard"}] * 3
    (home.project / "cases.jsonl").write_text("\n".join(map(json.dumps, cases)))
    claude.api.side_reply = "hard"
    output = claude.run("/route selftest --cases cases.jsonl --judge host,built-in --json")[-1]["result"]
    scores = json.loads(output[output.index("{") :])["judges"]
    assert (scores["host"]["right"], scores["built-in"]["right"]) == (0.5, 1)
    assert len(side_calls(claude)) == 6


def test_an_outside_judge_routes_and_its_hang_stops_nothing(home, claude, server):
    home.ok("init", "--yes", "--judge", "laya", "--url", server.url)
    claude.api.script = {STANDARD: ["the last reply"]}
    assert claude.ask(STANDARD) == (HAIKU, "high")
    server.fault = "hang"
    assert claude.ask(TINY, "--continue") == (OPUS, "medium")
    assert [request["body"]["state"].get("previous_reply") for request in server.requests] == [
        None,
        "the last reply",
    ]
    assert list(home.failures()) == ["judge"]
