"""What the value of a position is made of."""

import math
from collections.abc import Mapping
from typing import Any

from msgspec import Struct

from arena.errors import UsageError
from arena.games.registry import unknown


class Weights(Struct, frozen=True):
    """The worth of one unit of each feature, tuned by self-play. A pip is one card in 36 rolls."""

    points: float = 10.0  # with victory point cards
    production: float = 1.2  # own pips, less those under the robber
    ore_and_wheat: float = 0.13  # the pips of those two, again
    variety: float = 4.4  # resources produced
    ports: float = 0.06  # pips, times the cards that ports save on their resource
    site: float = 0.25  # the pips of the best node that can be settled now
    next_site: float = 0.11  # the same, one road further
    room: float = 0.1  # such nodes, of both kinds
    hand: float = 0.4  # resource cards
    overflow: float = -0.45  # those over the discard limit
    city_progress: float = 0.42  # cards held towards a city
    settlement_progress: float = 0.95  # cards held towards a settlement that has a site
    cards: float = 2.2  # unplayed development cards, but for points
    knights: float = 3.2  # played
    road_length: float = 0.7
    enemy_points: float = -1.6  # the leading opponent's
    enemy_production: float = -0.4  # the opponents' mean pips, less those under the robber


def weights_of(given: Weights | Mapping[str, Any] | None) -> Weights:
    """Weights, from those to change. A value may be text."""
    if isinstance(given, Weights):
        return given
    weights = {}
    for name, value in (given or {}).items():
        if name not in Weights.__struct_fields__:
            raise unknown("weight", name, Weights.__struct_fields__)
        try:
            weights[name] = float(value)
        except (TypeError, ValueError):
            weights[name] = math.nan
        if not math.isfinite(weights[name]):
            raise UsageError(f"the weight {name} must be a finite number, not {value!r}")
    return Weights(**weights)
