"""Checks what a caller of the library passes to `Game`."""

import operator
from collections.abc import Sequence, Sized
from functools import lru_cache
from typing import Any

from arena.errors import UsageError
from arena.games.builtins import ChosenBuiltin, choose_builtin
from arena.games.catan.descriptor import GAME
from arena.games.catan.options import Options
from arena.games.registry import parse_options


def players_of(players: Sequence[Any]) -> list[Any]:
    if isinstance(players, str) or not isinstance(players, Sized) or len(players) not in GAME.seats:
        raise UsageError(f"Catan takes a list of 2 to 4 players, not {players!r}")
    return [builtin(player) if isinstance(player, str) else player for player in players]


def builtin(text: str) -> Any:
    """A new built-in player, from a name such as `@AB:2`."""
    return _chosen(text).create()


@lru_cache(maxsize=64)
def _chosen(text: str) -> ChosenBuiltin:
    return choose_builtin(GAME, text)


def seed_of(seed: Any) -> int:
    if not hasattr(seed, "__index__") or not 0 <= seed < 1 << GAME.seed_bits:
        raise UsageError(f"a seed is a whole number from 0 to {(1 << GAME.seed_bits) - 1}, not {seed!r}")
    return operator.index(seed)


def options_of(values: dict[str, Any]) -> Options:
    """`options=` may hand over those that are checked already, as checking takes longer than the setup."""
    if len(values) == 1 and isinstance(checked := values.get("options"), Options):
        return checked
    options: Options = parse_options(GAME, values)
    return options
