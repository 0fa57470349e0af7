"""From examples to a trained student. Each long step is kept in the work folder and not done twice."""

import hashlib
from dataclasses import replace
from pathlib import Path

import torch

from model.augment import Maker
from model.data import Example
from model.fit import fit
from model.inputs import DEVICE, student_inputs
from model.settings import Settings
from model.student import Student
from model.targets import AMOUNT, OURS, targets_of

READING_TESTS = 0.1  # as a share of all that the student sees


def fingerprint(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:12]


def teachers_labels(
    lessons: list[Example], inputs: list[Example], settings: Settings, work: Path
) -> torch.Tensor:
    """The mean answer on `inputs` of teachers trained on `lessons`."""
    relevant = {name: getattr(settings, name) for name in ("teacher", "teacher_epochs", "teacher_rate")}
    settings_of_teacher = replace(Settings(), **relevant)
    name = fingerprint(lessons, inputs, relevant)
    answers = []
    for seed in range(settings.teachers):
        path = work / f"teacher-{name}-{seed}.pt"
        if not path.exists():
            from model.teacher import Teacher  # transformers takes seconds to import

            teacher = Teacher(settings_of_teacher, seed)
            teacher.fit(lessons)
            torch.save(teacher.label(inputs).half(), path)
        answers.append(torch.load(path, map_location=DEVICE).float())
    return torch.stack(answers).mean(0)


def train_student(examples: list[Example], settings: Settings, work: Path) -> Student:
    work.mkdir(parents=True, exist_ok=True)
    maker = Maker(examples, seed=0)
    unwanted = {"written": not settings.written, "ours": not settings.our_labels}
    examples = [example for example in examples if not unwanted.get(example.origin)]
    targets = targets_of(examples, settings)
    if settings.teachers:
        variants = [maker.variant() for _ in range(settings.transfer)]
        taught = teachers_labels(examples, examples + variants, settings, work)
        own, labels = taught[: len(examples)], targets[:, : AMOUNT.stop]
        labels.copy_(torch.where(labels.isnan(), own, labels.lerp(own, settings.teacher_share)))
        targets[:, OURS] *= 1 - settings.teacher_share
        variant_targets = targets_of(variants, settings)
        variant_targets[:, : AMOUNT.stop] = taught[len(examples) :]
        examples = examples * settings.repeats + variants
        targets = torch.cat([targets] * settings.repeats + [variant_targets])
    tests = [maker.reading_test() for _ in range(int(READING_TESTS * len(examples)))]
    examples, targets = examples + tests, torch.cat([targets, targets_of(tests, settings)])

    torch.manual_seed(settings.seed)
    student = Student(settings)
    checkpoint = work / f"student-{fingerprint(examples, settings)}.pt"
    fit(student, student_inputs(examples, settings), targets, checkpoint)
    return student
