"""Catan as a library; docs/catan-library.md shows it at work. Names load on use, as the engine is large."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from arena.games.catan.engine.board import Board, lay_out
    from arena.games.catan.engine.errors import IllegalAction, UnreadableAction
    from arena.games.catan.library.game import Game, View
    from arena.games.catan.library.player import Player
    from arena.games.catan.options import Options
    from arena_protocol.catan import CARDS, RESOURCES, Action, Event

__all__ = [
    "CARDS",
    "RESOURCES",
    "Action",
    "Board",
    "Event",
    "Game",
    "IllegalAction",
    "Options",
    "Player",
    "UnreadableAction",
    "View",
    "lay_out",
]

_MODULES = {
    "Board": "engine.board",
    "lay_out": "engine.board",
    "IllegalAction": "engine.errors",
    "UnreadableAction": "engine.errors",
    "Game": "library.game",
    "Player": "library.player",
    "View": "library.game",
    "Options": "options",
}


def __getattr__(name: str) -> Any:
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    module = f"{__name__}.{_MODULES[name]}" if name in _MODULES else "arena_protocol.catan"
    return getattr(import_module(module), name)
