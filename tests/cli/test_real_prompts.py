"""The built-in judge on other people's prompts, which are not in this repository."""

import json
import os

import pytest
from support.scratch import FAREBOX

from model.baseline import ngram_probabilities
from model.evaluate import ask
from model.split import load_split

pytestmark = [
    pytest.mark.data,
    pytest.mark.skipif("FAREBOX_DATA" not in os.environ, reason="FAREBOX_DATA is not set"),
]


def test_every_real_prompt_is_answered(home):
    with open(os.path.join(os.environ["FAREBOX_DATA"], "prompts/real.jsonl"), "rb") as file:
        prompts = file.read()
    answers = [
        json.loads(line) for line in home.ok("decide", "bucket", stdin=prompts, timeout=900).splitlines()
    ]
    assert len(answers) == prompts.count(b"\n")
    assert all(sum(answer["probabilities"].values()) == pytest.approx(1, abs=1e-4) for answer in answers)
    assert {answer["tier"] for answer in answers} == {"light", "standard", "heavy", None}


def test_it_beats_ngrams_on_owners_held_out_from_training():
    split = load_split()
    held_out = [example for example in split.test if example.origin == "given"]
    lessons = [example for example in split.train + split.validation if example.origin == "given"]
    labels = [example.bucket for example in held_out]
    ours = (ask(FAREBOX, held_out).probabilities.argmax(axis=1) == labels).mean()
    ngrams = (ngram_probabilities(lessons, held_out).argmax(axis=1) == labels).mean()
    assert ours > max(ngrams, 0.59) + 0.05
