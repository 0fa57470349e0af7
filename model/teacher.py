"""A large encoder that reads reply and prompt together, fine-tuned to label inputs for the student."""

import torch
from transformers import AutoModel

from model.data import Example
from model.inputs import DEVICE, Windows, mixed_precision, model_folder, padded
from model.settings import Settings
from model.targets import AMOUNT, BUCKET, as_targets, loss_of, targets_of
from model.tuning import tune, width_of

TOKENS = 160  # of the prompt, and of the reply
BATCH = 256


class Teacher:
    def __init__(self, settings: Settings, seed: int) -> None:
        torch.manual_seed(seed)
        self.settings = settings
        self.seed = seed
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
        with mixed_precision():
            states = self.encoder(input_ids=ids.clamp(min=0), attention_mask=seen).last_hidden_state
        in_prompt = seen & (torch.arange(ids.shape[1], device=DEVICE) >= starts[:, None])
        summary = (states.float() * in_prompt[..., None]).sum(1) / in_prompt.sum(1, keepdim=True)
        return torch.nn.functional.linear(summary, self.head.weight, self.head.bias)

    def fit(self, examples: list[Example]) -> None:
        ids, starts, lengths = self.inputs(examples)
        targets = targets_of(examples, self.settings)
        lean = torch.zeros(BUCKET.stop, device=DEVICE, requires_grad=True)

        def loss(batch: list[int]) -> torch.Tensor:
            outputs = self.outputs(ids[batch, : width_of(batch, lengths)], starts[batch])
            return loss_of(outputs, targets[batch], 200 * lean, self.settings)

        self.encoder.train()
        parameters = [*self.encoder.parameters(), *self.head.parameters(), lean]
        tune(parameters, loss, lengths, epochs=2, rate=5e-5, seed=self.seed)

    def state(self) -> list[dict[str, torch.Tensor]]:
        return [self.encoder.state_dict(), self.head.state_dict()]

    def restore(self, state: list[dict[str, torch.Tensor]]) -> None:
        self.encoder.load_state_dict(state[0])
        self.head.load_state_dict(state[1])

    def label(self, examples: list[Example]) -> torch.Tensor:
        ids, starts, lengths = self.inputs(examples)
        order = sorted(range(len(examples)), key=lengths.__getitem__)
        labels = torch.empty(len(examples), AMOUNT.stop, device=DEVICE)
        self.encoder.eval()
        with torch.no_grad():
            for at in range(0, len(order), BATCH):
                batch = order[at : at + BATCH]
                labels[batch] = as_targets(
                    self.outputs(ids[batch, : width_of(batch, lengths)], starts[batch])
                )
        return labels
