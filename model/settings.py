"""Every choice in training. The defaults make the shipped model; model.compare varies them."""

from dataclasses import dataclass, replace
from typing import Any


@dataclass(frozen=True)
class Settings:
    base: str = "sentence-transformers/all-MiniLM-L6-v2"
    rank: int = 128  # of the adapters; 0 trains the heads alone
    word_rank: int = 0  # of the adapter on the word embeddings
    reply: str = "slots"  # how the reply is read: none, head, slots, or joint (one pass over both)
    slots: int = 8
    prompt_tokens: int = 120
    reply_tokens: int = 128

    written: bool = True  # train on our written cases
    our_labels: bool = True  # train on the real prompts that we labelled
    runner_up: float = 0.3  # the share of a close call that goes to its second bucket
    extra_targets: float = 1.0  # the weight of the flags and amounts
    labeller_offset: bool = True  # learn, and then discard, how our labels lean against the given ones

    epochs: float = 3.5
    batch: int = 128
    rate: float = 8e-4
    decay: float = 0.01
    dropout: float = 0.05
    token_dropout: float = 0.0
    average: float = 0.0  # the share of the run over which weights are averaged
    seed: int = 0

    teacher: str = "answerdotai/ModernBERT-large"
    teachers: int = 1  # 0 trains on the labelled examples alone
    teacher_share: float = 0.5  # of the target of a labelled example
    variants: int = 100_000  # altered training examples, labelled by each teacher
    drafter: str = "HuggingFaceTB/SmolLM2-360M"
    drafts: int = 120_000  # new prompts from the drafter, labelled by all the teachers
    repeats: int = 2  # of the labelled examples in each pass over all these


def parse_settings(text: str) -> Settings:
    """The defaults, changed by "name=value,name=value"."""
    defaults = Settings()
    changes: dict[str, Any] = {}
    for change in filter(None, text.split(",")):
        name, _, value = change.partition("=")
        kind = type(getattr(defaults, name))
        changes[name] = value == "true" if kind is bool else kind(value)
    return replace(defaults, **changes)
