"""A user's Python file of hooks and players, as given to `--code`."""

import hashlib
import os
import sys
import traceback
from collections.abc import Callable, Sequence
from contextlib import redirect_stdout, suppress
from functools import cache
from types import ModuleType, SimpleNamespace
from typing import Any

from msgspec import Struct, structs

from arena.errors import UsageError
from arena.files import read_text
from arena.games.interface import Builtin, Game, load
from arena.match.watchers import Hook


class Code(Struct, frozen=True):
    """A user's file. Its text travels with it, so every worker runs the version that the run began with."""

    path: str
    source: str

    @property
    def digest(self) -> str:
        return hashlib.sha256(self.source.encode()).hexdigest()

    def load(self) -> ModuleType:
        """Run the file, once in each process that is to create its players."""
        return _load(self)

    def _classes(self, base: type) -> dict[str, type]:
        module = self.load()
        return {
            name: value
            for name, value in vars(module).items()
            if isinstance(value, type)
            and issubclass(value, base)
            and value.__module__ == module.__name__
            and not name.startswith("_")
        }

    def hooks(self) -> list[Hook]:
        """One of each subclass of `Hook` that the file defines."""
        return [_creator(kind)(()) for kind in self._classes(Hook).values()]

    def extend(self, game: Game) -> Game:
        """The game with each subclass of its player class as a further built-in, `@ClassName:ARG`."""
        base = load(game.player) if game.player else None
        module, players = self.load(), self._classes(base) if base else {}
        if not players and not self._classes(Hook):
            bases = f"arena.Hook or {game.name}'s {base.__name__}" if base else "arena.Hook"
            raise UsageError(f"{self.path} defines no subclass of {bases}")
        added = [
            Builtin(name, f"from {self.path}", f"{module.__name__}:_creators.{name}") for name in players
        ]
        return structs.replace(game, builtins=(*added, *game.builtins))


def read_code(path: str | os.PathLike[str]) -> Code:
    return Code(os.path.abspath(path), read_text(path))


@cache
def _load(code: Code) -> ModuleType:
    module = ModuleType(f"arena_code_{code.digest[:12]}")
    module.__file__ = code.path
    sys.modules[module.__name__] = module
    sys.path.append(os.path.dirname(code.path))
    try:
        with redirect_stdout(sys.stderr):
            exec(compile(code.source, code.path, "exec"), vars(module))
    except Exception as error:
        lines = [
            frame.lineno for frame in traceback.extract_tb(error.__traceback__) if frame.filename == code.path
        ]
        place = f", line {lines[-1]}" if lines else ""
        raise UsageError(f"cannot load {code.path}{place}: {type(error).__name__}: {error}") from None
    classes = {name: value for name, value in vars(module).items() if isinstance(value, type)}
    vars(module)["_creators"] = SimpleNamespace(**{name: _creator(kind) for name, kind in classes.items()})
    return module


def _creator(kind: type) -> Callable[[Sequence[str]], Any]:
    def create(arguments: Sequence[str]) -> Any:
        try:
            return kind(*map(_number_or_text, arguments))
        except (TypeError, ValueError) as error:
            raise UsageError(f"cannot create {kind.__name__}({', '.join(arguments)}): {error}") from None

    return create


def _number_or_text(argument: str) -> int | float | str:
    for kind in (int, float):
        with suppress(ValueError):
            return kind(argument)
    return argument
