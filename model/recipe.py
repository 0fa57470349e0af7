"""From examples to a trained student. Each long step is kept in the work folder and not done twice."""

import hashlib
import random
from pathlib import Path

import torch

from model.augment import Maker
from model.data import Example
from model.fit import fit, save_checkpoint
from model.inputs import DEVICE, student_inputs
from model.settings import Settings
from model.student import Student
from model.targets import AMOUNT, OURS, targets_of

READING_TESTS = 0.06  # as a share of all that the student sees

Lessons = tuple[list[Example], torch.Tensor]  # with their targets


def fingerprint(*parts: object) -> str:
    return hashlib.sha256(ascii(parts).encode()).hexdigest()[:12]


def drafts_of(examples: list[Example], settings: Settings, work: Path) -> list[Example]:
    if not settings.drafts:
        return []
    path = work / f"drafts-{fingerprint(examples, settings.drafter, settings.drafts)}.pt"
    if not path.exists():
        from model.drafter import Drafter  # transformers takes seconds to import

        drafter = Drafter(settings)
        drafter.fit(examples)
        save_checkpoint(list(dict.fromkeys(drafter.drafts(settings.drafts))), path)
    chooser = random.Random(0)
    replies = [example.reply for example in examples if example.origin != "written"]
    return [
        Example(
            text, chooser.choice(replies) if reply is None else reply, text_readable=None, reply_readable=None
        )
        for text, reply in torch.load(path)
    ]


def teacher_labels(
    course: list[Example], seed: int, inputs: list[Example], settings: Settings, work: Path
) -> torch.Tensor:
    """The answers on `inputs` of a teacher trained on `course`."""
    name = fingerprint(course, seed, settings.teacher)
    weights, labels = work / f"teacher-{name}.pt", work / f"labels-{name}-{fingerprint(inputs)}.pt"
    if not labels.exists():
        from model.teacher import Teacher

        teacher = Teacher(Settings(teacher=settings.teacher), seed)
        if weights.exists():
            teacher.restore(torch.load(weights, map_location=DEVICE))
        else:
            teacher.fit(course)
            save_checkpoint(teacher.state(), weights)
        save_checkpoint(teacher.label(inputs).half(), labels)
    return torch.as_tensor(torch.load(labels, map_location=DEVICE), dtype=torch.float32)


def labelled_by_teacher(examples: list[Example], answers: torch.Tensor, settings: Settings) -> Lessons:
    targets = targets_of(examples, settings)
    targets[:, : AMOUNT.stop] = answers
    return examples, targets


def distilled(examples: list[Example], settings: Settings, work: Path) -> list[Lessons]:
    """Each teacher labels variants of its own; on the drafts and the examples, their answers are averaged."""
    lessons, opinions, seeds = [], [], range(settings.teachers)
    for seed in seeds:
        maker = Maker(examples, seed)
        variants = [maker.variant() for _ in range(settings.variants)]
        answers = teacher_labels(examples, seed, examples + variants, settings, work)
        opinions.append(answers[: len(examples)])
        if variants:
            lessons.append(labelled_by_teacher(variants, answers[len(examples) :], settings))
    if drafts := drafts_of(examples, settings, work):
        votes = [teacher_labels(examples, seed, drafts, settings, work) for seed in seeds]
        lessons.append(labelled_by_teacher(drafts, torch.stack(votes).mean(0), settings))

    targets, opinion = targets_of(examples, settings), torch.stack(opinions).mean(0)
    labels = targets[:, : AMOUNT.stop]
    labels.copy_(torch.where(labels.isnan(), opinion, labels.lerp(opinion, settings.teacher_share)))
    targets[:, OURS] *= 1 - settings.teacher_share
    return lessons + [(examples, targets)] * settings.repeats


def train_student(examples: list[Example], settings: Settings, work: Path) -> Student:
    maker = Maker(examples, seed=0)
    if settings.teachers:
        lessons = distilled(examples, settings, work)
    else:
        unwanted = {"written": not settings.written, "ours": not settings.our_labels}
        examples = [example for example in examples if not unwanted.get(example.origin)]
        lessons = [(examples, targets_of(examples, settings))]
    count = int(READING_TESTS * sum(len(part) for part, _ in lessons))
    tests = [maker.reading_test() for _ in range(count)]
    lessons.append((tests, targets_of(tests, settings)))
    inputs = [example for part, _ in lessons for example in part]

    torch.manual_seed(settings.seed)
    student = Student(settings)
    checkpoint = work / f"student-{fingerprint(examples, len(inputs), settings)}.pt"
    fit(student, student_inputs(inputs, settings), torch.cat([targets for _, targets in lessons]), checkpoint)
    return student
