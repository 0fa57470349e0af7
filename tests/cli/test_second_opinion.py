"""When the host's small model is asked, and what is made of its answer."""

import json

import pytest
from support.prompts import HAIKU, HARD, OPUS, TINY, UNREADABLE
from support.scratch import choice

USAGE = {"input_tokens": 400, "output_tokens": 30}


def says(bucket):
    return [{"text": json.dumps({"bucket": {bucket: 1}}), "usage": USAGE, "delay_ms": 700}]


@pytest.fixture
def adapter(auto):
    return auto.serve(can_ask=True)


def test_an_unsure_prompt_is_put_to_the_small_model_and_the_cost_is_booked(auto, adapter):
    prompt = {"text": UNREADABLE, "previous_reply": "Done."}
    [request] = adapter.send("prompt", **prompt)["ask"]
    assert (request["model"], request["timeout_ms"]) == ("haiku", 1500)
    assert json.loads(request["prompt"]) == {"previous_reply": "Done.", "message": UNREADABLE}
    assert adapter.send("prompt", **prompt, results=says("standard")) == {}
    answer = adapter.step()
    assert choice(answer)[0] == "sonnet" and "a second opinion" in answer["notice"]
    assert auto.hook("UserPromptSubmit", prompt=UNREADABLE) is None
    assert "without the mod" in auto.hook("UserPromptSubmit", prompt=TINY)["systemMessage"]
    adapter.close()
    [booked] = auto.rows("requests")
    assert (booked["purpose"], booked["model"], booked["usd"]) == (
        "judge:host",
        HAIKU,
        pytest.approx(0.000055),
    )
    assert auto.rows("decisions")[0]["delay_us"] > 700_000
    assert {judge["judge"]: judge["calls"] for judge in auto.report("status")["judges"]} == {
        "built-in": 2,
        "host": 1,
    }


def test_a_subagents_brief_too(adapter):
    spawn = {"agent": "a", "type": "Explore", "text": UNREADABLE, "model": OPUS}
    assert "ask" in adapter.send("spawn", **spawn)
    adapter.send("spawn", **spawn, results=says("bulk"))
    assert choice(adapter.step(agent="a")) == ("haiku", "high")


def test_it_is_not_asked_when_the_answer_could_not_pay(auto, adapter):
    assert adapter.send("prompt", text=TINY) == {}, "the built-in judge is sure"
    assert (
        auto.serve(can_ask=True, session="at the floor", own_model=HAIKU).send("prompt", text=UNREADABLE)
        == {}
    )
    assert auto.serve(session="no way to ask").send("prompt", text=UNREADABLE) == {}
    auto.ok("config", "compaction", "asked")
    adapter.answered(OPUS, tokens=150_000, routed=False)
    assert adapter.send("prompt", text=UNREADABLE) == {}, "a warm cache holds the model"
    adapter.send("compacted")
    assert adapter.send("prompt", text=UNREADABLE, plan_mode=True) == {}
    assert "ask" in adapter.send("prompt", text=UNREADABLE)


@pytest.mark.parametrize(
    "command",
    [["preset", "inherit"], ["preset", "max"], ["off"], ["config", "judge.second_opinion", "never"]],
)
def test_nor_when_routing_is_not_on_or_it_is_switched_off(auto, adapter, command):
    auto.ok(*command)
    assert adapter.send("prompt", text=UNREADABLE) == {}


def test_always_asks_but_cannot_send_hard_work_to_the_light_tier(auto, adapter):
    auto.ok("config", "judge.second_opinion", "always")
    assert "ask" in adapter.send("prompt", text=HARD)
    adapter.send("prompt", text=HARD, results=says("tiny"))
    assert choice(adapter.step())[0] == "sonnet"


@pytest.mark.parametrize(
    ("results", "cause"),
    [
        ([{"cause": "429"}], "429"),
        ([{"text": "ok", "usage": USAGE}], "invalid answer"),
        ([], "no answer"),
        (None, None),
    ],
)
def test_without_a_usable_answer_the_prompt_stays_unsure(auto, adapter, results, cause):
    adapter.ask(TINY)
    adapter.send("prompt", text=UNREADABLE)
    if results is not None:
        adapter.send("prompt", text=UNREADABLE, results=results)
    assert choice(adapter.step()) == (None, None)
    adapter.close()
    assert cause is None or f"the host's small model: {cause}" in auto.failures()["judge"]["cause"]


def test_it_is_paused_after_three_failures(adapter):
    for _ in range(3):
        assert "ask" in adapter.send("prompt", text=UNREADABLE)
        adapter.send("prompt", text=UNREADABLE, results=[{"cause": "no answer"}])
    assert adapter.send("prompt", text=UNREADABLE) == {}


def test_delegation_waits_for_it(auto, adapter):
    auto.ok("preset", "strong-base")
    assert list(adapter.send("prompt", text=UNREADABLE)) == ["ask"]
    assert 'model "haiku"' in adapter.send("prompt", text=UNREADABLE, results=says("bulk"))["context"]
