"""The value network and its file. NumPy is all that it needs.

Weights and activations lie on grids coarse enough that no sum of products is ever rounded. So the order in
which a BLAS adds them makes no difference, and the bot plays the same moves on every machine.
"""

from collections.abc import Mapping
from pathlib import Path

import numpy as np
from librt.vecs import vec
from mypy_extensions import i64
from numpy.typing import NDArray

from arena.bots.catan.champion.inputs import INPUTS, LAYOUT
from arena.bots.weights_file import Tensors, WeightsFormat

Array = NDArray[np.float32]

WEIGHTS = WeightsFormat("arena-catan-champion", "champion")
SHIPPED = Path(__file__).with_name("champion.safetensors")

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

    def encode(self, history: object, extra: Tensors) -> bytes:
        notes = {
            "computes": "logit = relu(relu(row @ first) @ second + bias) @ last; a softmax over the seats",
            "inputs": f"a seat's row of bytes, in words of eight: {LAYOUT}",
        }
        return WEIGHTS.encode({**self.tensors, **extra}, history, notes)


def as_bytes(words: "vec[i64]", count: int) -> NDArray[np.uint8]:
    return np.asarray(words).view(np.uint8)[: count * INPUTS].reshape(count, INPUTS)


def read_network(path: Path) -> Network:
    return Network(WEIGHTS.read(path, SHAPES)[0])
