"""What the tests of faults share: work that writes to the ledger, and ways to read and to spoil it."""

import fcntl
import json
import shutil
import sqlite3
import subprocess
import time
from contextlib import closing

import pytest

from support.claude_history import response, write_lines
from support.prompts import BULK, OPUS
from support.scratch import FAREBOX

PAGE = 4096


def spawn_payload(home, session="s"):
    call = {"description": "a task", "prompt": BULK, "subagent_type": "Explore"}
    payload = {"hook_event_name": "PreToolUse", "session_id": session, "cwd": str(home.project)}
    return json.dumps(payload | {"model": OPUS, "tool_name": "Agent", "tool_input": call})


def routed_to(output):
    return json.loads(output or "{}").get("hookSpecificOutput", {}).get("updatedInput", {}).get("model")


def spawn(home, session="s"):
    """The model that a hook gives a bulk task."""
    return routed_to(home.ok("hook", "claude", stdin=spawn_payload(home, session)))


def responses(session, outputs):
    """Transcript lines that can be told apart by their output tokens."""
    now = time.time()
    return [response(f"{session}-{n}", now, OPUS, session, output=n, read=n) for n in outputs]


def write_transcript(home, session, lines):
    write_lines(home.path / f".claude/projects/-app/{session}.jsonl", lines)


def usage_events(lines):
    """What an adapter would send for the same responses."""
    common = {"v": 1, "host": "claude", "own_model": OPUS, "event": "usage", "model": OPUS}
    events = [common | {"session": line["sessionId"], "usage": line["message"]["usage"]} for line in lines]
    return "".join(json.dumps(event) + "\n" for event in events)


def start(home, *args, stdin="", **options):
    given = home.root / f"input-{next(home.ids)}"
    given.write_text(stdin)
    with open(given) as file:
        pipes = {"stdin": file, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        return subprocess.Popen(
            [FAREBOX, *args], env=home.env, cwd=home.project, text=True, **pipes | options
        )


def with_fault(home, fault, *args, on=None):
    """Starts a command with a fault that strace injects, perhaps only into its calls `on` one file."""
    if not shutil.which("strace"):
        pytest.skip("needs strace")
    strace = [shutil.which("strace"), "-o", home.root / "trace", f"--inject={fault}"]
    return subprocess.Popen(
        [*strace, *(["-P", on] if on else []), FAREBOX, *args],
        env=home.env | {"ASAN_OPTIONS": "detect_leaks=0"},  # which cannot be done to a traced process
        text=True,
        start_new_session=True,
        **dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE),
    )


def query(home, sql):
    with closing(sqlite3.connect(home.data / "ledger.db", isolation_level=None)) as ledger:
        return ledger.execute(sql).fetchall()


def cost(home, report):
    """It may also say how far it has read, on a slow machine."""
    for seat in home.data.glob("late-writers/*"):
        with open(seat) as held:
            fcntl.flock(held, fcntl.LOCK_EX)
    done = home.run("cost", report, "--json")
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


def outputs(home):
    """Of all requests, once the transcripts have been read and the ledger has been found sound."""
    reported = cost(home, "daily")["totals"]["outputTokens"]
    assert query(home, "PRAGMA integrity_check") == [("ok",)]
    found = [output for (output,) in query(home, "SELECT output FROM requests ORDER BY output")]
    assert reported == sum(found)
    return found


def overwrite(path, at, data):
    with open(path, "r+b") as file:
        file.seek(at)
        file.write(data)
