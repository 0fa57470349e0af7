"""Which examples train, which choose and calibrate, and which only test."""

import re
import zlib
from collections import Counter, defaultdict
from dataclasses import dataclass

from model.data import Example, real_prompts, written_cases

# Owners that share people (badlogic and Togetherbench, jeevanpillay and lightfastai) all train.
TEST_OWNERS = {"EntityProcess", "FSM1", "JanDeDobbeleer", "PackmindHub", "Safecast", "gregszero", "itsmaleen"}
VALIDATION_OWNERS = {
    "ASRagab",
    "ClusterCockpit",
    "dayhaysoos",
    "desplega-ai",
    "hutusi",
    "iansherr",
    "melagiri",
    "petercr",
    "roo-oliv",
    "savekirk",
}
BLOCK_LINES = 12  # contrasting twins are written next to each other
TWIN_OVERLAP = 0.5


@dataclass(frozen=True)
class Split:
    train: list[Example]
    validation: list[Example]
    test: list[Example]


def part_of(example: Example) -> str:
    if example.origin == "written":
        block = zlib.crc32(f"{example.group}:{example.line // BLOCK_LINES}".encode())
        return {0: "test", 1: "validation"}.get(block % 9, "train")
    if example.group in TEST_OWNERS:
        return "test"
    return "validation" if example.group in VALIDATION_OWNERS else "train"


def without_twins(examples: list[Example], held_out: list[Example]) -> list[Example]:
    """Drops each written case that shares half its words (Jaccard) with a held-out one."""

    def words(example: Example) -> set[str]:
        return set(re.findall(r"\w+", f"{example.text} {example.reply}".lower()))

    held = [words(example) for example in held_out if example.origin == "written"]
    holders = defaultdict(list)
    for index, bag in enumerate(held):
        for word in bag:
            holders[word].append(index)

    def is_twin(bag: set[str]) -> bool:
        shared = Counter(index for word in bag for index in holders.get(word, ()))
        return any(n >= TWIN_OVERLAP * (len(bag) + len(held[index]) - n) for index, n in shared.items())

    return [example for example in examples if example.origin != "written" or not is_twin(words(example))]


def load_split() -> Split:
    parts = defaultdict(list)
    for example in (*real_prompts(), *written_cases()):
        parts[part_of(example)].append(example)
    test = parts["test"]
    validation = without_twins(parts["validation"], test)
    return Split(without_twins(parts["train"], validation + test), validation, test)
