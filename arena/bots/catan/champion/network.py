"""The value network and its file. NumPy is all that it needs.

Weights and activations lie on grids coarse enough that no sum of products is ever rounded. So the order in
which a BLAS adds them makes no difference, and the bot plays the same moves on every machine.
"""

from collections.abc import Mapping
from pathlib import Path

import numpy as np
import safetensors
import safetensors.numpy
from librt.vecs import vec
from mypy_extensions import i64
from numpy.typing import NDArray

from arena.bots.catan.champion.inputs import INPUTS, LAYOUT
from arena.errors import UsageError

Array = NDArray[np.float32]

FORMAT = "arena-catan-champion"
VERSION = "1"
FILE_NAME = "champion.safetensors"
SHIPPED = Path(__file__).with_name(FILE_NAME)

FIRST_WIDTH = 96
SECOND_WIDTH = 32
SHAPES = {
    "first": (INPUTS, FIRST_WIDTH),
    "second": (FIRST_WIDTH, SECOND_WIDTH),
    "bias": (SECOND_WIDTH,),
    "last": (SECOND_WIDTH,),
}
# How many steps of its grid make 1.
_GRIDS = {"first": 2**12, "second": 2**9, "bias": 2**9, "last": 2**12}
_HIDDEN_GRID = 2**7
_MOST_LOGIT = 200.0
_CHUNK = 1024


class Network:
    """logit = relu(relu(row @ first) @ second + bias) @ last. A row's first byte is always 1."""

    def __init__(self, tensors: Mapping[str, Array]) -> None:
        self.tensors = {name: np.rint(tensors[name] * grid) / grid for name, grid in _GRIDS.items()}
        self._first = self.tensors["first"] * _HIDDEN_GRID
        self._second = self.tensors["second"] / _HIDDEN_GRID
        self._last = self.tensors["last"].astype(np.float64)

    def logits(self, words: "vec[i64]", count: int) -> "vec[float]":
        rows = as_bytes(words, count)
        logits = np.empty(count)
        for start in range(0, count, _CHUNK):
            hidden = rows[start : start + _CHUNK].astype(np.float32) @ self._first
            np.maximum(np.rint(hidden, out=hidden), 0, out=hidden)
            hidden = hidden @ self._second
            hidden += self.tensors["bias"]
            logits[start : start + _CHUNK] = np.maximum(hidden, 0, out=hidden).astype(np.float64) @ self._last
        return vec[float](logits.clip(-_MOST_LOGIT, _MOST_LOGIT))

    def encode(self, history: str, extra: Mapping[str, Array] | None = None) -> bytes:
        metadata = {
            "format": FORMAT,
            "version": VERSION,
            "computes": "logit = relu(relu(row @ first) @ second + bias) @ last; a softmax over the seats",
            "inputs": f"a seat's row of bytes, in words of eight: {LAYOUT}",
            "history": history,
        }
        return safetensors.numpy.save({**self.tensors, **(extra or {})}, metadata)


def as_bytes(words: "vec[i64]", count: int) -> NDArray[np.uint8]:
    return np.asarray(words).view(np.uint8)[: count * INPUTS].reshape(count, INPUTS)


def read_file(path: Path, shapes: Mapping[str, tuple[int, ...]] = SHAPES) -> tuple[dict[str, Array], str]:
    """The tensors named, and the history."""
    try:
        with safetensors.safe_open(path, "numpy") as file:
            metadata = file.metadata() or {}
            if metadata.get("format") != FORMAT:
                raise ValueError("it was not written by `arena train champion`")
            if (version := metadata.get("version")) != VERSION:
                raise ValueError(f"its format version is {version!r}, and this Arena reads {VERSION}")
            tensors = {name: file.get_tensor(name).astype(np.float32) for name in shapes}
        for name, shape in shapes.items():
            if tensors[name].shape != shape or not (abs(tensors[name]) < 1e6).all():
                raise ValueError(f"{name} must be {shape} numbers of a sane size")
        return tensors, metadata.get("history", "")
    except (OSError, TypeError, ValueError, safetensors.SafetensorError) as error:
        raise UsageError(f"cannot use {path} as weights for @champion: {error}") from None
