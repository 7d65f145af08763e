"""Finding the game that `arena train BOT` or `arena evaluate BOT` is about."""

from collections.abc import Callable, Iterable
from typing import Any

from arena.errors import UsageError
from arena.games.builtins import is_builtin
from arena.games.interface import Builtin, Game, load
from arena.games.registry import find_game, installed_games, unknown


def trainers_of(bot: str, game: str | None) -> dict[str, Any]:
    """The `Trainer` class of a built-in, by its name. `all` is every bot of the game that has several."""
    name = bot.removeprefix("@").lower()
    games = installed_games()
    if game is None and name != "all" and not any(each.builtin(name) in _learners(each) for each in games):
        raise _no_learner(name, games)
    rules = _game_with("train", _learners, game, bot)
    if name == "all":
        return {each.name: load(each.trainer) for each in _learners(rules)}
    builtin = rules.builtin(name)
    if builtin is None or not builtin.trainer:
        raise _no_learner(name, [rules])
    return {builtin.name: load(builtin.trainer)}


def evaluated_game(bot: str, game: str | None) -> Game:
    return _game_with("evaluate", lambda each: each.evaluate, game, bot)


def _learners(game: Game) -> list[Builtin]:
    return [builtin for builtin in game.builtins if builtin.trainer]


def _no_learner(name: str, games: Iterable[Game]) -> UsageError:
    names = [each.name for game in games for each in _learners(game)]
    return unknown("bot that learns called", name, [*names, "all"])


def _game_with(verb: str, can: Callable[[Game], object], game: str | None, bot: str) -> Game:
    """The game named, or else the one that can do this and, of several, has a built-in called `bot`."""
    able = list(filter(can, installed_games()))
    names = ", ".join(each.name for each in able)
    if game is not None:
        if not can(named := find_game(game)):
            raise UsageError(f"{game} has nothing to {verb}; these games have: {names}")
        return named
    everyone = bot.lower() == "all"
    found = [g for g in able if (len(_learners(g)) > 1 if everyone else is_builtin(g, bot))] or able
    if len(found) != 1:
        raise UsageError(f"{bot!r} is not a built-in of just one game: add --game, one of {names}")
    return found[0]
