"""Writing a starter bot, with its SDK, into a folder."""

import os
import re
import shlex
import shutil
from collections.abc import Collection, Iterator
from contextlib import ExitStack
from importlib.resources import files
from pathlib import Path
from typing import NamedTuple

import msgspec

from arena.errors import UsageError
from arena.files import write_new
from arena.games.interface import Game
from arena.games.registry import unknown
from arena.match.manifest import FILE_NAME

ALIASES = {
    "py": "python",
    "python3": "python",
    "rs": "rust",
    "c++": "cpp",
    "js": "javascript",
    "node": "javascript",
    "sh": "shell",
    "bash": "shell",
}
PLACEHOLDER_NAME = b'"starter"'
PRODUCTS = ("build", "target", "__pycache__")
# Records, logs, and databases with all that lies beside them.
_ARENA_WRITES = ("replays/", "*.arena", "*.log", "*.sqlite", "*.sqlite-*")
GITIGNORE = "".join(f"{pattern}\n" for pattern in (*(f"{folder}/" for folder in PRODUCTS), *_ARENA_WRITES))


class Kit(NamedTuple):
    """The programs that a language needs, and its SDK: `package:folder` by the place that it goes to.

    An SDK that is compiled as one unit is copied `whole`. Others leave out the files of other games.
    """

    programs: tuple[str, ...] = ()
    sdk: dict[str, str] = {}
    whole: bool = False


KITS = {
    "python": Kit(("python3",), {"arena_sdk": "arena_sdk:", "arena_protocol": "arena_protocol:"}),
    "rust": Kit(("cargo",), {".": "arena.kits:sdk/rust"}, whole=True),
    "cpp": Kit(("make", "c++"), {".": "arena.kits:sdk/cpp"}),
    "javascript": Kit(("node",), {".": "arena.kits:sdk/javascript"}),
    "java": Kit(("javac", "java"), {".": "arena.kits:sdk/java"}),
}


def languages(game: Game) -> list[str]:
    """The languages that the game has a starter in."""
    if not game.starters:
        return []
    return sorted(path.parent.name for path in _locate(game.starters).glob("*/bot.toml"))


def find_language(game: Game, name: str) -> str:
    spelled = name.strip().lower()
    language = ALIASES.get(spelled, spelled)
    if language not in languages(game):
        raise unknown(f"{game.name} starter in", name, languages(game))
    return language


def missing_programs(language: str) -> list[str]:
    return [program for program in KITS.get(language, Kit()).programs if not shutil.which(program)]


def write_starter(folder: Path, game: Game, language: str, file: str | None = None) -> None:
    """Write a starter bot and its SDK into a folder. `file` is the game's, if it is not installed.

    The bot is named after the folder. If any of its files is there already, none is written.
    """
    name = re.sub(r"[^\w.-]+", "-", folder.resolve().name) or "bot"
    contents = dict(_sdk_files(game, KITS.get(language, Kit())))
    for path, data in _files_in(_locate(game.starters) / language):
        contents[path] = data.replace(PLACEHOLDER_NAME, f'"{name}"'.encode())
    named = os.path.relpath(os.path.realpath(file), folder.resolve()) if file else game.name
    contents[Path(FILE_NAME)] = b"game = %b\n%b" % (msgspec.json.encode(named), contents[Path(FILE_NAME)])
    for path in contents:
        _check_free(folder / path)
    if not os.path.lexists(folder / ".gitignore"):
        contents[Path(".gitignore")] = GITIGNORE.encode()
    with ExitStack() as undo:  # half a starter would be in the way of the next attempt
        for path, data in contents.items():
            undo.callback(write_new(folder / path, data).unlink)
        undo.pop_all()


def play_command(folder: Path, game: Game) -> str:
    """The command that plays the new bot.

    It is a match against `@random` or, in a game without that, against itself.
    """
    # With ./ in front, no folder can be taken for a flag or a built-in.
    bot = str(folder) if folder.is_absolute() else f"./{folder}"
    opponent = "@random" if any(builtin.name == "random" for builtin in game.builtins) else bot
    seats = min(max(2, game.seats[0]), game.seats[-1])
    return shlex.join(["arena", "run", bot, *[opponent] * (seats - 1)])


def _locate(resource: str) -> Path:
    package, _, folder = resource.partition(":")
    path = Path(str(files(package)), folder)
    # A wheel has the kits in this package. A checkout has them at its top.
    return Path(__file__).parents[2] / folder if package == __package__ and not path.exists() else path


def _files_in(folder: Path, left_out: Collection[str] = ()) -> Iterator[tuple[Path, bytes]]:
    """Leaves out build products, and every file or folder whose name starts with a word of `left_out`."""
    for file in sorted(folder.rglob("*")):
        path = file.relative_to(folder)
        unwanted = any(part in PRODUCTS or re.split("[._]", part)[0] in left_out for part in path.parts)
        if file.is_file() and not unwanted:
            yield path, file.read_bytes()


def _sdk_files(game: Game, kit: Kit) -> Iterator[tuple[Path, bytes]]:
    other_games = {folder.name for folder in _locate("arena.kits:starter_bots").iterdir()} - {
        _locate(game.starters).name,
        game.name,
    }
    if kit.sdk:
        yield Path("LICENSE-arena-sdk"), _locate("arena.kits:LICENSE").read_bytes()
    for place, resource in kit.sdk.items():
        for path, data in _files_in(_locate(resource), () if kit.whole else other_games):
            yield place / path, data


def _check_free(file: Path) -> None:
    if os.path.lexists(file):
        raise UsageError(f"{file} already exists, so nothing was written: choose another folder")
    for parent in file.parents:
        if os.path.lexists(parent) and not parent.is_dir():
            raise UsageError(f"{parent} is not a folder, so nothing was written")
