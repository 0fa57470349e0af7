"""A scratch HOME in which every input has a size in proportion to `scale`, for bench/everything.py."""

import json
import os
import random
import shutil
import subprocess
import sys
import time
import uuid
from collections.abc import Iterator
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

sys.path.insert(0, str(Path(__file__).resolve().parent.parent / "tests"))
from events import RULES, SOURCE
from support import extensions, handoffs, showcase
from support.claude_history import MODELS, compactly, response, write_lines
from support.conversations import prose, random_conversation, work
from support.scratch import ROOT, Scratch
from support.skills import SKILLS

from console import fill_ledger

Line = dict[str, Any]

# At a scale of 1.
CLAUDE_CONVERSATIONS = 12
CODEX_CONVERSATIONS = 20
LEDGER_REQUESTS = 15_000
OPEN_TURNS = 30
RULE_SECTIONS = 20
ROSTER = 40
CHANGED_FILES = 20
HANDOFFS = 15
QUESTIONS = 10

HISTORY_DAYS = 24
DAY = 86_400


def stamp(at: float) -> str:
    return datetime.fromtimestamp(at, UTC).isoformat(timespec="milliseconds").replace("+00:00", "Z")


class Workload(Scratch):
    def __init__(self, root: Path, scale: int, seed: int) -> None:
        super().__init__(root)
        self.scale = scale
        self.chance = random.Random(seed * scale)
        (root / "bin").mkdir()
        for name, program in {"git": "git", "claude": "true"}.items():
            (root / "bin" / name).symlink_to(str(shutil.which(program)))
        self.write_config(json.dumps({"preset": "auto", "hints": True, "tools": {"subset": True}}))
        fill_ledger(self, LEDGER_REQUESTS * scale)
        self.transcript = extensions.converse(self, 1).with_name("s.jsonl")
        self.write_roster()
        self.write_repository()
        self.write_histories()
        self.messages = work(OPEN_TURNS * scale)
        write_lines(self.transcript, self.claude_lines("s", self.messages, time.time()), encode=compactly)
        (self.project / "open.jsonl").symlink_to(self.transcript)
        for number in range(HANDOFFS * scale):
            handoffs.save(self, f"{number}.md", hours_ago=number)
        self.questions = "".join(compactly({"text": self.prompt()}) + "\n" for _ in range(QUESTIONS * scale))
        assert self.run("cost", "history").returncode == 0

    def prompt(self) -> str:
        """Never the same twice, as what was judged is remembered."""
        return f"{self.chance.choice(showcase.PROMPTS[:7])} (ticket {next(self.ids)})"

    def write_roster(self) -> None:
        abouts = self.chance.choices(list(SKILLS.values()), k=ROSTER * self.scale)
        self.roster = [
            {"name": f"team-{n}", "description": f"For team {n}. {about}"} for n, about in enumerate(abouts)
        ]
        write_lines(self.project / "roster.jsonl", self.roster)
        for entry in self.roster:
            extensions.add_skill(self, entry["name"], entry["description"])
        self.listing = "\n".join(f"- {each['name']}: {each['description']}" for each in self.roster)

    def write_repository(self) -> None:
        sections = self.chance.sample(range(1000), RULE_SECTIONS * self.scale)
        (self.project / "CLAUDE.md").write_text("".join(RULES.format(n=n) for n in sections))
        (self.project / "AGENTS.md").symlink_to("CLAUDE.md")
        for number in range(CHANGED_FILES * self.scale):
            extensions.write(self.project / f"src/part{number}.ts", f"{SOURCE}start()\n")
        for command in (["init", "-q"], ["add", "src"]):
            subprocess.run(["git", *command], cwd=self.project, env=self.env, check=True)

    def write_histories(self) -> None:
        def ending(number: int, count: int) -> float:
            return time.time() - HISTORY_DAYS * DAY * (number + 0.5) / count

        for number in range(count := CLAUDE_CONVERSATIONS * self.scale):
            session, end = self.new_id(), ending(number, count)
            path = self.path / f".claude/projects/-app-{number % 7}/{session}.jsonl"
            lines = self.claude_lines(session, random_conversation(self.chance), end)
            write_lines(path, lines, encode=compactly)
            os.utime(path, (end, end))
        for number in range(count := CODEX_CONVERSATIONS * self.scale):
            session, end = self.new_id(), ending(number, count)
            self.rollout = self.path / f".codex/sessions/{stamp(end)[:10].replace('-', '/')}"
            self.rollout /= f"rollout-{session}.jsonl"
            write_lines(self.rollout, self.codex_lines(session, end - 3600), encode=compactly)

    def new_id(self) -> str:
        return str(uuid.UUID(int=self.chance.getrandbits(128), version=4))

    def claude_lines(self, session: str, messages: list[Line], end: float) -> Iterator[Line]:
        model, parent = self.chance.choice(MODELS[:2]), None
        for number, message in enumerate(messages):
            at, id = end - 5 * (len(messages) - number), self.new_id()
            line: Line = {"parentUuid": parent, "cwd": str(self.project), "sessionId": session}
            line["type"] = message["role"]
            if message["role"] == "assistant":
                line |= response(id, at, model, session, read=20_000 + 600 * (number % 250))
            line["message"] = line.get("message", {}) | message
            yield line | {"uuid": (parent := id), "timestamp": stamp(at)}

    def codex_lines(self, session: str, at: float) -> Iterator[Line]:
        """Real lines, one of each kind, with new ids, counts and texts."""
        real: dict[str, Line] = {}
        for text in (ROOT / "tests/cli/histories/codex-rollout.jsonl").read_text().splitlines():
            sample = json.loads(text)
            real.setdefault(sample["payload"].get("type", sample["type"]), sample)

        def line(kind: str, **payload: Any) -> Line:
            return real[kind] | {"timestamp": stamp(at), "payload": real[kind]["payload"] | payload}

        yield line("session_meta", id=session, session_id=session, cwd=str(self.project))
        outputs = [prose(self.chance, lines) for lines in (1, 5, 30, 200)]
        total = dict.fromkeys(["input_tokens", "cached_input_tokens", "output_tokens", "total_tokens"], 0)
        for step in range(self.chance.randint(10, 100)):
            at += 20
            if step % 9 == 0:
                yield line("turn_context", turn_id=self.new_id())
                yield line("message")
            sent = 9000 + 800 * step
            last = dict(zip(total, [sent, sent - 800, 300, sent + 300], strict=True))
            total = {name: total[name] + last[name] for name in total}
            yield line("function_call")
            yield line("token_usage_record", response_id=f"resp_{self.new_id()}", usage=last)
            yield line("function_call_output", output=self.chance.choice(outputs))
            yield line("token_count", info={"total_token_usage": total, "last_token_usage": last})
