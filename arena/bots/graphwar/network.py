"""A learner's network, and its file: safetensors that say what they are. NumPy is all that it needs."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from pathlib import Path

import msgspec
import numpy as np
import safetensors
import safetensors.numpy

from arena.bots.graphwar.families import Array, Family, Line
from arena.errors import UsageError
from arena.games.graphwar.features import Sight

FORMAT = "arena-graphwar-weights"
VERSION = "1"


def weight_count(layers: Sequence[int]) -> int:
    return sum((fan_in + 1) * fan_out for fan_in, fan_out in pairwise(layers))


def split_layers(layers: Sequence[int], weights: Array) -> Iterator[tuple[Array, Array]]:
    """Views of each layer's matrix [..., in, out] and bias [..., 1, out] in flat weights [..., weight]."""
    start = 0
    for fan_in, fan_out in pairwise(layers):
        end = start + (fan_in + 1) * fan_out
        block = weights[..., start:end].reshape(*weights.shape[:-1], fan_in + 1, fan_out)
        yield block[..., :-1, :], block[..., -1:, :]
        start = end


def lines_of(sights: Sequence[Sight]) -> Line:
    """Shaped [sight, 1], to go with several shots at each."""
    return Line(*np.array([(sight.dx, sight.dy, sight.side) for sight in sights]).T[..., None])


def raw_inputs(family: Family, sights: Sequence[Sight]) -> Array:
    return np.array([np.asarray(sight.inputs) for sight in sights], np.float32)[:, family.inputs]


@dataclass(frozen=True)
class Network:
    """Layers of tanh. `weights` is flat, and with one more axis in front it is a whole population."""

    family: Family
    aid: bool
    mean: Array
    deviation: Array
    weights: Array

    def with_weights(self, weights: Array) -> "Network":
        return replace(self, weights=weights)

    def inputs(self, sights: Sequence[Sight]) -> Array:
        return (raw_inputs(self.family, sights) - self.mean) / self.deviation

    def outputs(self, inputs: Array) -> Array:
        for matrix, bias in split_layers(self.family.layers, self.weights):
            inputs = np.tanh(inputs @ matrix + bias)
        return inputs

    def tensors(self) -> dict[str, Array]:
        tensors = {"input.mean": self.mean, "input.deviation": self.deviation}
        for index, (matrix, bias) in enumerate(split_layers(self.family.layers, self.weights)):
            tensors |= {f"layer{index}.matrix": matrix, f"layer{index}.bias": bias[0]}
        return tensors

    def encode(self, history: object, extra: Mapping[str, Array] | None = None) -> bytes:
        family = self.family
        metadata = {
            "format": FORMAT,
            "version": VERSION,
            "bot": family.name,
            "method": family.method,
            "layers": "-".join(map(str, family.layers)),
            "computes": "h = (input - mean) / deviation, then h = tanh(h @ matrix + bias) for each layer",
            "inputs": ", ".join(("target", *family.grids)),
            "formula": family.terms,
            "aid": "true" if self.aid else "false",
            "history": msgspec.json.encode(history).decode(),
        }
        return safetensors.numpy.save({**self.tensors(), **(extra or {})}, metadata)


def read_file(family: Family, path: Path) -> tuple[Network, dict[str, Array], dict[str, str]]:
    """The network in a file, with all of the file's tensors and its metadata."""
    try:
        with safetensors.safe_open(path, "numpy") as file:
            metadata = file.metadata() or {}
            _check_metadata(family, metadata)
            tensors = file.get_tensors()
        return _assemble(family, metadata.get("aid") == "true", tensors), tensors, metadata
    except (OSError, TypeError, ValueError, safetensors.SafetensorError) as error:
        raise UsageError(f"cannot use {path} as weights for @{family.name}: {error}") from None


def _check_metadata(family: Family, metadata: Mapping[str, str]) -> None:
    if metadata.get("format") != FORMAT:
        raise ValueError("it was not written by `arena train`")
    if metadata.get("version") != VERSION:
        raise ValueError(f"its format version is {metadata.get('version')!r}, and this Arena reads {VERSION}")
    if metadata.get("bot") != family.name:
        raise ValueError(f"it holds the weights of {metadata.get('bot')!r}")


def _assemble(family: Family, aid: bool, tensors: Mapping[str, Array]) -> Network:
    mean, deviation = np.zeros((2, family.layers[0]), np.float32)
    network = Network(family, aid, mean, deviation, np.zeros(weight_count(family.layers), np.float32))
    for name, view in network.tensors().items():
        if name not in tensors or tensors[name].shape != view.shape or not np.isfinite(tensors[name]).all():
            raise ValueError(f"{name} must be {view.shape} finite numbers")
        view[...] = tensors[name]
    if not (deviation > 0).all():
        raise ValueError("input.deviation must be above zero")
    return network
