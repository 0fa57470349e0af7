"""`farebox replay`."""

import json
import time
from datetime import UTC, datetime

import pytest
from support.claude_history import response, write_lines
from support.prompts import HARD, OPUS, STANDARD, TINY, UNREADABLE

START = int(time.time()) - 86_400


def conversation(turns, session="s"):
    """Each turn is a prompt, the minutes before it, and the tokens that it adds; the cache lasts an hour."""
    lines, at, context = [], START, 0
    for number, (text, minutes, added) in enumerate(turns):
        at += minutes * 60
        stamp = datetime.fromtimestamp(at, UTC).isoformat()
        prompt = {"role": "user", "content": text}
        lines.append(
            {
                "type": "user",
                "sessionId": session,
                "uuid": f"u{number}",
                "timestamp": stamp,
                "message": prompt,
            }
        )
        read = context if minutes < 60 else 0
        context += added
        lines.append(
            response(number, at + 1, OPUS, session, 100, read, context - read, True, uuid=f"a{number}")
        )
    return [line | {"parentUuid": lines[i - 1]["uuid"] if i else None} for i, line in enumerate(lines)]


def replay(home, turns, *options):
    write_lines(home.path / ".claude/projects/p/s.jsonl", conversation(turns))
    return json.loads(home.run("replay", "--json", "--turns", *options).stdout)


def test_replaying_as_recorded_gives_the_real_bill(home):
    report = replay(home, [(HARD, 0, 30_000), (HARD, 1, 10_000), (HARD, 90, 5_000)])
    written, read, output, uncached = 30_000 + 10_000 + 45_000, 30_000, 300, 9
    bill = (written * 8 + read * 0.2 + output * 20 + uncached * 4) / 1e6
    assert report["billed_usd"] == pytest.approx(bill)
    assert report["baseline_usd"] == report["routed_usd"] == pytest.approx(bill)


def test_a_shorter_lifetime_is_charged(home):
    report = replay(home, [(HARD, 0, 30_000), (HARD, 10, 10_000)], "--ttl", "5", "--base", "sonnet")
    assert report["baseline_usd"] == pytest.approx((70_000 * 2.5 + 200 * 10 + 6 * 2) / 1e6)


def test_a_warm_cache_is_kept_and_a_cold_one_left(home):
    report = replay(
        home, [(HARD, 0, 70_000), (STANDARD, 1, 1000), (STANDARD, 90, 1000), (UNREADABLE, 1, 1000)]
    )
    turns = report["turns"]
    assert [(turn["uuid"], turn["model"].split("-")[1]) for turn in turns] == [
        ("u0", "opus"),
        ("u1", "opus"),
        ("u2", "sonnet"),
        ("u3", "opus"),
    ]
    assert turns[3]["usd"] == pytest.approx((73_000 * 8 + 100 * 20 + 3 * 4) / 1e6)
    assert sum(turn["usd"] for turn in turns) == pytest.approx(report["routed_usd"])
    assert sum(report["saved_usd"].values()) == pytest.approx(report["baseline_usd"] - report["routed_usd"])


def test_a_compaction_is_charged_its_rewrite_and_rereading(home):
    turns = replay(home, [(HARD, 0, 20_000), (HARD, 1, 280_000), (HARD, 90, 1000)])["turns"]
    assert [turn["compactions"] for turn in turns] == [0, 0, 1]
    assert turns[2]["usd"] == pytest.approx((20_000 + 25_000 + 15_000 + 1000) * 8 / 1e6, abs=0.005)


@pytest.mark.parametrize(("failed", "dollars_a_million"), [(False, 0.1), (True, 8)])
def test_failing_tools_move_a_replayed_turn_up(home, failed, dollars_a_million):
    lines = conversation([(STANDARD, 0, 30_000)])
    for number in range(1, 4):
        result = {"type": "tool_result", "tool_use_id": f"t{number}", "is_error": failed}
        lines.append({"type": "user", "sessionId": "s", "message": {"role": "user", "content": [result]}})
        lines.append(response(number, START + 1 + number, OPUS, "s", 0, 30_000, 0, True))
    write_lines(home.path / ".claude/projects/p/s.jsonl", lines)
    expected = 30_000 * (4 + 0.1 + 0.1 + dollars_a_million) / 1e6
    assert home.report("replay")["routed_usd"] == pytest.approx(expected, abs=0.002)


def test_decisions_do_not_see_the_future(home):
    past = [(STANDARD, 0, 20_000), (TINY, 1, 90_000), (STANDARD, 1, 40_000)]
    early = replay(home, past)["turns"]
    assert replay(home, [*past, (HARD, 1, 300_000), (HARD, 90, 1000)])["turns"][:3] == early


def test_a_resumed_copy_counts_once(home):
    turns = [(HARD, 0, 30_000), (TINY, 1, 1000)]
    alone = replay(home, turns)
    write_lines(home.path / ".claude/projects/p/t.jsonl", conversation(turns, "t"))
    assert home.report("replay", "--turns") == alone


def test_init_ends_with_the_last_month(home):
    routed = replay(home, [(STANDARD, 0, 30_000)])["routed_usd"]
    assert home.report("init", "--yes", "--host", "claude")["last_30_days"]["routed_usd"] == routed


def test_no_history(home):
    assert "no Claude Code history" in home.ok("replay")


@pytest.mark.parametrize(
    "option", [["--ttl", "7"], ["--days", "x"], ["--base", "nobody"], ["--preset", "nope"]]
)
def test_bad_options_are_named(home, option):
    assert option[1] in home.error("replay", *option)
