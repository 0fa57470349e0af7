"""Trains the judge: python -m model.train. Stopped, it goes on from the last checkpoint."""

import argparse
from pathlib import Path

import numpy as np

from model.calibrate import choice_temperature, flag_temperature
from model.data import AMOUNTS, BUCKETS, FLAGS, Example
from model.export import WEIGHTS, save_weights
from model.inputs import student_inputs
from model.recipe import train_student
from model.settings import parse_settings
from model.split import load_split
from model.student import Student
from model.targets import BUCKET, FLAG


def temperatures_of(student: Student, held_out: list[Example]) -> list[float]:
    real = [example for example in held_out if example.origin != "written"]
    outputs = student.predict(student_inputs(real, student.settings)).cpu().numpy()
    bucket, _ = choice_temperature(outputs[:, BUCKET], np.array([example.bucket for example in real]))
    flags = [
        flag_temperature(logits, np.array([example.facts.get(flag, np.nan) for example in real]))
        for flag, logits in zip(FLAGS, outputs[:, FLAG].T, strict=True)
    ]
    return [bucket] * len(BUCKETS) + flags + [1.0] * len(AMOUNTS)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--set", default="", help="changes to model/settings.py, such as teachers=0,epochs=4")
    parser.add_argument("--work", type=Path, default=Path("build-model"), help="where checkpoints go")
    parser.add_argument("--out", type=Path, default=WEIGHTS)
    arguments = parser.parse_args()
    settings, split = parse_settings(arguments.set), load_split()

    student = train_student(split.train, settings, arguments.work)
    temperatures = temperatures_of(student, split.validation)
    print("temperatures:", *(f"{temperature:.2f}" for temperature in temperatures))
    save_weights(student, temperatures, arguments.out)


if __name__ == "__main__":
    main()
