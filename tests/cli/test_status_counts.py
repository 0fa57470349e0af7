"""`status` keeps sums of old rows. They must say what the rows themselves do."""

import sqlite3
from contextlib import closing

import pytest
from support.prompts import HAIKU, OPUS, TINY

ROWS = 1500
NUMBERS = f"WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < {ROWS}) "
FILLING = f"""
{NUMBERS} INSERT INTO decisions (at, judge, bucket, tier, model, reason, applied, by_hook, delay_us)
    SELECT i, iif(i % 5, 'built-in', NULL), iif(i % 5, 'tiny', NULL), iif(i % 3, 'light', NULL),
    iif(i % 4, '{HAIKU}', NULL), 'judged', i % 4 > 0, 0, i * 1000 FROM n;
{NUMBERS} INSERT INTO consultations (at, judge, delay_us, failed)
    SELECT i, 'built-in', 2000, i % 10 = 0 FROM n;
{NUMBERS} INSERT INTO requests (at, thread, model, usd, seen, purpose)
    SELECT i, 1, '{OPUS}', iif(i % 100 = 1, NULL, 0.25), i % 3 > 0,
    iif(i % 30 = 2, 'judge:built-in', NULL) FROM n;
"""


def execute(home, script):
    with closing(sqlite3.connect(home.data / "ledger.db")) as ledger:
        ledger.executescript(script)
        return ledger.execute("SELECT count(*) FROM counts").fetchone()[0]


@pytest.fixture
def filled(auto):
    auto.ok("status")
    execute(auto, FILLING)
    return auto


def figures(home, *names):
    status = home.report("status")
    return [status[name] for name in names]


def test_old_and_new_rows_are_each_counted_once(filled):
    for times in (1, 2, 3):
        status = filled.report("status")
        totals = [status[name] for name in ("decisions", "unsure", "requests", "unpriced_requests", "usd")]
        assert totals == [each * times for each in (1500, 400, 1000, 10, 247.5)]
        assert (status["median_delay_ms"], status["p95_delay_ms"]) == (750, 1425)
        assert status["buckets"][0]["models"] == [
            {"model": HAIKU, "count": 900 * times, "applied": True},
            {"model": None, "count": 300 * times, "applied": False},
        ]
        [judge] = status["judges"]
        assert [judge["calls"], judge["failed"], judge["usd"]] == [each * times for each in (1500, 150, 12.5)]
        assert judge["mean_delay_ms"] == 2
        assert filled.report("status") == status
        assert execute(filled, FILLING)


def test_a_few_new_rows_are_added_to_the_sums(filled):
    filled.ok("status")
    adapter = filled.serve()
    adapter.ask(TINY)
    adapter.answered(HAIKU)
    assert figures(filled, "decisions", "requests") == [1501, 1001]


def test_a_new_price_for_a_request_that_was_counted_shows(filled):
    filled.ok("status")
    execute(filled, "UPDATE requests SET usd = 2 WHERE id = 1")
    assert figures(filled, "usd", "unpriced_requests", "decisions") == [249.5, 9, 1500]
    execute(filled, "UPDATE requests SET usd = NULL WHERE id IN (2, 3)")
    assert figures(filled, "usd", "unpriced_requests") == [249.25, 10]
    assert filled.report("status")["judges"][0]["usd"] is None


@pytest.mark.parametrize("command", ["reset", "stats clear --yes"])
def test_counting_starts_again(filled, command):
    filled.ok("status")
    filled.ok(*command.split())
    assert figures(filled, "decisions", "requests", "judges") == [0, 0, []]
    execute(filled, FILLING)
    assert figures(filled, "decisions", "requests") == [1500, 1000]
