"""The jobs that training hands to its workers. Each depends on its arguments alone, never on the worker."""

from functools import cache

import msgspec
import numpy as np
from librt.vecs import vec

from arena.bots.graphwar.families import Array
from arena.bots.graphwar.network import Network, lines_of
from arena.bots.graphwar.shot_builder import ShotBuilder
from arena.games.graphwar import maps
from arena.games.graphwar.features import Features
from arena.learn.graphwar.volley import volley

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
