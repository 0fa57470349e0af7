"""Writes and reads the weights that are committed."""

from pathlib import Path

import torch
from safetensors.torch import load_file, save_file

from model.calibrate import cutoffs
from model.data import HERE
from model.inputs import DEVICE
from model.settings import Settings
from model.student import Student
from model.targets import AMOUNT, AMOUNT_CENTRES

WEIGHTS = HERE / "weights/judge.safetensors"


def save_weights(student: Student, temperatures: list[float], path: Path) -> None:
    """The temperatures (one for each output) and the amounts' centres are folded into the last layer."""
    weights = {name: tensor.detach().cpu().clone() for name, tensor in student.trained.items()}
    weights["head.output_weight"] /= torch.tensor(temperatures)[:, None]
    weights["head.output_bias"] /= torch.tensor(temperatures)
    weights["head.output_bias"][AMOUNT] += torch.tensor(list(AMOUNT_CENTRES.values()))
    stored = {"head.cutoffs": torch.tensor(cutoffs())}
    for name, tensor in weights.items():
        if ".lora_" in name:
            scale = tensor.abs().amax(1).clamp(min=1e-12) / 127
            stored[name] = (tensor / scale[:, None]).round().to(torch.int8)
            stored[f"{name}.scale"] = scale
        else:
            stored[name] = tensor.half()
    path.parent.mkdir(parents=True, exist_ok=True)
    save_file(stored, path)


def load_weights(path: Path) -> Student:
    student = Student(Settings())
    stored = load_file(path, device=DEVICE)
    student.trained = {
        name: tensor * stored[f"{name}.scale"][:, None] if ".lora_" in name else tensor.float()
        for name, tensor in stored.items()
        if not name.endswith(".scale")
    }
    return student
