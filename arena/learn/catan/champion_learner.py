"""One iteration of @champion's training: self-play, then Adam on the cross-entropy to its targets."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np
from librt.random import Random
from numpy.typing import NDArray

from arena.bots.catan.champion.inputs import INPUTS
from arena.bots.catan.champion.network import SHAPES, Array, Network, as_bytes
from arena.games.catan.engine.state import State, new_state
from arena.games.catan.options import Options
from arena.games.seeds import derive_seed
from arena.learn.catan.champion_selfplay import SelfPlay
from arena.learn.training.workers import Workers

# The number of seats in each piece of an iteration. A piece is played by one worker.
TABLES = (4, 4, 2, 4, 3, 4, 2, 4)
_BATCH = 256
_EPOCHS = 2
_TURN_LIMIT = 250
# The byte of a row with the points still needed, and the one with the pips of production.
_NEEDED, _PIPS = 15, 112

STATE_SHAPES = {
    f"{part}.{name}": shape for part in ("live", "mean", "m", "v") for name, shape in SHAPES.items()
}
STATE_SHAPES |= {"centre": (INPUTS,), "scale": (INPUTS,), "steps": (1,)}


@dataclass
class Samples:
    """Positions to learn from. `slots` has each one's four indices into `rows`, or -1 for an empty seat."""

    rows: NDArray[np.uint8]
    slots: NDArray[np.int64]
    targets: Array


@dataclass
class IterationReport:
    positions: int
    error: float  # the root mean square from the targets, before learning from them


def _options(rng: Random) -> Options:
    """The defaults, but for one game in eight."""
    if rng.randrange(8):
        return Options(turn_limit=_TURN_LIMIT)
    return Options(
        map="MINI" if rng.randrange(4) == 0 else "BASE",
        number_placement="random",
        vps_to_win=rng.randint(6, 14),
        discard_limit=rng.randint(5, 12),
        friendly_robber=rng.randrange(2) == 0,
        turn_limit=_TURN_LIMIT,
    )


def _new_game(players: int, seed: int) -> State:
    return new_state(players, _options(Random(seed)), seed)


def _play(network: Network, seed: int, iteration: int, games: int, pieces: range) -> Samples:
    seed = derive_seed(seed, f"champion {iteration} {pieces[0]}")
    early = 10 / (10 + iteration)
    selfplay = SelfPlay(network, 0.04 + 0.3 * early, seed)
    selfplay.play([_new_game(TABLES[pieces[0]], derive_seed(seed, f"game {game}")) for game in range(games)])
    targets = np.asarray(selfplay.targets(0.68 + 0.2 * early), np.float32).reshape(-1, 4)
    record = selfplay.record
    slots = np.asarray(record.slots).reshape(-1, 4)[: record.count]
    open_games = (slots >= 0).any(axis=1)
    return Samples(
        as_bytes(record.rows.words, record.rows.count).copy(), slots[open_games], targets[open_games]
    )


def _joined(pieces: Sequence[Samples]) -> Samples:
    starts = np.cumsum([0, *(len(piece.rows) for piece in pieces)])
    slots = [np.where(p.slots < 0, -1, p.slots + start) for p, start in zip(pieces, starts, strict=False)]
    return Samples(
        np.concatenate([piece.rows for piece in pieces]),
        np.concatenate(slots),
        np.concatenate([piece.targets for piece in pieces]),
    )


def first_state(seed: int) -> dict[str, Array]:
    """Random weights, but for one path that likes points and production, so that the first games end."""
    rng = np.random.default_rng(derive_seed(seed, "champion"))
    state = {name: np.zeros(shape, np.float32) for name, shape in STATE_SHAPES.items()}
    state["scale"][:] = 1
    first, second, last = (state[f"live.{name}"] for name in ("first", "second", "last"))
    for weights in (first, second):
        weights[1:, 1:] = rng.normal(0, len(weights) ** -0.5, weights[1:, 1:].shape)
    first[[0, _NEEDED, _PIPS], 0] = 3, -0.25, 0.03
    second[0, 0], last[0] = 1.5, 1.5
    state |= {f"mean.{name}": state[f"live.{name}"].copy() for name in SHAPES}
    return state


class ChampionLearner:
    """Improves @champion's network, one iteration at a time.

    `state` is all that a run needs to go on. The network that plays is a running mean of the live one.
    """

    def __init__(self, state: dict[str, Array], seed: int, games: int) -> None:
        self.state = state
        self._seed = seed
        self._games_a_piece = games // len(TABLES)

    def network(self) -> Network:
        tensors = {name: self.state[f"mean.{name}"] for name in SHAPES}
        first = tensors["first"] * self.state["scale"][:, None]
        first[0] -= (self.state["centre"][:, None] * first).sum(axis=0)
        return Network(tensors | {"first": first})

    def iterate(self, iteration: int, workers: Workers) -> IterationReport:
        job = partial(_play, self.network(), self._seed, iteration, self._games_a_piece)
        samples = _joined(workers.spread(job, range(len(TABLES)), 1))
        if iteration == 1:
            self._standardize(samples.rows)
        rng = np.random.default_rng([self._seed, iteration])
        rate = 2e-3 / (1 + iteration / 30)
        batches = max(1, len(samples.slots) // _BATCH)
        errors = [
            self._descend(samples, batch, rate, 1 / (1 + min(8 * iteration, 3000)))
            for _ in range(_EPOCHS)
            for batch in np.array_split(rng.permutation(len(samples.slots)), batches)
        ]
        return IterationReport(len(samples.slots), float(np.sqrt(np.mean(errors[:batches]))))

    def _standardize(self, rows: NDArray[np.uint8]) -> None:
        """Centre and scale the inputs by the first games, and keep the path that `first_state` laid."""
        centre, scale = self.state["centre"], self.state["scale"]
        centre[1:] = rows[:, 1:].mean(axis=0)
        scale[1:] = 1 / np.maximum(rows[:, 1:].std(axis=0), 0.6)
        for part in ("live", "mean"):
            path = self.state[f"{part}.first"][:, 0]
            path[0] += centre @ path
            path /= scale

    def _descend(self, samples: Samples, batch: NDArray[np.int64], rate: float, blend: float) -> float:
        """One step of Adam. Returns the batch's mean square error."""
        state = self.state
        slots = samples.slots[batch]
        inputs = samples.rows[slots[slots >= 0]].astype(np.float32)
        inputs -= state["centre"]
        inputs *= state["scale"]
        live = {name: state[f"live.{name}"] for name in SHAPES}
        slopes, error = gradients(live, inputs, slots >= 0, samples.targets[batch])
        state["steps"] += 1
        rate *= min(1.0, float(state["steps"][0]) / 100)
        for name, slope in slopes.items():
            m, v, mean = (state[f"{part}.{name}"] for part in ("m", "v", "mean"))
            m += 0.1 * (slope - m)
            v += 0.01 * (slope * slope - v)
            live[name] *= 1 - 0.02 * rate
            live[name] -= rate * m / (np.sqrt(v) + 1e-7)
            mean += blend * (live[name] - mean)
        return error


def gradients(
    weights: dict[str, Array], inputs: Array, seated: NDArray[np.bool_], targets: Array
) -> tuple[dict[str, Array], float]:
    """Of the mean cross-entropy, with the mean square error. `inputs` has a row for each True in `seated`."""
    first = np.maximum(inputs @ weights["first"], 0)
    second = np.maximum(first @ weights["second"] + weights["bias"], 0)
    logits = np.full(seated.shape, -np.inf, inputs.dtype)
    logits[seated] = second @ weights["last"]
    strengths = np.exp(logits - logits.max(axis=1, keepdims=True))
    errors = (strengths / strengths.sum(axis=1, keepdims=True) - targets)[seated]
    at_logit = errors / len(seated)
    at_second = np.outer(at_logit, weights["last"]) * (second > 0)
    at_first = (at_second @ weights["second"].T) * (first > 0)
    slopes = {
        "first": inputs.T @ at_first,
        "second": first.T @ at_second,
        "bias": at_second.sum(axis=0),
        "last": at_logit @ second,
    }
    return slopes, float(np.mean(errors**2))
