"""Scores the real program on the test split and the public tier sets: python -m model.evaluate."""

import argparse
import json
import subprocess
from pathlib import Path

import numpy as np

from model.baseline import ngram_probabilities
from model.data import BUCKETS, STANDARD, Example, data_folder, read_lines
from model.report import Answers, print_accuracy, print_confusion, print_judgment, print_table
from model.split import load_split


def ask(farebox: Path, examples: list[Example]) -> Answers:
    lines = "".join(json.dumps({"text": e.text, "previous_reply": e.reply}) + "\n" for e in examples)
    output = subprocess.run(
        [farebox, "decide", "bucket"], input=lines.encode(), stdout=subprocess.PIPE, check=True
    )
    answers = [json.loads(line) for line in output.stdout.splitlines()]
    probabilities = [[answer["probabilities"][bucket] for bucket in BUCKETS] for answer in answers]
    return Answers(
        examples, np.array(probabilities), np.array([answer["tier"] or "unsure" for answer in answers])
    )


def baselines(lessons: list[Example], examples: list[Example]) -> dict[str, Answers]:
    given = [lesson for lesson in lessons if lesson.origin == "given"]
    guesses = {
        "Always standard": np.eye(len(BUCKETS))[[STANDARD] * len(examples)],
        "N-grams, trained on the given labels": ngram_probabilities(given, examples),
        "N-grams, trained on all our data": ngram_probabilities(lessons, examples),
    }
    return {
        name: Answers(examples, guess, np.full(len(examples), "unsure")) for name, guess in guesses.items()
    }


def print_tier_sets(farebox: Path) -> None:
    for path in sorted((data_folder() / "labelled/tier").glob("*.jsonl")):
        rows = read_lines(path)
        answers = ask(farebox, [Example(row["text"]) for row in rows])
        languages = np.array([row.get("lang", "en") for row in rows])
        labels = [row["label"] for row in rows if row.get("lang", "en") == "en"]
        print_confusion(path.stem, labels, answers.where(list(languages == "en")))
        if len(set(languages)) > 1:
            unsure = {name: answers.tiers[languages == name] == "unsure" for name in sorted(set(languages))}
            print_table(["Language", "Prompts", "Unsure"], ([k, len(v), v.mean()] for k, v in unsure.items()))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--farebox", type=Path, default=Path("build/farebox"))
    farebox = parser.parse_args().farebox.resolve()
    split = load_split()
    examples = [example for example in split.test if example.bucket is not None]
    answers = ask(farebox, examples)
    print_accuracy(baselines(split.train, examples) | {"Built-in judge": answers})
    print_judgment(answers)
    print_tier_sets(farebox)


if __name__ == "__main__":
    main()
