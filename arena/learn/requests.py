"""What `arena train` and `arena evaluate` ask of a game."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal

from arena.errors import UsageError
from arena.games.interface import Clock, Game
from arena.games.registry import find_game, installed_games
from arena.process.limits import Limits


@dataclass(frozen=True, kw_only=True)
class Training:
    """`Game.train` takes one, and yields a JSON object for each bot that it has trained.

    `bot` is a built-in's name without the `@`, or `all`. `iterations` is the count to reach, resumed ones
    included, and `seconds` limits this run; with neither, and not `forever`, each bot has its own budget.
    A `seed` of None is 0, or the resumed run's. `report` takes a line of progress.
    """

    bot: str
    directory: Path
    seed: int | None = None
    iterations: int | None = None
    seconds: float | None = None
    forever: bool = False
    jobs: int = 1
    resume: bool = False
    settings: Mapping[str, str] = field(default_factory=dict)
    report: Callable[[str], None] = lambda line: None


@dataclass(frozen=True, kw_only=True)
class Evaluation:
    """`Game.evaluate` takes one, and returns a JSON object. `bot` is any BOT, as typed."""

    bot: str
    maps: int
    seed: int
    options: Mapping[str, Any] = field(default_factory=dict)
    clock: Clock = Clock()
    limits: Limits = Limits()


def game_offering(capability: Literal["train", "evaluate"], bot: str, game: str | None) -> Game:
    """The game named, or else the one that has this capability and, of several, a built-in called `bot`."""
    offering = [each for each in installed_games() if getattr(each, capability)]
    names = ", ".join(each.name for each in offering)
    if game is not None:
        if not getattr(named := find_game(game), capability):
            raise UsageError(f"{game} has nothing to {capability}; these games have: {names}")
        return named
    name = bot.removeprefix("@").partition(":")[0].lower()
    found = [
        each for each in offering if (each.trains_all if name == "all" else each.builtin(name))
    ] or offering
    if len(found) != 1:
        raise UsageError(f"{bot!r} is not a built-in of just one game: add --game, one of {names}")
    return found[0]
