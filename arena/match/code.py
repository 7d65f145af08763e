"""A user's Python file of hooks and players, as given to `--code`."""

import hashlib
import os
import sys
from functools import cache, partial
from types import ModuleType, SimpleNamespace

from msgspec import Struct, structs

from arena.errors import UsageError
from arena.files import read_text
from arena.games.interface import Builtin, Game, load
from arena.match.watchers import Hook
from arena.user_code import create_with, defined_classes, run_source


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
        return defined_classes(self.load(), base)

    def hooks(self) -> list[Hook]:
        """One of each subclass of `Hook` that the file defines."""
        return [create_with(kind, ()) for kind in self._classes(Hook).values()]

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
    sys.path.append(os.path.dirname(code.path))
    module = run_source(f"arena_code_{code.digest[:12]}", code.path, code.source)
    classes = {name: value for name, value in vars(module).items() if isinstance(value, type)}
    vars(module)["_creators"] = SimpleNamespace(
        **{name: partial(create_with, kind) for name, kind in classes.items()}
    )
    return module
