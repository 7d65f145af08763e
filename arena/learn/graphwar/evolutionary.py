"""Three ways to improve weights from whole candidates' scores alone.

All candidates of a generation fire on the same maps, so the luck of the maps cancels out of their ranking.
The maps are new each generation, so there is nothing to memorise.
Steps shrink with `heat`, which falls from 1.
"""

from functools import partial

import numpy as np

from arena.bots.graphwar.families import Array
from arena.bots.graphwar.network import Network, split_layers
from arena.games.graphwar.features import TARGET_INPUTS
from arena.learn.graphwar.method import Method, natural_sizes, score_population
from arena.learn.training.workers import Workers

MAPS_A_PIECE = 32


class Evolutionary(Method):
    """A method that proposes a population of weights, ranks them by their shots, and keeps the best."""

    iterations = 600
    maps = 256
    population = 128
    cooling = 150
    decay = 0.004

    def __init__(self, start: Network, seed: int) -> None:
        super().__init__(start, seed)
        self.sizes = natural_sizes(start.family)
        (matrix, bias), last = split_layers(start.family.layers, self.sizes)
        # The target's few numbers each matter more than a cell, and the last layer moves the shot directly.
        for part, factor in ((matrix[: len(TARGET_INPUTS)], 2), (bias, 2), *((each, 0.4) for each in last)):
            part *= factor

    def learn(self, iteration: int, numbers: range, rng: np.random.Generator, workers: Workers) -> Array:
        heat = 1 / (1 + iteration / self.cooling)
        candidates = self.propose(heat, rng)
        job = partial(score_population, self.start.with_weights(candidates), self.seed)
        rewards = np.concatenate(workers.spread(job, numbers, MAPS_A_PIECE))
        self.select(heat, candidates[np.argsort(-rewards.mean(0), kind="stable")])
        return rewards

    def step(self, heat: float, change: Array) -> None:
        """The decay forgets the random walk of weights that make no difference."""
        self.state["weights"] = self.state["weights"] + heat * (change - self.decay * self.state["weights"])

    def noise(self, rng: np.random.Generator, count: int) -> Array:
        return self.sizes * rng.standard_normal((count, len(self.sizes)), np.float32)

    def mirrored_samples(self, rng: np.random.Generator, spread: Array | float) -> Array:
        offsets = spread * self.noise(rng, self.population // 2)
        return np.concatenate([self.state["weights"] + offsets, self.state["weights"] - offsets])

    def propose(self, heat: float, rng: np.random.Generator) -> Array:
        raise NotImplementedError

    def select(self, heat: float, ranked: Array) -> None:
        """`ranked` has the candidates, best first."""
        raise NotImplementedError


class GeneticAlgorithm(Evolutionary):
    """Truncation selection, blend crossover and Gaussian mutation. It plays the mean of the survivors."""

    survivors = 32
    mutation = 0.15

    def __init__(self, start: Network, seed: int) -> None:
        super().__init__(start, seed)
        self.state["parents"] = np.tile(start.weights, (self.survivors, 1))

    def propose(self, heat: float, rng: np.random.Generator) -> Array:
        mothers, fathers = self.state["parents"][rng.integers(self.survivors, size=(2, self.population))]
        children: Array = mothers + rng.random(mothers.shape, np.float32) * (fathers - mothers)
        children += self.mutation * heat**0.5 * self.noise(rng, self.population)
        return children

    def select(self, heat: float, ranked: Array) -> None:
        self.state["parents"] = ranked[: self.survivors] * (1 - self.decay * heat)
        self.state["weights"] = self.state["parents"].mean(0)


class EvolutionStrategies(Evolutionary):
    """Mirrored samples around one point, which climbs the gradient of their ranks with momentum."""

    spread = 0.35
    rate = 3.0
    momentum = 0.8

    def __init__(self, start: Network, seed: int) -> None:
        super().__init__(start, seed)
        self.state["velocity"] = np.zeros_like(start.weights)

    def propose(self, heat: float, rng: np.random.Generator) -> Array:
        return self.mirrored_samples(rng, self.spread)

    def select(self, heat: float, ranked: Array) -> None:
        gradient = np.linspace(1, -1, len(ranked), dtype=np.float32) @ ranked / len(ranked)
        self.state["velocity"] = self.momentum * self.state["velocity"] + (1 - self.momentum) * gradient
        self.step(heat, self.rate * self.state["velocity"])


class CrossEntropyMethod(Evolutionary):
    """Refits a Gaussian to the elite. A little added noise keeps its variance from collapsing."""

    elite = 32
    spread = 0.4
    smoothing = 0.1

    def __init__(self, start: Network, seed: int) -> None:
        super().__init__(start, seed)
        self.state["variance"] = np.full_like(start.weights, self.spread**2)

    def propose(self, heat: float, rng: np.random.Generator) -> Array:
        return self.mirrored_samples(rng, np.sqrt(self.state["variance"]))

    def select(self, heat: float, ranked: Array) -> None:
        elite = ranked[: self.elite]
        added = 0.04 * self.spread**2
        variance = (elite / self.sizes).var(0) + added
        self.step(heat, elite.mean(0) - self.state["weights"])
        self.state["variance"] = self.state["variance"] + self.smoothing * (variance - self.state["variance"])
