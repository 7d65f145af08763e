"""Finding games, their built-ins and their options by name."""

import os
from collections.abc import Iterable, Mapping
from contextlib import suppress
from functools import cache, partial
from importlib import import_module
from typing import TYPE_CHECKING, Any

import msgspec

from arena.errors import ArenaError, UsageError, require_extra
from arena.files import read_text
from arena.games.interface import Game
from arena_protocol import small

if TYPE_CHECKING:
    from importlib.metadata import EntryPoint

DEFAULT_GAME = "halite"
OPENSPIEL = "openspiel:"

# The games that are not installed, and that this process has opened: by name, and then by rules version.
_opened: dict[str, dict[int, Game]] = {}


@cache
def _entries() -> "dict[str, EntryPoint]":
    from importlib.metadata import entry_points

    return {entry.name: entry for entry in entry_points(group="arena.games")}


def game_names() -> list[str]:
    return sorted(_entries())


def unknown(kind: str, name: str, known: Iterable[str]) -> UsageError:
    """The error for a name that is not among those `known`."""
    return UsageError(f"there is no {kind} {name!r}; choose from: {', '.join(known) or '(none)'}")


def open_game(named: "str | os.PathLike[str] | Game | type") -> Game:
    """The game that a user asks for: by name, as `openspiel:NAME`, as a Python file, or as a `State`'s class.

    A file is run. So this is never for a name that was read from a record or a database: see `find_game`.
    """
    if isinstance(named, Game):
        return named
    if isinstance(named, type):
        return _class_game(named)
    text = os.fspath(named)
    if not (isinstance(named, os.PathLike) or text.strip().lower().endswith(".py")):
        return find_game(text)
    from arena.games.small.file import require_repeatable

    path = os.path.expanduser(text.strip())
    game = _note_opened(_file_game(os.path.abspath(path), read_text(path).replace("\r\n", "\n")))
    require_repeatable(game)
    return game


def find_game(name: str, rules_version: int | None = None) -> Game:
    """A game that is installed, or that this process has opened. No name makes it run a file.

    Of a file that was opened again after an edit, this gives that `rules_version`, or else the latest.
    """
    if game := _bundled(name):
        return game
    name = name if name in _entries() else name.strip().lower()
    if name in _entries():
        return _installed(name)
    if name.startswith(OPENSPIEL):
        return _openspiel_game(name.removeprefix(OPENSPIEL).strip())
    if versions := _opened.get(name):
        return versions.get(rules_version or 0) or next(reversed(versions.values()))
    if name == small.WIRE:  # the SDKs' name for their bots' game
        raise UsageError(f"a bot for small games plays any of them: give --game FILE.py or {OPENSPIEL}NAME")
    raise unknown("game", name, [*game_names(), f"{OPENSPIEL}NAME", "./FILE.py"])


def is_at_hand(name: str) -> bool:
    """Whether a game is installed, or has been opened."""
    return name in _entries() or name in _opened


def _note_opened(game: Game) -> Game:
    if game.name in _entries():
        raise UsageError(f"{game.name} is the name of an installed game, so give yours another")
    versions = _opened.setdefault(game.name, {})
    versions.pop(game.rules_version, None)
    versions[game.rules_version] = game
    return game


@cache
def _bundled(name: str) -> Game | None:
    """A game in Arena's own folder. Reading every package's entry points takes longer than a short match."""
    if name.isidentifier() and name in os.listdir(os.path.dirname(__file__)):
        with suppress(ModuleNotFoundError):
            return getattr(import_module(f"arena.games.{name}.descriptor"), "GAME", None)
    return None


@cache
def _installed(name: str) -> Game:
    entry = _entries()[name]
    try:
        game = entry.load()
        if isinstance(game, type):
            from arena.games.small.descriptor import describe

            game = describe(game, name, partial(_installed, name))
        if not isinstance(game, Game):
            raise TypeError(f"{entry.value} is neither a Game nor a State's class")
    except (Exception, SystemExit) as error:  # another's package can fail in any way
        cause = f"{type(error).__name__}: {error}"
        raise ArenaError(f"the game {name} is installed, but does not load: {cause}") from None
    return game


@cache
def _file_game(path: str, source: str) -> Game:
    from arena.games.small.file import game_in

    return _note_opened(game_in(path, source, partial(_file_game, path, source)))


@cache
def _class_game(kind: type) -> Game:
    from arena.games.small.descriptor import describe

    return _note_opened(describe(kind, kind.__name__.lower(), partial(_class_game, kind)))


@cache
def _openspiel_game(name: str) -> Game:
    require_extra("openspiel", "pyspiel")
    from arena.games.small.openspiel import openspiel_game

    return _note_opened(openspiel_game(name, partial(_openspiel_game, name)))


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
