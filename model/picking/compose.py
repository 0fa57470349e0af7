"""Deals requests into rosters, to train the skill head on."""

import random
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from model.picking.gists import Gist
from model.picking.selection import SKILL_ROSTER, Text, Trial, entry, rows
from model.picking.topics import Topics

FOLDER = Path(__file__).parent
TOPICS = rows(FOLDER / "topics.jsonl")
REQUESTS = rows(FOLDER / "requests.jsonl")
NEAR_MISSES = (FOLDER / "near_misses.txt").read_text().splitlines()
DIRECT = ("help me with {}", "I need {} for this project", "do the {} for our app", "{} please")
SKILL_SOURCE = "magnus919/agent-skills"  # the other source is left for testing
FOLDS = 5
UNKNOWN_TOPICS = 0.3  # the share left out of each fold, to stand for skills that no topic covers
RIVAL_LIKENESS = 0.6

Reader = Callable[[list[Text]], list[Gist]]


@dataclass(frozen=True)
class Lesson:
    topics: Topics
    trial: Trial


def topics_from(read: Reader, topics: list[dict[str, Any]], without_fold: int | None = None) -> Topics:
    """In a fold the descriptions are the skills, so they are no examples."""
    examples = []
    for topic in topics:
        texts = [(topic["name"], topic["words"])] + [entry(topic)] * (without_fold is None)
        texts += [("", text) for text in topic["requests"] if fold_of(text) != without_fold]
        examples.append(read(texts))
    return Topics(examples)


def fold_of(text: str) -> int:
    return sum(text.encode()) % FOLDS


def near_miss(chance: random.Random, name: str) -> str:
    return chance.choice(NEAR_MISSES).format(
        topic=name.replace("-", " "),
        slug=name,
        snake=name.replace("-", "_"),
        file=name + chance.choice([".md", ".py", ".yml", ".txt", ".ts"]),
        word=chance.choice(name.split("-")),
    )


def without_rivals(
    read: Reader, topics: Topics, skills: list[Text], asked: list[tuple[str, Text]]
) -> Iterator[Trial]:
    """Rosters in which no two skills are so alike that either would be right."""
    chance = random.Random(0)
    gists = read(skills)
    wholes = np.array([gist.whole for gist in gists])
    topic = np.array([topics.measures(gist)[2].argmax() for gist in gists])
    rivals = (wholes @ wholes.T > RIVAL_LIKENESS) | (topic[:, None] == topic)
    left = [(text, skills.index(skill)) for text, skill in asked]
    while left:
        wanted = list(dict.fromkeys(index for _, index in chance.sample(left, len(left))))
        chosen: list[int] = []
        for index in wanted[: SKILL_ROSTER * 2 // 3] + chance.sample(range(len(skills)), len(skills)):
            if len(chosen) < SKILL_ROSTER and not rivals[index, chosen].any():
                chosen.append(index)
        cases = [(text, [skills[index][0]]) for text, index in left if index in chosen]
        yield Trial("written", [skills[index] for index in chosen], cases)
        left = [(text, index) for text, index in left if index not in chosen]


def with_no_skill(topics: Topics, trials: list[Trial], plain: list[str], tiny: list[str]) -> Iterator[Lesson]:
    chance = random.Random(len(plain) + len(trials))
    for number, trial in enumerate(trials):
        names = [name for name, _ in trial.roster]
        direct = [
            (chance.choice(DIRECT).format(name.replace("-", " ")), [name]) for name in chance.sample(names, 6)
        ]
        yield Lesson(topics, trial)
        yield Lesson(topics, Trial("direct", trial.roster, direct))
        for source, texts in (
            ("plain", plain[number :: len(trials)]),
            ("tiny", tiny[number :: len(trials)]),
            ("near miss", [near_miss(chance, name) for name in chance.sample(names, 16)]),
        ):
            yield Lesson(topics, Trial(source, trial.roster, [(text, []) for text in texts]))


def lessons(read: Reader, data: Path) -> Iterator[Lesson]:
    """No request is scored by topics that it helped to make."""
    chance = random.Random(0)
    plain = [request["text"] for request in REQUESTS if not request["skill"]]
    cases = [
        row
        for name in ("plain", "short-asks", "mixed")
        for row in rows(FOLDER.parent / f"cases/{name}.jsonl")
    ]
    tiny = chance.sample([case["text"] for case in cases if case["bucket"] == "tiny"], 500)
    whole = topics_from(read, TOPICS)
    skills = [entry(topic) for topic in TOPICS]
    for fold in range(FOLDS):
        topics = topics_from(read, [topic for topic in TOPICS if chance.random() > UNKNOWN_TOPICS], fold)
        asked = [
            (text, entry(topic)) for topic in TOPICS for text in topic["requests"] if fold_of(text) == fold
        ]
        trials = list(without_rivals(read, whole, skills, asked))
        yield from with_no_skill(topics, trials, plain[fold::FOLDS], tiny[fold::FOLDS])
        for trial in trials:
            absent = [
                (text, list[str]()) for text, skill in chance.sample(asked, 8) if skill not in trial.roster
            ]
            yield Lesson(topics, Trial("absent", trial.roster, absent))
    public = {(row["source"], row["name"]): entry(row) for row in rows(data / "skills/roster.jsonl")}
    by_name = dict(reversed(public.values()))
    asked = [(row["text"], (row["skill"], by_name[row["skill"]])) for row in REQUESTS if row["skill"]]
    yield from with_no_skill(
        whole, list(without_rivals(read, whole, list(by_name.items()), asked)), plain, []
    )
    evals = [
        row for row in rows(data / "labelled/selection/skill_evals.jsonl") if row["source"] == SKILL_SOURCE
    ]
    asked = [(row["text"], public[SKILL_SOURCE, row["expected"][0]]) for row in evals]
    for trial in without_rivals(read, whole, list(public.values()), asked):
        yield Lesson(whole, Trial("public", trial.roster, trial.cases))
