"""Work that moves up a tier, and effort that is held, through `farebox serve`."""

import pytest
from support.prompts import BULK, HAIKU, OPUS, SONNET, STANDARD, TINY
from support.scratch import choice

CORRECTION = "no, wrong branch. I said main"


def fail(adapter, pattern, **fields):
    """The answers to one step for each letter: x after tools that failed."""
    return [adapter.step(i + 1, tools_failed=mark == "x", **fields) for i, mark in enumerate(pattern)]


def started(home, prompt=TINY, model=HAIKU, **fields):
    adapter = home.serve(**fields)
    adapter.ask(prompt)
    adapter.answered(model)
    return adapter


def test_a_correction_moves_up_one_tier_for_the_next_two_prompts(auto):
    adapter = started(auto, STANDARD, SONNET)
    adapter.send("compacted")
    adapter.send("prompt", text=CORRECTION)
    answer = adapter.step()
    assert choice(answer) == (None, "high")
    assert answer["notice"].endswith("; escalated after your correction)")
    models = []
    for _ in range(3):
        adapter.answered(OPUS, routed=False)
        adapter.send("compacted")
        models.append(adapter.ask(TINY)[0])
    assert models == [None, None, "haiku"]
    assert [(row["reason"], row["trouble"]) for row in auto.rows("decisions")] == [
        ("judged", None),
        *[("escalated", "correction")] * 3,
        ("judged", None),
    ]


def test_a_correction_of_the_top_tier_or_of_nothing_changes_nothing(auto):
    assert auto.serve(session="new").ask(CORRECTION)[0] == "haiku"
    adapter = started(auto, STANDARD, OPUS)
    adapter.send("compacted")
    adapter.ask(CORRECTION)
    assert "escalated" not in [row["reason"] for row in auto.rows("decisions")]


@pytest.mark.parametrize(("pattern", "moves_at"), [("xxx", 2), ("x.x.x.x.x", 8), ("xx....xx....xx", None)])
def test_failing_tools_move_a_turn_up(auto, pattern, moves_at):
    models = [answer["model"] for answer in fail(started(auto), pattern)]
    assert models == ["sonnet" if i == moves_at else "haiku" for i in range(len(pattern))]


def test_each_step_up_needs_new_trouble_and_is_told_once(auto):
    adapter = started(auto)
    notices = [answer.get("notice") for answer in fail(adapter, "xxx")]
    assert notices == [None, None, "routed: sonnet-5-6, medium effort (escalated after tools kept failing)"]
    adapter.answered(SONNET)
    assert [answer.get("model") for answer in fail(adapter, "xxx")] == ["sonnet", "sonnet", None]
    adapter.answered(OPUS, routed=False)
    assert not any("notice" in answer for answer in fail(adapter, "xxxx"))
    assert sum(bucket["count"] for bucket in auto.report("status")["buckets"]) == 1
    assert auto.report("why")["why"].startswith(
        "The last turn went to opus-5-6, high effort (escalated after tools kept failing)"
    )


def test_a_turn_far_longer_than_predicted_moves_up(auto):
    models = [answer["model"] for answer in fail(started(auto), "." * 60)]
    assert 29 <= models.index("sonnet") < 60
    assert auto.rows("decisions")[1]["trouble"] == "long_turn"


def test_a_subagent_moves_up_alone(auto):
    adapter = started(auto)
    assert adapter.spawn(BULK, agent="a")[0] == "haiku"
    adapter.answered(HAIKU, agent="a")
    assert fail(adapter, "xxx", agent="a", turn="a")[-1]["model"] == "sonnet"
    assert adapter.step(1)["model"] == "haiku"


def test_the_ceiling_a_fixed_route_and_a_pin_win(auto):
    capped = started(auto, STANDARD, SONNET, session="capped", own_model=SONNET)
    assert fail(capped, "xxx")[-1] == {}
    pinned = started(auto, session="pinned")
    pinned.send("model_changed", by_user=True)
    assert "model" not in fail(pinned, "xxx")[-1]
    auto.ok("set", "main", "light")
    fixed = started(auto, session="fixed")
    assert fail(fixed, "xxx")[-1]["model"] == fixed.ask(CORRECTION)[0] == "haiku"
    assert "escalated" not in [row["reason"] for row in auto.rows("decisions")]


def respond(adapter, effort, read, written):
    usage = {"output_tokens": 9000, "cache_read_input_tokens": read, "cache_creation_input_tokens": written}
    return adapter.send("usage", model=OPUS, effort=effort, usage=usage)


@pytest.mark.parametrize(
    ("effort", "read", "written", "held"),
    [("high", 15000, 40000, True), ("high", 40000, 15000, False), ("medium", 15000, 40000, False)],
)
def test_effort_is_held_once_a_change_has_lost_the_cache(home, effort, read, written, held):
    home.ok("set", "main", "opus", "auto")
    first = home.serve()
    respond(first, "medium", 0, 40000)
    assert (
        "lost 25.0k tokens of the cache" in respond(first, effort, read, written).get("notice", "")
    ) == held
    assert ("effort" in home.failures()) == held

    def effort_in(session):
        adapter = home.serve(session=session)
        respond(adapter, "medium", 0, 40000)
        return adapter.ask(TINY)[1]

    assert effort_in("second") == (None if held else "low")
    home.ok("reset")
    assert effort_in("third") == "low"
