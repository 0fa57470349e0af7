"""Writes model/weights/picking.bin: python -m model.picking.train DATA [BUILD].

Build the target picking-gists first, and Farebox again afterwards.
"""

import sys
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from scipy import optimize, sparse

from model.picking.compose import FOLDER, TOPICS, Lesson, Reader, lessons, topics_from
from model.picking.evidence import SPELLING_SLOTS, Roster, doubts
from model.picking.gists import WIDTH, Array, reader
from model.picking.selection import entry, rows, tool_trials
from model.picking.topics import softmax

SKILL_CANDIDATES = 6
TOOL_CANDIDATES = 48
LEAST_CHANCE = 0.55
TOOL_SOURCES = ("bfcl", "metatool")  # the others are left for testing, as is every second case of these
SOURCE_WEIGHTS = {"plain": 0.8, "tiny": 0.25, "near miss": 0.4, "direct": 0.4, "absent": 0.3}
EVIDENCE_PENALTY = 0.05
DOUBT_PENALTIES = np.repeat([0.01, 0.3, 0.15], [4, WIDTH, SPELLING_SLOTS])


@dataclass(frozen=True)
class Examples:
    evidence: Array  # by example and candidate
    doubts: sparse.csr_matrix
    answers: Array  # a candidate, or one past the last for none
    weights: Array


def examples_of(read: Reader, taught: Iterable[Lesson], most: int) -> Examples:
    """Leaves out a case whose answer is not among the candidates."""
    found = []
    for lesson in taught:
        trial = lesson.trial
        roster = Roster(lesson.topics, read(trial.roster))
        requests = read([("", text) for text, _ in trial.cases])
        for request, (_, needed) in zip(requests, trial.cases, strict=True):
            candidates, evidence = roster.candidates(request, most)
            right = [place for place, index in enumerate(candidates) if trial.roster[index][0] in needed]
            if right or not needed:
                weight = SOURCE_WEIGHTS.get(trial.source, 1)
                found.append((evidence, doubts(lesson.topics, request), right[-1] if right else most, weight))
    evidences, doubted, answers, weights = map(np.array, zip(*found, strict=True))
    return Examples(evidences, sparse.csr_matrix(doubted), answers, weights)


def fit(examples: Examples, may_refuse: bool) -> Array:
    """A softmax over the candidates and none. Returns the weights of the evidence, then those of the doubts."""
    width = examples.evidence.shape[2]
    evidence = examples.evidence.reshape(-1, width).astype(float)
    penalties = np.concatenate([np.full(width, EVIDENCE_PENALTY), DOUBT_PENALTIES])[
        : None if may_refuse else width
    ]
    right = np.arange(len(examples.answers)), examples.answers

    def loss(weights: Array) -> tuple[float, Array]:
        scores = (evidence @ weights[:width]).reshape(len(examples.answers), -1)
        none = examples.doubts @ weights[width:] if may_refuse else np.full(len(scores), -np.inf)
        errors = softmax(np.column_stack([scores, none]))
        cost = penalties @ weights**2 / 2 - examples.weights @ np.log(errors[right])
        errors[right] -= 1
        errors *= examples.weights[:, None]
        slopes = np.concatenate([errors[:, :-1].ravel() @ evidence, examples.doubts.T @ errors[:, -1]])
        return cost, slopes[: len(weights)] + penalties * weights

    start = np.zeros(len(penalties))
    return np.asarray(optimize.minimize(loss, start, jac=True, method="L-BFGS-B", options={"maxiter": 300}).x)


def main() -> None:
    data = Path(sys.argv[1])
    read = reader(Path(sys.argv[2] if len(sys.argv) > 2 else "build"))
    topics = topics_from(read, TOPICS)
    public_skills = [entry(row) for row in rows(data / "skills/roster.jsonl")]
    skill = fit(examples_of(read, lessons(read, public_skills), SKILL_CANDIDATES), may_refuse=True)
    taught = [Lesson(topics, trial.half(0)) for trial in tool_trials(data) if trial.source in TOOL_SOURCES]
    tool = fit(examples_of(read, taught, TOOL_CANDIDATES), may_refuse=False)
    heads = np.concatenate([tool, skill, [LEAST_CHANCE]]).astype("<f4")
    (FOLDER.parent / "weights/picking.bin").write_bytes(heads.tobytes() + topics.packed())


if __name__ == "__main__":
    main()
