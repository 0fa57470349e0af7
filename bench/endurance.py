"""Sends every kind of event, for many conversations, through one `farebox serve`. Linux only.

Exits 1 if its resident memory or its open files grow. Everything runs in a scratch HOME.
"""

import argparse
import json
import os
import random
import re
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from itertools import count, islice
from pathlib import Path
from threading import Thread
from typing import IO, Any

OPUS = "claude-opus-5-6"
PROMPTS = ["commit this", "rename getUser everywhere", "why do the workers deadlock?"]
SCREENS = ["band", "statusline", "why", "cost", "context", "routes", "status"]
CONVERSATIONS_AT_ONCE = 8
# SQLite's cache of the ledger's pages rises and falls by about half of this.
MOST_GROWTH_MB = 2.0

Event = dict[str, Any]


def tool_call(chance: random.Random, turn: str, step: int, tokens: int) -> Iterator[Event]:
    call = {"tool": "Bash", "input": {"command": chance.choice(["make test", "git push --force", "ls"])}}
    usage = {"input_tokens": 3, "output_tokens": 50, "cache_read_input_tokens": tokens + step}
    yield {"event": "step", "turn": turn, "step": step, "model": OPUS, "effort": "medium"}
    yield {"event": "usage", "turn": turn, "model": OPUS, "usage": usage, "goes_on": True}
    yield {"event": "tool"} | call
    yield {"event": "tool_done", "output": {"stdout": "ok\n" * 50}} | call
    yield {"event": "command", "text": "band", "columns": 100}


def conversation(chance: random.Random) -> Iterator[Event]:
    yield {"event": "start"}
    yield {"event": "skills", "listing": "- pdf: Read and fill in PDF forms", "text": PROMPTS[0]}
    for turn in map(str, range(2)):
        prompt = {"text": chance.choice(PROMPTS)}
        yield {"event": "send"} | prompt
        yield {"event": "prompt"} | prompt
        for step in range(chance.randint(4, 16)):
            yield from tool_call(chance, turn, step, chance.randrange(20_000, 90_000))
        yield {"event": "stop", "text": "Done."}
        yield {"event": "reply", "text": "Done."}
        yield {"event": "idle"}
    yield {"event": "pick", "tools": [{"name": "mcp__db__query", "description": "Run SQL"}]} | prompt
    yield {"event": "spawn", "agent": "a", "type": "Explore", "model": OPUS} | prompt
    yield {"event": "step", "agent": "a", "turn": "a", "model": OPUS}
    yield {"event": "refused", "agent": "a", "cause": "529"}
    yield {"event": "dispatched", "agent": "a", "outcome": "finished"}
    messages = [{"role": role, "content": "word " * 200} for role in ["user", "assistant"] * 4]
    yield {"event": "compact", "trigger": "asked", "messages": messages}
    yield {"event": "compacted"}
    yield {"event": "model_changed", "by_user": True}
    yield {"event": "effort_changed", "effort": "high"}
    yield {"event": "command", "text": chance.choice(SCREENS), "columns": 100}
    yield {"event": "end"}


def events(folder: Path) -> Iterator[Event]:
    chance, names = random.Random(1), count()
    common = {"v": 1, "host": "claude", "own_model": OPUS, "folder": str(folder), "attended": True}
    going: dict[str, Iterator[Event]] = {}
    while True:
        while len(going) < CONVERSATIONS_AT_ONCE:
            going[f"s{next(names)}"] = conversation(chance)
        session = chance.choice(list(going))
        if event := next(going[session], None):
            yield common | {"session": session} | event
        else:
            del going[session]


def exchange(requests: IO[bytes], answers: IO[bytes], batch: list[Event]) -> None:
    def send() -> None:
        requests.writelines(json.dumps(event).encode() + b"\n" for event in batch)
        requests.flush()

    Thread(target=send, daemon=True).start()
    for event in batch:
        assert "error" not in json.loads(answers.readline()), event


def footprint(pid: int) -> tuple[float, float, int]:
    """Resident MB, the part of it that no file backs, and open files."""
    kb = dict(re.findall(r"(\w+):\s+(\d+) kB", Path(f"/proc/{pid}/status").read_text()))
    return int(kb["VmRSS"]) / 1000, int(kb["RssAnon"]) / 1000, len(os.listdir(f"/proc/{pid}/fd"))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", nargs="?", type=Path, default=Path("build"))
    parser.add_argument("--events", type=int, default=100_000)
    parser.add_argument("--first", type=int, default=10_000, help="events before the first measurement")
    options = parser.parse_args()
    farebox = options.build.resolve() / "farebox"
    with tempfile.TemporaryDirectory() as home:
        env = {"HOME": home, "PATH": home, "ASAN_OPTIONS": os.environ.get("ASAN_OPTIONS", "")}
        Path(home, "CLAUDE.md").write_text("- Never run `git push --force`.\n")
        subprocess.run([farebox, "preset", "auto"], env=env, stdout=subprocess.DEVNULL, check=True)
        stream, marks = events(Path(home)), []
        with subprocess.Popen(
            [farebox, "serve"], stdin=subprocess.PIPE, stdout=subprocess.PIPE, env=env
        ) as serve:
            assert serve.stdin and serve.stdout
            for done, until in (0, options.first), (options.first, options.events):
                # One that touches nothing ends it, so that the last event's files have been closed.
                rest = {"v": 1, "host": "claude", "session": "s", "event": "command", "text": "help"}
                exchange(serve.stdin, serve.stdout, [*islice(stream, until - done), rest])
                marks.append(footprint(serve.pid))
                print(
                    "{:7,} events: {:.1f} MB resident, {:.1f} MB of it its own, {} open files".format(
                        until, *marks[-1]
                    )
                )
    (_, own_before, files_before), (_, own, files) = marks
    return own - own_before > MOST_GROWTH_MB or files > files_before


if __name__ == "__main__":
    sys.exit(int(main()))
