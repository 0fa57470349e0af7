"""Scores and times the picking of skills and tools: python -m bench.selection DATA [BUILD]."""

import json
import statistics
import subprocess
import sys
import tempfile
import time
from collections import Counter, defaultdict
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from model.picking.selection import Text, Trial, entry, rows, skill_trials, tool_trials


class Farebox:
    def __init__(self, build: Path, home: Path) -> None:
        self.program, self.home = build.resolve() / "farebox", home

    def question(self, name: str, roster: list[Text]) -> list[str]:
        path = self.home / "roster.jsonl"
        path.write_text("".join(json.dumps({"name": n, "description": about}) + "\n" for n, about in roster))
        return [name, "--roster", str(path)]

    def decide(self, question: list[str], texts: list[str]) -> list[Any]:
        lines = "".join(json.dumps({"text": text}) + "\n" for text in texts)
        command = [str(self.program), "decide", *question]
        output = subprocess.check_output(command, input=lines, text=True, env={"HOME": str(self.home)})
        return [json.loads(line)[question[0]] for line in output.splitlines()]

    def milliseconds(self, question: list[str], texts: list[str]) -> float:
        start = time.perf_counter()
        self.decide(question, texts)
        return (time.perf_counter() - start) * 1000


def score(farebox: Farebox, question: str, trials: Iterable[Trial]) -> None:
    tallies: dict[str, Counter[str]] = defaultdict(Counter)
    for trial in trials:
        answers = farebox.decide(farebox.question(question, trial.roster), [text for text, _ in trial.cases])
        for answer, (_, needed) in zip(answers, trial.cases, strict=True):
            if question == "skill":
                marks = {
                    "right": answer in needed if needed else not answer,
                    "wrong": answer not in (*needed, None),
                    "none": not answer,
                }
            else:
                marks = {"any": not set(needed).isdisjoint(answer), "all": set(needed) <= set(answer)}
            tallies[trial.source].update(marks | {"cases": True})
    for source, tally in sorted(tallies.items()):
        cases = tally.pop("cases")
        print(
            question,
            source,
            cases,
            *(f"{mark} {count / cases:.1%}" for mark, count in tally.items()),
            sep="  ",
        )


def unseen_trials() -> Iterable[Trial]:
    for folder in sorted((Path(__file__).parent.parent / "tests/cases/skills-unseen").iterdir()):
        roster = [entry(row) for row in rows(folder / "roster.jsonl")]
        cases = [
            (row["text"], [row["skill"]] * bool(row["skill"])) for row in rows(folder / "requests.jsonl")
        ]
        yield Trial(folder.name, roster, cases)


def compare_times(farebox: Farebox, data: Path) -> None:
    skill = farebox.question("skill", [entry(row) for row in rows(data / "skills/roster.jsonl")[:600]])
    print(f"600 skills, nothing cached: {farebox.milliseconds(skill, []):.0f} ms")
    texts = [row["text"] for row in rows(data / "prompts/real.jsonl") if row["kind"] == "typed"][::60][:100]
    for label, runs in (("a process", [[text] for text in texts]), ("100 lines", [texts] * 5)):
        pairs = [(farebox.milliseconds(skill, run), farebox.milliseconds(["bucket"], run)) for run in runs]
        pick, bucket = map(statistics.median, zip(*pairs, strict=True))
        print(f"{label}: skill {pick:.2f} ms, bucket {bucket:.2f} ms, {pick / bucket:.2f}x")


def count_unasked(farebox: Farebox, data: Path) -> None:
    """Prompts that used no skill, leaving out the repositories that have the most."""
    largest = {row["source"] for row in rows(data / "prompts/real_overflow.jsonl")}
    prompts = [row for row in rows(data / "prompts/real.jsonl") if row["source"] not in largest]
    texts = [row["text"] for row in prompts if row["kind"] == "typed" and not row.get("skills_used")][::4]
    roster = [entry(row) for row in rows(data / "skills/roster.jsonl")[:600:10]]
    picks = farebox.decide(farebox.question("skill", roster), texts)
    print(f"real prompts that used no skill: {sum(map(bool, picks))} of {len(picks)} were given one")


def main() -> None:
    data = Path(sys.argv[1])
    with tempfile.TemporaryDirectory() as home:
        farebox = Farebox(Path(sys.argv[2] if len(sys.argv) > 2 else "build"), Path(home))
        compare_times(farebox, data)
        score(farebox, "skill", skill_trials(data))
        score(farebox, "skill", unseen_trials())
        count_unasked(farebox, data)
        score(farebox, "tools", tool_trials(data))


if __name__ == "__main__":
    main()
