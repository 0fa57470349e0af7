"""Times the encoder beside onnxruntime, on the same tokens and threads, taking turns within one run.

Needs bench/requirements.txt and `cmake --build BUILD --target encoder-bench farebox_model`.
"""

import argparse
import json
import os
import random
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import onnxruntime
from huggingface_hub import hf_hub_download

ROOT = Path(__file__).resolve().parent.parent
BASE_NAME = json.loads((ROOT / "model/base.json").read_text())["name"]
ONNX_REPOSITORY = "Xenova/" + BASE_NAME.split("/")[1]
ONNX_FILES = {"fp32": "onnx/model.onnx", "int8": "onnx/model_quantized.onnx"}
LEAST_SPEED_UP = {"fp32": 2.0, "int8": 1.0}
PASSES_PER_TURN = 5

Timer = Callable[[list[int]], float]
"""Runs one pass over the tokens and returns its milliseconds."""


def make_tokens(count: int) -> list[int]:
    return [101, *random.Random(count).sample(range(2000, 30000), count - 2), 102]


def encoder_command(build: Path) -> list[str]:
    return [str(build / "encoder-bench"), str(build / "farebox.model"), "time"]


def encoder_environment(threads: int) -> dict[str, str]:
    return {**os.environ, "FAREBOX_THREADS": str(threads)}


@contextmanager
def encoder_timer(build: Path, threads: int) -> Iterator[Timer]:
    pipe = subprocess.PIPE
    command, environment = encoder_command(build), encoder_environment(threads)
    with subprocess.Popen(command, env=environment, stdin=pipe, stdout=pipe, text=True) as child:

        def run(tokens: list[int]) -> float:
            assert child.stdin and child.stdout
            print(tokens, file=child.stdin, flush=True)
            return int(child.stdout.readline()) / 1000

        yield run


def onnx_timer(file: str, threads: int) -> Timer:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads
    # Its threads spin during a pass, as by default, but not on into the next contestant's turn.
    options.add_session_config_entry("session.force_spinning_stop", "1")
    path = hf_hub_download(ONNX_REPOSITORY, file)
    session = onnxruntime.InferenceSession(path, options, providers=["CPUExecutionProvider"])

    def run(tokens: list[int]) -> float:
        ids = np.array([tokens], dtype=np.int64)
        feed = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        start = time.perf_counter()
        session.run(None, feed)
        return (time.perf_counter() - start) * 1000

    return run


def process_timer(build: Path, threads: int) -> Timer:
    """A whole new process for each pass, as a hook is."""

    def run(tokens: list[int]) -> float:
        command, environment = encoder_command(build), encoder_environment(threads)
        start = time.perf_counter()
        subprocess.run(
            command, env=environment, input=f"{tokens}\n".encode(), capture_output=True, check=True
        )
        return (time.perf_counter() - start) * 1000

    return run


def race(timers: dict[str, Timer], tokens: list[int], turns: int) -> dict[str, float]:
    """Each timer's median. The first pass of a turn only warms the caches."""
    times: dict[str, list[float]] = {name: [] for name in timers}
    for _ in range(turns):
        for name, timer in timers.items():
            times[name] += [timer(tokens) for _ in range(PASSES_PER_TURN)][1:]
    return {name: statistics.median(values) for name, values in times.items()}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", nargs="?", type=Path, default=ROOT / "build")
    parser.add_argument("--turns", type=int, default=20)
    arguments = parser.parse_args()

    print(f"Median ms, against onnxruntime {onnxruntime.__version__}\n")
    print("| Threads | Tokens | Farebox | onnxruntime fp32 | onnxruntime int8 | Farebox, whole process |")
    print("|---|---|---|---|---|---|")
    fast_enough = True
    for threads in (1, 2):
        with encoder_timer(arguments.build, threads) as ours:
            rivals = {name: onnx_timer(file, threads) for name, file in ONNX_FILES.items()}
            timers = {"ours": ours, **rivals, "process": process_timer(arguments.build, threads)}
            for count in (20, 32, 128):
                ms = race(timers, make_tokens(count), arguments.turns)
                cells = " | ".join(f"{ms[name]:.2f} ({ms[name] / ms['ours']:.1f}x)" for name in rivals)
                print(f"| {threads} | {count} | {ms['ours']:.2f} | {cells} | {ms['process']:.2f} |")
                fast_enough &= all(ms[name] >= least * ms["ours"] for name, least in LEAST_SPEED_UP.items())
    return 0 if fast_enough else 1


if __name__ == "__main__":
    sys.exit(main())
