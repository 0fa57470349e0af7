"""Times `farebox hook` and `farebox serve` beside a bare Python start-up: python3 bench/events.py [BUILD].

Exits 1 if a target is missed. Everything runs in a scratch HOME, in interleaved rounds.
"""

import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

ROUNDS = 100
MEMORY_LIMIT_MB = 60
OPUS = "claude-opus-5-6"
# 74 characters, the median of real typed prompts.
TYPICAL = "the export button does nothing when the list is empty, can you look at it?"
REPLY = "I added the export button and wired it to the new endpoint. The tests pass, and lint is clean. " * 13
PASTE = "2027-01-02T07:18:27Z WARN worker=7 retrying job 8841 after a timeout of 30s\n"
RULES = """## Package {n}

Package {n} holds its routes' handlers, and is built by `make pkg{n}`. See `docs/pkg{n}.md` for the design.

- Never call `legacy{n}.fetch()`; use `client{n}.get()` instead, except in tests.
- Do not edit files under `generated/pkg{n}/` or run `make deploy{n}`.
- Keep handlers small, and explain any retry in a comment.

"""
SOURCE = "export function total(items: Item[]) {\n  return items.reduce(add, 0) // in cents\n}\n" * 100
USAGE = {"input_tokens": 3, "output_tokens": 50, "cache_read_input_tokens": 40000}

Event = dict[str, Any]


@dataclass
class Case:
    name: str
    run: Callable[[], float]
    most_of_python: float | None = None
    most_ms: float | None = None
    times: list[float] = field(default_factory=list)


class Bench:
    def __init__(self, farebox: Path, home: Path) -> None:
        self.farebox = str(farebox)
        self.home = home
        self.env = {"HOME": str(home)}
        self.peak_mb = 0.0
        self.turns = 0
        (home / "CLAUDE.md").write_text("".join(RULES.format(n=n) for n in range(100))[:30_000])
        (home / "a.ts").write_text(SOURCE + "start()\n")
        subprocess.run([farebox, "preset", "auto"], env=self.env, stdout=subprocess.DEVNULL, check=True)
        self.child = subprocess.Popen(
            [farebox, "serve"], stdin=subprocess.PIPE, stdout=subprocess.PIPE, env=self.env
        )

    def note_memory(self, max_rss: int) -> None:
        self.peak_mb = max(self.peak_mb, max_rss / (1e6 if sys.platform == "darwin" else 1e3))

    def process(self, argv: list[str], stdin: Path) -> float:
        files = [
            (os.POSIX_SPAWN_OPEN, 0, str(stdin), os.O_RDONLY, 0),
            (os.POSIX_SPAWN_OPEN, 1, os.devnull, os.O_WRONLY, 0),
        ]
        started = time.perf_counter()
        _, status, usage = os.wait4(os.posix_spawn(argv[0], argv, self.env, file_actions=files), 0)
        elapsed = time.perf_counter() - started
        assert status == 0
        if argv[0] == self.farebox:
            self.note_memory(usage.ru_maxrss)
        return elapsed * 1000

    def python(self) -> float:
        return self.process([sys.executable, "-c", "import json, urllib.request"], Path(os.devnull))

    def hook(self, name: str, **fields: Any) -> float:
        common = {"session_id": "hooks", "cwd": str(self.home), "transcript_path": str(self.home / "t.jsonl")}
        payload = self.home / "payload.json"
        payload.write_text(json.dumps(common | {"hook_event_name": name} | fields))
        return self.process([self.farebox, "hook", "claude"], payload)

    def hook_turn_end(self) -> float:
        self.turns += 1
        reply = f"{REPLY} That was change {self.turns}."
        message = {"id": f"m{self.turns}", "model": OPUS, "usage": USAGE, "content": reply}
        with open(self.home / "t.jsonl", "a") as transcript:
            print(
                json.dumps({"type": "assistant", "sessionId": "hooks", "message": message}), file=transcript
            )
        return self.hook("Stop", model=OPUS, last_assistant_message=reply)

    def hook_prompt(self, text: str) -> float:
        self.hook_turn_end()
        return self.hook("UserPromptSubmit", prompt=text)

    def serve(self, event: str, **fields: Any) -> float:
        assert self.child.stdin and self.child.stdout
        common: Event = {
            "v": 1,
            "host": "claude",
            "session": "mod",
            "own_model": OPUS,
            "turn": str(self.turns),
        }
        line = json.dumps(common | {"event": event} | fields).encode() + b"\n"
        started = time.perf_counter()
        self.child.stdin.write(line)
        self.child.stdin.flush()
        answer = self.child.stdout.readline()
        elapsed = time.perf_counter() - started
        assert "error" not in json.loads(answer)
        return elapsed * 1000

    def hook_beside_mod(self) -> float:
        self.serve("prompt", text="ok", session="both")
        return self.hook("UserPromptSubmit", prompt="ok", session_id="both")

    def finish(self) -> None:
        assert self.child.stdin
        self.child.stdin.close()
        self.note_memory(os.wait4(self.child.pid, 0)[2].ru_maxrss)
        status = json.loads(subprocess.check_output([self.farebox, "status", "--json"], env=self.env))
        assert status["failed"] == 0 and status["decisions"] > ROUNDS, status


def cases(bench: Bench) -> list[Case]:
    call = {"description": "Find the export code", "prompt": TYPICAL * 3, "subagent_type": "Explore"}
    edit = {"file_path": "a.ts", "old_string": "start()", "new_string": "await client7.get(url)\nstart()"}
    command = {"command": "cd web && npm test 2>&1 | tail -20 && git add -A && git commit -m 'Fix it'"}

    def check(tool: str, tool_input: Event) -> float:
        return bench.hook("PreToolUse", tool_name=tool, tool_input=tool_input)

    def block() -> float:
        return check("Edit", edit | {"new_string": f"legacy7.fetch({bench.turns})"})

    return [
        Case("python3 -c 'import json, urllib.request'", bench.python),
        Case("hook: typical prompt", lambda: bench.hook_prompt(TYPICAL), 1 / 4),
        Case("hook: 6,000-character prompt", lambda: bench.hook_prompt((PASTE * 80)[:6000])),
        Case("hook: 1 MB prompt", lambda: bench.hook_prompt(PASTE * 13200)),
        Case(
            "hook: subagent call",
            lambda: bench.hook("PreToolUse", tool_name="Agent", tool_input=call, model=OPUS),
        ),
        Case("hook: an edit, against 30 KB of rules", lambda: check("Edit", edit), 1 / 15),
        Case("hook: an edit that is blocked", block, 1 / 15),
        Case("hook: a command", lambda: check("Bash", command), 1 / 15),
        Case("hook: end of turn (reads the reply)", bench.hook_turn_end),
        Case("hook: session start (no model)", lambda: bench.hook("SessionStart", model=OPUS), 1 / 15),
        Case("hook: session end (no model)", lambda: bench.hook("SessionEnd"), 1 / 15),
        Case("hook: prompt, mod alive (no model)", bench.hook_beside_mod, 1 / 15),
        Case(
            "serve: end of turn (reads the reply)",
            lambda: bench.serve("reply", text=f"{REPLY} {bench.turns}"),
        ),
        Case("serve: an edit", lambda: bench.serve("tool", tool="Edit", input=edit, folder=str(bench.home))),
        Case("serve: typical prompt", lambda: bench.serve("prompt", text=TYPICAL)),
        Case(
            "serve: a turn's first request (no model)", lambda: bench.serve("step", model=OPUS), most_ms=0.5
        ),
        Case("serve: usage (no model)", lambda: bench.serve("usage", model=OPUS, usage=USAGE), most_ms=0.5),
        Case(
            "serve: a later request (no model)", lambda: bench.serve("step", model=OPUS, step=1), most_ms=0.5
        ),
    ]


def report(measured: list[Case], peak_mb: float) -> bool:
    python_ms = statistics.median(measured[0].times)
    met = peak_mb <= MEMORY_LIMIT_MB
    print("| Event | Median ms | 95th percentile | Python / this | Target |\n|---|--:|--:|--:|---|")
    for case in measured:
        median = statistics.median(case.times)
        limit = python_ms * case.most_of_python if case.most_of_python else case.most_ms
        met &= limit is None or median <= limit
        target = "" if limit is None else f"{limit:.1f} ms: {'met' if median <= limit else 'MISSED'}"
        slow = statistics.quantiles(case.times, n=20)[-1]
        print(f"| {case.name} | {median:.2f} | {slow:.2f} | {python_ms / median:.1f} | {target} |")
    print(f"\nMost resident memory: {peak_mb:.0f} MB (limit {MEMORY_LIMIT_MB})")
    return met


def main() -> int:
    build = Path(sys.argv[1] if len(sys.argv) > 1 else "build").resolve()
    with tempfile.TemporaryDirectory() as home:
        bench = Bench(build / "farebox", Path(home))
        measured = cases(bench)
        for _ in range(ROUNDS):
            for case in measured:
                case.times.append(case.run())
        bench.finish()
    return 0 if report(measured, bench.peak_mb) else 1


if __name__ == "__main__":
    sys.exit(main())
