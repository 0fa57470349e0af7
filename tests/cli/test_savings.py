"""Reasons and realised savings, in `why`, `status` and `cost`."""

import json
import sqlite3
import time
from contextlib import closing

import pytest
from support.prompts import BULK, HAIKU, HARD, OPUS, SONNET, STANDARD, TINY


def respond(adapter, model, read, written, **fields):
    usage = {
        "output_tokens": 1000,
        "cache_read_input_tokens": read,
        "cache_creation_input_tokens": written,
        "cache_creation": {"ephemeral_1h_input_tokens": written},
    }
    adapter.send("usage", **{"model": model, "usage": usage, "routed": model != OPUS} | fields)


def execute(home, sql, *values):
    with closing(sqlite3.connect(home.data / "ledger.db")) as ledger, ledger:
        ledger.execute(sql, values)


def savings(home, *names):
    found = home.report("status")["savings"]
    assert home.report("cost")["savings"] == found
    return pytest.approx([found[name] for name in names])


def test_why_gives_this_conversations_last_decision_or_the_last_of_all(auto):
    assert auto.report("why") == {"why": None}
    adapter = auto.serve()
    assert "Nothing has been decided in this conversation" in adapter.route("why")["text"]
    adapter.ask(TINY)
    auto.serve(session="other").spawn(BULK, "Explore")
    assert adapter.route("why")["text"].startswith("The last turn went to haiku-5-5, low effort (judged tiny")
    assert auto.report("why")["why"].startswith("The last work on sub:Explore went to haiku-5-5")


def test_the_options_are_shown_with_their_prices(auto):
    auto.serve().ask(STANDARD)
    options = [{"model": SONNET, "move": "model", "usd": 0.42}, {"model": OPUS, "move": "model", "usd": 0.9}]
    execute(auto, "UPDATE decisions SET options = ?", json.dumps(options))
    why, status = auto.report("why"), auto.report("status")
    assert why["options"] == status["last_decisions"][0]["options"] == options
    assert why["why"] == status["why"]
    assert why["why"].endswith("it was expected to cost $0.42 on sonnet-5-6 and $0.90 on opus-5-6.")


def test_nothing_is_claimed_where_nothing_was_changed_or_only_effort(auto):
    adapter = auto.serve()
    adapter.ask(HARD)
    respond(adapter, OPUS, 0, 50000, effort="high")
    respond(adapter, OPUS, 50000, 2000, effort="high")
    assert "savings" not in auto.report("status") | auto.report("cost")


def test_a_cheaper_model_saves_and_the_way_back_is_charged(auto):
    adapter = auto.serve()
    adapter.ask(STANDARD)
    respond(adapter, SONNET, 0, 100000)
    assert savings(auto, "paid", "without", "saved") == [0.41, 0.82, 0.41]
    assert "saved an estimated $0.41 (50.0%)" in adapter.route("cost")["text"]
    adapter.ask(HARD)
    # $0.836, where staying would have read 100k and written 2k for $0.056.
    respond(adapter, OPUS, 0, 102000)
    assert savings(auto, "paid", "without", "saved") == [1.246, 0.876, -0.37]
    assert "cost you an estimated $0.37" in adapter.route("status")["text"]

    assert "savings" not in auto.report("cost", "--until", "2020-01-01")
    assert "savings" not in auto.report("cost", "--project", "elsewhere")
    auto.ok("reset")
    assert "savings" not in auto.report("status")


def test_a_compaction_is_charged_its_rewrite_and_rereading(auto):
    adapter = auto.serve()
    respond(adapter, OPUS, 0, 200000)
    execute(auto, "UPDATE requests SET at = at - 2000")
    execute(
        auto,
        "INSERT INTO compactions (at, host, session, cause, tokens_before, tokens_after)"
        " VALUES (?, 'claude', 's', 'turn_end', 200000, 50000)",
        int(time.time() * 1000) - 1000,
    )
    # Paid $0.42; without, 185k read for $0.057, less $0.12 of reading again.
    respond(adapter, OPUS, 0, 50000)
    assert savings(auto, "compactions", "rereading", "saved") == [1, 0.12, -0.483]
    respond(adapter, OPUS, 50000, 0)
    assert savings(auto, "saved") == [-0.483 + 0.027]


def test_a_subagent_is_compared_with_the_model_that_it_would_have_had(auto):
    auto.ok("set", "sub:*", "haiku")
    adapter = auto.serve()
    assert adapter.spawn(BULK, agent="a", model=SONNET)[0] == "haiku"
    respond(adapter, HAIKU, 0, 10000, agent="a")
    assert savings(auto, "paid", "without") == [0.0025, 0.05]


def test_judges_are_overhead_and_unpriced_requests_are_left_out(auto):
    adapter = auto.serve()
    respond(adapter, HAIKU, 0, 10000)
    execute(auto, "UPDATE requests SET purpose = 'judge:host', routed_from = NULL")
    respond(adapter, "some-other-vendors-model", 0, 10000)
    assert savings(auto, "judges", "saved", "unpriced") == [0.0025, -0.0025, 1]


def test_stored_savings_follow_every_change(auto):
    old, new = auto.serve(session="old"), auto.serve(session="new")
    for adapter in (old, new):
        adapter.ask(STANDARD)
        respond(adapter, SONNET, 0, 10_000)
    columns = "at, thread, model, usd, input, output, cache_read, write_5m, write_1h, seen, routed_from"
    for _ in range(10):
        execute(auto, f"INSERT INTO requests ({columns}) SELECT {columns} FROM requests WHERE id > 1")
    execute(auto, "INSERT OR IGNORE INTO runs SELECT thread, id, id FROM requests")
    assert savings(auto, "requests") == [1025]
    assert len(auto.rows("session_savings")) == 2
    assert savings(auto, "requests") == [1025]
    execute(auto, "UPDATE requests SET output = 9000 WHERE id = 1")
    respond(new, SONNET, 10_000, 100)
    assert savings(auto, "requests") == [1026]
    auto.ok("config", f"prices.{SONNET}.output", "1")
    assert savings(auto, "requests") == [1026]
    auto.ok("reset")
    respond(old, SONNET, 10_000, 100)
    assert auto.report("status")["savings"]["requests"] == 1
