"""Trains variants of the model and scores them on the validation split: python -m model.compare VARIANT..."""

import argparse
import time
from pathlib import Path

import numpy as np
from scipy.special import log_softmax
from sklearn.metrics import roc_auc_score

from model.calibrate import choice_temperature
from model.data import HARD, Example
from model.inputs import student_inputs
from model.recipe import teacher_labels, train_student
from model.settings import parse_settings
from model.split import load_split
from model.targets import BUCKET


def summary(examples: list[Example], logits: np.ndarray) -> str:
    """The log loss is at the best temperature, since calibration comes later."""
    labels = np.array([example.bucket for example in examples])
    real = np.array([example.origin != "written" for example in examples])
    written = ~real & np.array([bool(example.text_readable) for example in examples])
    right = logits.argmax(1) == labels
    auc = roc_auc_score(labels[real] == HARD, log_softmax(logits[real], 1)[:, HARD])
    _, loss = choice_temperature(logits[real], labels[real])
    given = right[[example.origin == "given" for example in examples]].mean()
    return f"{right[real].mean():.1%} | {given:.1%} | {loss:.3f} | {auc:.3f} | {right[written].mean():.1%}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "variants",
        nargs="+",
        help="changes to model/settings.py, such as rank=0; epochs=0 scores a teacher",
    )
    parser.add_argument("--work", type=Path, default=Path("build-model"))
    arguments = parser.parse_args()
    split = load_split()
    examples = [example for example in split.validation if example.bucket is not None]
    print("| Variant | Real | Given labels | Log loss | AUC for hard | Written | Seconds |")
    for variant in arguments.variants:
        settings, started = parse_settings(variant), time.monotonic()
        if settings.epochs:
            student = train_student(split.train, settings, arguments.work)
            outputs = student.predict(student_inputs(examples, settings))
        else:
            outputs = teacher_labels(split.train, 0, examples, settings, arguments.work).clamp(min=1e-6).log()
        logits = outputs[:, BUCKET].cpu().numpy()
        print(f"| {variant} | {summary(examples, logits)} | {time.monotonic() - started:.0f} |", flush=True)


if __name__ == "__main__":
    main()
