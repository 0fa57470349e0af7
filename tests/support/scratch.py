"""A scratch HOME with a project in it, and ways to run Farebox there."""

import json
import os
import sqlite3
import subprocess
from contextlib import closing
from datetime import UTC, datetime, timedelta
from itertools import count
from pathlib import Path

from support.prompts import OPUS

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("FAREBOX_BUILD", ROOT / "build")).resolve()
FAREBOX = BUILD / "farebox"


class Scratch:
    def __init__(self, root):
        self.root = root
        self.path = root / "home"
        self.project = root / "project"
        self.path.mkdir()
        (self.project / ".git").mkdir(parents=True)
        self.config = self.path / ".config/farebox/config.json"
        self.data = self.path / ".local/share/farebox"
        self.transcript = root / "conversation.jsonl"
        # An empty PATH, so that no coding agent of this machine can be found or run.
        self.env = {"HOME": str(self.path), "PATH": str(root / "bin")}
        self.children = []
        self.ids = count()

    def close(self):
        for child in self.children:
            child.close()

    def run(self, *args, stdin="", cwd=None, timeout=60, **env):
        data = stdin if isinstance(stdin, bytes) else stdin.encode()
        done = subprocess.run(
            [FAREBOX, *args],
            input=data,
            capture_output=True,
            cwd=cwd or self.project,
            env=self.env | env,
            timeout=timeout,
        )
        done.stdout, done.stderr = done.stdout.decode(), done.stderr.decode()
        assert done.returncode in (0, 1), done.stderr
        assert "Sanitizer" not in done.stderr and "runtime error" not in done.stderr, done.stderr
        return done

    def ok(self, *args, **options):
        done = self.run(*args, **options)
        assert (done.returncode, done.stderr) == (0, "")
        return done.stdout

    def error(self, *args, **options):
        done = self.run(*args, **options)
        assert done.returncode == 1
        return done.stderr

    def report(self, *args, **options):
        return json.loads(self.ok(*args, "--json", **options))

    def failures(self):
        """By kind: how many, and every cause."""
        kinds = {}
        for failure in self.report("status")["failures"]:
            kind = kinds.setdefault(failure["kind"], {"count": 0, "cause": ""})
            kind["count"] += failure["count"]
            kind["cause"] += failure["cause"] + "\n"
        return kinds

    def write_config(self, text):
        self.config.parent.mkdir(parents=True, exist_ok=True)
        self.config.write_bytes(text if isinstance(text, bytes) else text.encode())

    def rows(self, table):
        self.ok("status")
        with closing(sqlite3.connect(self.data / "ledger.db")) as ledger:
            ledger.row_factory = sqlite3.Row
            return [dict(row) for row in ledger.execute(f"SELECT * FROM {table} ORDER BY id")]

    def hook(self, name, env=None, **fields):
        payload = {"session_id": "s", "transcript_path": str(self.transcript), "cwd": str(self.project)}
        output = self.ok(
            "hook", "claude", stdin=json.dumps(payload | {"hook_event_name": name} | fields), **(env or {})
        )
        return json.loads(output) if output else None

    def add_response(self, text="done", model=OPUS, minutes_ago=0, path=None, usage=None, **line):
        at = datetime.now(UTC) - timedelta(minutes=minutes_ago)
        message = {
            "id": line.pop("id", f"msg_{next(self.ids)}"),
            "model": model,
            "content": [{"type": "text", "text": text}],
            "usage": usage or {"input_tokens": 3, "output_tokens": 50, "cache_creation_input_tokens": 9000},
        }
        line = {"type": "assistant", "sessionId": "s", "timestamp": at.isoformat(), "message": message} | line
        with open(path or self.transcript, "a") as transcript:
            print(json.dumps(line), file=transcript)

    def wrap_child(self, script):
        """Runs `script` in the child's place, and the real program after it. The command hooks are spared."""
        program = self.data / "program/farebox"
        real = program.rename(program.with_name("real"))
        program.write_text(f'#!/bin/sh\nif [ "$1" = serve ]; then\n{script}\nfi\nexec "{real}" "$@"\n')
        program.chmod(0o700)

    def serve(self, **options):
        self.children.append(Adapter(self, **options))
        return self.children[-1]


class Adapter:
    """Plays a host's adapter to `farebox serve`."""

    def __init__(self, home, session="s", own_model=OPUS, env=None, **fields):
        self.home = home
        self.common = {"v": 1, "host": "claude", "session": session, "own_model": own_model} | fields
        self.common |= {"folder": str(home.project), "transcript": str(home.transcript)}
        self.turn = None
        self.child = subprocess.Popen(
            [FAREBOX, "serve"], stdin=subprocess.PIPE, stdout=subprocess.PIPE, env=home.env | (env or {})
        )

    def close(self):
        if self.child.returncode is None:
            self.child.communicate(timeout=30)
            assert self.child.returncode == 0

    def send_line(self, line):
        self.child.stdin.write(line + b"\n")
        self.child.stdin.flush()
        return json.loads(self.child.stdout.readline())

    def send(self, event, **fields):
        answer = self.send_line(json.dumps(self.common | {"event": event} | fields).encode())
        # The ledger is written after the answer, and so before the next one.
        self.send_line(json.dumps(self.common | {"event": "command", "text": "help"}).encode())
        return answer

    def step(self, step=0, **fields):
        if step == 0:
            self.turn = f"turn-{next(self.home.ids)}"
        request = {"turn": self.turn, "step": step, "model": self.common["own_model"], "effort": "medium"}
        return self.send("step", **request | fields)

    def ask(self, text, plan_mode=False, **step):
        """Where the first request of a prompt goes."""
        self.send("prompt", text=text, plan_mode=plan_mode)
        return choice(self.step(**step))

    def answered(self, model, tokens=9000, **fields):
        usage = {"input_tokens": 3, "output_tokens": 50, "cache_creation_input_tokens": tokens}
        return self.send("usage", **{"model": model, "usage": usage, "routed": True} | fields)

    def spawn(self, text, type="general-purpose", **fields):
        """Where the first request of a new agent goes."""
        agent = fields.pop("agent", f"agent-{next(self.home.ids)}")
        model = fields.pop("model", self.common["own_model"])
        self.send("spawn", agent=agent, type=type, text=text, model=model, **fields)
        return choice(self.send("step", agent=agent, turn=agent, step=0, model=model, effort="medium"))

    def route(self, text, by_user=True):
        return self.send("command", text=text, by_user=by_user)


def choice(answer):
    assert "error" not in answer
    return answer.get("model"), answer.get("effort")
