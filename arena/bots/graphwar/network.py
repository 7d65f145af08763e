"""A learner's network, and its file: safetensors that say what they are. NumPy is all that it needs."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from pathlib import Path

import numpy as np

from arena.bots.graphwar.families import Array, Family, Line
from arena.bots.weights_file import Tensors, WeightsFormat
from arena.games.graphwar.features import Features


def weights_format(family: Family) -> WeightsFormat:
    return WeightsFormat("arena-graphwar-weights", family.name)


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


def lines_of(sights: Sequence[Features]) -> Line:
    """Shaped [sight, 1], to go with several shots at each."""
    return Line(*np.array([(sight.dx, sight.dy, sight.side) for sight in sights]).T[..., None])


def raw_inputs(family: Family, sights: Sequence[Features]) -> Array:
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

    def inputs(self, sights: Sequence[Features]) -> Array:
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

    def encode(self, history: object, extra: Tensors) -> bytes:
        family = self.family
        notes = {
            "method": family.method,
            "layers": "-".join(map(str, family.layers)),
            "computes": "h = (input - mean) / deviation, then h = tanh(h @ matrix + bias) for each layer",
            "inputs": ", ".join(("target", *family.grids)),
            "formula": family.terms,
            "aid": "true" if self.aid else "false",
        }
        return weights_format(family).encode({**self.tensors(), **extra}, history, notes)


def read_network(family: Family, path: Path) -> tuple[Network, dict[str, str]]:
    """The network in a file, and the file's metadata."""
    mean, deviation = np.zeros((2, family.layers[0]), np.float32)
    network = Network(family, True, mean, deviation, np.zeros(weight_count(family.layers), np.float32))
    views = network.tensors()
    tensors, metadata = weights_format(family).read(path, {name: view.shape for name, view in views.items()})
    for name, view in views.items():
        view[...] = tensors[name]
    if not (deviation > 0).all():
        raise weights_format(family).refusal(path, "input.deviation must be above zero")
    return replace(network, aid=metadata.get("aid") == "true"), metadata
