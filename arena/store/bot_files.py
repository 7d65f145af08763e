"""Which files are a bot."""

import hashlib
import os
import shlex
import shutil
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import cache, lru_cache
from glob import glob
from pathlib import Path

from msgspec import Struct
from pathspec import GitIgnoreSpec

from arena.errors import UsageError
from arena.files import read_text
from arena.match.bots import BotSpec
from arena.match.manifest import FILE_NAME, read_manifest
from arena.process.launch import SCRIPT_SUFFIXES
from arena.process.sandbox.contents import is_database_file, is_private

MISSING = "missing"


class Footprint(Struct):
    """A bot's files, by absolute path.

    `cwd` is where `command` runs, and `home` the folder that the bot has to itself, if it has one.
    `programs` are the executables and scripts that the command names, and `arguments` the other files that
    it names. `declared` are those that its author listed.
    """

    command: str
    cwd: Path
    home: Path | None
    programs: list[Path]
    arguments: list[Path]
    declared: list[Path]

    def folder(self) -> Path | None:
        """The bot's own folder, or else that of its script or executable, unless that is installed."""
        parents = [path.parent for path in self.programs[-1:] if str(path.parent) not in os.get_exec_path()]
        return self.home or next(iter(parents), None)


def footprint(bot: BotSpec) -> Footprint:
    command, cwd = bot.command, Path(os.path.abspath(bot.folder or "."))
    home, declared = cwd if bot.folder else None, _matching(cwd, bot.files)
    if source := bot.bot_folder():
        command = source.run_command()
        home = cwd = Path(source.path)
        declared += [home / FILE_NAME, *_matching(home, read_manifest(home).files)]
    elif not bot.shell and os.path.isfile(path := _joined(cwd, command)):
        return Footprint(command, cwd, home, [path], [], declared)
    programs = list(_programs(command, cwd))
    words = [word.rpartition("=")[2] for words in _simple_commands(command) for word in words[1:]]
    named = [path for word in words if os.path.isfile(path := _joined(cwd, word)) and path not in programs]
    return Footprint(command, cwd, home, programs, [path for path in named if not is_output(path)], declared)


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


def files_in(
    folder: Path, wanted: Callable[[Path], bool], follow_links: bool, _above: tuple[Path, ...] = ()
) -> Iterator[Path]:
    """The files under a folder, but for hidden ones, which hold secrets and history, and a run's output.

    A file or a subfolder is taken only if it is `wanted`.
    """
    if (real := folder.resolve()) in _above or not os.access(folder, os.R_OK | os.X_OK):
        return
    for path in sorted(folder.iterdir()):
        if (
            path.name.startswith(".")
            or path.name == "__pycache__"
            or (path.is_symlink() and not follow_links)
        ):
            continue
        if os.path.isdir(path) and wanted(path):
            yield from files_in(path, wanted, follow_links, (*_above, real))
        elif os.path.isfile(path) and os.access(path, os.R_OK) and not is_output(path) and wanted(path):
            yield path


def is_output(path: Path) -> bool:
    """Whether it is of a kind that runs write: a log, a record or a database."""
    try:
        return path.suffix == ".log" or is_private(path.name) or is_database_file(str(path), path.stat())
    except OSError:
        return True


def sendable_files(home: Path) -> Iterator[Path]:
    """The files of a folder that may leave this machine: not those that Git ignores, nor links."""
    top = next((folder for folder in (home, *home.parents) if (folder / ".git").exists()), home)

    @cache
    def rules(folder: Path) -> GitIgnoreSpec:
        path = folder / ".gitignore"
        return GitIgnoreSpec.from_lines(read_text(path).splitlines() if path.is_file() else [])

    def is_ignored(path: Path, top: Path) -> bool:
        folders = [folder for folder in path.parents if folder.is_relative_to(top)]
        slash = "/" if path.is_dir() else ""
        verdicts = [rules(each).check_file(f"{path.relative_to(each)}{slash}").include for each in folders]
        return next((verdict for verdict in verdicts if verdict is not None), False)

    # A repository that ignores the whole folder says nothing about which of its files are the bot.
    top = home if is_ignored(home, top) else top
    return files_in(home, lambda path: not is_ignored(path, top), follow_links=False)


def stamp(path: Path) -> tuple[int, ...]:
    """Numbers that change whenever a file is written. A missing file has none."""
    try:
        status = os.stat(path)
    except OSError:
        return ()
    return status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns


def file_digest(path: Path) -> str:
    """Costs one `stat` while the file is untouched."""
    try:
        return _read_digest(path, stamp(path))
    except OSError:
        return MISSING


@lru_cache(maxsize=65536)
def _read_digest(path: Path, _: tuple[int, ...]) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
