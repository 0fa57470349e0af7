"""Reads the real prompts, their labels and our written cases into one kind of record."""

import json
import math
import os
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

HERE = Path(__file__).parent
BUCKETS = ("tiny", "bulk", "standard", "hard")
TINY, BULK, STANDARD, HARD = range(4)
FLAGS = ("correction", "tools", "outside")
AMOUNTS = ("tool_calls", "edits", "output_chars")


@dataclass(frozen=True)
class Example:
    """One prompt. Whatever is not known about it is None, or absent from `facts`."""

    text: str
    reply: str = ""
    bucket: int | None = None
    runner_up: int | None = None
    facts: dict[str, float] = field(default_factory=dict)  # FLAGS as 0 or 1, AMOUNTS as ln(1 + n)
    text_readable: bool | None = True
    reply_readable: bool | None = True
    origin: str = "made"  # given or ours (real prompts, by who labelled them), written, or made
    group: str = ""  # the repository's owner, or the case file
    line: int = 0


def data_folder() -> Path:
    if "FAREBOX_DATA" not in os.environ:
        raise SystemExit("set FAREBOX_DATA to the data folder (see docs/judge-model.md)")
    return Path(os.environ["FAREBOX_DATA"])


def read_lines(path: Path) -> list[dict[str, Any]]:
    with path.open(encoding="utf-8") as lines:
        return [json.loads(line) for line in lines if line.strip()]


def by_id(path: Path) -> dict[str, dict[str, Any]]:
    return {row["id"]: row for row in read_lines(path)}


def flags_of(row: dict[str, Any]) -> dict[str, float]:
    return {flag: float(row[flag]) for flag in FLAGS if flag in row}


def amounts_of(row: dict[str, Any]) -> dict[str, float]:
    if row.get("interrupted") or "tool_calls" not in row:
        return {}
    amounts = {name: math.log1p(row[name]) for name in AMOUNTS if name in row}
    return amounts | {"tools": float(row["tool_calls"] > 0)}


def real_prompts() -> Iterator[Example]:
    folder = data_folder() / "prompts"
    given = by_id(folder / "labels.jsonl")
    ours = by_id(HERE / "labels/prompts.jsonl")
    foreign = by_id(HERE / "labels/foreign.jsonl")
    for row in read_lines(folder / "real.jsonl") + read_lines(folder / "real_overflow.jsonl"):
        label = given.get(row["id"]) or ours[row["id"]]
        is_foreign = foreign.get(row["id"], {"text": False, "previous_reply": False})
        readable = {key: None if value is None else not value for key, value in is_foreign.items()}
        yield Example(
            text=row["text"],
            reply=row.get("previous_reply") or "",
            bucket=BUCKETS.index(label["bucket"]),
            runner_up=BUCKETS.index(label["runner_up"]) if "runner_up" in label else None,
            facts=amounts_of(row) | flags_of(label),
            text_readable=readable["text"],
            reply_readable=readable["previous_reply"],
            origin="given" if row["id"] in given else "ours",
            group=row["source"].split("/")[0],
        )


def written_cases() -> Iterator[Example]:
    for path in sorted((HERE / "cases").glob("*.jsonl")):
        for line, row in enumerate(read_lines(path)):
            english = row.get("language", "en") == "en"
            yield Example(
                text=row["text"],
                reply=row.get("previous_reply", ""),
                bucket=BUCKETS.index(row["bucket"]) if "bucket" in row else None,
                facts=flags_of(row),
                text_readable=english,
                reply_readable=True if english else None,
                origin="written",
                group=path.stem,
                line=line,
            )
