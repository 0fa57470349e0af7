"""Where the cockpit's parts meet."""

import fcntl
import json
import time

import pytest
from support.coaching import COMMIT, OPUS, Clock, Talk, todos, usage
from support.handoffs import NOTE, save
from support.prompts import HARD

OPEN_STEPS = todos("pending", "in_progress")
WRITTEN = [{"text": NOTE, "usage": usage(0, read=200_000, output=1000), "model": OPUS}]
LIMITS = [{"kind": "five_hour", "percentUsed": 100}, {"kind": "seven_day", "percentUsed": 91}]


@pytest.fixture
def clock(home):
    return Clock(home)


def lines(talk, command, columns, **fields):
    drawn = talk.send("command", text=command, columns=columns, **fields)["lines"]
    return ["".join(span["text"] for span in line) for line in drawn]


def sleep_until_woken(talk, clock, answer):
    clock.pass_minutes(answer["wake_ms"] / 60_000)
    return talk.send("idle")


def test_one_timer_serves_the_handoff_and_both_lessons(home, clock):
    home.ok("learn", "on")
    home.ok("learn", "mute", "pricey-model")
    home.ok("handoffs", "auto", "on")
    talk = Talk(home, can_ask=True)
    assert "ask" in sleep_until_woken(talk, clock, talk.turn(200_000, OPEN_STEPS))
    saved = talk.send("idle", results=WRITTEN)
    assert (talk.card()["topic"], talk.next_move()) == ("handoff-saved", "clear")
    assert "For $0.06" in talk.card()["fact"] and "would cost $1.60" in talk.card()["fact"]
    assert "A handoff is waiting in ~/.claude/handoffs/" in talk.report("context")["advice"]["reason"]
    # Reading the cache renewed it.
    assert saved["wake_ms"] == pytest.approx(55 * 60_000, abs=10_000)
    assert sleep_until_woken(talk, clock, saved) == {}
    assert talk.card()["topic"] == "cache-expiring"
    clock.pass_minutes(6)
    assert "hold" in talk.send("send", text=HARD)
    talk.adapter.ask(HARD)
    assert talk.card() is None


def test_the_handoff_comes_before_the_cold_compaction(home, clock):
    home.ok("preset", "auto")
    home.ok("handoffs", "auto", "on")
    talk = Talk(home, can_ask=True)
    talk.turn(200_000, OPEN_STEPS, text=HARD)
    assert "ask" in sleep_until_woken(talk, clock, talk.send("reply", interrupted=True))
    saved = talk.send("idle", results=WRITTEN)
    assert "compact" not in saved
    assert sleep_until_woken(talk, clock, saved) == {"compact": "cold"}


@pytest.mark.parametrize("guard", ["refuse", "warn", "off"])
def test_a_cold_send_that_is_compacted_is_held_once(home, clock, guard):
    home.ok("preset", "auto")
    home.ok("guard", guard)
    talk = Talk(home)
    talk.turn(200_000, text=HARD)
    clock.pass_minutes(61)
    assert sorted(talk.send("send", text=HARD)) == ["compact", "hold"]
    assert talk.send("send", text=HARD) == {}


def test_a_resumed_conversation_is_held_again(home):
    home.add_response(model=OPUS, minutes_ago=61, usage=usage(200_000))
    for _ in range(2):
        home.hook("SessionStart", source="resume")
        assert home.hook("UserPromptSubmit", prompt=HARD)["decision"] == "block"


def test_the_band_and_the_guard_give_one_price(home, clock):
    talk = Talk(home)
    talk.turn(100_000)
    home.ok("set", "main", "sonnet")
    clock.pass_minutes(61)
    assert "cold $0.40" in lines(talk, "band", 80)[1]
    assert "for about $0.40" in talk.send("send", text=HARD)["hold"]


def test_the_fullest_band_fits_60_columns(home, clock):
    home.ok("preset", "auto")
    for number in range(12):
        save(home, f"{number}.md")
    talk = Talk(home)
    talk.turn(200_000, OPEN_STEPS, COMMIT, text=HARD)
    talk.adapter.route("draft set plan haiku")
    band = lines(talk, "band", 55, facts={"rateLimits": LIMITS})
    assert len(band) == 3 and not any("…" in line for line in band)
    for piece in (
        "● main",
        "✎ draft",
        "60m",
        "200k/",
        "5h 100%",
        "Handoffs ●12",
        "next /handoff",
        "Routes",
    ):
        assert piece in "".join(band)


def test_conversations_share_nothing_and_clear_passes_on_only_the_draft(home, clock):
    first, second = Talk(home), Talk(home, session="other")
    first.turn(200_000, COMMIT)
    first.adapter.route("draft set plan haiku")
    second.turn(10_000)
    cleared = Talk(home, session="next")
    cleared.send("start", cleared_session="s")
    keys = ("context_tokens", "next", "draft", "total_usd")
    assert [second.report("band").get(key) for key in keys] == [10_000, None, False, pytest.approx(0.08)]
    assert [cleared.report("band").get(key) for key in keys] == [0, None, True, None]
    clock.pass_minutes(61)
    assert second.send("send", text=HARD) == cleared.send("send", text=HARD) == {}


def test_erasing_the_history_keeps_what_the_user_chose(home):
    talk, other = Talk(home), Talk(home, session="other")
    talk.turn(200_000, COMMIT)
    talk.send("model_changed", by_user=True)
    other.adapter.route("off here")
    assert not talk.adapter.route("stats clear --yes")["failed"]
    assert (talk.next_move(), talk.report("band").get("total_usd")) == (None, None)
    assert "your own model" in talk.adapter.route("status")["text"]
    assert other.report("band")["enabled"] is False


def test_a_job_that_runs_is_not_started_again_nor_erased_under(home, clock):
    talk = Talk(home, can_draw=True)
    talk.turn(9000)
    with open(home.data / "ledger.db.survey", "w") as running:
        fcntl.flock(running, fcntl.LOCK_EX)
        for _ in range(3):
            assert "Searching" in talk.adapter.route("unused")["text"]
            clock.pass_minutes(5)
        assert "in the background" in talk.adapter.route("stats clear --yes")["text"]
    # It died.
    assert "redraw_ms" not in talk.send("command", text="unused", columns=80)
    assert "has not been searched" in lines(talk, "unused", 120)[0]
    talk.adapter.route("unused")
    deadline = time.monotonic() + 30
    while "Searching" in (text := lines(talk, "unused", 120)[0]):
        assert time.monotonic() < deadline
        time.sleep(0.05)
    assert "has not been searched" not in text


CHANGES = [
    *("on", "off", "off here", "off --here", "resume", "reset", "preset max", "set main haiku", "band off"),
    *("guard off", "ttl 5", "next off", "learn on", "learn mute subagents", "learn unmute subagents"),
    *("learn dismiss", "handoffs off", "handoffs auto on", "handoffs done a.md", "handoff", "stats text on"),
    *("stats clear --yes", "draft preset max", "config band false", "config --unset band", "rules mode off"),
]


def test_only_the_user_changes_anything(home):
    save(home, "a.md")
    adapter = home.serve(can_ask=True)
    for command in CHANGES:
        assert "that you type" in adapter.route(command, by_user=False)["text"], command
    assert not home.config.exists()


def test_no_screen_leaves_a_prompt_on_disk(home):
    home.ok("learn", "on")
    prompt = {"type": "user", "sessionId": "s", "uuid": "1", "message": {"content": "feed the zebra"}}
    home.transcript.write_text(json.dumps(prompt) + "\n")
    talk = Talk(home)
    talk.turn(200_000, todos("pending"), text="feed the zebra")
    talk.adapter.spawn("find the zebra", description="zebra hunt")
    for command in ("band", "routes", "last", "cost history", "context", "away", "learn", "status"):
        assert not talk.adapter.route(command)["failed"]
    assert not [path for path in home.data.rglob("*") if path.is_file() and b"zebra" in path.read_bytes()]


def test_text_is_wrapped_for_a_narrow_window(home):
    adapter = home.serve()
    widths = [
        max(map(len, adapter.send("command", text="learn", text_columns=columns)["text"].splitlines()))
        for columns in (44, 0, 200)
    ]
    assert widths[0] <= 44 < widths[1] == widths[2] <= 74
