"""Reading `@NAME:ARG:ARG`, the way in which a built-in opponent is named."""

from functools import lru_cache
from typing import Any

from msgspec import Struct

from arena.games.interface import Builtin, Game, load
from arena.games.registry import unknown


class ChosenBuiltin(Struct, frozen=True):
    """One of a game's built-ins, with the arguments that it was given."""

    builtin: Builtin
    arguments: tuple[str, ...] = ()

    @property
    def name(self) -> str:
        """Without the `@`, and spelled as the game declares it: `alphabeta:2` for `@ab:2`."""
        return ":".join([self.builtin.name, *self.arguments])

    def create(self) -> Any:
        """A new player."""
        return _creator(self.builtin.create)(list(self.arguments))


# Looking a name up takes as long as starting a game.
_creator: Any = lru_cache(maxsize=256)(load)


def _words(text: str) -> list[str]:
    return text.strip().removeprefix("@").strip().split(":")


def choose_builtin(game: Game, text: str) -> ChosenBuiltin:
    """The built-in that `text` names, with or without its `@`."""
    name, *arguments = _words(text)
    if builtin := game.builtin(name):
        return ChosenBuiltin(builtin, tuple(arguments))
    raise unknown(f"{game.name} built-in", f"@{name}", (f"@{builtin.name}" for builtin in game.builtins))


def is_builtin(game: Game, text: str) -> bool:
    """Whether `choose_builtin` would find one."""
    return game.builtin(_words(text)[0]) is not None
