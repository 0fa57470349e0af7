"""The loop that fine-tunes the large models: the teachers and the drafter."""

import random
from collections.abc import Callable

import torch

from model.fit import schedule

BATCH = 64


def width_of(batch: list[int], lengths: list[int]) -> int:
    """Rounded up, since each new shape costs the GPU a choice of kernels."""
    return -(-max(lengths[row] for row in batch) // 16) * 16


def tune(
    parameters: list[torch.Tensor],
    loss_of_batch: Callable[[list[int]], torch.Tensor],
    lengths: list[int],
    *,
    epochs: int,
    rate: float,
    seed: int,
) -> None:
    """A batch has rows of roughly equal `lengths`, to spare padding."""
    shuffler, batches = random.Random(seed), []
    for _ in range(epochs):
        order = sorted(range(len(lengths)), key=lambda row: lengths[row] + shuffler.uniform(0, 64))
        epoch = [order[at : at + BATCH] for at in range(0, len(order), BATCH)]
        batches += shuffler.sample(epoch, len(epoch))
    optimizer = torch.optim.AdamW(parameters, betas=(0.9, 0.98), eps=1e-6, fused=True)
    for step, batch in enumerate(batches):
        optimizer.param_groups[0]["lr"] = rate * schedule(step, len(batches))
        torch.autograd.backward(loss_of_batch(batch))
        torch.nn.utils.clip_grad_norm_(parameters, 1.0)
        optimizer.step()
        optimizer.zero_grad()
