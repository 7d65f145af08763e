"""The file in which a learning bot keeps its numbers: safetensors whose metadata says what they are.

A checkpoint of `arena train` is such a file too, with more tensors in it.
"""

from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

import msgspec
import numpy as np
import safetensors
import safetensors.numpy
from numpy.typing import NDArray

from arena.errors import UsageError

VERSION = "1"
# No network's sums overflow with weights below this.
_LARGEST = 1e9

Tensors = Mapping[str, NDArray[Any]]


class WeightsFormat(NamedTuple):
    """Reads and writes the files of one bot. `name` is the format's, which several bots may share."""

    name: str
    bot: str

    def encode(self, tensors: Tensors, history: object, notes: Mapping[str, str]) -> bytes:
        """`history` tells of the run that made the tensors, and `notes` how to compute with them."""
        head = {"format": self.name, "version": VERSION, "bot": self.bot}
        return safetensors.numpy.save(
            dict(tensors), {**head, **notes, "history": msgspec.json.encode(history).decode()}
        )

    def read(
        self, path: Path, shapes: Mapping[str, tuple[int, ...]]
    ) -> tuple[dict[str, NDArray[np.float32]], dict[str, str]]:
        """The tensors that `shapes` names, and the metadata. `path` is the file, or the folder of a run."""
        path = path / f"{self.bot}.safetensors" if path.is_dir() else path
        try:
            with safetensors.safe_open(path, "numpy") as file:
                metadata = file.metadata() or {}
                self._check(metadata)
                tensors = {name: file.get_tensor(name).astype(np.float32) for name in shapes}
            for name, shape in shapes.items():
                if tensors[name].shape != shape or not (abs(tensors[name]) < _LARGEST).all():
                    raise ValueError(f"{name} must be {shape} finite numbers of a sane size")
        except (OSError, TypeError, ValueError, safetensors.SafetensorError) as error:
            raise self.refusal(path, error) from None
        return tensors, metadata

    def refusal(self, path: Path, cause: object) -> UsageError:
        return UsageError(f"cannot use {path} as weights for @{self.bot}: {cause}")

    def _check(self, metadata: Mapping[str, str]) -> None:
        if metadata.get("format") != self.name:
            raise ValueError(f"it was not written by `arena train {self.bot}`")
        if (version := metadata.get("version")) != VERSION:
            raise ValueError(f"its format version is {version!r}, and this Arena reads {VERSION}")
        if (bot := metadata.get("bot", self.bot)) != self.bot:
            raise ValueError(f"it holds the weights of {bot!r}")
