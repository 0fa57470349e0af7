"""Turns text into what the network reads. src/judge/builtin_input.c does the same, and must agree."""

import math
import os
from collections.abc import Sequence
from functools import cache
from pathlib import Path

import numpy as np
import torch
from huggingface_hub import snapshot_download
from tokenizers import Tokenizer

from model.data import Example
from model.settings import Settings

DEVICE = "cuda" if torch.cuda.is_available() else "cpu"
CHARS_PER_TOKEN = 8  # characters read for each token kept
# The training data is cut at these lengths, so a longer text must not look longer.
PROMPT_BYTES = 6000
REPLY_BYTES = 1200


def mixed_precision() -> torch.autocast:
    torch.backends.cuda.enable_cudnn_sdp(False)  # it compiles again for each length
    return torch.autocast(DEVICE, torch.bfloat16, enabled=DEVICE == "cuda")


@cache
def model_folder(name: str) -> Path:
    """`name` under $FAREBOX_MODELS if it is there, or else from Hugging Face."""
    local = Path(os.environ.get("FAREBOX_MODELS", "")) / name
    if local.is_dir():
        return local
    wanted = ["config.json", "model.safetensors", "tokenizer.json"]
    return Path(snapshot_download(name, allow_patterns=wanted))


class Windows:
    """Cuts texts down to a number of tokens, reading a bounded part of each."""

    def __init__(self, name: str) -> None:
        self.tokenizer = Tokenizer.from_file(str(model_folder(name) / "tokenizer.json"))
        self.tokenizer.no_padding()
        self.tokenizer.no_truncation()
        self.tokenizer.encode_special_tokens = True  # a "[SEP]" in a prompt is only text
        self.start, self.end = self.tokenizer.encode("").ids  # [CLS] and [SEP]

    def tokens(self, texts: list[str]) -> list[list[int]]:
        distinct = list(dict.fromkeys(texts))
        encoded = self.tokenizer.encode_batch_fast(distinct, add_special_tokens=False)
        ids = {text: encoding.ids for text, encoding in zip(distinct, encoded, strict=True)}
        return [ids[text] for text in texts]

    def both_ends(self, texts: list[str], limit: int) -> list[list[int]]:
        """The ask is at the start or the end of a long prompt; a separator marks the cut."""
        chars, room = limit * CHARS_PER_TOKEN, limit - 2
        heads = self.tokens([text[:chars] for text in texts])
        tails = self.tokens([text[-chars:] for text in texts])
        from_tail = room * 2 // 5
        windows = []
        for text, head, tail in zip(texts, heads, tails, strict=True):
            if len(text) > chars or len(head) > room:
                head = [*head[: room - from_tail - 1], self.end, *tail[-from_tail:]]
            windows.append([self.start, *head, self.end])
        return windows

    def last(self, texts: list[str], limit: int) -> list[list[int]]:
        tails = self.tokens([text[-min(limit * CHARS_PER_TOKEN, REPLY_BYTES) :] for text in texts])
        return [[self.start, *tail[-(limit - 2) :], self.end] for tail in tails]


def padded(rows: list[list[int]], width: int) -> torch.Tensor:
    """Padding is -1."""
    table = np.full((len(rows), width), -1, dtype=np.int32)
    for index, row in enumerate(rows):
        table[index, : len(row)] = row
    return torch.from_numpy(table).to(DEVICE)


def size_of(text: str, limit: int) -> float:
    return math.log1p(min(len(text.encode()), limit)) / math.log1p(limit)


def student_inputs(examples: list[Example], settings: Settings) -> dict[str, torch.Tensor]:
    windows = Windows(settings.base)
    replies = ["" if settings.reply == "none" else example.reply for example in examples]
    prompts = [example.text for example in examples]
    sizes = [
        (size_of(p, PROMPT_BYTES), size_of(r, REPLY_BYTES)) for p, r in zip(prompts, replies, strict=True)
    ]
    return {
        "prompt": padded(windows.both_ends(prompts, settings.prompt_tokens), settings.prompt_tokens),
        "reply": padded(windows.last(replies, settings.reply_tokens), settings.reply_tokens),
        "sizes": torch.tensor(sizes, device=DEVICE),
    }


def widths_of(inputs: dict[str, torch.Tensor]) -> torch.Tensor:
    """For each row, the columns of prompt and of reply that it needs, rounded up to one of three widths."""
    columns = []
    for ids in (inputs["prompt"], inputs["reply"]):
        widths = torch.tensor([24, 56, ids.shape[1]])
        columns.append(widths[torch.bucketize((ids >= 0).sum(1).cpu(), widths)])
    return torch.stack(columns, 1)


def batch_of(
    inputs: dict[str, torch.Tensor], rows: torch.Tensor, widths: Sequence[int]
) -> dict[str, torch.Tensor]:
    prompt, reply = inputs["prompt"][rows, : widths[0]], inputs["reply"][rows, : widths[1]]
    return {"prompt": prompt, "reply": reply, "sizes": inputs["sizes"][rows]}
