"""Scores `farebox replay` on a folder of real sessions: python3 bench/replay.py CLAUDE_CONFIG_DIR [BUILD].

Prompts take their labels, by their text where that is unique, from FAREBOX_DATA and model/labels.
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
MATCHED_CHARACTERS = 300


def rows(path: Path) -> list[Any]:
    return [json.loads(line) for line in path.read_bytes().splitlines()]


def buckets_by_uuid(history: Path) -> dict[str, str]:
    data = Path(os.environ["FAREBOX_DATA"]) / "prompts"
    labels = {
        row["id"]: row["bucket"]
        for row in rows(ROOT / "model/labels/prompts.jsonl") + rows(data / "labels.jsonl")
    }
    prompts = rows(data / "real.jsonl") + rows(data / "real_overflow.jsonl")
    by_text: dict[str, str | None] = {}
    for row in prompts:
        words = row["text"].strip()[:MATCHED_CHARACTERS]
        by_text[words] = None if words in by_text else labels.get(row["id"])
    buckets = {}
    for path in history.glob("projects/**/*.jsonl"):
        for line in path.read_bytes().splitlines():
            if b'"type":"user"' not in line or b'"tool_use_id"' in line:
                continue
            entry = json.loads(line)
            content = entry.get("message", {}).get("content", "")
            text = (
                content if isinstance(content, str) else "\n".join(part.get("text", "") for part in content)
            )
            if bucket := by_text.get(text.strip()[:MATCHED_CHARACTERS]):
                buckets[entry["uuid"]] = bucket
    return buckets


def share_on(family: str, bucket: str, turns: list[Any], buckets: dict[str, str]) -> str:
    models = [turn["model"] for turn in turns if buckets.get(turn["uuid"]) == bucket]
    return f"{sum(family in model for model in models) / len(models):.1%} of {len(models)}"


def main() -> None:
    history = Path(sys.argv[1]).resolve()
    farebox = Path(sys.argv[2] if len(sys.argv) > 2 else ROOT / "build") / "farebox"
    buckets = buckets_by_uuid(history)
    print(
        "| Cache | Prompts | Saved | Hard on Opus | Standard on Haiku"
        " | Prompts a compaction | Model / bill | Seconds |"
    )
    print("|--:|--:|--:|--:|--:|--:|--:|--:|")
    with tempfile.TemporaryDirectory() as home:
        for ttl in ("60", "5"):
            command = [
                str(farebox),
                "replay",
                "--json",
                "--turns",
                "--preset",
                "auto",
                "--base",
                "opus",
                "--ttl",
                ttl,
            ]
            seconds = []
            for _ in range(2):
                started = time.perf_counter()
                output = subprocess.check_output(
                    command, env={"HOME": home, "CLAUDE_CONFIG_DIR": str(history)}, stderr=subprocess.DEVNULL
                )
                seconds.append(time.perf_counter() - started)
            report = json.loads(output)
            turns = report["turns"]
            print(
                f"| {ttl} min | {len(turns)} | {1 - report['routed_usd'] / report['baseline_usd']:.1%}"
                f" | {share_on('opus', 'hard', turns, buckets)}"
                f" | {share_on('haiku', 'standard', turns, buckets)}"
                f" | {len(turns) / sum(turn['compactions'] for turn in turns):.1f}"
                f" | {report['scenarios'][0]['usd'] / report['billed_usd']:.3f}"
                f" | {seconds[0]:.1f}, then {seconds[1]:.1f} |"
            )


if __name__ == "__main__":
    main()
