"""`bot.toml`, which makes a folder a bot."""

import os
import tomllib
from pathlib import Path

import msgspec

from arena.errors import UsageError
from arena.files import read_text

FILE_NAME = "bot.toml"


class Manifest(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """`build` and `run` are shell commands, run in the folder. `files` are globs that identify the bot."""

    run: str
    name: str | None = None
    build: str | None = None
    files: tuple[str, ...] = ()


def read_manifest(folder: str | os.PathLike[str]) -> Manifest:
    path = Path(folder, FILE_NAME)
    try:
        table = tomllib.loads(read_text(path))
        manifest = msgspec.convert({key.lower(): value for key, value in table.items()}, Manifest)
    except (tomllib.TOMLDecodeError, msgspec.ValidationError, RecursionError) as error:
        raise UsageError(f"{path}: {error}") from None
    if not manifest.run.strip():
        raise UsageError(f"{path}: `run` is empty; give the command that starts the bot")
    return manifest
