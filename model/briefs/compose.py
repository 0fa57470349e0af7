"""Labelled briefs, put together from written tasks and sentences."""

import json
import random
from dataclasses import dataclass
from pathlib import Path
from typing import Any

FOLDER = Path(__file__).parent
PARTS = ("acceptance", "verification", "commit_policy")
LABELS = {
    "acceptance": ("Acceptance criteria:", "Done when:", "Expected:", "Goal:", "Result:"),
    "verification": ("Verification:", "Verify:", "Check:", "Testing:"),
    "commit_policy": ("Commit:", "Git:", "When done:"),
}
PLACES = ("Work in {}.", "The code is in {}.", "Files: {}", "It all lives under `{}`.", "Only touch {}.")
TIER_OF_BUCKET = {"tiny": "light", "bulk": "light", "standard": "standard", "hard": "heavy"}


@dataclass(frozen=True)
class Brief:
    text: str
    tier: str | None = None  # None, here and below, where it is not known
    changes: bool | None = None
    parts: frozenset[str] | None = None
    weight: float = 1


def rows(path: Path) -> list[dict[str, Any]]:
    return [json.loads(line) for line in path.read_text().splitlines()]


def sentences_of(kind: str) -> list[str]:
    return [row["text"] for row in rows(FOLDER / "sentences.jsonl") if row["kind"] == kind]


def closed(sentence: str) -> str:
    return sentence if sentence.endswith((".", "!", "?")) else sentence + "."


def change_brief(task: dict[str, str], pools: dict[str, list[str]], chance: random.Random) -> Brief:
    parts = {part for part in PARTS if chance.random() < 0.5}
    place = chance.choice(("nowhere", "inline", "apart"))
    ask = task["task"].replace("@", f" in {task['path']}" if place == "inline" else "")
    said = {part: chance.choice(pools[part]) for part in PARTS[1:] if part in parts}
    if "acceptance" in parts and task["acceptance"].startswith(("so ", "to ", "from ", "that ")):
        ask += " " + task["acceptance"]
    elif "acceptance" in parts:
        said = {"acceptance": task["acceptance"]} | said
    if parts >= set(PARTS[1:]) and chance.random() < 0.3:
        del said["verification"]
        said["commit_policy"] = chance.choice(pools["verification commit_policy"])
    labelled = chance.random() < 0.15
    opening = [closed(ask), *filter(None, [task["background"]])]
    chance.shuffle(opening)
    rest = [f"{chance.choice(LABELS[part])} {text}" if labelled else text for part, text in said.items()]
    extras = chance.sample(pools["neutral"], chance.choice((0, 1, 1, 2, 3)))
    for extra in extras + [chance.choice(PLACES).format(task["path"])] * (place == "apart"):
        rest.insert(chance.randint(0, len(rest)), extra)
    prompt = ("\n" if labelled else " ").join(opening + [closed(each) for each in rest])
    return Brief(f"{task['description']}\n\n{prompt}", task["tier"], True, frozenset(parts), 0.25)


def whole_brief(row: dict[str, Any]) -> Brief:
    """A row as bench/briefs.py reads it, with `read_only` where it changes no files."""
    changes = not row.get("read_only")
    parts = frozenset(PARTS) - set(row["missing"]) if changes else None
    return Brief(f"{row['description']}\n\n{row['prompt']}", row["tier"], changes, parts, 1.5)


def composed_briefs() -> list[Brief]:
    chance = random.Random(0)
    pools = {kind: sentences_of(kind) for kind in (*PARTS, "verification commit_policy", "neutral", "reading")}
    briefs = [change_brief(task, pools, chance) for task in rows(FOLDER / "changes.jsonl") for _ in range(5)]
    for row in rows(FOLDER / "readings.jsonl"):
        for extras in range(3):
            prompt = " ".join([row["prompt"], *chance.sample(pools["reading"], extras)])
            briefs.append(Brief(f"{row['description']}\n\n{prompt}", row["tier"], False, weight=0.4))
    for kind, pool in pools.items():
        parts = frozenset(PARTS) & set(kind.split())
        if kind != "reading":
            briefs += [Brief(f"Task\n\nFix it. {closed(text)}", parts=parts, weight=0.5) for text in pool]
    judged = rows(FOLDER.parent / "cases/briefs.jsonl")
    return briefs + [Brief(row["text"], TIER_OF_BUCKET[row["bucket"]], weight=0.5) for row in judged]
