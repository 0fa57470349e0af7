"""The Cost pane's tabs, and the band's costs."""

import json
import re
import time
from datetime import UTC, datetime, timedelta

import pytest
from pytest import approx
from support.claude_history import History
from support.prompts import BULK, HAIKU, HARD, OPUS, SONNET, STANDARD


def usage(read, written):
    return {
        "output_tokens": 1000,
        "cache_read_input_tokens": read,
        "cache_creation_input_tokens": written,
        "cache_creation": {"ephemeral_1h_input_tokens": written},
    }


def respond(adapter, model, read, written, **fields):
    time.sleep(0.002)
    adapter.send("usage", model=model, usage=usage(read, written), routed=model != OPUS, **fields)
    time.sleep(0.002)


def drawn(adapter, view, columns=120, **fields):
    lines = adapter.send("command", text=view, columns=columns, **fields)["lines"]
    return "\n".join("".join(span.get("text", "") for span in line) for line in lines)


def data(adapter, command):
    return json.loads(adapter.route(f"{command} --json")["text"])


def wait_until(condition):
    deadline = time.monotonic() + 30
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


@pytest.fixture
def past(home):
    """A conversation on disk: $0.82, then /review for $0.056 and a subagent's $0.05."""
    home.transcript = (
        home.path / ".claude/projects" / re.sub(r"[^A-Za-z0-9]", "-", str(home.project)) / "s.jsonl"
    )
    agents = home.transcript.with_suffix("") / "subagents"
    agents.mkdir(parents=True)
    (agents / "agent-a.meta.json").write_text('{"agentType": "Explore", "description": "find\\u001b it"}')
    for minutes, text, read, written in (
        (9, "the secret plan", 0, 100000),
        (5, "<command-name>/review</command-name>", 100000, 2000),
        (1, "<command-name>/route</command-name>", 0, 0),
    ):
        at = (datetime.now(UTC) - timedelta(minutes=minutes)).isoformat()
        line = {"type": "user", "sessionId": "s", "timestamp": at, "uuid": at, "cwd": str(home.project)}
        with open(home.transcript, "a") as transcript:
            print(json.dumps(line | {"message": {"content": text}}), file=transcript)
        if written:
            home.add_response(minutes_ago=minutes - 1, usage=usage(read, written))
    agent = {"path": agents / "agent-a.jsonl", "isSidechain": True, "agentId": "a"}
    home.add_response(model=SONNET, minutes_ago=3, usage=usage(0, 10000), **agent)
    return home


def test_the_band_grows_with_each_request_and_last_starts_again(auto):
    adapter, other = auto.serve(), auto.serve(session="other")
    assert "last" not in drawn(adapter, "band")
    adapter.ask(STANDARD)
    respond(adapter, SONNET, 0, 100000)
    respond(other, OPUS, 0, 50000)
    assert "last $0.41 · total $0.41 · saved ≈ $0.41" in drawn(adapter, "band")
    adapter.ask(HARD)
    assert "last $0.00 · total $0.41" in drawn(adapter, "band")
    respond(adapter, OPUS, 0, 102000)
    respond(adapter, OPUS, 0, 10000, agent="a")
    assert "last $0.94 · total $1.35 · saved ≈ -$0.37" in drawn(adapter, "band")
    assert data(adapter, "band")["saved_usd"] == approx(auto.report("status")["savings"]["saved"])
    assert drawn(other, "band").splitlines()[1].endswith("last $0.42 · total $0.42")
    limits = {"rateLimits": [{"kind": "five_hour", "percentUsed": 20}]}
    assert drawn(adapter, "band", 55, facts=limits).splitlines()[1].endswith("last $0.94 (API)")


def test_the_last_prompt_by_request_with_its_rebuild_and_tips(auto):
    adapter = auto.serve()
    adapter.ask(STANDARD)
    respond(adapter, SONNET, 0, 100000)
    adapter.spawn(BULK, "Explore", agent="early")
    respond(adapter, HAIKU, 0, 1000, agent="early")
    adapter.ask(HARD, plan_mode=True)
    respond(adapter, OPUS, 0, 102000, effort="high")
    respond(adapter, HAIKU, 1000, 1000, agent="early")
    adapter.spawn(HARD, "Plan", agent="late")
    respond(adapter, OPUS, 0, 200000, agent="late")
    last = data(adapter, "last")
    assert [(part["route"], part["totalCost"]) for part in last["parts"]] == [
        ("plan", 0.836),
        ("sub:Plan", 1.62),
    ]
    [request] = last["parts"][0]["requests"]
    assert (request["effort"], request["rebuildCause"], request["rebuildCost"]) == (
        "high",
        "model switch",
        0.78,
    )
    assert [(tip["kind"], tip["saving"]) for tip in last["tips"]] == [
        ("models", 1.228),
        ("subagents", 0.81),
        ("rebuilds", 0.78),
    ]
    assert "/route set sub:Plan sonnet" in last["tips"][1]["text"]
    routes = [line.split()[0] for line in drawn(adapter, "cost session").splitlines() if "%  " in line]
    assert routes == ["sub:Plan", "plan", "main", "sub:Explore"]
    for view in ("cost last", "cost session", "cost history"):
        assert [line for line in drawn(adapter, view, 40).splitlines() if len(line) > 40] == []


def test_a_long_prompt_still_adds_up_and_an_unknown_model_is_not_free(home):
    adapter = home.serve()
    for i in range(30):
        adapter.send("usage", model=OPUS, usage=usage(0, 10000) if i == 9 else usage(1000 * i, 1000))
    respond(adapter, "unheard-of", 0, 1000, agent="a")
    own, agent = data(adapter, "cost last")["parts"]
    assert [row["requests"] for row in own["requests"]] == [1, 8, 1, 8, *[1] * 12]
    assert own["requests"][2]["rebuildCause"] == "changed prefix"
    assert sum(row["totalCost"] for row in own["requests"]) == approx(own["totalCost"])
    assert agent["totalCost"] is None
    assert f"total ${own['totalCost']:.2f}+" in drawn(adapter, "band")


def test_a_resumed_conversation_has_its_costs_at_once(past):
    adapter = past.serve(can_draw=True)
    adapter.send("start")
    assert drawn(adapter, "band").splitlines()[1].endswith("last $0.11 · total $0.93")
    screen = drawn(adapter, "cost last")
    assert "sub:Explore" in screen and "find" in screen and "\x1b" not in screen
    assert past.report("status")["requests"] == 0
    assert past.report("cost", "last")["totals"]["totalCost"] == 0.106
    assert not any(b"secret plan" in path.read_bytes() for path in past.data.glob("ledger.db*"))


def test_which_commands_open_the_pane(past):
    adapter = past.serve(can_draw=True)
    views = {
        "cost": "cost last",
        "last": "cost last",
        "cost session": "cost session",
        "stats": "cost history",
    }
    for command, view in views.items():
        assert adapter.route(command, by_user=False)["pane"] == {"id": "cost", "title": "Cost", "view": view}
    for command in ("cost daily", "cost session s", "cost --since 20200101", "stats --json"):
        assert "pane" not in adapter.route(command)
    assert data(adapter, "cost session") == past.report("cost", "session")
    assert "use here or all" in past.error("cost", "history", "everywhere")
    assert "--since goes with" in past.error("cost", "last", "--since", "20200101")


def test_history_is_read_in_the_background_and_live_requests_count_meanwhile(past):
    adapter = past.serve(can_draw=True)
    assert "Still reading" in adapter.route("stats")["text"]
    wait_until(lambda: "Still reading" not in drawn(adapter, "cost history"))
    assert "redraw_ms" not in adapter.send("command", text="cost history", columns=80)
    screen = drawn(adapter, "cost history")
    assert "7 days $0.93 · all $0.93 · 2 prompts" in screen and "$0.82  the secret plan" in screen
    respond(adapter, OPUS, 102000, 2000)
    assert "7 days $0.98 · all $0.98" in drawn(adapter, "cost history")
    assert past.report("cost", "history", "all", cwd=past.root)["totalCost"] == 0.9824
    assert past.report("cost", "history", cwd=past.root)["totalCost"] == 0


def test_the_figures_follow_updates_prices_and_clearing(past):
    adapter = past.serve(can_draw=True)

    def assert_total(usd):
        assert past.report("cost", "history")["totalCost"] == approx(usd)
        assert data(adapter, "band").get("total_usd", 0) == approx(usd)

    assert_total(0.926)
    respond(adapter, OPUS, 102000, 2000)
    assert_total(0.9824)
    past.add_response(usage=usage(102000, 2000) | {"output_tokens": 2000})
    assert_total(1.0024)
    past.write_config(json.dumps({"prices": {SONNET: {"output": 110}}}))
    assert_total(1.1024)
    past.transcript.unlink()
    past.ok("stats", "clear", "--yes")
    assert "total" not in drawn(adapter, "band")
    assert past.report("cost", "history", "all")["totalCost"] == 0.15


def test_a_long_conversation_that_changes_is_read_again_after_the_answer(past):
    for _ in range(600):
        past.add_response(usage={"output_tokens": 500})
    past.add_response(id="grows", usage={"output_tokens": 500})
    adapter = past.serve(can_draw=True)
    adapter.send("start")
    past.add_response(id="grows", usage={"output_tokens": 50500})
    past.ok("cost")
    assert "total $6.94" in drawn(adapter, "band")
    assert "total $7.94" in drawn(adapter, "band")


def test_history_agrees_with_the_reports_as_it_grows(home):
    history = History(home.path / ".claude", seed=3)
    for _ in range(3):
        for _ in range(6):
            history.write_session()
        summary = home.report("cost", "history", "all")
        assert summary["totalCost"] == approx(home.report("cost")["totals"]["totalCost"])
        assert summary["rebuildCost"] == approx(home.report("cost")["rebuildTotals"]["extraCost"])
        assert [tip["text"] for tip in summary["tips"]] == [
            tip["text"] for tip in home.report("cost")["tips"]
        ]
        keys = ("timestamp", "totalCost", "requests", "subagents")
        prompts = [each for each in home.report("cost", "prompts")["prompts"] if each["kind"] == "prompt"][:8]
        for ours, theirs in zip(summary["dearestPrompts"], prompts, strict=True):
            assert [ours[key] for key in keys] == [theirs[key] for key in keys]
        commands = [each for each in home.report("cost", "commands")["commands"] if each["runs"]]
        for ours, theirs in zip(summary["commands"], commands, strict=True):
            for key in ("command", "runs", "averageCost", "dearestCost"):
                assert ours[key] == approx(theirs[key])
