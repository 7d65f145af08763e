"""A TOML file of bots, and of option sets to cycle through."""

import os
import shlex
import tomllib
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import msgspec

from arena.errors import UsageError
from arena.files import read_text
from arena.games.interface import Clock
from arena.match.bots import BotSpec
from arena.match.manifest import find_bot_folder

_SYNONYMS = {"bots": "bot", "environment": "env"}


class _BotTable(msgspec.Struct, forbid_unknown_fields=True):
    command: str
    name: str | None = None
    folder: str | None = None
    env: dict[str, str | int | float] = {}
    files: tuple[str, ...] = ()
    turn_timeout: float | None = None
    init_timeout: float | None = None
    time_bank: float | None = None


class _Document(msgspec.Struct, forbid_unknown_fields=True):
    bot: list[_BotTable]
    options: list[dict[str, Any]] = []


class BotFile(msgspec.Struct):
    bots: list[BotSpec]
    option_sets: list[dict[str, Any]]


def read_bots(arguments: Sequence[str]) -> BotFile:
    """BOT arguments, any of which may be a file of bots."""
    found = BotFile([], [])
    for argument in arguments:
        # `./bot settings.toml` is a command.
        is_file = argument.lower().endswith(".toml") and (" " not in argument or os.path.isfile(argument))
        listed = read_bot_file(argument) if is_file else BotFile([BotSpec(argument)], [])
        found.bots += listed.bots
        found.option_sets += listed.option_sets
    return found


def read_bot_file(path: str | os.PathLike[str]) -> BotFile:
    """Paths in the file are relative to the file."""
    try:
        table = _plain_keys(tomllib.loads(read_text(path)))
        if isinstance(table.get("bot"), list):
            table["bot"] = [_plain_keys(each) if isinstance(each, dict) else each for each in table["bot"]]
        parsed = msgspec.convert(table, _Document)
    except (tomllib.TOMLDecodeError, msgspec.ValidationError, RecursionError) as error:
        raise UsageError(f"{path}: {error}") from None
    names = [entry.name for entry in parsed.bot if entry.name]
    if len(set(names)) < len(names):
        raise UsageError(f"{path}: two bots are named {max(names, key=names.count)!r}")
    base = Path(os.path.relpath(path)).parent
    try:
        return BotFile([_with_clock(_bot(entry, base), entry) for entry in parsed.bot], parsed.options)
    except UsageError as error:
        raise UsageError(f"{path}: {error}") from None


def _with_clock(bot: BotSpec, entry: _BotTable) -> BotSpec:
    clock = {name: getattr(entry, name) for name in Clock.__struct_fields__}
    return BotSpec(**{**msgspec.structs.asdict(bot), **clock})


def _plain_keys(table: dict[str, Any]) -> dict[str, Any]:
    return {_SYNONYMS.get(key.lower(), key.lower().replace("-", "_")): value for key, value in table.items()}


def _bot(entry: _BotTable, base: Path) -> BotSpec:
    env = {key: str(value) for key, value in entry.env.items()}
    if entry.folder is not None:
        return BotSpec(
            entry.command, entry.name, str(base / os.path.expanduser(entry.folder)), env, files=entry.files
        )
    # `base` may hold every bot, so it must not become one bot's own folder, which a sandbox lets it read.
    command, name = entry.command, entry.name
    if base != Path() and BotSpec(command).is_program:
        is_path = os.path.exists(base / command)
        name = name or entry.command
        if not is_path and find_bot_folder(command, str(base)):
            return BotSpec(command, name, str(base), env, files=entry.files)
        command = str(base / command) if is_path else f"cd {shlex.quote(str(base))} && {command}"
    return BotSpec(command, name, None, env, files=tuple(str(base / glob) for glob in entry.files))
