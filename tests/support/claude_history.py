"""Writes Claude Code histories with known totals, and with the traps that real ones have."""

import json
import random
from collections import Counter, defaultdict
from datetime import UTC, datetime
from itertools import count

MODELS = ["claude-opus-5", "claude-sonnet-5", "claude-haiku-4-5-20251001"]
COUNTS = ["input", "output", "cache_read", "write_5m", "write_1h"]
DECOY = '{"type":"assistant","message":{"id":"decoy","usage":{"input_tokens":999}}}\n'
WORDS = [
    "const",
    "value",
    "return",
    '"quoted"',
    "C:\\tmp\\",
    "naïve",
    "🙂",
    "\x1b[31m",
    "\n",
    "\t",
    "and",
    "the",
]


def response(
    id, at=1_790_000_000, model=MODELS[0], session="s", output=50, read=0, write=1000, hour=False, **more
):
    usage = {
        "input_tokens": 3,
        "output_tokens": output,
        "cache_read_input_tokens": read,
        "cache_creation_input_tokens": write,
        "cache_creation": {
            "ephemeral_5m_input_tokens": write * (not hour),
            "ephemeral_1h_input_tokens": write * hour,
        },
    }
    message = {"id": f"msg_{id}", "model": model, "content": [{"type": "text", "text": "ok"}], "usage": usage}
    stamp = datetime.fromtimestamp(at, UTC).isoformat(timespec="milliseconds").replace("+00:00", "Z")
    return {
        "type": "assistant",
        "sessionId": session,
        "requestId": f"req_{id}",
        "timestamp": stamp,
        "message": message,
    } | more


def compactly(line):
    """As the hosts write it. ccusage passes over a line with a space after its colons."""
    return json.dumps(line, separators=(",", ":"), ensure_ascii=False)


def write_lines(path, lines, mode="w", encode=json.dumps):
    path.parent.mkdir(parents=True, exist_ok=True)
    with open(path, mode, newline="") as file:
        file.writelines(encode(line) + "\n" for line in lines)


class History:
    def __init__(self, folder, seed):
        self.folder = folder / "projects"
        self.chance = random.Random(seed)
        self.ids = count()
        self.filler = " ".join(self.chance.choices(WORDS, k=40_000))
        self.truth = defaultdict(Counter)  # by UTC day and model
        self.previous = []

    def text(self):
        start = self.chance.randrange(len(self.filler) // 2)
        return self.filler[start : start + int(self.chance.lognormvariate(7, 1.2))]

    def requests(self, session, at, **more):
        lines, context, model = [], 20_000, self.chance.choice(MODELS)
        for step in range(self.chance.randint(1, 40)):
            id, output, hour = next(self.ids), self.chance.randint(20, 900), self.chance.random() < 0.5
            for partial in [*[1, 8][: self.chance.randint(0, 2)], output]:
                lines.append(response(id, at + step, model, session, partial, context, 700, hour, **more))
            counts = zip(COUNTS, [3, output, context, 700 * (not hour), 700 * hour], strict=True)
            self.truth[lines[-1]["timestamp"][:10], model].update(dict(counts))
            result = {"type": "tool_result", "tool_use_id": "t", "content": DECOY + self.text()}
            lines.append(
                {"type": "user", "message": {"content": [result]}, "toolUseResult": lines[-1]["message"]}
                | more
            )
            context += 700
        return lines

    def write_session(self):
        session, at = f"session-{next(self.ids)}", 1_790_000_000 + self.chance.randrange(30 * 86_400)
        path = self.folder / f"-home-user-app{self.chance.randrange(4)}" / f"{session}.jsonl"
        lines = [line | {"sessionId": session} for line in self.previous]
        lines = lines if self.chance.random() < 0.15 else []
        lines += self.requests(session, at)
        for agent in range(self.chance.randint(0, 2)):
            theirs = self.requests(session, at, isSidechain=True, agentId=f"a{agent}")
            echoed = self.chance.random() < 0.5
            if echoed:
                wrap = {"type": "progress", "sessionId": session}
                lines += [wrap | {"data": {"message": line, "agentId": f"a{agent}"}} for line in theirs]
            if not echoed or self.chance.random() < 0.5:
                folder = self.chance.choice(["subagents", "subagents/workflows/wf_1"])
                write_lines(path.with_suffix("") / folder / f"agent-a{agent}.jsonl", theirs, encode=compactly)
        write_lines(path, lines, encode=compactly)
        self.previous = lines
