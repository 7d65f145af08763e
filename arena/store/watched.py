"""The files of a bot that cannot be frozen, watched so that two of its versions never mix."""

import os
import re
from collections.abc import Collection
from functools import partial
from itertools import islice
from pathlib import Path

from arena.match.bot_copies import is_versioned
from arena.process.sandbox.contents import is_common_ground
from arena.store.bot_files import Footprint, file_digest, files_in

# A script may lie in a home folder or a large project, so only so many files are watched.
MAX_FILES = 2000
MAX_SEARCHED_BYTES = 8 << 20
_WORD = re.compile(rb"\w+")
_SOURCE = re.compile(r"\.(c|cc|cpp|cs|cxx|go|h|hpp|hs|java|jl|[cm]?js|kt|lua|ml|php|pl|py|rb|rs|sh|ts|zig)")
_DATA = re.compile(r"\.(bin|cfg|conf|dat|ini|json|np[yz]|onnx|pkl|pth?|safetensors|toml|ya?ml)")
_BUILT = (b"\x7fELF", b"\xcf\xfa\xed\xfe", b"\xca\xfe\xba\xbe", b"PK\x03\x04")


class WatchedFiles:
    """The hashes of a bot's files as they were when this was made, each under a name fit for a message.

    A change to one of its `programs` makes a new version: they are what its command names or declares and,
    in the `folder` of a script, the source files. The rest is data, which the bot may itself be writing.
    """

    def __init__(self, bot: Footprint, folder: Path | None, left_out: Collection[Path]) -> None:
        programs = bot.programs + bot.declared
        nearby = [] if folder is None else _nearby(bot, folder, left_out)
        # An edit to the source of a compiled program changes nothing until it is built again.
        if not any(read_start(path, 4).startswith(_BUILT) for path in bot.programs[-1:]):
            programs += filter(is_source, nearby)
        named = _mentioned([path for path in nearby if not is_source(path)], bot.command, programs)
        # A shell has just made an empty file for the run's own output.
        data = filter(_size, [*bot.arguments, *filter(_is_library, nearby), *named])
        self.programs = set(programs)
        self.paths = {
            str(path) if bot.cwd == Path("/") else os.path.relpath(path, bot.cwd): path
            for path in (*programs, *data)
        }
        self.hashes = {name: file_digest(path) for name, path in self.paths.items()}

    def changed(self, outputs: set[str]) -> dict[str, Path]:
        """The files that differ now, apart from those that bots are known to write."""
        return {
            name: path
            for name, path in self.paths.items()
            if str(path) not in outputs and file_digest(path) != self.hashes[name]
        }


def _nearby(bot: Footprint, folder: Path, left_out: Collection[Path]) -> list[Path]:
    """The files in a folder, and in those of its subfolders that the bot mentions."""
    wanted = partial(is_versioned, left_out=left_out)
    files = list(islice(files_in(folder, Path.is_file, follow_links=True), MAX_FILES))
    if is_common_ground(str(folder)):  # little in a home folder or in /tmp has to do with this bot
        files = _mentioned(files, bot.command, bot.programs)
    subfolders = [path for path in sorted(folder.iterdir()) if os.path.isdir(path) and wanted(path)]
    for subfolder in _mentioned(subfolders, bot.command, [*bot.programs, *filter(is_source, files)]):
        files += islice(files_in(subfolder, wanted, follow_links=True), max(0, MAX_FILES - len(files)))
    return files


def _mentioned(paths: list[Path], command: str, programs: list[Path]) -> list[Path]:
    """Those that the command or a program may be naming."""
    text = bytearray(os.fsencode(command))
    for program in programs if paths else ():
        text += read_start(program, max(0, MAX_SEARCHED_BYTES - len(text)))
    return mentioned(paths, bytes(text))


def mentioned(paths: list[Path], text: bytes) -> list[Path]:
    """Those that this text may be naming."""
    words = set(_WORD.findall(text))

    def is_mentioned(path: Path) -> bool:
        # A module goes by its stem, and the name of a data file is often put together: f"net{n}.npy".
        name = os.fsencode(path.stem if is_source(path) else path.suffix if _is_data(path) else path.name)
        return words.issuperset(_WORD.findall(name)) and name in text

    return list(filter(is_mentioned, paths))


def is_source(path: Path) -> bool:
    return _SOURCE.fullmatch(path.suffix.lower()) is not None


def _is_data(path: Path) -> bool:
    """Whether it looks like settings or weights."""
    return _DATA.fullmatch(path.suffix.lower()) is not None


def _is_library(path: Path) -> bool:
    return path.suffix in (".so", ".dylib", ".jar")


def _size(path: Path) -> int:
    try:
        return path.stat().st_size
    except OSError:
        return 0


def read_start(path: Path, limit: int) -> bytes:
    try:
        with path.open("rb") as file:
            return file.read(limit)
    except OSError:
        return b""
