"""Fits the heads of src/judge/brief/reading.c: python -m model.briefs.train [BUILD].

Build the target brief-features first, and Farebox again afterwards.
"""

import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

import torch
from torch import Tensor
from torch.nn import functional

from model.briefs.compose import FOLDER, PARTS, Brief, composed_briefs, rows, whole_brief

TIERS = ("light", "standard", "heavy")
WIDTH = 384
PRESENCE_WEIGHT = 1.8  # asking for a part that is there is worse than overlooking one
# Scaling a feature up weakens the penalty on its weight.
SENTENCE_EMBEDDING_SCALE = 1.15
SENTENCE_CUE_SCALE = 2.0
TASK_EMBEDDING_SCALES = (1.5, 2.5, 0.15)  # title, mean, summary
PENALTIES = (0.1, 0.3, 1.0)  # sentence, change, tier


@dataclass(frozen=True)
class Features:
    task: Tensor
    sentences: Tensor


def features_of(briefs: list[Brief], build: Path) -> list[Features]:
    texts = "".join(brief.text + "\0" for brief in briefs).encode()
    command = [build / "brief-features", build / "farebox.model"]
    output = subprocess.run(command, input=texts, capture_output=True, check=True).stdout
    rest = torch.frombuffer(bytearray(output), dtype=torch.float32)
    found = []
    while len(rest):
        task_width, width, count = (int(size) for size in rest[:3])
        end = 3 + task_width + width * count
        found.append(Features(rest[3 : 3 + task_width], rest[3 + task_width : end].view(count, width)))
        rest = rest[end:]
    return found


def outputs(heads: list[Tensor], tasks: Tensor, sentences: Tensor, owners: Tensor) -> tuple[Tensor, Tensor]:
    """The logits of changing files and of each part, then those of the tiers."""
    sentence, change, tier = heads
    scores = sentences @ sentence.T
    best = torch.zeros(len(tasks), len(sentence)).scatter_reduce(
        0, owners[:, None].expand_as(scores), scores, "amax", include_self=False
    )
    return best + functional.pad(tasks @ change.T, (0, len(PARTS))), tasks @ tier.T


def stacked(features: list[Features]) -> tuple[Tensor, Tensor, Tensor]:
    owners = torch.tensor([index for index, each in enumerate(features) for _ in each.sentences])
    return (
        torch.stack([each.task for each in features]),
        torch.cat([each.sentences for each in features]),
        owners,
    )


def answers(brief: Brief) -> list[float]:
    known = [brief.changes, *(None if brief.parts is None else part in brief.parts for part in PARTS)]
    return [-1.0 if answer is None else float(answer) for answer in known]


def fit(briefs: list[Brief], features: list[Features]) -> list[Tensor]:
    tasks, sentences, owners = stacked(features)
    sentence_scale, task_scale = torch.ones(sentences.shape[1]), torch.ones(tasks.shape[1])
    sentence_scale[:WIDTH] = SENTENCE_EMBEDDING_SCALE
    sentence_scale[WIDTH:] = SENTENCE_CUE_SCALE
    task_scale[: 3 * WIDTH] = torch.tensor(TASK_EMBEDDING_SCALES).repeat_interleave(WIDTH)
    task_scale[3 * WIDTH :] = 0.5
    change_scale = torch.cat([task_scale[: 2 * WIDTH], torch.zeros(WIDTH), 2 * task_scale[3 * WIDTH :]])
    scales = (sentence_scale, change_scale, task_scale)
    sizes = (1 + len(PARTS), 1, len(TIERS))
    free = [
        torch.zeros(size, len(scale), requires_grad=True) for size, scale in zip(sizes, scales, strict=True)
    ]
    weights = torch.tensor([brief.weight for brief in briefs])
    flags = torch.tensor([answers(brief) for brief in briefs])
    costs = (flags >= 0).float()
    costs[:, 1:] *= torch.where(flags[:, 1:] > 0, PRESENCE_WEIGHT, 1)
    tiers = torch.tensor([TIERS.index(brief.tier) if brief.tier else -1 for brief in briefs])

    def heads() -> list[Tensor]:
        return [each * scale for each, scale in zip(free, scales, strict=True)]

    optimiser = torch.optim.Adam(free, lr=0.08)
    schedule = torch.optim.lr_scheduler.CosineAnnealingLR(optimiser, 300)
    for _ in range(schedule.T_max):
        said, tier = outputs(heads(), tasks, sentences, owners)
        losses = (functional.binary_cross_entropy_with_logits(said, flags, reduction="none") * costs).sum(1)
        losses += functional.cross_entropy(tier, tiers, ignore_index=-1, reduction="none")
        penalty = sum(rate * each.square().sum() / 2 for rate, each in zip(PENALTIES, free, strict=True))
        optimiser.zero_grad()
        torch.autograd.backward(losses @ weights + penalty)
        optimiser.step()
        schedule.step()
    return [head.detach() for head in heads()]


def main() -> None:
    torch.set_num_threads(1)
    build = Path(sys.argv[1] if len(sys.argv) > 1 else "build")
    briefs = composed_briefs() + [whole_brief(row) for row in rows(FOLDER / "whole.jsonl")]
    heads = fit(briefs, features_of(briefs, build))
    (FOLDER.parent / "weights/briefs.f32").write_bytes(b"".join(head.numpy().tobytes() for head in heads))


if __name__ == "__main__":
    main()
