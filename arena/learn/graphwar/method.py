"""What the four methods have in common, and the jobs that they hand to the workers.

A job depends on its arguments alone, never on the worker.
"""

from functools import cache
from itertools import pairwise

import msgspec
import numpy as np
from librt.vecs import vec

from arena.bots.graphwar.families import Array, Family
from arena.bots.graphwar.network import Network, lines_of, raw_inputs
from arena.bots.graphwar.shot_builder import ShotBuilder
from arena.games.graphwar import maps
from arena.games.graphwar.features import Features
from arena.learn.graphwar.volley import volley
from arena.learn.training.workers import Workers

SELECTION_MAPS = 2000


class ShotLogRow(msgspec.Struct):
    """A line of the log. The rates and the reward are on the selection maps."""

    iteration: int = 0
    shots: int = 0
    seconds: float = 0.0
    cpu_seconds: float = 0.0
    training_reward: float = 0.0
    reward: float = 0.0
    hit_rate: float = 0.0
    ally_rate: float = 0.0


def situations(which: int, seed: int, numbers: range) -> list[Features]:
    return [Features(maps.generate(maps.map_key(seed << 40 | number, which))) for number in numbers]


@cache
def _selection(numbers: range) -> list[Features]:
    return situations(maps.SELECTION, 0, numbers)


def rewards(network: Network, sights: list[Features], outputs: Array) -> Array:
    """From outputs[sight, shot, output], the reward[sight, shot]."""
    family = network.family
    builder = ShotBuilder(family.terms, network.aid)
    builder.take_shots(vec[float](family.numbers(lines_of(sights), outputs).ravel()))
    return np.asarray(volley(builder, sights, family.ally_cost)).reshape(outputs.shape[:2])


def score_population(population: Network, seed: int, numbers: range) -> Array:
    """Every candidate fires once at each of the same training maps: reward[map, candidate]."""
    sights = situations(maps.TRAINING, seed, numbers)
    return rewards(population, sights, population.outputs(population.inputs(sights)).swapaxes(0, 1))


def explore(network: Network, spread: Array, shots: int, seed: int, numbers: range) -> tuple[Array, ...]:
    """Several shots around the network's choice on each training map: inputs, actions and rewards."""
    sights = situations(maps.TRAINING, seed, numbers)
    inputs = network.inputs(sights)
    rng = np.random.default_rng([seed, numbers.start, 1])
    noise = rng.standard_normal((len(sights), shots, len(spread)), np.float32)
    actions = network.outputs(inputs)[:, None] + spread * noise
    return inputs, actions, rewards(network, sights, actions.clip(-1, 1))


def score_selection(network: Network, numbers: range) -> Array:
    sights = _selection(numbers)
    return rewards(network, sights, network.outputs(network.inputs(sights))[:, None])[:, 0]


NORMALISING_MAPS = 1000
# A cell that seldom holds a soldier would otherwise shout when it does.
LEAST_DEVIATION = 0.3


def natural_sizes(family: Family) -> Array:
    """For each weight, the size at which a layer's sums vary as much as its inputs."""
    layers = [np.full((fan_in + 1) * out, fan_in**-0.5) for fan_in, out in pairwise(family.layers)]
    return np.concatenate(layers, dtype=np.float32)


def random_network(family: Family, aid: bool, seed: int) -> Network:
    """The last layer starts small, so the first shots are nearly straight."""
    sample = raw_inputs(family, situations(maps.TRAINING, seed, range(NORMALISING_MAPS)))
    sizes = natural_sizes(family)
    weights = sizes * np.random.default_rng(seed).standard_normal(len(sizes), np.float32) * 0.5
    weights[-(family.hidden[-1] + 1) * family.outputs :] *= 0.1
    return Network(family, aid, sample.mean(0), np.maximum(sample.std(0), LEAST_DEVIATION), weights)


class Method:
    """A way to improve a network. All that changes is in `state`, and an iteration uses `maps` new maps."""

    maps: int
    iterations: int

    def __init__(self, start: Network, seed: int) -> None:
        self.start = start
        self.seed = seed
        self.state: dict[str, Array] = {"weights": start.weights}

    def network(self) -> Network:
        """The one to play with now."""
        return self.start.with_weights(self.state["weights"])

    def iterate(self, iteration: int, workers: Workers) -> Array:
        """Learn from maps that no earlier iteration used, and return the reward of every shot fired."""
        numbers = range(iteration * self.maps, (iteration + 1) * self.maps)
        return self.learn(iteration, numbers, np.random.default_rng([self.seed, iteration, 2]), workers)

    def learn(self, iteration: int, numbers: range, rng: np.random.Generator, workers: Workers) -> Array:
        raise NotImplementedError
