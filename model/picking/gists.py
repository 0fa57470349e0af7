"""What src/context/picking/gist.c makes of texts."""

import atexit
import shelve
import subprocess
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from model.picking.selection import Text

Array = NDArray[Any]

WIDTH = 384
DIRECTION = np.dtype([("scale", "<f4"), ("values", "i1", WIDTH)])
LAYOUT = np.dtype(
    [
        ("whole", DIRECTION),
        ("name", DIRECTION),
        ("name_terms", "<u4"),
        ("term_count", "<u4"),
        ("terms", "<u4", 64),
        ("word_count", "<u4"),
        ("shares", "<f4", 32),
        ("words", DIRECTION, 32),
        ("spelling_count", "<u4"),
        ("spellings", "<u4", 48),
    ]
)


@dataclass(frozen=True, eq=False)
class Gist:
    whole: Array
    name: Array
    name_terms: frozenset[int]
    terms: frozenset[int]
    shares: Array
    words: Array
    spellings: list[int]


def vectors(directions: Array) -> Array:
    return np.asarray(directions["values"] * directions["scale"][..., None], dtype=np.float32)


def unpack(packed: bytes) -> Gist:
    gist = np.frombuffer(packed, LAYOUT)[0]
    return Gist(
        vectors(gist["whole"]),
        vectors(gist["name"]),
        frozenset(gist["terms"][: gist["name_terms"]].tolist()),
        frozenset(gist["terms"][: gist["term_count"]].tolist()),
        gist["shares"][: gist["word_count"]],
        vectors(gist["words"][: gist["word_count"]]),
        gist["spellings"][: gist["spelling_count"]].tolist(),
    )


def reader(build: Path) -> Callable[[list[Text]], list[Gist]]:
    """Gists are kept in BUILD/gists*: delete those after changing how one is made."""
    kept = shelve.open(str(build / "gists"))  # noqa: SIM115 - for as long as the process lasts
    atexit.register(kept.close)
    command = [build / "picking-gists", build / "farebox.model"]

    def read(texts: list[Text]) -> list[Gist]:
        keys = ["".join(part.replace("\0", " ") + "\0" for part in text) for text in texts]
        if missing := [key for key in keys if key not in kept]:
            output = subprocess.check_output(command, input="".join(missing).encode())
            for index, key in enumerate(missing):
                kept[key] = output[index * LAYOUT.itemsize : (index + 1) * LAYOUT.itemsize]
        return [unpack(kept[key]) for key in keys]

    return read
