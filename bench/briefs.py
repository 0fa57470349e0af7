"""Scores `farebox decide brief`: python3 bench/briefs.py [--build BUILD] [--misses] CASES.jsonl...

A case has `description`, `prompt` and `subagent_type`, with the right `tier` and `missing`.
"""

import argparse
import json
import subprocess
import tempfile
import time
from pathlib import Path
from typing import Any

PARTS = ("paths", "acceptance", "verification", "commit_policy")
TIERS = ("light", "standard", "heavy")
Row = dict[str, Any]


def decide(farebox: Path, cases: list[Row]) -> list[Row]:
    lines = "".join(json.dumps(case) + "\n" for case in cases).encode()
    with tempfile.TemporaryDirectory() as home:
        command = [str(farebox), "decide", "brief"]
        done = subprocess.run(command, input=lines, stdout=subprocess.PIPE, env={"HOME": home}, check=True)
    return [json.loads(line) for line in done.stdout.splitlines()]


def share(outcomes: list[bool]) -> str:
    return f"{sum(outcomes)} of {len(outcomes)} ({sum(outcomes) / max(len(outcomes), 1):.1%})"


def report(pairs: list[tuple[Row, Row]]) -> None:
    print("right list:", share([set(case["missing"]) == set(got["missing"]) for case, got in pairs]))
    print(
        "sent back needlessly:", share([bool(got["missing"]) for case, got in pairs if not case["missing"]])
    )
    for part in PARTS:
        wrong = [
            part in got["missing"]
            for case, got in pairs
            if (part in got["missing"]) != (part in case["missing"])
        ]
        print(f"  {part}: asked for wrongly {sum(wrong)}, overlooked {len(wrong) - sum(wrong)}")
    print("right tier:", share([case["tier"] == got["tier"] for case, got in pairs]))
    for tier in TIERS:
        given = [got["tier"] for case, got in pairs if case["tier"] == tier]
        print(
            f"  {tier} went to",
            ", ".join(f"{each or 'unsure'} {given.count(each)}" for each in (*TIERS, None)),
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="+", type=Path)
    parser.add_argument("--build", type=Path, default=Path("build"))
    parser.add_argument("--misses", action="store_true", help="print each case that went wrong")
    options = parser.parse_args()
    cases = [
        json.loads(line) for file in options.files for line in file.read_bytes().splitlines() if line.strip()
    ]
    started = time.perf_counter()
    pairs = list(zip(cases, decide(options.build / "farebox", cases), strict=True))
    print(f"{(time.perf_counter() - started) * 1000 / len(cases):.1f} ms a brief")
    report(pairs)
    for case, got in pairs if options.misses else []:
        if (case["tier"], set(case["missing"])) != (got["tier"], set(got["missing"])):
            print(f"\nwanted {case['tier']} {case['missing']}, got {got['tier']} {got['missing']}")
            print(json.dumps([case.get("description"), case["prompt"]], ensure_ascii=False))


if __name__ == "__main__":
    main()
