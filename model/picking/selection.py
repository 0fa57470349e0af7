"""The public selection cases, as rosters with their requests."""

import json
import random
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

Text = tuple[str, str]  # a name and its description, or "" and a request

SKILL_ROSTER = 60
TOOL_ROSTER = 100


@dataclass(frozen=True)
class Trial:
    source: str
    roster: list[Text]
    cases: list[tuple[str, list[str]]]  # a request, and the names that it needs


def rows(path: Path) -> list[dict[str, Any]]:
    with path.open(encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]


def entry(row: dict[str, Any]) -> Text:
    return row["name"], row.get("description") or ""


def dealt(source: str, cases: list[tuple[str, list[Text]]], others: list[Text], size: int) -> Iterator[Trial]:
    """Rosters of `size`, each of what some of the cases need and of others at random."""
    chance = random.Random(0)
    while cases:
        roster: dict[str, str] = {}
        taken, left = [], []
        for text, needed in cases:
            grown = dict(needed) | roster
            if len(grown) <= size // 2 and all(grown[name] == about for name, about in needed):
                roster = grown
                taken.append((text, [name for name, _ in needed]))
            else:
                left.append((text, needed))
        for name, about in chance.sample(others, len(others)):
            if len(roster) < size:
                roster.setdefault(name, about)
        yield Trial(source, sorted(roster.items()), taken)
        cases = left


def skill_trials(data: Path) -> Iterator[Trial]:
    skills = {(row["source"], row["name"]): entry(row) for row in rows(data / "skills/roster.jsonl")}
    cases = rows(data / "labelled/selection/skill_evals.jsonl")
    random.Random(0).shuffle(cases)
    for source in sorted({case["source"] for case in cases}):
        own = [(c["text"], [skills[source, c["expected"][0]]]) for c in cases if c["source"] == source]
        yield from dealt(source, own, list(skills.values()), SKILL_ROSTER)


def tool_trials(data: Path) -> Iterator[Trial]:
    folder = data / "labelled/selection"
    tools = rows(data / "tools/roster.jsonl")
    live = sorted({entry(tool) for tool in tools if tool["source"] == "icip-cas/LiveMCPBench"})
    for server in ("azure-consolidated", "azure-namespace"):
        roster = [entry(tool) for tool in tools if tool["server"] == server]
        roster += random.Random(0).sample(live, max(0, TOOL_ROSTER - len(roster)))
        own = [case for case in rows(folder / "azure_mcp.jsonl") if case["server"] == server]
        yield Trial("azure_mcp", roster, [(case["text"], case["expected"]) for case in own])
    for source, roster in (
        ("livemcpbench", live),
        ("metatool", [entry(tool) for tool in rows(folder / "metatool_tools.jsonl")]),
    ):
        names = dict(roster)
        cases = [
            (c["text"], [n for n in c["expected"] if n in names]) for c in rows(folder / f"{source}.jsonl")
        ]
        yield Trial(f"{source}-{len(roster)}", roster, [case for case in cases if case[1]])
        needs = [(text, [(name, names[name]) for name in needed]) for text, needed in cases if needed]
        yield from dealt(source, needs, roster, TOOL_ROSTER)
    bfcl = [case for case in rows(folder / "bfcl.jsonl") if case["expected"]]
    needs = [(c["text"], [entry(f) for f in c["candidates"] if f["name"] in c["expected"]]) for c in bfcl]
    functions = sorted({entry(function) for case in bfcl for function in case["candidates"]})
    yield from dealt("bfcl", [case for case in needs if case[1]], functions, TOOL_ROSTER)
