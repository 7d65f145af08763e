"""Catan as a library; docs/catan-library.md shows it at work. Names load on use, as the engine is large."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from arena.games.catan.board import Board, lay_out
    from arena.games.catan.errors import IllegalAction, UnreadableAction
    from arena.games.catan.game import Game
    from arena.games.catan.options import Options
    from arena.games.catan.player import Player
    from arena.games.catan.view import View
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

_MODULES = {"lay_out": "board", "IllegalAction": "errors", "UnreadableAction": "errors"}


def __getattr__(name: str) -> Any:
    if name in ("CARDS", "RESOURCES", "Action", "Event"):
        return getattr(import_module("arena_protocol.catan"), name)
    if name in __all__:
        return getattr(import_module(f"{__name__}.{_MODULES.get(name, name.lower())}"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
