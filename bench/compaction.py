"""Measures `farebox compact` on real Claude Code transcripts: python3 bench/compaction.py FOLDER

Prints its speed, how much it removes, how many of the names that the agent went on to use it keeps, and how
close its token estimate is. Exits 1 if a target is missed.
"""

import json
import os
import re
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

FAREBOX = Path(os.environ.get("FAREBOX_BUILD", Path(__file__).resolve().parent.parent / "build")) / "farebox"
EVERYTHING = 100_000_000
LEAST_CONTEXT = 80_000  # the planner compacts nothing smaller
CUT_EVERY = 10  # requests
HORIZONS = {"the next 10 calls": 10, "the next 50 calls": 50, "all later calls": None}

PATH = r"[\w.~@-]*(?:/[\w.@-]*\w)+|\b[\w-]+\.(?:[jt]sx?|py|go|rs|cs?|h|md|json|ya?ml|toml|sh|html|css|exs?)\b"
IDENTIFIER = r"\b(?:[A-Za-z]\w*_\w+|[A-Za-z][a-z0-9]+[A-Z]\w*)\b"

Json = Any


class Cut(NamedTuple):
    """The moment before a request."""

    transcript: Path
    offset: int
    context: int  # as the API counted it
    model: str
    later_calls: list[str]  # up to the host's next compaction


def text_of(value: Json) -> str:
    if isinstance(value, dict):
        return text_of([each for key, each in value.items() if key not in ("type", "id", "tool_use_id")])
    if isinstance(value, list):
        return "\n".join(map(text_of, value))
    return value if isinstance(value, str) else ""


def names_in(text: str) -> set[str]:
    return {name for pattern in (PATH, IDENTIFIER) for name in re.findall(pattern, text) if len(name) > 3}


def stretches(transcript: Path) -> Iterator[list[Cut]]:
    """The cuts of each stretch between the host's own compactions."""
    cuts: list[Cut] = []
    offset, response = 0, None
    for raw in transcript.read_bytes().splitlines(keepends=True):
        line = json.loads(raw)
        if line.get("subtype") == "compact_boundary":
            yield cuts
            cuts = []
        elif line.get("type") == "assistant" and not line.get("isSidechain"):
            message = line["message"]
            context = sum(n for key, n in message["usage"].items() if key.endswith("input_tokens") and n)
            if message["id"] != response and context:
                cuts.append(Cut(transcript, offset, context, message["model"], []))
            response = message["id"]
            calls = [text_of(block["input"]) for block in message["content"] if block["type"] == "tool_use"]
            for cut in cuts:
                cut.later_calls.extend(calls)
        offset += len(raw)
    yield cuts


def compact(scratch: Path, content: bytes, budget: int | None = None) -> tuple[Json, float]:
    """The report, and the milliseconds that the whole process took."""
    file = scratch / "conversation"
    file.write_bytes(content)
    argv = [str(FAREBOX), "compact", str(file), "--json", *(["--budget", str(budget)] if budget else [])]
    start = time.perf_counter()
    output = subprocess.run(argv, env={"HOME": str(scratch)}, capture_output=True, check=True).stdout
    elapsed = time.perf_counter() - start
    return json.loads(output), 1000 * elapsed


def compact_at(scratch: Path, cut: Cut, budget: int | None = None) -> Json:
    return compact(scratch, cut.transcript.read_bytes()[: cut.offset], budget)[0]


def keep_latest(whole: Json, budget: int) -> str:
    """The baseline: the end of the conversation, without thinking, and with nothing spent on overheads."""
    blocks = [block for message in whole["messages"] for block in message["content"]]
    per_token = len(text_of(blocks)) / whole["tokens_before"]
    return text_of([block for block in blocks if block["type"] != "thinking"])[-int(budget * per_token) :]


def measure_retention(scratch: Path, cuts: list[Cut]) -> bool:
    counts = {horizon: [0, 0, 0] for horizon in HORIZONS}
    removed, left, within = [], [], 0
    for cut in cuts:
        whole, result = compact_at(scratch, cut, EVERYTHING), compact_at(scratch, cut)
        known = names_in(text_of(whole["messages"]))
        contexts = text_of(result["messages"]), keep_latest(whole, result["budget_tokens"])
        for horizon, calls in HORIZONS.items():
            used = known & names_in("\n".join(cut.later_calls[:calls]))
            found = [len(used), *(sum(name in context for name in used) for context in contexts)]
            counts[horizon] = [a + b for a, b in zip(counts[horizon], found, strict=True)]
        within += result["within_budget"]
        left.append(result["tokens_after"])
        if cut.context > 100_000:
            removed.append(1 - result["tokens_after"] / result["tokens_before"])
    print(f"{len(cuts)} cuts in {len({cut.transcript for cut in cuts})} transcripts, {within} within budget")
    print(f"tokens left: median {statistics.median(left):.0f}, most {max(left)}")
    print(f"removed over 100k: median {statistics.median(removed):.1%}, least {min(removed):.1%}")
    for horizon, (total, kept, latest) in counts.items():
        print(
            f"of {total} names in {horizon}: {kept / total:.1%} kept, {latest / total:.1%} by keep-the-latest"
        )
    return min(removed) >= 0.6 and all(
        kept >= 0.9 * n and kept > latest for n, kept, latest in counts.values()
    )


def measure_estimate(scratch: Path, long_stretches: list[list[Cut]]) -> None:
    """Growth from a stretch's first request to its last, which leaves out the system prompt and tools."""
    ratios: dict[str, list[float]] = {}
    for cuts in long_stretches:
        first, last = (compact_at(scratch, cut, EVERYTHING)["tokens_before"] for cut in (cuts[0], cuts[-1]))
        ratios.setdefault(cuts[-1].model, []).append((last - first) / (cuts[-1].context - cuts[0].context))
    for model, each in sorted(ratios.items()):
        print(f"estimate over usage, {model}: {' '.join(f'{ratio:.2f}' for ratio in sorted(each))}")


def measure_speed(scratch: Path, long_stretches: list[list[Cut]]) -> bool:
    messages, tokens = [], 0
    for cuts in long_stretches:
        if tokens < 200_000:
            whole = compact_at(scratch, cuts[-1], EVERYTHING)
            messages += whole["messages"]
            tokens += whole["tokens_before"]
    content = json.dumps({"messages": messages}).encode()
    median = statistics.median(compact(scratch, content)[1] for _ in range(15))
    print(f"{tokens} tokens compact in {median:.1f} ms")
    return median < 100


def main() -> int:
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    transcripts = sorted(Path(sys.argv[1]).glob("*/*.jsonl"))
    long_stretches = [
        cuts for path in transcripts for cuts in stretches(path) if cuts and cuts[-1].context >= LEAST_CONTEXT
    ]
    if not long_stretches:
        sys.exit(f"no transcript in {sys.argv[1]}/*/ reaches {LEAST_CONTEXT} tokens")
    cuts = [cut for each in long_stretches for cut in each[::CUT_EVERY] if cut.context >= LEAST_CONTEXT]
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        met = [measure_speed(scratch, long_stretches), measure_retention(scratch, cuts)]
        measure_estimate(scratch, long_stretches)
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main())
