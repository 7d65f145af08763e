"""What makes a version of a bot: its command, its environment, and the content of its files."""

import hashlib
import inspect
import os
import shlex
import shutil
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import lru_cache
from glob import glob
from pathlib import Path

from msgspec import Struct

from arena.errors import UsageError
from arena.match.bots import BotSpec
from arena.match.manifest import FILE_NAME, read_manifest
from arena.process.launch import SCRIPT_SUFFIXES
from arena.store.folders import source_files

MISSING = "missing"


class Footprint(Struct):
    """A bot's files, by absolute path.

    `cwd` is where `command` runs, and `home` the folder that the bot has to itself, if it has one.
    `programs` are the executables and scripts that the command names, and `declared` the rest.
    """

    command: str
    cwd: Path
    home: Path | None
    programs: list[Path]
    declared: list[Path]


def footprint(bot: BotSpec) -> Footprint:
    cwd = Path(os.path.abspath(bot.folder or "."))
    declared = _matching(cwd, bot.files)
    home, path = cwd if bot.folder else None, _joined(cwd, bot.command)
    if not bot.shell and os.path.isfile(path / FILE_NAME):
        manifest = read_manifest(path)
        declared += [path / FILE_NAME, *(_matching(path, manifest.files) or source_files(path))]
        return Footprint(manifest.run, path, path, list(_programs(manifest.run, path)), declared)
    if not bot.shell and os.path.isfile(path):
        return Footprint(bot.command, cwd, home, [path], declared)
    return Footprint(bot.command, cwd, home, list(_programs(bot.command, cwd)), declared)


def _joined(folder: Path, word: str) -> Path:
    return Path(os.path.normpath(folder / os.path.expanduser(word)))


def _matching(folder: Path, globs: Sequence[str]) -> list[Path]:
    found = []
    for pattern in globs:
        named = [_joined(folder, name) for name in glob(pattern, root_dir=folder, recursive=True)]
        if not named:
            raise UsageError(f"the bot's declared files {pattern!r} match nothing in {folder}")
        found += [each for path in named for each in (path, *path.rglob("*"))]
    return sorted({path for path in found if path.is_file() and "__pycache__" not in path.parts})


def _simple_commands(line: str) -> Iterator[list[str]]:
    """The words of each command in a line of shell, without redirections and assignments."""
    lexer = shlex.shlex(line, posix=True, punctuation_chars=True)
    lexer.whitespace_split = True
    words: list[str] = []
    with suppress(ValueError):
        for token in lexer:
            if token and not token.strip("();|&"):
                yield words
                words = []
            elif token and not token.strip("<>&"):
                next(lexer, None)
            elif words or ("=" not in token and token != "exec"):
                words.append(token)
    yield words


def _programs(line: str, cwd: Path) -> Iterator[Path]:
    """A file that is only an argument does not count: it may be the bot's log."""
    for program, *arguments in filter(None, _simple_commands(line)):
        if program == "cd":
            cwd = _joined(cwd, arguments[-1] if arguments else "~")
            continue
        scripts = list(_scripts(arguments, cwd, interpreted="/" not in program))
        if "/" in program:
            yield from filter(os.path.isfile, [_joined(cwd, program)])
        elif not scripts and (found := shutil.which(program)):
            yield Path(found)
        yield from scripts


def _scripts(arguments: list[str], cwd: Path, interpreted: bool) -> Iterator[Path]:
    for index, word in enumerate(arguments):
        path, dotted = _joined(cwd, word), word.replace(".", "/")
        if os.path.isfile(path):
            if word.endswith(SCRIPT_SUFFIXES) or os.access(path, os.X_OK) or (interpreted and index == 0):
                yield path
        elif index and arguments[index - 1] == "-m":
            yield from filter(os.path.isfile, [cwd / f"{dotted}.py", *sorted((cwd / dotted).rglob("*.py"))])
        elif word.replace(".", "").isidentifier():
            for root in (cwd, *(_joined(cwd, earlier) for earlier in arguments[:index])):
                if os.path.isfile(root / f"{dotted}.class"):
                    yield from sorted((root / dotted).parent.glob("*.class"))


def file_digest(path: Path) -> str:
    """Costs one `stat` while the file is untouched."""
    try:
        status = os.stat(path)
        return _read_digest(path, status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns)
    except OSError:
        return MISSING


@lru_cache(maxsize=65536)
def _read_digest(path: Path, *_: int) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _text_digest(text: str) -> str:
    return hashlib.sha256(os.fsencode(text)).hexdigest()


class Identity:
    """`hashes` has one for each thing that could change, by a name that a message can quote."""

    def __init__(self, bot: BotSpec) -> None:
        self.hashes: dict[str, str] = {}
        self._files: dict[str, Path] = {}
        if bot.is_program:
            files = footprint(bot)
            self._files = {os.path.relpath(path, files.cwd): path for path in files.programs + files.declared}
            self.hashes = {name: file_digest(path) for name, path in self._files.items()}
            self.hashes |= {f"${key}": _text_digest(value) for key, value in bot.env.items()}
        elif bot.player is not None:
            with suppress(OSError, TypeError):
                self.hashes = {f"class {bot.command}": _text_digest(inspect.getsource(type(bot.player)))}

    def changed_files(self) -> list[str]:
        """Those that differ now from when this was made."""
        return [name for name, path in self._files.items() if file_digest(path) != self.hashes[name]]
