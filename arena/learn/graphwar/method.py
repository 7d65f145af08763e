"""What the four methods have in common."""

from itertools import pairwise

import numpy as np

from arena.bots.graphwar.families import Array, Family
from arena.bots.graphwar.network import Network, raw_inputs
from arena.games.graphwar import maps
from arena.learn.graphwar.scoring import situations
from arena.learn.training.workers import Workers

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
