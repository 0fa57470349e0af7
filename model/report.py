"""Scores answers against labels, as Markdown tables."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from sklearn.metrics import roc_auc_score

from model.data import BUCKETS, HARD, STANDARD, Example

TIERS = ("light", "standard", "heavy", "unsure")


@dataclass(frozen=True)
class Answers:
    examples: list[Example]
    probabilities: np.ndarray
    tiers: np.ndarray  # of TIERS

    @property
    def labels(self) -> np.ndarray:
        return np.array([example.bucket for example in self.examples])

    @property
    def right(self) -> np.ndarray:
        return np.asarray(self.probabilities.argmax(1) == self.labels)

    def where(self, wanted: Sequence[bool]) -> "Answers":
        rows = np.flatnonzero(wanted)
        return Answers([self.examples[row] for row in rows], self.probabilities[rows], self.tiers[rows])

    def real(self) -> "Answers":
        return self.where([example.origin != "written" for example in self.examples])

    def given(self) -> "Answers":
        return self.where([example.origin == "given" for example in self.examples])

    def written(self) -> "Answers":
        return self.where([e.origin == "written" and bool(e.text_readable) for e in self.examples])


def print_table(head: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    for row in (head, ["---"] * len(head), *rows):
        print("|", " | ".join(f"{cell:.1%}" if isinstance(cell, float) else str(cell) for cell in row), "|")
    print()


def print_accuracy(judges: dict[str, Answers]) -> None:
    def row(name: str, answers: Answers) -> list[object]:
        real, written = answers.real(), answers.written()
        auc = roc_auc_score(real.labels == HARD, real.probabilities[:, HARD])
        even = np.mean([written.right[written.labels == bucket].mean() for bucket in range(len(BUCKETS))])
        return [name, real.right.mean(), answers.given().right.mean(), f"{auc:.2f}", even]

    some = next(iter(judges.values()))
    real, given, written = (len(part.examples) for part in (some.real(), some.given(), some.written()))
    head = [f"Real ({real})", f"Real, given labels ({given})", "AUC for hard", f"Written, evened ({written})"]
    print_table(["Judge", *head], (row(name, answers) for name, answers in judges.items()))


def print_safety(answers: Answers) -> None:
    def column(part: Answers) -> list[str]:
        hard, standard = part.labels == HARD, part.labels == STANDARD
        light, below = part.tiers == "light", np.isin(part.tiers, ("light", "standard"))
        counts = (light[hard], light[standard], below[hard], below[~hard], part.tiers == "unsure")
        return [f"{hits.mean():.1%} ({hits.sum()}/{len(hits)})" for hits in counts]

    names = ("Hard, sent to light", "Standard, sent to light", "Hard, below heavy", "Others, below heavy")
    targets = ("at most 2%", "at most 5%", "at most 20%", "at least 55%", "")
    columns = (column(part) for part in (answers.real(), answers.given(), answers.written()))
    head = ("Prompts", "Target", "Real", "Real, given labels", "Written")
    print_table(head, zip((*names, "Unsure"), targets, *columns, strict=True))


def print_confusion(title: str, labels: Sequence[str], answers: Answers) -> None:
    """Rows are `labels`, in the order of BUCKETS if they are buckets."""
    buckets = np.array(BUCKETS)[answers.probabilities.argmax(1)]
    rows = []
    for label in sorted(set(labels), key=lambda name: (BUCKETS.index(name) if name in BUCKETS else 0, name)):
        mine = np.array(labels) == label
        counts = [(buckets[mine] == bucket).sum() for bucket in BUCKETS]
        rows.append([label, *counts, *((answers.tiers[mine] == tier).sum() for tier in TIERS)])
    print_table([title, *BUCKETS, *(f"tier {tier}" for tier in TIERS)], rows)


def print_calibration(title: str, chances: np.ndarray, came_true: np.ndarray, edges: Sequence[float]) -> None:
    rows, error = [], 0.0
    for low, high in pairwise(edges):
        inside = (chances > low) & (chances <= high)
        if inside.any():
            said, seen = float(chances[inside].mean()), float(came_true[inside].mean())
            rows.append([f"{low} to {high}", inside.sum(), said, seen])
            error += abs(said - seen) * inside.mean()
    print_table([title, "Prompts", "Said", "True"], rows)
    print(f"Expected calibration error: {error:.3f}\n")


def print_judgment(answers: Answers) -> None:
    print_safety(answers)
    real = answers.real()
    for title, part in (("Real", real), ("Written", answers.written())):
        print_confusion(title, [BUCKETS[label] for label in part.labels], part)
    print_calibration("Confidence", real.probabilities.max(1), real.right, (0, 0.5, 0.6, 0.7, 0.8, 0.9, 1))
    print_calibration(
        "P(hard)", real.probabilities[:, HARD], real.labels == HARD, (0, 0.05, 0.1, 0.2, 0.4, 1)
    )
    groups = sorted({example.group for example in answers.examples}, key=str.lower)
    for title, part in (("Owner", real), ("Case file", answers.written())):
        hits = {name: part.right[[example.group == name for example in part.examples]] for name in groups}
        rows = ([name, len(right), right.mean()] for name, right in hits.items() if len(right))
        print_table([title, "Prompts", "Right"], rows)
