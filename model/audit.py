"""Scores a weights file in Python, with the outputs that `decide bucket` omits: python -m model.audit."""

import argparse
from pathlib import Path

import numpy as np
from scipy.special import expit, softmax
from sklearn.metrics import roc_auc_score

from model.calibrate import cutoffs
from model.data import FLAGS, HARD, STANDARD, Example
from model.export import WEIGHTS, load_weights
from model.inputs import student_inputs
from model.report import Answers, print_accuracy, print_judgment, print_table
from model.split import load_split
from model.targets import AMOUNT, BUCKET, FLAG, READABLE

READABLE_FROM = 0.997  # as in src/judge/builtin.c


def tiers_of(probabilities: np.ndarray, readable: np.ndarray) -> np.ndarray:
    light, standard, heavy = cutoffs()
    hard = probabilities[:, HARD]
    is_light = (hard <= standard) & (probabilities[:, STANDARD] + hard <= light)
    rules = {"unsure": ~readable, "light": is_light, "standard": hard <= standard, "heavy": hard >= heavy}
    return np.asarray(np.select(list(rules.values()), list(rules), "unsure"))


def print_other_outputs(examples: list[Example], outputs: np.ndarray) -> None:
    def known(name: str, column: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        facts = np.array([e.facts.get(name, np.nan) if e.origin != "written" else np.nan for e in examples])
        return facts[~np.isnan(facts)], column[~np.isnan(facts)]

    rows = []
    for flag, column in zip(FLAGS, expit(outputs[:, FLAG]).T, strict=True):
        facts, chances = known(flag, column)
        rows.append([flag, len(facts), facts.mean(), chances.mean(), f"{roc_auc_score(facts, chances):.2f}"])
    print_table(["Output", "Prompts", "True", "Said", "AUC"], rows)
    calls, expected = known("tool_calls", outputs[:, AMOUNT.start])
    print(f"ln(1 + tool calls), {len(calls)} prompts: correlation {np.corrcoef(calls, expected)[0, 1]:.2f}\n")
    unreadable = expit(outputs[:, READABLE.start]) < READABLE_FROM
    kinds = {"English": True, "Other languages": False}
    hits = {name: unreadable[[e.text_readable is kind for e in examples]] for name, kind in kinds.items()}
    print_table(["Text", "Prompts", "Unreadable"], ([name, len(v), v.sum()] for name, v in hits.items()))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--weights", type=Path, default=WEIGHTS)
    parser.add_argument("--split", choices=("validation", "test"), default="test")
    arguments = parser.parse_args()
    student = load_weights(arguments.weights)
    examples = [example for example in getattr(load_split(), arguments.split) if example.bucket is not None]
    outputs = student.predict(student_inputs(examples, student.settings)).double().cpu().numpy()
    probabilities = softmax(outputs[:, BUCKET], 1)
    answers = Answers(
        examples, probabilities, tiers_of(probabilities, expit(outputs[:, READABLE.start]) >= READABLE_FROM)
    )
    print_accuracy({arguments.weights.name: answers})
    print_judgment(answers)
    print_other_outputs(examples, outputs)


if __name__ == "__main__":
    main()
