"""Halite as a learner sees it."""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import Any

import numpy as np

from arena.errors import UsageError
from arena.games.halite import features, wire
from arena.games.halite.features import MOVES, NUMBERS, PLANES, SHIP_FIELDS
from arena.games.halite.player import Player
from arena.games.halite.state import Orders, State
from arena.learn.environments.encoding import Encoding, Info, Policy, PolicyBot
from arena.match.config import MatchConfig

DEFAULT_SIDE = 32
MOST_SHIPS = 10_000
_MOST = float(np.finfo(np.float32).max)
_no_moves = lru_cache(4)(features.no_moves)

View = tuple[State, int]


class HaliteEncoding(Encoding):
    """An action has a move for the ship on each cell. With `max_ships`, it has one for each ship of a list.

    The map has one size throughout, as the spaces must.
    """

    keywords = ("max_ships",)
    session = "arena.learn.halite.session:HaliteSession"
    passing, passing_notes = b"", {"dropped": 0}

    def __init__(self, config: MatchConfig, seats: int, max_ships: int | None = None) -> None:
        if max_ships is not None and max_ships not in range(1, MOST_SHIPS + 1):
            raise UsageError(
                f"max_ships is None, or a whole number from 1 to {MOST_SHIPS:,}, not {max_ships!r}"
            )
        given = config.options
        side = given.width or given.height or DEFAULT_SIDE
        super().__init__(
            config.with_options({"width": given.width or side, "height": given.height or side}), seats
        )
        self._max_ships = None if max_ships is None else int(max_ships)
        self.names = {
            "plane_names": PLANES,
            "feature_names": NUMBERS,
            "move_names": MOVES,
            "ship_field_names": SHIP_FIELDS,
        }

    def spaces(self) -> tuple[Any, Any]:
        from gymnasium.spaces import Box, Dict, Discrete

        from arena.learn.environments.spaces import MaskedMultiDiscrete

        match: Any = self.config.start(self.seats, 0)
        grid = match.state.height, match.state.width
        seen: Any = {"planes": Box(0, _MOST, (len(PLANES), *grid)), "numeric": Box(0, _MOST, (len(NUMBERS),))}
        if self._max_ships is None:
            return Dict(seen), Dict(moves=MaskedMultiDiscrete(np.full(grid, len(MOVES))), spawn=Discrete(2))
        seen["ships"] = Box(0, _MOST, (self._max_ships, len(SHIP_FIELDS)))
        return Dict(seen), MaskedMultiDiscrete([len(MOVES)] * self._max_ships + [2])

    def observe(self, view: View) -> tuple[Any, Any]:
        state, seat = view
        seen = {
            "numeric": np.array(features.numbers(state, seat), np.float32),
            "planes": features.planes(state, seat, np.float32),
        }
        if (most := self._max_ships) is not None:
            seen["ships"] = features.ship_list(state, seat, most)
            return seen, features.list_mask(state, seat, most)
        moves = _no_moves(len(state.halite)).copy()
        spawn = features.fill_grid_mask(state, seat, moves).copy()
        return seen, {"moves": moves.reshape(state.height, state.width, -1), "spawn": spawn}

    def observe_all(self, views: Sequence[View]) -> tuple[Any, Any]:
        """Fills the batch in place: copying a map into it would take longer than a turn."""
        count, grid = len(views), (views[0][0].height, views[0][0].width)
        planes = np.zeros((count, len(PLANES) * grid[0] * grid[1]), np.float32)
        for view, row in zip(views, planes, strict=True):
            features.fill_planes(*view, row)
        seen = {
            "numeric": np.array([features.numbers(*view) for view in views], np.float32),
            "planes": planes.reshape(count, -1, *grid),
        }
        if (most := self._max_ships) is not None:
            seen["ships"] = np.array([features.ship_list(*view, most) for view in views])
            return seen, np.array([features.list_mask(*view, most) for view in views])
        moves = np.tile(_no_moves(grid[0] * grid[1]), (count, 1))
        spawn = [features.fill_grid_mask(*view, row) for view, row in zip(views, moves, strict=True)]
        return seen, {"moves": moves.reshape(count, *grid, -1), "spawn": np.array(spawn)}

    def reply(self, view: View, action: Any) -> tuple[bytes, Info]:
        state, seat = view
        if (most := self._max_ships) is not None:
            numbers = _whole_numbers(action, "an action", (most + 1,))
            orders, dropped = features.list_orders(state, seat, numbers.tolist())
        elif not (isinstance(action, dict | Mapping) and "moves" in action and "spawn" in action):
            raise UsageError('an action is a dict of "moves" and "spawn"')
        else:
            grid = _whole_numbers(action["moves"], "`moves`", (state.height, state.width))
            try:
                spawn = int(action["spawn"])
            except (TypeError, ValueError):
                raise UsageError(f"`spawn` is 0 or 1, not {action['spawn']!r:.80}") from None
            orders, dropped = features.grid_orders(state, seat, grid, spawn)
        return wire.spell(orders), {"dropped": dropped}

    def bot(self, policy: Policy) -> PolicyBot:
        return _Bot(self, policy)


def _whole_numbers(given: Any, what: str, shape: tuple[int, ...]) -> Any:
    try:
        array = np.asarray(given)
    except ValueError:
        raise UsageError(f"{what} has rows of different lengths") from None
    if array.shape != shape or array.dtype.kind not in "iu":
        raise UsageError(
            f"{what} is {' x '.join(map(str, shape))} whole numbers, not {array.dtype} {array.shape}"
        )
    return array


class _Bot(PolicyBot, Player):
    def choose(self, state: State, seat: int) -> Orders:
        return wire.parse(self.replies([(state, seat)])[0])
