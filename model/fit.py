"""The student's training loop."""

import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import torch

from model.inputs import DEVICE, batch_of, widths_of
from model.settings import Settings
from model.student import Student, Weights
from model.targets import BUCKET, loss_of

CHECKPOINT_SECONDS = 120


def save_checkpoint(value: object, path: Path) -> None:
    """A run that is stopped leaves a whole file or none."""
    path.parent.mkdir(parents=True, exist_ok=True)
    torch.save(value, path.with_suffix(".part"))
    path.with_suffix(".part").replace(path)


def schedule(step: int, steps: int) -> float:
    """A short warm-up, then down to zero in a line."""
    return min((step + 1) / (0.06 * steps + 1), (steps - step) / steps)


def as_graph(step: Callable[[], None]) -> Callable[[], None]:
    """Launching this small network's kernels takes longer than running them, so record them once."""
    new_stream: Callable[[], torch.cuda.Stream] = torch.cuda.Stream  # untyped in torch
    stream = new_stream()
    stream.wait_stream(torch.cuda.current_stream())
    with torch.cuda.stream(stream):
        for _ in range(2):
            step()
    torch.cuda.current_stream().wait_stream(stream)
    graph = torch.cuda.CUDAGraph()
    with torch.cuda.graph(graph):
        step()
    return lambda: graph.replay()


def plan_batches(widths: torch.Tensor, settings: Settings) -> torch.Tensor:
    """The rows of each step. A batch has rows of like widths, which halves the work."""
    shuffler = torch.Generator().manual_seed(settings.seed)
    count, batches = len(widths) // settings.batch, []
    for _ in range(int(settings.epochs) + 1):
        rows = torch.randperm(len(widths), generator=shuffler)[: count * settings.batch]
        rows = rows[torch.argsort(widths[rows] @ torch.tensor([1000, 1]), stable=True)]
        batches.append(rows.view(count, -1)[torch.randperm(count, generator=shuffler)])
    return torch.cat(batches)[: int(settings.epochs * count)]


def fit(student: Student, inputs: Weights, targets: torch.Tensor, checkpoint: Path) -> None:
    """Trains `student` in place, going on from `checkpoint` if a run left one there."""
    settings, on_gpu = student.settings, DEVICE == "cuda"
    torch.backends.cuda.matmul.allow_tf32 = True
    widths = widths_of(inputs)
    order = plan_batches(widths, settings)
    shapes = [tuple(shape) for shape in widths[order].amax(1).tolist()]
    order, steps = order.to(DEVICE), len(order)

    lean = torch.zeros(BUCKET.stop, device=DEVICE, requires_grad=True)
    parameters = [*student.trained.values(), lean]
    averaged = [parameter.detach().clone() for parameter in parameters]
    rate = torch.zeros((), device=DEVICE)
    optimizer = torch.optim.AdamW(parameters, rate, (0.9, 0.98), weight_decay=settings.decay, fused=True)
    rows = order[0].clone()

    def step(shape: tuple[int, ...]) -> None:
        optimizer.zero_grad()
        outputs = student.outputs(batch_of(inputs, rows, shape), training=True)
        torch.autograd.backward(loss_of(outputs, targets[rows], 10 * lean, settings))
        torch.nn.utils.clip_grad_norm_(parameters, 1.0)
        optimizer.step()
        with torch.no_grad():
            torch._foreach_lerp_(averaged, parameters, 1 / max(1, settings.average * steps))

    def assign(tensors: list[torch.Tensor], values: list[torch.Tensor]) -> None:
        for tensor, value in zip(tensors, values, strict=True):
            tensor.detach().copy_(value)

    optimizer.param_groups[0]["capturable"] = on_gpu
    runs = {
        shape: as_graph(partial(step, shape)) if on_gpu else partial(step, shape) for shape in set(shapes)
    }
    runs[shapes[0]]()  # at rate zero: it makes the optimizer's state, which a checkpoint then fills
    state = [*parameters, *averaged, *(value for slot in optimizer.state.values() for value in slot.values())]
    first = 0
    if checkpoint.exists():
        first, saved = torch.load(checkpoint, map_location=DEVICE)
        assign(state, saved)
    saved_at = time.monotonic()
    for index in range(first, steps):
        rate.fill_(settings.rate * schedule(index, steps))
        rows.copy_(order[index])
        runs[shapes[index]]()
        if index + 1 == steps or time.monotonic() - saved_at > CHECKPOINT_SECONDS:
            save_checkpoint((index + 1, state), checkpoint)
            saved_at = time.monotonic()
    assign(parameters, averaged)
    if not all(parameter.isfinite().all() for parameter in parameters):
        raise SystemExit("training diverged: lower the rate")
