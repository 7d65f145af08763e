"""Finding games, their built-ins and their options by name."""

from collections.abc import Iterable, Mapping
from functools import cache
from typing import TYPE_CHECKING, Any

import msgspec

from arena.errors import ArenaError, UsageError
from arena.games.interface import Game

if TYPE_CHECKING:
    from importlib.metadata import EntryPoint

DEFAULT_GAME = "halite"


@cache
def _entries() -> "dict[str, EntryPoint]":
    from importlib.metadata import entry_points

    return {entry.name: entry for entry in entry_points(group="arena.games")}


def game_names() -> list[str]:
    return sorted(_entries())


def unknown(kind: str, name: str, known: Iterable[str]) -> UsageError:
    """The error for a name that is not among those `known`."""
    return UsageError(f"there is no {kind} {name!r}; choose from: {', '.join(known) or '(none)'}")


@cache
def find_game(name: str) -> Game:
    entry = _entries().get(name) or _entries().get(name.strip().lower())
    if entry is None:
        raise unknown("game", name, game_names())
    try:
        game = entry.load()
        if not isinstance(game, Game):
            raise TypeError(f"{entry.value} is not a Game")
    except (Exception, SystemExit) as error:  # another's package can fail in any way
        cause = f"{type(error).__name__}: {error}"
        raise ArenaError(f"the game {name} is installed, but does not load: {cause}") from None
    return game


@cache
def _load_all() -> tuple[tuple[Game, ...], tuple[str, ...]]:
    games, failures = [], []
    for name in game_names():
        try:
            games.append(find_game(name))
        except ArenaError as error:
            failures.append(str(error))
    return tuple(games), tuple(failures)


def installed_games() -> tuple[Game, ...]:
    """The games that load. One that does not must not take the others down with it."""
    return _load_all()[0]


def load_failures() -> tuple[str, ...]:
    """A sentence for each installed game that does not load."""
    return _load_all()[1]


@cache
def replay_suffixes() -> tuple[str, ...]:
    """The suffixes of the games' own replay files, which hold as much as a record does."""
    return tuple(suffix for game in installed_games() for suffix in game.importers)


def plain(value: Any) -> Any:
    """A NumPy scalar as Python's own number; anything else as it is."""
    return value.item() if getattr(value, "ndim", None) == 0 else value


def parse_options(game: Game, values: Mapping[str, Any]) -> Any:
    """The game's typed options. Keys take any letter case, and values may be text as it was typed."""
    fields = {field.lower(): field for field in game.options.__struct_encode_fields__}
    named = {}
    for key, value in values.items():
        field = fields.get(key.strip().lower().replace("-", "_"))
        if field is None:
            raise unknown(f"{game.name} option", key, fields.values())
        named[field] = _spelled_as_declared(game, field, value) if isinstance(value, str) else plain(value)
    try:
        return msgspec.convert(named, game.options, strict=False)
    except msgspec.ValidationError as error:
        raise UsageError(f"bad {game.name} option: {str(error).replace('`$.', '`')}") from None


def _spelled_as_declared(game: Game, field: str, text: str) -> str:
    """`base` for the choice `BASE`, and the like."""
    choices = _choices(game.options).get(field)
    if choices is None:
        return text.strip()
    if text.strip().lower() not in choices:
        raise unknown(f"value of {field}", text, choices.values())
    return choices[text.strip().lower()]


@cache
def _choices(options: type) -> dict[str, dict[str, str]]:
    """For each option that is one of several words: those words, by their lower case."""
    from msgspec import inspect

    info = inspect.type_info(options)
    assert isinstance(info, inspect.StructType)
    kinds = {
        f.encode_name: f.type.type if isinstance(f.type, inspect.Metadata) else f.type for f in info.fields
    }
    return {
        field: {str(choice).lower(): str(choice) for choice in kind.values}
        for field, kind in kinds.items()
        if isinstance(kind, inspect.LiteralType)
    }
