"""Labelled briefs, put together from written tasks and sentences."""

import json
import random
from collections import defaultdict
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
    opening = [*filter(None, [task["background"]]), closed(ask)]
    if chance.random() < 0.3:
        opening.reverse()
    opening[:0] = chance.sample(pools["persona"], chance.random() < 0.1)
    rest = [f"{chance.choice(LABELS[part])} {text}" if labelled else text for part, text in said.items()]
    extras = chance.sample(pools["neutral"], chance.choice((0, 0, 1, 1, 2, 3, 7)))
    for extra in extras + [chance.choice(PLACES).format(task["path"])] * (place == "apart"):
        rest.insert(chance.randint(0, len(rest)), extra)
    prompt = ("\n" if labelled else " ").join(opening + [closed(each) for each in rest])
    if len(rest) <= 3 and chance.random() < 0.15:
        prompt = prompt.replace(". ", ", ").lower()
    title = task["description"] if chance.random() < 0.85 else ""
    return Brief(f"{title}\n\n{prompt}", task["tier"], True, frozenset(parts), 0.25)


def whole_brief(row: dict[str, Any]) -> Brief:
    """A row as bench/briefs.py reads it, with `read_only` where it changes no files."""
    changes = not row.get("read_only")
    parts = frozenset(PARTS) - set(row["missing"]) if changes else None
    return Brief(f"{row['description']}\n\n{row['prompt']}", row["tier"], changes, parts)


def composed_briefs() -> list[Brief]:
    chance = random.Random(0)
    pools = defaultdict(list)
    for row in rows(FOLDER / "sentences.jsonl"):
        pools[row["kind"]].append(row["text"])
    briefs = [change_brief(task, pools, chance) for task in rows(FOLDER / "changes.jsonl") for _ in range(5)]
    for row in rows(FOLDER / "readings.jsonl"):
        for extras in (0, 2):
            prompt = " ".join([row["prompt"], *chance.sample(pools["reading"], extras)])
            title = row["description"] if chance.random() < 0.85 else ""
            briefs.append(Brief(f"{title}\n\n{prompt}", row["tier"], False, weight=0.4))
        lines = [*chance.sample(pools["persona"], chance.randint(0, 2)), row["prompt"]]
        lines += chance.sample(pools["quoted"], chance.randint(3, 12))
        briefs.append(Brief("\n".join([row["description"], *lines]), changes=False, weight=0.8))
    for kind, pool in pools.items():
        parts = frozenset(PARTS) & set(kind.split())
        if parts or kind == "neutral":
            briefs += [Brief(f"Task\n\nFix it. {closed(text)}", parts=parts, weight=0.5) for text in pool]
    judged = rows(FOLDER.parent / "cases/briefs.jsonl")
    return briefs + [Brief(row["text"], TIER_OF_BUCKET[row["bucket"]], weight=0.5) for row in judged]
