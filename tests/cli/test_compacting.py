"""Compaction and its timing, through `farebox serve`."""

import os

import pytest
from support.prompts import HARD, OPUS, TINY
from support.scratch import choice

RULE = "never touch the vendor folder"


def conversation(turns=12):
    messages = [{"role": "user", "content": RULE}]
    for n in range(turns):
        call = {"type": "tool_use", "id": f"t{n}", "name": "Bash", "input": {"command": f"make part{n}"}}
        output = "".join(f"part{n} line {line} is fine\n" for line in range(900))
        result = {"type": "tool_result", "tool_use_id": f"t{n}", "content": output}
        messages += [{"role": "assistant", "content": [call]}, {"role": "user", "content": [result]}]
    return [*messages, {"role": "assistant", "content": "built"}]


def too_much_typed():
    return [
        {"role": role, "content": f"rule {n}: " + " ".join(f"keep w{n}x{word}" for word in range(60))}
        for n in range(400)
        for role in ("user", "assistant")
    ]


@pytest.fixture
def adapter(home):
    home.ok("preset", "auto")
    return home.serve(attended=True)


def converse(adapter, tokens):
    for turn in range(10):
        adapter.ask(HARD)
        adapter.answered(OPUS, tokens if turn else 15_000, routed=False)


def resume_cold(adapter, tokens=200_000):
    adapter.home.add_response(minutes_ago=90, usage={"cache_creation_input_tokens": tokens})
    adapter.send("start", context_tokens=tokens, idle_ms=90 * 60_000)
    for _ in range(10):
        adapter.send("prompt", text=HARD)


def test_the_originals_are_written_before_the_answer_and_the_ledger_has_the_whole_context(home, adapter):
    converse(adapter, 150_000)
    answer = adapter.send("compact", trigger="asked", messages=conversation())
    assert answer["messages"][0] == {"source": 0}
    assert answer["notice"].startswith("compacted: 150k to about ")
    files = list((home.root / "conversation/tool-results/farebox").iterdir())
    assert any("part1 line 450 is fine" in file.read_text() for file in files)
    assert all(str(file) in str(answer["messages"]) for file in files)
    [row] = home.rows("compactions")
    assert (row["session"], row["agent"], row["cause"], row["tokens_before"]) == ("s", None, "asked", 150_053)
    assert 15_000 < row["tokens_after"] < 45_000


@pytest.mark.parametrize("event", ["start", "end"])
def test_the_originals_age_with_the_conversation(home, adapter, event):
    adapter.send("compact", trigger="asked", messages=conversation())
    file = next((home.root / "conversation/tool-results/farebox").iterdir())
    written = file.stat().st_mtime
    os.utime(file, (0, 0))
    adapter.send(event)
    assert file.stat().st_mtime >= written


def test_a_compaction_makes_the_next_switch_free(adapter):
    converse(adapter, 150_000)
    adapter.send("compact", trigger="host", messages=conversation())
    adapter.send("compacted")
    adapter.send("prompt", text=TINY)
    assert choice(adapter.step()) == ("haiku", "low")


def test_over_budget_the_host_summarises_but_never_on_fareboxs_account(home, adapter):
    converse(adapter, 350_000)
    assert adapter.send("compact", trigger="asked", messages=too_much_typed()) == {
        "notice": "too much must be kept word for word, so Claude Code summarises instead"
    }
    assert adapter.send("idle") == {"compact": "turn_end"}
    assert list(adapter.send("compact", trigger="turn_end", messages=too_much_typed())) == ["skip"]
    assert adapter.send("idle") == {}
    assert home.rows("compactions") == [] and not (home.root / "conversation").exists()


def test_preparing_ahead_changes_nothing(home, adapter):
    converse(adapter, 350_000)
    assert list(adapter.send("compact", trigger="ahead")) == ["skip"]
    assert adapter.send("idle") == {"compact": "turn_end"}
    assert home.rows("compactions") == []


@pytest.mark.parametrize("command", [("off",), ("preset", "inherit"), ("config", "compaction", "off")])
def test_switched_off_it_leaves_the_host_alone(home, adapter, command):
    converse(adapter, 350_000)
    home.ok(*command)
    for trigger in ("asked", "host", "ahead"):
        assert adapter.send("compact", trigger=trigger, messages=conversation()) == {}
    assert adapter.send("reply", text="done") == adapter.send("idle") == {}


def test_asked_compacts_only_when_asked(home, adapter):
    home.ok("config", "compaction", "asked")
    converse(adapter, 350_000)
    assert adapter.send("reply", text="done") == adapter.send("idle") == {}
    assert "messages" in adapter.send("compact", trigger="asked", messages=conversation())


def test_a_pause_is_looked_at_after_the_turn_and_again_when_the_cache_expires(adapter):
    converse(adapter, 60_000)
    assert adapter.send("reply", text="done") == {"wake_ms": 1000}
    assert 240_000 < adapter.send("idle")["wake_ms"] <= 301_000
    assert adapter.send("reply", text="", interrupted=True)["wake_ms"] > 240_000
    assert adapter.send("reply", text="done", attended=False) == {}


def test_a_context_that_was_rewound_is_not_compacted(adapter):
    converse(adapter, 350_000)
    assert "compact" not in adapter.send("idle", context_tokens=40_000)


def test_a_cold_send_is_held_once(adapter):
    resume_cold(adapter)
    assert adapter.send("send", attended=False) == {}
    answer = adapter.send("send")
    assert answer["compact"] == "cold" and "200k tokens" in answer["hold"]
    assert adapter.send("send") == {}


def test_a_warm_send_and_a_small_cold_one_are_not_compacted(home, adapter):
    resume_cold(adapter, tokens=70_000)
    assert "compact" not in adapter.send("send")
    converse(adapter, 350_000)
    assert adapter.send("send") == {}


def test_bad_input_is_named(home, adapter):
    assert '"trigger"' in adapter.send("compact", messages=[])["error"]
    assert '"messages"' in adapter.send("compact", trigger="asked", messages={})["error"]
    assert list(adapter.send("compact", trigger="asked", messages=[7])) == ["notice"]
    answer = adapter.send("compact", trigger="asked", messages=conversation(), transcript="")
    assert "no transcript" in answer["notice"] and "messages" not in answer
    assert home.failures()["compaction"]["count"] == 2
