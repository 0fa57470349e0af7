"""A large encoder that reads reply and prompt together, fine-tuned to label inputs for the student."""

import random

import torch
from transformers import AutoModel

from model.data import Example
from model.fit import schedule
from model.inputs import DEVICE, Windows, model_folder, padded
from model.settings import Settings
from model.targets import AMOUNT, BUCKET, as_targets, loss_of, targets_of

TOKENS = 160  # of the prompt, and of the reply
BATCH = 32


class Teacher:
    def __init__(self, settings: Settings, seed: int) -> None:
        torch.manual_seed(seed)
        self.settings = settings
        self.random = random.Random(seed)
        self.windows = Windows(settings.teacher)
        self.encoder = AutoModel.from_pretrained(model_folder(settings.teacher), dtype=torch.float32).to(
            DEVICE
        )
        self.head = torch.nn.Linear(self.encoder.config.hidden_size, AMOUNT.stop).to(DEVICE)

    def inputs(self, examples: list[Example]) -> tuple[torch.Tensor, torch.Tensor, list[int]]:
        """The tokens, where each prompt starts, and each row's length."""
        replies = self.windows.last([example.reply for example in examples], TOKENS)
        prompts = self.windows.both_ends([example.text for example in examples], TOKENS)
        rows = [reply + prompt[1:] for reply, prompt in zip(replies, prompts, strict=True)]
        starts = torch.tensor([len(reply) for reply in replies], device=DEVICE)
        return padded(rows, 2 * TOKENS), starts, [len(row) for row in rows]

    def outputs(self, ids: torch.Tensor, starts: torch.Tensor) -> torch.Tensor:
        seen = ids >= 0
        with torch.autocast(DEVICE, torch.bfloat16, enabled=DEVICE == "cuda"):
            states = self.encoder(input_ids=ids.clamp(min=0), attention_mask=seen).last_hidden_state
        in_prompt = seen & (torch.arange(ids.shape[1], device=DEVICE) >= starts[:, None])
        return self.head((states.float() * in_prompt[..., None]).sum(1) / in_prompt.sum(1, keepdim=True))

    def batches(self, lengths: list[int]) -> list[list[int]]:
        """Shuffled, and of roughly equal lengths to spare padding."""
        batches = []
        for _ in range(int(self.settings.teacher_epochs) + 1):
            order = sorted(range(len(lengths)), key=lambda row: lengths[row] + self.random.uniform(0, 64))
            epoch = [order[at : at + BATCH] for at in range(0, len(order), BATCH)]
            batches += self.random.sample(epoch, len(epoch))
        return batches[: int(self.settings.teacher_epochs * len(lengths) / BATCH)]

    def fit(self, examples: list[Example]) -> None:
        ids, starts, lengths = self.inputs(examples)
        targets = targets_of(examples, self.settings)
        lean = torch.zeros(BUCKET.stop, device=DEVICE, requires_grad=True)
        parameters = [*self.encoder.parameters(), *self.head.parameters(), lean]
        optimizer = torch.optim.AdamW(parameters, betas=(0.9, 0.98), eps=1e-6, fused=True)
        batches = self.batches(lengths)
        self.encoder.train()
        for step, batch in enumerate(batches):
            optimizer.param_groups[0]["lr"] = self.settings.teacher_rate * schedule(step, len(batches))
            rows = torch.tensor(batch, device=DEVICE)
            outputs = self.outputs(ids[rows, : width_of(batch, lengths)], starts[rows])
            loss_of(outputs, targets[rows], 200 * lean, self.settings).backward()
            torch.nn.utils.clip_grad_norm_(parameters, 1.0)
            optimizer.step()
            optimizer.zero_grad()
        self.encoder.eval()
        if DEVICE == "cuda":
            self.encoder.to(torch.bfloat16)

    def label(self, examples: list[Example]) -> torch.Tensor:
        ids, starts, lengths = self.inputs(examples)
        order = sorted(range(len(examples)), key=lengths.__getitem__)
        labels = torch.empty(len(examples), AMOUNT.stop, device=DEVICE)
        with torch.no_grad():
            for at in range(0, len(order), 8 * BATCH):
                batch = order[at : at + 8 * BATCH]
                labels[batch] = as_targets(
                    self.outputs(ids[batch, : width_of(batch, lengths)], starts[batch])
                )
        return labels


def width_of(batch: list[int], lengths: list[int]) -> int:
    """Rounded up, since each new shape costs the GPU a choice of kernels."""
    return -(-max(lengths[row] for row in batch) // 16) * 16
