"""The network that ships: a frozen BERT, low-rank adapters and heads. src/judge/builtin.c mirrors it."""

import json

import torch
import torch.nn.functional as F
from safetensors.torch import load_file

from model.inputs import DEVICE, batch_of, mixed_precision, model_folder, widths_of
from model.settings import Settings
from model.targets import AMOUNT

Weights = dict[str, torch.Tensor]

WORDS = "embeddings.word_embeddings.weight"
HIDDEN = 128


class Student:
    """`trained` is named as the packer expects: NAME.lora_a, NAME.lora_b, NAME.delta and head.*."""

    def __init__(self, settings: Settings) -> None:
        folder = model_folder(settings.base)
        self.settings = settings
        self.config = json.loads((folder / "config.json").read_text())
        self.base: Weights = {
            name: tensor.float().to(DEVICE)
            for name, tensor in load_file(folder / "model.safetensors").items()
            if name.startswith(("embeddings.", "encoder.")) and tensor.is_floating_point()
        }
        fresh = self.new_adapters() | self.new_heads()
        self.trained: Weights = {name: tensor.to(DEVICE).requires_grad_() for name, tensor in fresh.items()}

    def new_adapters(self) -> Weights:
        adapters = {}
        for name, tensor in self.base.items() if self.settings.rank else ():
            rank = self.settings.word_rank if name == WORDS else self.settings.rank
            if tensor.dim() == 1:
                adapters[f"{name}.delta"] = torch.zeros(tensor.shape)
            elif rank and (name == WORDS or name.startswith("encoder.")):
                rows, columns = tensor.shape
                adapters[f"{name}.lora_a"] = torch.randn(rank, columns) / columns**0.5
                adapters[f"{name}.lora_b"] = torch.zeros(rows, rank)
        return adapters

    def new_heads(self) -> Weights:
        width, slots = self.config["hidden_size"], self.settings.slots
        return {
            "head.slot_queries": torch.randn(slots, width) * 0.05,
            "head.slot_recency": torch.linspace(0, 8, slots),
            "head.slot_weight": torch.eye(width),
            "head.slot_bias": torch.randn(slots, width) * 0.05,
            "head.readable_weight": torch.zeros(1, width),
            "head.readable_bias": torch.full((1,), 2.0),
            "head.hidden_weight": torch.randn(HIDDEN, 2 * width + 2) * 0.04,
            "head.hidden_bias": torch.zeros(HIDDEN),
            "head.output_weight": torch.randn(AMOUNT.stop, HIDDEN) * 0.03,
            "head.output_bias": torch.zeros(AMOUNT.stop),
        }

    def merged(self) -> Weights:
        weights = dict(self.base)
        for name, tensor in self.base.items():
            if f"{name}.delta" in self.trained:
                weights[name] = tensor + self.trained[f"{name}.delta"]
            elif f"{name}.lora_a" in self.trained:
                weights[name] = torch.addmm(
                    tensor, self.trained[f"{name}.lora_b"], self.trained[f"{name}.lora_a"]
                )
        return weights

    def encode(self, weights: Weights, x: torch.Tensor, seen: torch.Tensor, dropout: float) -> torch.Tensor:
        """From summed embeddings to last hidden states."""

        def dense(name: str, x: torch.Tensor) -> torch.Tensor:
            return F.linear(x, weights[f"{name}.weight"], weights[f"{name}.bias"])

        def norm(name: str, x: torch.Tensor) -> torch.Tensor:
            scale, shift = weights[f"{name}.LayerNorm.weight"], weights[f"{name}.LayerNorm.bias"]
            return F.layer_norm(x, x.shape[-1:], scale, shift, self.config["layer_norm_eps"])

        def add(name: str, x: torch.Tensor, update: torch.Tensor) -> torch.Tensor:
            return norm(name, x + F.dropout(dense(f"{name}.dense", update), dropout))

        with mixed_precision():
            x = F.dropout(norm("embeddings", x), dropout)
            for index in range(self.config["num_hidden_layers"]):
                layer = f"encoder.layer.{index}"
                parts = [f"{layer}.attention.self.{part}" for part in ("query", "key", "value")]
                weight, bias = (
                    torch.cat([weights[f"{p}.{kind}"] for p in parts]) for kind in ("weight", "bias")
                )
                heads = torch.unflatten(
                    F.linear(x, weight, bias), -1, (3, self.config["num_attention_heads"], -1)
                )
                query, key, value = heads.permute(2, 0, 3, 1, 4)
                attended = F.scaled_dot_product_attention(query, key, value, seen[:, None, None, :])
                x = add(f"{layer}.attention.output", x, attended.transpose(1, 2).flatten(2))
                x = add(f"{layer}.output", x, F.gelu(dense(f"{layer}.intermediate.dense", x)))
        return x.float()

    def digest(self, states: torch.Tensor, ids: torch.Tensor, seen: torch.Tensor) -> torch.Tensor:
        """Each slot attends over the reply, and has its own taste for the reply's end."""
        from_end = (ids >= 0).sum(1, keepdim=True) - 1 - torch.arange(ids.shape[1], device=DEVICE)
        scores = states @ self.trained["head.slot_queries"].T
        scores = scores - from_end[..., None] / self.settings.reply_tokens * self.trained["head.slot_recency"]
        pooled = scores.masked_fill(~seen[..., None], -1e4).softmax(1).transpose(1, 2) @ states
        return pooled @ self.trained["head.slot_weight"].T + self.trained["head.slot_bias"]

    def head(self, name: str, x: torch.Tensor) -> torch.Tensor:
        return F.linear(x, self.trained[f"head.{name}_weight"], self.trained[f"head.{name}_bias"])

    def outputs(self, batch: Weights, training: bool) -> torch.Tensor:
        """One row for each example, in the columns of model.targets."""
        weights = self.merged()
        dropout = self.settings.dropout * training
        positions = weights["embeddings.position_embeddings.weight"]
        types = weights["embeddings.token_type_embeddings.weight"]

        def embed(ids: torch.Tensor, kind: int) -> tuple[torch.Tensor, torch.Tensor]:
            seen = ids >= 0
            if training and self.settings.token_dropout:
                seen[:, 1:] &= torch.rand(ids[:, 1:].shape, device=DEVICE) >= self.settings.token_dropout
            return F.embedding(ids.clamp(min=0), weights[WORDS]) + positions[: ids.shape[1]] + types[
                kind
            ], seen

        def mean(states: torch.Tensor, seen: torch.Tensor) -> torch.Tensor:
            return (states[:, : seen.shape[1]] * seen[..., None]).sum(1) / seen.sum(1, keepdim=True)

        prompt, prompt_seen = embed(batch["prompt"], 0)
        reply, reply_seen = embed(batch["reply"], 1)
        has_reply = batch["sizes"][:, 1:] > 0
        reply_states = self.encode(weights, reply, reply_seen, dropout)
        slots = self.digest(reply_states, batch["reply"], reply_seen)
        seen = prompt_seen
        if self.settings.reply == "slots":
            prompt = torch.cat([prompt, slots + positions[0] + types[1]], 1)
            seen = torch.cat([seen, has_reply.expand(-1, self.settings.slots)], 1)
        elif self.settings.reply == "joint":
            prompt, seen = torch.cat([prompt, reply], 1), torch.cat([seen, reply_seen & has_reply], 1)
        summary = mean(self.encode(weights, prompt, seen, dropout), prompt_seen)
        features = torch.cat([summary, slots.mean(1) * has_reply, batch["sizes"]], 1)
        answers = self.head("output", F.gelu(self.head("hidden", F.dropout(features, dropout))))
        readable = [self.head("readable", x) for x in (summary, mean(reply_states, reply_seen))]
        return torch.cat([answers, *readable], 1)

    def predict(self, inputs: Weights) -> torch.Tensor:
        widths = widths_of(inputs)
        order = torch.argsort(widths @ torch.tensor([1000, 1]))
        with torch.no_grad():
            batches = torch.split(order, 512 if DEVICE == "cuda" else 32)
            outputs = [
                self.outputs(batch_of(inputs, rows, widths[rows].amax(0).tolist()), False) for rows in batches
            ]
        return torch.cat(outputs)[order.argsort()]
