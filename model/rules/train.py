"""Fits the net of src/guard/rule/tagger.c: FAREBOX_DATA=... python -m model.rules.train [--trial].

Build the target rule-features first, and Farebox again afterwards. A third of the real files are never
trained on. A trial holds back some wordings too, prints how each threshold does on both, and writes nothing.
"""

import argparse
import io
import os
import random
import re
import subprocess
from dataclasses import dataclass
from pathlib import Path

import torch
from torch import Tensor, nn
from torch.nn import functional

from model.rules.compose import FOLDER, LABELS, NAME, Composer

WIDTH = 2 * 384
HIDDEN = 64
# Scaling a feature up makes the net lean on it. The scales end up in the weights.
SCALES = torch.tensor([12.0, 0.4]).repeat_interleave(WIDTH // 2)
UNKNOWN = -100
COMPOSED_FILES = 18000
EPOCHS = 6
BATCH = 64


@dataclass(frozen=True)
class Example:
    text: str
    states: Tensor
    labels: Tensor  # for each token


def label_of(name: str, text: str, banned: str) -> int:
    """In a real file, the patterns give the label: they are right about most statements there."""
    if composed := NAME.match(name):
        return LABELS.index(composed[1])
    if NAME.search(text):
        return UNKNOWN
    if banned:
        return LABELS.index("B") if f"`{name}`" in banned and not re.search("[/.]", name) else UNKNOWN
    return 0


def examples_of(files: list[str], build: Path) -> list[Example]:
    return [each for at in range(0, len(files), 1000) for each in read_examples(files[at : at + 1000], build)]


def read_examples(files: list[str], build: Path) -> list[Example]:
    command = [build / "rule-features", build / "farebox.model"]
    texts = "".join(file + "\0" for file in files).encode()
    output = io.BytesIO(subprocess.run(command, input=texts, capture_output=True, check=True).stdout)
    examples = []
    while line := output.readline():
        count, banned, text, *mentions = line.decode(errors="replace").rstrip("\n").split("\t")
        states = torch.frombuffer(bytearray(output.read(int(count) * WIDTH * 4)), dtype=torch.float32)
        labels = torch.full((int(count),), UNKNOWN)
        for token, name in zip(mentions[::2], mentions[1::2], strict=True):
            labels[int(token)] = label_of(name, text, banned)
        if (labels != UNKNOWN).any():
            examples.append(Example(text, (states.view(-1, WIDTH) * SCALES).half(), labels))
    return examples


class Tagger(nn.Module):
    """Its parameters are in the order of `struct net`."""

    def __init__(self) -> None:
        super().__init__()
        self.narrow = nn.Linear(WIDTH, HIDDEN)
        self.recurrent = nn.GRU(HIDDEN, HIDDEN, batch_first=True, bidirectional=True)
        self.roles = nn.Linear(2 * HIDDEN, len(LABELS))

    def forward(self, states: Tensor) -> Tensor:
        narrowed = functional.dropout(self.narrow(states.float()), 0.2, self.training)
        logits: Tensor = self.roles(functional.dropout(self.recurrent(narrowed)[0], 0.2, self.training))
        return logits


def batches_of(examples: list[Example]) -> list[tuple[Tensor, Tensor]]:
    """Each is of one length, so that nothing is padded."""
    lengths: dict[int, list[Example]] = {}
    for example in random.sample(examples, len(examples)):
        lengths.setdefault(len(example.labels), []).append(example)
    groups = [same[at : at + BATCH] for same in lengths.values() for at in range(0, len(same), BATCH)]
    return [
        (torch.stack([each.states for each in group]), torch.stack([each.labels for each in group]))
        for group in groups
    ]


def fit(net: nn.Module, examples: list[Example]) -> None:
    batches = batches_of(examples)
    optimiser = torch.optim.AdamW(net.parameters(), weight_decay=0.1)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 8e-3, EPOCHS * len(batches), pct_start=0.15)
    for _ in range(EPOCHS):
        for states, labels in random.sample(batches, len(batches)):
            loss = functional.cross_entropy(net(states).flatten(0, 1), labels.flatten(), reduction="sum")
            optimiser.zero_grad()
            torch.autograd.backward(loss / BATCH)
            nn.utils.clip_grad_norm_(net.parameters(), 1)
            optimiser.step()
            schedule.step()
    net.eval()


def report(title: str, net: nn.Module, examples: list[Example]) -> None:
    batches = batches_of(examples)
    labels = torch.cat([each.flatten() for _, each in batches])
    odds = torch.cat([net(states).softmax(-1)[..., 1:4].sum(-1).flatten() for states, _ in batches])
    is_ban = (labels >= 1) & (labels <= 3)
    bans, others = odds[is_ban], odds[~is_ban & (labels != UNKNOWN)]
    for threshold in (0.5, 0.8, 0.9, 0.95, 0.98):
        print(
            f"{title} at {threshold}: {(bans > threshold).float().mean():.1%} of {len(bans)} bans,"
            f" {(others > threshold).float().mean():.2%} of {len(others)} other things"
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, default=Path("build"))
    parser.add_argument("--trial", action="store_true")
    arguments = parser.parse_args()
    torch.set_num_threads(1)
    torch.manual_seed(0)
    random.seed(0)
    real = [path.read_text() for path in sorted(Path(os.environ["FAREBOX_DATA"], "rules").glob("*.md"))]
    composer = Composer(held_back=False if arguments.trial else None)
    files = [composer.file() for _ in range(COMPOSED_FILES)]
    files += [text for index, text in enumerate(real) if index % 3]
    net = Tagger()
    fit(net, examples_of(files, arguments.build))
    if arguments.trial:
        composer = Composer(held_back=True)
        report("wordings", net, examples_of([composer.file() for _ in range(1000)], arguments.build))
        report("real files", net, examples_of(real[::3], arguments.build))
    else:
        net.narrow.weight.data *= SCALES
        weights = b"".join(each.detach().numpy().tobytes() for each in net.parameters())
        (FOLDER.parent / "weights/rules.f32").write_bytes(weights)


if __name__ == "__main__":
    main()
