"""Crowds, kills, full disks, locks, bad files and jumping clocks."""

import fcntl
import json
import os
import random
import resource
import shutil
import signal
import sqlite3
import subprocess
import sys
import tempfile
import time
from contextlib import closing, contextmanager
from pathlib import Path

import pytest
from support.coaching import Clock, Talk
from support.faults import (
    cost,
    outputs,
    query,
    responses,
    routed_to,
    spawn,
    spawn_payload,
    start,
    usage_events,
    write_transcript,
)
from support.prompts import HAIKU, TINY
from support.scratch import BUILD, FAREBOX, ROOT, Scratch


@pytest.mark.parametrize("ledger", ["fresh", "used", "damaged"])
def test_64_processes_write_at_once(auto, ledger):
    if ledger != "fresh":
        auto.ok("status")
    if ledger == "damaged":
        query(auto, "PRAGMA wal_checkpoint(TRUNCATE)")
        (auto.data / "ledger.db").write_bytes(b"no ledger" * 999)
    work = [("hook", spawn_payload(auto, f"h{n}")) for n in range(32)] + [("cost", "")] * 8
    for n in range(24):
        lines = responses(f"s{n}", range(10 * n + 1, 10 * n + 11))
        write_transcript(auto, f"s{n}", lines)
        work.append(("serve", usage_events(lines[:5])))
    random.Random(1).shuffle(work)
    children = []
    for name, given in work:
        children.append((name, start(auto, name, *["claude"][: name == "hook"], stdin=given)))
        children[-1][1].send_signal(signal.SIGSTOP)  # so that none is done before the last has started
    for _, child in children:
        child.send_signal(signal.SIGCONT)
    for name, child in children:
        output, errors = child.communicate(timeout=120)
        assert child.returncode == 0, errors
        assert name != "hook" or (routed_to(output), errors) == ("haiku", "")
    assert outputs(auto) == list(range(1, 241))
    assert query(auto, "SELECT count(*), count(DISTINCT session) FROM decisions") == [(32, 32)]
    assert query(auto, "SELECT count(*) FROM requests WHERE seen = 2") == [(120,)]
    assert query(auto, "SELECT count(*) FROM failures") == [(ledger == "damaged",)]


def kill_at_random(home, seed, times, arguments, stdin=lambda round: "", span=0.002):
    """Yields after each kill. They are spread over the time that a whole run takes."""
    chance = random.Random(seed)
    for round in range(times):
        child = start(home, *arguments(round), stdin=stdin(round))
        time.sleep(chance.uniform(0, span))
        child.kill()
        output, errors = child.communicate()
        assert child.returncode in (0, -9), errors
        span *= 0.7 if child.returncode == 0 else 1.4
        yield child.returncode == 0, output


def test_killed_hooks_lose_no_record_that_was_committed(auto):
    kills = kill_at_random(auto, 2, 40, lambda _: ["hook", "claude"], lambda n: spawn_payload(auto, f"s{n}"))
    finished = {f"s{n}" for n, (done, _) in enumerate(kills) if done}
    assert spawn(auto, "s0") == "haiku"
    sessions = [row["session"] for row in auto.rows("decisions")][:-1]
    assert finished <= set(sessions) and len(set(sessions)) == len(sessions)
    assert outputs(auto) == []


def test_what_a_killed_serve_missed_is_recovered_from_the_transcript(auto):
    talks = [responses(f"s{n}", range(30 * n + 1, 30 * n + 31)) for n in range(25)]
    kills = kill_at_random(auto, 3, 25, lambda _: ["serve"], lambda n: usage_events(talks[n]))
    answers = [output.count("\n") for _, output in kills]
    live = [row["output"] for row in auto.rows("requests")]
    for n, answered in enumerate(answers):
        # An event is recorded before the next is answered.
        assert set(range(30 * n + 1, 30 * n + answered)) <= set(live)
        write_transcript(auto, f"s{n}", talks[n])
    assert outputs(auto) == list(range(1, 751))


def test_a_killed_import_is_taken_up(home):
    for round, _ in enumerate(kill_at_random(home, 4, 20, lambda _: ["cost", "history"])):
        write_transcript(home, f"s{round}", responses(f"s{round}", range(300 * round + 1, 300 * round + 301)))
    assert outputs(home) == list(range(1, 6001))


def test_a_request_that_an_import_found_long_before_is_not_doubled(auto):
    first, later = responses("a", [1]), responses("b", range(2, 400))
    for session, lines in ("a", first), ("b", later):
        write_transcript(auto, session, lines)
        cost(auto, "daily")
    auto.ok("serve", stdin=usage_events(first))
    assert outputs(auto) == list(range(1, 400))


def test_a_killed_init_can_be_repeated_or_undone(home):
    host = home.path / ".claude"
    host.mkdir()
    (host / "settings.json").write_text('{"model": "opus"}')
    for round, _ in enumerate(kill_at_random(home, 5, 8, lambda _: ["init", "--yes"], span=0.02)):
        assert json.loads((host / "settings.json").read_text())["model"] == "opus"
        if round % 4 == 3:
            home.ok("init", "--yes")
            assert "already in place" in home.ok("init")
        home.ok("uninstall", "--yes")
        assert [path.name for path in host.rglob("*")] == ["settings.json"]
        assert (host / "settings.json").read_text() == '{"model": "opus"}'
        assert not (home.data / "program").exists()


def test_a_killed_change_of_settings_is_whole_or_absent(auto):
    presets = ["frugal", "auto"]
    for round, (done, _) in enumerate(kill_at_random(auto, 6, 40, lambda n: ["preset", presets[n % 2]])):
        assert json.loads(auto.config.read_text())["preset"] in ([presets[round % 2]] if done else presets)
    auto.ok("preset", "max")
    assert auto.report("status")["preset"] == "max"


def run_with_room(home, room, *args, stdin=""):
    """No file can grow past `room` bytes."""

    def limit():
        if args[0] not in ("hook", "serve"):  # which must see to it themselves
            signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (room, room))

    child = start(home, *args, stdin=stdin, preexec_fn=limit)
    output, errors = child.communicate(timeout=60)
    return child.returncode, output, errors


@pytest.mark.parametrize("room", [0, 5000, 40_000, 400_000])
def test_a_full_disk(auto, room):
    lines = responses("s", range(1, 61))
    write_transcript(auto, "s", lines)
    if room != 5000:
        auto.ok("serve", stdin=usage_events(lines[:5]))
    settings = auto.config.read_bytes()
    status, output, errors = run_with_room(auto, room, "hook", "claude", stdin=spawn_payload(auto, "h"))
    assert (status, routed_to(output), errors) == (0, "haiku" if room else None, "")
    status, output, errors = run_with_room(auto, room, "serve", stdin=usage_events(lines[5:]))
    assert (status, output.count("\n"), errors) == (0, 55, "")
    assert run_with_room(auto, room, "cost")[0] in (0, 1)
    status, _, errors = run_with_room(auto, 0, "preset", "max")
    assert status == 1 and "cannot write" in errors and auto.config.read_bytes() == settings
    assert outputs(auto) == list(range(1, 61))
    assert not list(auto.data.glob("*damaged*"))


FILL_AND_FREE = """
mount -t tmpfs -o size=2m tmpfs "$data" || exit 77
head -n 5 events | "$farebox" serve >/dev/null
cat /dev/zero >"$data/filler" 2>/dev/null
"$farebox" hook claude <payload >/dev/null || exit 1
tail -n +6 events | "$farebox" serve | wc -l
"$farebox" cost >/dev/null 2>&1 && exit 1
rm "$data/filler"
"$farebox" cost >/dev/null && cp -R "$data" after
"""


def test_a_file_system_that_fills_up(auto):
    own_mounts = ["unshare", "--map-root-user", "--mount"]
    if not shutil.which("unshare") or subprocess.run([*own_mounts, "true"]).returncode:
        pytest.skip("nothing can be mounted here")
    lines = responses("s", range(1, 61))
    write_transcript(auto, "s", lines)
    (auto.root / "events").write_text(usage_events(lines))
    (auto.root / "payload").write_text(spawn_payload(auto, "h"))
    auto.data.mkdir(parents=True)
    env = auto.env | {"PATH": "/usr/bin:/bin", "data": str(auto.data), "farebox": str(FAREBOX)}
    done = subprocess.run(
        [*own_mounts, "sh", "-c", FILL_AND_FREE], env=env, cwd=auto.root, capture_output=True
    )
    if done.returncode == 77:
        pytest.skip("nothing can be mounted here")
    assert (done.returncode, done.stdout) == (0, b"55\n"), done.stderr
    (auto.root / "after").rename(auto.data)
    assert outputs(auto) == list(range(1, 61))
    assert not list(auto.data.glob("*damaged*"))


def copy_program(folder):
    folder.mkdir()
    shutil.copy(FAREBOX, folder)
    return folder / "farebox"


@pytest.mark.parametrize("used", [False, True])
def test_a_read_only_home(used):
    # Not under pytest's folder, which only its owner may enter.
    with tempfile.TemporaryDirectory() as folder:
        home = Scratch(Path(folder).resolve())
        program = copy_program(home.root / "program")
        home.ok("preset", "auto")
        if used:
            spawn(home)
        paths = [home.root, *home.root.rglob("*")]
        before = {path: path.read_bytes() for path in paths if path.is_file()}
        for path in paths:
            path.chmod(0o555)
        nobody = {"user": 65534, "group": 65534, "extra_groups": []} if os.geteuid() == 0 else {}

        def run(*args, stdin=""):
            done = subprocess.run(
                [program, *args], input=stdin, env=home.env, capture_output=True, text=True, **nobody
            )
            return done.returncode, done.stdout, done.stderr

        assert run("hook", "claude", stdin=spawn_payload(home)) == (0, "", "")
        assert run("serve", stdin=usage_events(responses("s", [1, 2]))) == (0, "{}\n{}\n", "")
        for command in ["status"], ["cost"], ["preset", "max"], ["doctor"]:
            status, output, errors = run(*command)
            assert status == 1 and "Permission denied" in " ".join((output + errors).split())
        assert before == {path: path.read_bytes() for path in home.root.rglob("*") if path.is_file()}
        for path in paths:
            path.chmod(0o700)


@contextmanager
def locked(home, how):
    if how == "by Farebox":
        with open(home.data / "ledger.db.lock") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            yield
        return
    with closing(sqlite3.connect(home.data / "ledger.db", isolation_level=None)) as ledger:
        if how == "against readers":
            ledger.execute("PRAGMA locking_mode = EXCLUSIVE")
        ledger.execute("BEGIN IMMEDIATE")
        yield


@pytest.mark.parametrize("how", ["by Farebox", "against writers", "against readers"])
def test_a_locked_ledger_holds_up_nobody_and_is_written_when_it_is_free(auto, how):
    auto.ok("status")
    with locked(auto, how):
        assert spawn(auto, "h") == "haiku"
        adapter = auto.serve()
        assert adapter.ask(TINY)[0] == "haiku"
        adapter.answered(HAIKU)
        adapter.close()
    assert sorted(row["session"] for row in auto.rows("decisions")) == ["h", "s"]
    assert (outputs(auto), auto.failures()) == ([50], {})


def test_what_no_late_writer_is_left_for_is_named_and_recovered(auto):
    auto.ok("status")
    lines = responses("s", range(1, 261))
    write_transcript(auto, "s", lines)
    with locked(auto, "by Farebox"):
        assert auto.ok("serve", stdin=usage_events(lines)).count("\n") == 260
    assert outputs(auto) == list(range(1, 261))
    assert "locked" in auto.failures()["ledger"]["cause"]


def test_a_note_that_a_kill_left_empty_hides_no_failure(auto):
    auto.ok("status")
    lines = responses("s", [1])
    (auto.data / "inbox").mkdir()
    for minute in range(-1, 5):
        (auto.data / f"inbox/{int(time.time()) // 60 + minute}.json").touch()
    (auto.data / "ledger.db.lock").unlink()
    (auto.data / "ledger.db.lock").mkdir()
    auto.ok("serve", stdin=usage_events(lines))
    (auto.data / "ledger.db.lock").rmdir()
    assert "ledger.db.lock" in auto.failures()["ledger"]["cause"]


def test_a_damaged_model_file(auto):
    program = copy_program(auto.root / "program")
    model = program.with_name("farebox.model")
    shutil.copy(BUILD / "farebox.model", model)

    def run(*args, stdin=""):
        done = subprocess.run([program, *args], input=stdin, env=auto.env, capture_output=True, text=True)
        assert done.stderr == ""
        return done.returncode, done.stdout

    def check_it_is_done_without():
        status, output = run("hook", "claude", stdin=spawn_payload(auto))
        assert (status, routed_to(output)) == (0, None)
        assert "missing or damaged" in run("status")[1]
        assert "not usable" in run("doctor", "--json")[1]

    size = model.stat().st_size
    with open(model, "r+b") as file:
        file.seek(size // 2)
        file.write(random.Random(7).randbytes(100_000))
    assert run("hook", "claude", stdin=spawn_payload(auto))[0] == 0
    checks = json.loads(run("doctor", "--deep", "--json")[1])["checks"]
    assert [check["health"] for check in checks if check["subject"] == "judge"] == ["problem"]
    for length in size - 1, size // 2, 4096, 7, 0:
        os.truncate(model, length)
        check_it_is_done_without()
    model.write_bytes(random.Random(8).randbytes(100_000))
    check_it_is_done_without()
    assert auto.failures()["judge"]["count"] == 6


def test_damaged_session_state_is_started_afresh(auto):
    chance = random.Random(9)
    adapter = auto.serve()
    spoilers = [
        lambda old: b"",
        lambda old: old[: chance.randrange(len(old) + 1)],
        lambda old: chance.randbytes(len(old)),
        lambda old: bytes(len(old)),
        lambda old: b"[" * 1000,
        lambda old: old[:16] + b"\xff" * (len(old) - 16),
        lambda old: b"x" * (5 << 20),
    ]
    for spoil in spoilers:
        adapter.send("reply", text="Done.")
        adapter.spawn(TINY, agent="a")
        for path in (auto.data / "sessions").iterdir():
            path.write_bytes(spoil(path.read_bytes()))
        assert "error" not in adapter.send("step", agent="a", turn="a", step=1, model=HAIKU)
        adapter.ask(TINY)
        adapter.send("reply", text="Done. The tests pass.")
        assert adapter.ask(TINY) == ("haiku", "low")


YEAR = 365 * 24 * 60


def test_a_clock_that_jumps_changes_no_total(auto):
    clock, chance = Clock(auto), random.Random(10)
    lines = responses("s", range(1, 21))
    adapter = auto.serve()
    for line in lines:
        clock.pass_minutes(chance.choice([1, 90, 3000, 20 * YEAR]) * chance.choice([-1, 1]) - clock.minutes)
        adapter.ask(TINY)
        adapter.send("usage", model=line["message"]["model"], usage=line["message"]["usage"])
        assert 0 <= adapter.send("reply", text="Done.").get("wake_ms", 0) <= 3_600_000
        assert not any(adapter.route(text)["failed"] for text in ("status", "band", "cost"))
    write_transcript(auto, "s", lines)
    assert outputs(auto) == list(range(1, 21))
    assert len(auto.rows("decisions")) == 20


def test_a_refusal_is_not_prolonged_by_putting_the_clock_back(auto):
    clock = Clock(auto)
    clock.pass_minutes(YEAR)
    adapter = auto.serve()
    adapter.ask(TINY)
    adapter.send("refused", cause="429")
    assert auto.serve(session="b").ask(TINY)[0] != "haiku"
    clock.pass_minutes(-YEAR)
    assert auto.serve(session="c").ask(TINY)[0] == "haiku"
    assert auto.report("status")["refused_models"] == []


def test_a_cache_is_not_kept_warm_by_putting_the_clock_back(home):
    clock = Clock(home)
    clock.pass_minutes(YEAR)
    talk = Talk(home)
    talk.turn(200_000)
    clock.pass_minutes(-YEAR)
    talk.send("idle")
    clock.pass_minutes(61)
    assert "hold" in talk.send("send", text="go on")


@pytest.mark.skipif(sys.platform != "linux", reason="it reads /proc")
def test_many_events_leave_memory_and_open_files_flat():
    # Under ASan, freed memory would be held back from reuse.
    env = os.environ | {"ASAN_OPTIONS": "quarantine_size_mb=0:" + os.environ.get("ASAN_OPTIONS", "")}
    command = [sys.executable, ROOT / "bench/endurance.py", BUILD, "--events", "4000", "--first", "1500"]
    done = subprocess.run(command, env=env, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
