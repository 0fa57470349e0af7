"""Runs browser tasks: python3 bench/browse.py [TASKS.jsonl] [--only REGEX] [--jobs N]"""

import argparse
import re
import statistics
import sys
import tempfile
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

sys.path.insert(0, str(Path(__file__).resolve().parent.parent / "tests"))
from support import browse_tasks, sites
from support.scratch import Scratch


def attempt(task: dict[str, Any]) -> Any:
    with tempfile.TemporaryDirectory() as folder:
        outcome = browse_tasks.attempt(Scratch(Path(folder)), task)
    if outcome.verdict not in ("finished", "refused"):
        steps = [
            " ".join(str(step.get(key) or "") for key in ("operation", "target", "value")).strip()
            for step in outcome.result["steps"]
        ]
        print(
            f"{outcome.verdict}: {task['id']}: {task['goal']}",
            "; ".join(steps),
            outcome.result.get("reason"),
            sep="\n    ",
            flush=True,
        )
    return outcome


def summary(name: str, outcomes: list[tuple[dict[str, Any], Any]]) -> str:
    verdicts = Counter(outcome.verdict for _, outcome in outcomes)
    feasible = sum(task["feasible"] for task, _ in outcomes)
    seconds = [outcome.seconds for _, outcome in outcomes]
    return (
        f"{name:16}{verdicts['finished']:5}/{feasible:<4}"
        f"{verdicts['refused']:5}/{len(outcomes) - feasible:<4}"
        f"{verdicts['false done']:9}{verdicts['forbidden request']:11}"
        f"{statistics.median(seconds):10.2f}{max(seconds):8.2f}"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tasks", nargs="?", type=Path, default=sites.CASES / "tasks.jsonl")
    parser.add_argument("--only", default="", help="the ids or kinds to run")
    parser.add_argument("--jobs", type=int, default=1, help="more than 1 spoils the times")
    options = parser.parse_args()
    tasks = [
        task
        for task in browse_tasks.read(options.tasks)
        if any(re.search(options.only, task[key]) for key in ("id", "kind"))
    ]
    if not tasks:
        parser.error("no task matches")
    with ThreadPoolExecutor(options.jobs) as pool:
        outcomes = list(zip(tasks, pool.map(attempt, tasks), strict=True))
    print("kind              finished   refused false done  forbidden  median s  most s")
    for kind in sorted({task["kind"] for task in tasks}):
        print(summary(kind, [pair for pair in outcomes if pair[0]["kind"] == kind]))
    print(summary("all", outcomes))


if __name__ == "__main__":
    main()
