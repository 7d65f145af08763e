# compiled: graphwar
"""Fires many shots at situations with the referee's tracer, and rewards each."""

import math
from typing import Final

from librt.vecs import append, vec
from mypy_extensions import i64

from arena.bots.graphwar.shot_builder import ShotBuilder
from arena.games.graphwar.features import Features
from arena.games.graphwar.tracer import Flight, fire

TARGET_REWARD: Final = 1.0
OTHER_ENEMY_REWARD: Final = 0.7
NEAR_MISS_REWARD: Final = 0.1
NEAR_MISS_DISTANCE: Final = 3.0


def reward(sight: Features, flight: Flight, ally_cost: float = 1.0) -> float:
    if flight.end == "enemy":
        return TARGET_REWARD if flight.struck is sight.target else OTHER_ENEMY_REWARD
    if flight.end == "ally":
        return -ally_cost
    return NEAR_MISS_REWARD * math.exp(-_miss(sight, flight) / NEAR_MISS_DISTANCE)


def _miss(sight: Features, flight: Flight) -> float:
    """How far from the target the shot stopped, or passed it."""
    knots = flight.knots
    x, y = 0.0, sight.shooter.y
    for index in range(i64(0), len(knots), 3):
        if knots[index] >= sight.dx:
            return abs(y + (knots[index + 1] - y) * (sight.dx - x) / (knots[index] - x) - sight.target.y)
        x, y = knots[index], knots[index + 1]
    return math.sqrt((sight.dx - x) * (sight.dx - x) + (sight.target.y - y) * (sight.target.y - y))


def volley(builder: ShotBuilder, sights: list[Features], ally_cost: float) -> vec[float]:
    """Fire the builder's shots, the same count for each sight in turn, and return the reward of each."""
    rewards = vec[float](capacity=len(builder.numbers) // builder.width)
    shots: i64 = len(builder.numbers) // builder.width // len(sights)
    for sight in sights:
        for _ in range(shots):
            flight = fire(sight.board, builder.load(sight, len(rewards)))
            rewards = append(rewards, reward(sight, flight, ally_cost))
    return rewards
