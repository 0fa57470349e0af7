"""A damaged ledger is set aside and what it holds is carried over; a newer one is never touched."""

import json
import os
import random
import signal
import sqlite3
import subprocess
from contextlib import closing, suppress

import pytest
from support.faults import (
    PAGE,
    cost,
    outputs,
    overwrite,
    query,
    responses,
    spawn,
    start,
    usage_events,
    with_fault,
    write_transcript,
)
from support.prompts import HAIKU, TINY
from support.waiting import wait_until

ALL = list(range(1, 2001))


@pytest.fixture
def ledger(auto):
    """2,000 requests and a decision, all in the file itself."""
    for n in range(4):
        write_transcript(auto, f"s{n}", responses(f"s{n}", ALL[500 * n :][:500]))
    spawn(auto, "old")
    cost(auto, "history")
    query(auto, "PRAGMA wal_checkpoint(TRUNCATE)")
    return auto.data / "ledger.db"


def forget_transcripts(home):
    os.rename(home.path / ".claude", home.path / "away")


def pages_of(home, table):
    """The leaves, found by a walk of the table's one interior page."""
    [(root,)] = query(home, f"SELECT rootpage FROM sqlite_schema WHERE name = '{table}'")
    page = (home.data / "ledger.db").read_bytes()[(root - 1) * PAGE :][:PAGE]
    if page[0] in (10, 13):
        return [root]
    cells = [int.from_bytes(page[12 + 2 * n :][:2]) for n in range(int.from_bytes(page[3:5]))]
    return [int.from_bytes(page[cell:][:4]) for cell in cells]


def spoil_page(home, page):
    overwrite(home.data / "ledger.db", (page - 1) * PAGE, random.Random(page).randbytes(PAGE))


def check_it_is_told(home):
    told = "ledger.db.damaged-1; what could be read is in the new one"
    assert told in home.failures()["ledger"]["cause"]
    checks = json.loads(home.run("doctor", "--json").stdout)["checks"]
    assert [check["health"] for check in checks if check["subject"] == "ledger"] == ["ok"]
    assert any(told in check["finding"] for check in checks)
    assert not (home.data / "ledger.db.damaged-2").exists()


@pytest.mark.parametrize(
    ("file", "fault", "command"),
    [
        ("ledger.db", "pread64:error=EIO:when=8+8", "status"),
        ("ledger.db", "pread64:error=EIO:when=60+60", "doctor"),
        ("ledger.db", "pread64:error=ESTALE:when=60+60", "doctor"),
        ("ledger.db-wal", "pread64:error=EIO:when=1+", "status"),
        ("ledger.db", "%%stat:error=EIO", "status"),
    ],
)
def test_a_failed_read_is_not_damage(auto, ledger, file, fault, command):
    auto.ok("serve", stdin=usage_events(responses("live", [2001])))
    child = with_fault(auto, fault, command, on=auto.data / file)
    said = " ".join("".join(child.communicate(timeout=60)).split())
    assert not list(auto.data.glob("*damaged*"))
    assert outputs(auto) == [*ALL, 2001]
    assert child.returncode == 1 and "damaged" not in said


def test_a_ledger_is_not_replaced_under_one_who_is_opening_it(auto, ledger):
    """It would index the old log in the shared memory of the new ledger."""
    forget_transcripts(auto)
    page = pages_of(auto, "requests")[5]
    lost = int.from_bytes(ledger.read_bytes()[(page - 1) * PAGE + 3 :][:2])
    auto.ok("serve", stdin=usage_events(responses("live", [2001])))
    spoil_page(auto, page)
    opener = with_fault(auto, "openat:signal=STOP:when=2", "serve", on=auto.data / "ledger.db-wal")
    try:
        opener.stdin.write('{"v": 1, "host": "claude", "event": "command", "text": "routes"}\n')
        opener.stdin.flush()
        trace = auto.root / "trace"
        wait_until(lambda: trace.exists() and "stopped by" in trace.read_text())
        doctor = start(auto, "doctor")
        with suppress(subprocess.TimeoutExpired):
            doctor.wait(1)
    finally:
        os.killpg(opener.pid, signal.SIGCONT)
    doctor.communicate(timeout=60)
    opener.stdout.readline()
    auto.ok("serve", stdin=usage_events(responses("live", [2002])))
    opener.communicate(usage_events(responses("live", [2003])), timeout=60)
    found = outputs(auto)
    assert (len(found), found[-3:]) == (2003 - lost, [2001, 2002, 2003])
    check_it_is_told(auto)


@pytest.mark.parametrize("length", [16, 100, PAGE])
@pytest.mark.parametrize("met_by", ["hook", "command"])
def test_a_garbage_header_loses_nothing(auto, ledger, length, met_by):
    forget_transcripts(auto)
    overwrite(ledger, 0, random.Random(length).randbytes(length))
    damaged = ledger.read_bytes()
    if met_by == "command":
        auto.ok("status")
    assert spawn(auto, "new") == "haiku"
    assert outputs(auto) == ALL
    assert [row["session"] for row in auto.rows("decisions")] == ["old", "new"]
    assert ledger.with_name("ledger.db.damaged-1").read_bytes() == damaged
    assert ledger.stat().st_mode & 0o077 == 0
    check_it_is_told(auto)


def test_a_ledger_that_was_rewritten_can_lose_its_first_page(auto, ledger):
    query(auto, "VACUUM")  # as `stats text off` does
    query(auto, "PRAGMA wal_checkpoint(TRUNCATE)")
    forget_transcripts(auto)
    spoil_page(auto, 1)
    assert outputs(auto) == ALL
    assert len(auto.rows("decisions")) == 1


def test_a_truncated_ledger_keeps_what_is_left_and_the_rest_is_read_again(auto, ledger):
    forget_transcripts(auto)
    os.truncate(ledger, pages_of(auto, "requests")[20] * PAGE + 99)
    kept = outputs(auto)
    assert len(kept) > 800 and kept == ALL[: len(kept)] != ALL
    os.rename(auto.path / "away", auto.path / ".claude")
    assert outputs(auto) == ALL
    check_it_is_told(auto)


def test_bad_pages_cost_only_their_own_rows(auto, ledger):
    forget_transcripts(auto)
    pages = pages_of(auto, "requests")
    bad = [pages[0], pages[10], pages[11], pages[13]]
    lost = sum(int.from_bytes(ledger.read_bytes()[(page - 1) * PAGE + 3 :][:2]) for page in bad)
    for page in bad:
        spoil_page(auto, page)
    assert "ledger.db.damaged-1" in auto.run("doctor", "--json").stdout
    assert len(outputs(auto)) == len(ALL) - lost
    os.rename(auto.path / "away", auto.path / ".claude")
    assert outputs(auto) == ALL
    check_it_is_told(auto)


@pytest.mark.parametrize("table", ["threads", "sources", "decisions", "runs", "sqlite_autoindex_requests_1"])
def test_any_table_may_be_lost(auto, ledger, table):
    before = cost(auto, "history")
    query(auto, "PRAGMA wal_checkpoint(TRUNCATE)")
    forget_transcripts(auto)
    spoil_page(auto, pages_of(auto, table)[0])
    assert spawn(auto) == "haiku"
    auto.run("doctor")
    for report in "history", "session", "prompts", "summary":
        cost(auto, report)
    assert outputs(auto) == ALL
    os.rename(auto.path / "away", auto.path / ".claude")
    assert outputs(auto) == ALL
    assert cost(auto, "history") == before
    check_it_is_told(auto)


def link_away(home):
    """Returns where the ledger now is."""
    link, real = home.data / "ledger.db", home.root / "ledger.db"
    home.data.mkdir(parents=True, exist_ok=True)
    if link.exists():
        link.rename(real)
    link.symlink_to(os.path.relpath(real, home.data))
    return real


@pytest.mark.parametrize("linked", [False, True])
@pytest.mark.parametrize("damage", ["log's header", "log's salt", "emptied file"])
def test_what_is_only_in_the_log_is_kept(auto, damage, linked):
    ledger = link_away(auto) if linked else auto.data / "ledger.db"
    auto.ok("serve", stdin=usage_events(responses("s", [1, 2, 3])))
    log = ledger.with_name("ledger.db-wal")
    if damage == "log's header":
        overwrite(log, 0, random.Random(1).randbytes(32))
    elif damage == "log's salt":
        overwrite(log, 16, b"garbage")
    else:
        os.truncate(ledger, 0)
    damaged = log.read_bytes()
    assert outputs(auto) == [1, 2, 3]
    assert ledger.with_name("ledger.db.damaged-1-wal").read_bytes() == damaged
    check_it_is_told(auto)


@pytest.mark.parametrize("damage", ["cut", "bad frame"])
def test_a_log_that_is_bad_further_on_is_made_up_for_by_the_transcript(auto, ledger, damage):
    lines = responses("late", range(2001, 2006))
    auto.ok("serve", stdin=usage_events(lines))
    write_transcript(auto, "late", lines)
    log = auto.data / "ledger.db-wal"
    if damage == "cut":
        os.truncate(log, log.stat().st_size // 2)
    else:
        overwrite(log, log.stat().st_size // 2, b"garbage" * 99)
    assert outputs(auto) == list(range(1, 2006))


def test_a_running_serve_moves_to_the_new_ledger(auto, ledger):
    page = pages_of(auto, "requests")[5]
    adapter = auto.serve()
    adapter.ask(TINY)
    spoil_page(auto, page)
    auto.run("doctor")
    adapter.answered(HAIKU)
    assert outputs(auto) == sorted([*ALL, 50])
    check_it_is_told(auto)


def test_damage_that_a_hosts_command_meets_is_mended_behind_it(auto, ledger):
    overwrite(ledger, 0, b"garbage")
    adapter = auto.serve()
    assert "is damaged" in adapter.route("status")["text"]
    wait_until(lambda: not adapter.route("status")["failed"])
    assert outputs(auto) == ALL


@pytest.mark.parametrize("linked", [False, True])
def test_a_mending_that_was_killed_half_way_is_finished(auto, ledger, linked):
    ledger = link_away(auto) if linked else ledger
    forget_transcripts(auto)
    overwrite(ledger, 0, b"garbage")
    auto.ok("status")
    query(auto, "PRAGMA wal_checkpoint(TRUNCATE)")
    ledger.rename(ledger.with_name("ledger.db.mended"))
    assert outputs(auto) == ALL


def test_each_damaged_ledger_is_kept_even_when_history_is_cleared(auto):
    auto.data.mkdir(parents=True)
    for text in "first", "second":
        for path in auto.data.glob("ledger.db-*"):
            path.unlink()
        (auto.data / "ledger.db").write_text(text * 99)
        assert outputs(auto) == []
    for command in ["clear", "--yes"], ["text", "off"]:
        said = auto.ok("stats", *command)
        assert "ledger.db.damaged-1" in said and "ledger.db.damaged-2" in said
    assert [(auto.data / f"ledger.db.damaged-{n}").read_text() for n in (1, 2)] == [
        "first" * 99,
        "second" * 99,
    ]


def test_what_the_user_has_left_of_damaged_ledgers_is_kept_and_named(auto):
    auto.ok("serve", stdin=usage_events(responses("s", [1])))
    left = ["ledger.db.damaged-1-wal", "ledger.db.damaged-2", "ledger.db.damaged-2-wal"]
    for name in left:
        (auto.data / name).write_text(name)
    os.truncate(auto.data / "ledger.db", 0)
    assert outputs(auto) == [1]
    assert [(auto.data / name).read_text() for name in left] == left
    named = auto.report("stats", "text", "off")["damaged_files"]
    all_left = [*left, "ledger.db.damaged-3", "ledger.db.damaged-3-wal"]
    assert named == [{"path": str(auto.data / name)} for name in all_left]


def test_a_link_to_a_missing_disk_starts_no_ledger(home):
    home.data.mkdir(parents=True)
    (home.data / "ledger.db").symlink_to(home.root / "disk/ledger.db")
    assert "No such file" in home.error("status")
    assert not (home.root / "disk").exists()


def test_a_newer_ledger_that_sqlite_cannot_open_is_not_mended(auto, ledger):
    query(auto, "PRAGMA user_version = 999")
    os.truncate(ledger, 60 * PAGE)
    assert "newer Farebox" in auto.error("status")
    assert not list(auto.data.glob("*damaged*"))


@pytest.mark.parametrize("damaged", [False, True])
def test_a_newer_ledger_is_never_touched(auto, ledger, damaged):
    page = pages_of(auto, "decisions")[0]
    adapter = auto.serve()
    adapter.ask(TINY)
    with closing(sqlite3.connect(ledger)) as newer:
        newer.executescript("PRAGMA user_version = 999; PRAGMA wal_checkpoint(TRUNCATE)")
    if damaged:
        spoil_page(auto, page)
    before = ledger.read_bytes()
    assert adapter.ask(TINY)[0] == spawn(auto, "h") == "haiku"
    adapter.answered(HAIKU)
    for command in ["status"], ["cost"], ["reset"], ["stats", "clear", "--yes"]:
        assert "newer Farebox" in auto.error(*command)
    assert "newer Farebox" in auto.run("doctor", "--json").stdout
    assert (ledger.read_bytes(), ledger.with_name("ledger.db-wal").read_bytes()) == (before, b"")
    assert not list(auto.data.glob("*damaged*"))
