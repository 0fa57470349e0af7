"""A small language model, fine-tuned on the training prompts, that drafts many more for teachers to label."""

import random
from collections.abc import Iterator
from itertools import islice

import torch
from tokenizers import Tokenizer
from transformers import AutoModelForCausalLM

from model.data import BUCKETS, Example
from model.inputs import DEVICE, mixed_precision, model_folder, padded
from model.settings import Settings
from model.tuning import tune, width_of

TOKENS = 112
END, REPLY = 0, 1  # special tokens of the drafter's vocabulary
TEMPERATURE = 0.9
REAL_SHARE = 0.35


class Drafter:
    """It learns "KIND BUCKET text REPLY reply END". Real replies are too long to learn, and are borrowed."""

    def __init__(self, settings: Settings) -> None:
        torch.manual_seed(0)
        folder = model_folder(settings.drafter)
        self.tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self.network = AutoModelForCausalLM.from_pretrained(folder, dtype=torch.float32).to(DEVICE)

    def tokens(self, text: str) -> list[int]:
        return list(self.tokenizer.encode(text[: 8 * TOKENS], add_special_tokens=False).ids)

    def opening(self, real: bool, bucket: int) -> list[int]:
        return [END, self.tokens(" real" if real else " written")[0], self.tokens(f" {BUCKETS[bucket]}")[0]]

    def fit(self, examples: list[Example]) -> None:
        rows = []
        for example in examples:
            if example.text_readable and example.bucket is not None:
                real = example.origin != "written"
                reply = [REPLY, *self.tokens(example.reply)] if example.reply and not real else []
                rows.append(
                    [*self.opening(real, example.bucket), *self.tokens(example.text), *reply, END][:TOKENS]
                )
        table, lengths = padded(rows, TOKENS).long(), [len(row) for row in rows]

        def loss(batch: list[int]) -> torch.Tensor:
            ids = table[batch, : width_of(batch, lengths)]
            with mixed_precision():
                output = self.network(ids.clamp(min=0), labels=ids.where(ids >= 0, -100), use_cache=False)
            return torch.as_tensor(output.loss)

        self.network.train()
        tune(list(self.network.parameters()), loss, lengths, epochs=2, rate=2e-4, seed=0)
        self.network.eval()
        if DEVICE == "cuda":  # halves the attention cache; the rotary buffers must stay exact
            for parameter in self.network.parameters():
                parameter.data = parameter.data.bfloat16()

    def continued(self, openings: list[list[int]]) -> list[list[int]]:
        """Samples up to each row's END, dropping finished rows as it goes."""
        step = torch.tensor(openings, device=DEVICE)
        drafts = torch.full((len(openings), TOKENS), END, device=DEVICE)
        rows, cache = torch.arange(len(openings), device=DEVICE), None
        with torch.no_grad(), mixed_precision():
            for position in range(TOKENS - step.shape[1]):
                output = self.network(step, past_key_values=cache, use_cache=True, logits_to_keep=1)
                cache = output.past_key_values
                step = torch.multinomial((output.logits[:, -1] / TEMPERATURE).softmax(1), 1)
                drafts[rows, position] = step[:, 0]
                if position % 8 == 7:
                    going = (drafts[rows, : position + 1] != END).all(1).nonzero()[:, 0]
                    if not len(going):
                        break
                    rows, step = rows[going], step[going]
                    cache.batch_select_indices(going)
        return [draft[: draft.index(END)] for draft in drafts.tolist()]

    def drafts(self, count: int) -> Iterator[tuple[str, str | None]]:
        """Prompts and their replies. None stands for any real reply."""
        chooser = random.Random(0)
        kinds = iter([chooser.random() < REAL_SHARE for _ in range(count)])
        while batch := list(islice(kinds, 8192 if DEVICE == "cuda" else 64)):
            buckets = [chooser.choices(range(4), (3, 0.5, 4, 2.5) if real else None)[0] for real in batch]
            for real, draft in zip(
                batch, self.continued(list(map(self.opening, batch, buckets))), strict=True
            ):
                cut = draft.index(REPLY) if REPLY in draft else len(draft)
                text, reply = self.tokenizer.decode(draft[:cut]), self.tokenizer.decode(draft[cut + 1 :])
                yield text, None if real else reply
