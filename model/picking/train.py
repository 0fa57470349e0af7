"""Writes model/weights/picking.bin: python -m model.picking.train DATA [BUILD].

Build the target picking-gists first, and Farebox again afterwards.
"""

import sys
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from scipy import sparse
from sklearn.linear_model import LogisticRegression
from torch.nn import functional

from model.picking.compose import FOLDER, TOPICS, Lesson, Reader, lessons, topics_from
from model.picking.evidence import SPELLING_SLOTS, Roster, doubts
from model.picking.gists import WIDTH, Array, reader
from model.picking.selection import tool_trials

SKILL_CANDIDATES = 6
TOOL_CANDIDATES = 48
LEAST_CHANCE = 0.7
TOOL_SOURCES = ("bfcl", "metatool")  # the others are left for testing
DOUBT_COUNT = 4
RANKING_WEIGHTS = {"plain": 0.1, "tiny": 0, "near miss": 0, "direct": 0.4, "absent": 0.3, "public": 0.25}
HIDDEN = 12
DIRECT_PENALTY, HIDDEN_PENALTY = 0.025, 0.1
VETO_WEIGHTS = {"plain": 0.8, "tiny": 0.25, "near miss": 0.4, "direct": 0.4, "absent": 0, "public": 0.2}
# Scaling an input up weakens the penalty on its weight.
VETO_SCALES = np.repeat([2, 1, 1.4], [DOUBT_COUNT, WIDTH, SPELLING_SLOTS])


@dataclass(frozen=True)
class Examples:
    evidence: Array  # by example and candidate
    doubts: Array
    answers: Array  # a candidate, or one past the last for none
    sources: Array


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
                answer = right[-1] if right else most
                found.append((evidence, doubts(lesson.topics, request), answer, trial.source))
    return Examples(*map(np.array, zip(*found, strict=True)))


def fit_ranking(examples: Examples, may_refuse: bool) -> Array:
    """A softmax over the candidates and none. Returns a `struct ranker`."""
    torch.manual_seed(0)
    counts = torch.tensor([float(RANKING_WEIGHTS.get(source, 1)) for source in examples.sources])
    evidence, doubted, answers = (
        torch.tensor(each)[counts > 0]
        for each in (examples.evidence, examples.doubts[:, :DOUBT_COUNT], examples.answers)
    )
    counts = counts[counts > 0]
    inputs = torch.cat([evidence, doubted[:, None].expand(-1, evidence.shape[1], -1)], 2)
    direct, none = torch.zeros(inputs.shape[2]), torch.zeros(DOUBT_COUNT)
    hidden, output = torch.randn(HIDDEN, inputs.shape[2]) / 2, torch.randn(HIDDEN) / 2
    weights = [each.requires_grad_() for each in (direct, hidden, output, none)]
    optimiser = torch.optim.Adam(weights, lr=0.15)
    schedule = torch.optim.lr_scheduler.CosineAnnealingLR(optimiser, 500)
    for _ in range(schedule.T_max):
        scores = inputs @ direct + functional.softplus(inputs @ hidden.T) @ output
        if may_refuse:
            scores = torch.cat([scores, (doubted @ none)[:, None]], 1)
        penalty = DIRECT_PENALTY * (direct @ direct + none @ none) + HIDDEN_PENALTY * (
            hidden.square().sum() + output @ output
        )
        optimiser.zero_grad()
        torch.autograd.backward(
            counts @ functional.cross_entropy(scores, answers, reduction="none") + penalty
        )
        optimiser.step()
        schedule.step()
    return np.asarray(torch.cat([each.detach().ravel() for each in weights]).numpy())


def fit_veto(examples: Examples) -> Array:
    """From the request alone: is it a step or question that no skill would help with?"""
    counts = [VETO_WEIGHTS.get(source, 1) for source in examples.sources]
    vetoed = examples.answers == SKILL_CANDIDATES
    model = LogisticRegression(C=10, fit_intercept=False, max_iter=500)
    model.fit(sparse.csr_matrix(examples.doubts * VETO_SCALES), vetoed, sample_weight=counts)
    return np.asarray(model.coef_[0] * VETO_SCALES)


def main() -> None:
    torch.set_num_threads(1)
    data = Path(sys.argv[1])
    read = reader(Path(sys.argv[2] if len(sys.argv) > 2 else "build"))
    topics = topics_from(read, TOPICS)
    skills = examples_of(read, lessons(read, data), SKILL_CANDIDATES)
    taught = [Lesson(topics, trial) for trial in tool_trials(data) if trial.source in TOOL_SOURCES]
    tool = fit_ranking(examples_of(read, taught, TOOL_CANDIDATES), may_refuse=False)
    heads = np.concatenate(
        [tool, fit_ranking(skills, may_refuse=True), fit_veto(skills), [LEAST_CHANCE]]
    ).astype("<f4")
    (FOLDER.parent / "weights/picking.bin").write_bytes(heads.tobytes() + topics.packed())


if __name__ == "__main__":
    main()
