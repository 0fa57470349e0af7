"""What students and teachers are asked to output, and the loss on it."""

import math

import torch
import torch.nn.functional as F

from model.data import AMOUNTS, BUCKETS, FLAGS, Example
from model.inputs import DEVICE
from model.settings import Settings

# The columns of outputs and targets. A target that is not known is NaN.
BUCKET = slice(0, len(BUCKETS))
FLAG = slice(BUCKET.stop, BUCKET.stop + len(FLAGS))
AMOUNT = slice(FLAG.stop, FLAG.stop + len(AMOUNTS))
READABLE = slice(AMOUNT.stop, AMOUNT.stop + 2)  # of the prompt, and of the reply
OURS = READABLE.stop  # targets only: the share of the bucket that comes from our labels

# Amounts are learnt near zero: ln(1 + n) less this.
AMOUNT_CENTRES = {"tool_calls": 2.0, "edits": 0.7, "output_chars": 8.0}


def target_of(example: Example, runner_up: float) -> list[float]:
    buckets = [math.nan] * len(BUCKETS)
    if example.bucket is not None:
        buckets = [float(bucket == example.bucket) for bucket in range(len(BUCKETS))]
        if example.runner_up is not None:
            buckets[example.bucket] -= runner_up
            buckets[example.runner_up] += runner_up
    facts = [example.facts.get(name, math.nan) - AMOUNT_CENTRES.get(name, 0) for name in FLAGS + AMOUNTS]
    readable = (example.text_readable, example.reply_readable if example.reply else None)
    known = [math.nan if value is None else float(value) for value in readable]
    return [*buckets, *facts, *known, float(example.origin == "ours")]


def targets_of(examples: list[Example], settings: Settings) -> torch.Tensor:
    return torch.tensor([target_of(example, settings.runner_up) for example in examples], device=DEVICE)


def as_targets(outputs: torch.Tensor) -> torch.Tensor:
    """A network's answers in the form of targets, up to the amounts."""
    return torch.cat([outputs[:, BUCKET].softmax(1), outputs[:, FLAG].sigmoid(), outputs[:, AMOUNT]], 1)


def loss_of(
    outputs: torch.Tensor, targets: torch.Tensor, lean: torch.Tensor, settings: Settings
) -> torch.Tensor:
    """`lean` is added to the bucket logits where the label is ours. A teacher has no READABLE columns."""
    known, targets = ~targets.isnan(), targets.nan_to_num()

    def yes_or_no(columns: slice) -> torch.Tensor:
        losses = F.binary_cross_entropy_with_logits(
            outputs[:, columns], targets[:, columns], reduction="none"
        )
        return (losses * known[:, columns]).sum(1)

    logits = outputs[:, BUCKET] + lean * targets[:, OURS, None] * float(settings.labeller_offset)
    loss = -(logits.log_softmax(1) * targets[:, BUCKET]).sum(1)
    amounts = ((outputs[:, AMOUNT] - targets[:, AMOUNT]).square() * known[:, AMOUNT]).sum(1)
    loss = loss + settings.extra_targets * (0.3 * yes_or_no(FLAG) + 0.08 * amounts)
    if outputs.shape[1] > READABLE.start:
        loss = loss + 0.3 * yes_or_no(READABLE)
    return loss.mean()
