"""Folder bots: the `bot.toml` that makes a folder a bot, and how a command names such a folder."""

import os
import re
import shutil
from pathlib import Path

import msgspec

from arena.errors import UsageError
from arena.files import read_text
from arena.process.launch import words_of

FILE_NAME = "bot.toml"
_FIRST_WORD = re.compile(r"""\s*((?:[^\s'"\\]|\\.|'[^']*'|"[^"]*")+)\s+(.*)""", re.DOTALL)


class Manifest(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """A `bot.toml`. `build` and `run` are shell commands, run in the folder.

    `files` are globs of further files that belong to the bot. `game` is the game that it plays.
    """

    run: str
    name: str | None = None
    build: str | None = None
    files: tuple[str, ...] = ()
    game: str | None = None


class BotFolder(msgspec.Struct, frozen=True):
    """A folder bot as a command names it: `./bot`, `./bot 30` or `./bot@HEAD 30`. `path` is absolute."""

    path: str
    arguments: str = ""
    revision: str | None = None

    def run_command(self) -> str:
        return f"{read_manifest(self.path).run.rstrip()} {self.arguments}".rstrip()


def read_manifest(folder: str | os.PathLike[str]) -> Manifest:
    import tomllib  # here, since most runs of built-ins would import it for nothing

    path = Path(folder, FILE_NAME)
    try:
        table = tomllib.loads(read_text(path))
        manifest = msgspec.convert({key.lower(): value for key, value in table.items()}, Manifest)
    except (tomllib.TOMLDecodeError, msgspec.ValidationError, RecursionError) as error:
        raise UsageError(f"{path}: {error}") from None
    if not manifest.run.strip():
        raise UsageError(f"{path}: `run` is empty; give the command that starts the bot")
    return manifest


def find_bot_folder(command: str, cwd: str) -> BotFolder | None:
    """The folder bot that a command names, if it names one. A path that exists wins over other readings."""
    if not command.strip():
        return None
    if (whole := _folder_named(command, cwd)) or os.path.lexists(os.path.join(cwd, command)):
        return whole
    split = _FIRST_WORD.fullmatch(command)
    first = "".join(words_of(split[1])) if split else ""
    # `python bot.py` runs Python, even beside a bot in a folder called python.
    if not split or not first or ("/" not in first and shutil.which(first)):
        return None
    found = _folder_named(first, cwd)
    return found and msgspec.structs.replace(found, arguments=split[2].strip())


def _folder_named(text: str, cwd: str) -> BotFolder | None:
    def absolute(name: str) -> str:
        return os.path.abspath(os.path.join(cwd, os.path.expanduser(name)))

    if os.path.lexists(absolute(text)):
        return BotFolder(absolute(text)) if os.path.isfile(Path(absolute(text), FILE_NAME)) else None
    # A folder's name may hold an @, and so may a revision: HEAD@{1}.
    for mark in re.finditer(r"(?<=.)@(?=(\S+)$)", text):
        if os.path.isdir(folder := absolute(text[: mark.start()])):
            return BotFolder(folder, revision=mark[1])
    return None
