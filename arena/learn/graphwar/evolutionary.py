"""Three ways to improve weights from whole candidates' scores alone.

All candidates of a generation fire on the same maps, so the luck of the maps cancels out of their ranking.
The maps are new each generation, so there is nothing to memorise.
"""

from dataclasses import replace
from functools import partial

import numpy as np

from arena.bots.graphwar.families import Array
from arena.bots.graphwar.network import Network
from arena.learn.graphwar.learner import Learner, natural_sizes
from arena.learn.graphwar.scoring import score_population
from arena.learn.graphwar.workers import Workers

MAPS_A_PIECE = 32


class Evolutionary(Learner):
    maps = 256
    population = 128

    def __init__(self, start: Network, seed: int) -> None:
        super().__init__(start, seed)
        self.sizes = natural_sizes(start.family)

    def learn(self, iteration: int, numbers: range, rng: np.random.Generator, workers: Workers) -> Array:
        candidates = self.propose(iteration, rng)
        job = partial(score_population, replace(self.start, weights=candidates), self.seed)
        rewards = np.concatenate(workers.spread(job, numbers, MAPS_A_PIECE))
        self.select(iteration, candidates[np.argsort(-rewards.mean(0), kind="stable")])
        return rewards

    def noise(self, rng: np.random.Generator, count: int) -> Array:
        return self.sizes * rng.standard_normal((count, len(self.sizes)), np.float32)

    def propose(self, iteration: int, rng: np.random.Generator) -> Array:
        raise NotImplementedError

    def select(self, iteration: int, ranked: Array) -> None:
        """`ranked` has the candidates, best first."""
        raise NotImplementedError


class GeneticAlgorithm(Evolutionary):
    """Truncation selection, blend crossover and Gaussian mutation. It plays the mean of the survivors."""

    survivors = 32
    mutation = 0.15
    cooling = 500

    def __init__(self, start: Network, seed: int) -> None:
        super().__init__(start, seed)
        self.state["parents"] = np.tile(start.weights, (self.survivors, 1))

    def propose(self, iteration: int, rng: np.random.Generator) -> Array:
        mothers, fathers = self.state["parents"][rng.integers(self.survivors, size=(2, self.population))]
        children: Array = mothers + rng.random(mothers.shape, np.float32) * (fathers - mothers)
        return children + self.mutation / (1 + iteration / self.cooling) * self.noise(rng, self.population)

    def select(self, iteration: int, ranked: Array) -> None:
        self.state["parents"] = ranked[: self.survivors]
        self.state["weights"] = self.state["parents"].mean(0)


class EvolutionStrategies(Evolutionary):
    """Mirrored samples around one point, which climbs the gradient of their ranks with momentum."""

    spread = 0.2
    rate = 2.0
    momentum = 0.8
    cooling = 500

    def __init__(self, start: Network, seed: int) -> None:
        super().__init__(start, seed)
        self.state["velocity"] = np.zeros_like(start.weights)

    def propose(self, iteration: int, rng: np.random.Generator) -> Array:
        offsets = self.spread * self.noise(rng, self.population // 2)
        return self.state["weights"] + np.concatenate([offsets, -offsets])

    def select(self, iteration: int, ranked: Array) -> None:
        gradient = np.linspace(1, -1, len(ranked), dtype=np.float32) @ ranked / len(ranked)
        self.state["velocity"] = self.momentum * self.state["velocity"] + (1 - self.momentum) * gradient
        step = self.rate / (1 + iteration / self.cooling) * self.state["velocity"]
        self.state["weights"] = self.state["weights"] + step


class CrossEntropyMethod(Evolutionary):
    """Refits a Gaussian to the elite. Added noise that fades keeps its variance from collapsing early."""

    elite = 32
    spread = 0.2
    smoothing = 0.1
    cooling = 500

    def __init__(self, start: Network, seed: int) -> None:
        super().__init__(start, seed)
        self.state["variance"] = np.full_like(start.weights, self.spread**2)

    def propose(self, iteration: int, rng: np.random.Generator) -> Array:
        offsets = np.sqrt(self.state["variance"]) * self.noise(rng, self.population // 2)
        return self.state["weights"] + np.concatenate([offsets, -offsets])

    def select(self, iteration: int, ranked: Array) -> None:
        elite = ranked[: self.elite]
        added = 0.05 * (self.spread / (1 + iteration / self.cooling)) ** 2
        variance = (elite / self.sizes).var(0) + added
        self.state["weights"] = elite.mean(0)
        self.state["variance"] = self.state["variance"] + self.smoothing * (variance - self.state["variance"])
