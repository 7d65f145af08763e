"""Which files are a bot, and the hashes that tell one version of it from another."""

import hashlib
import inspect
import os
import re
import shlex
import shutil
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import lru_cache
from glob import glob
from pathlib import Path

from msgspec import Struct
from pathspec import GitIgnoreSpec

from arena.errors import UsageError
from arena.files import read_text
from arena.games.registry import replay_suffixes
from arena.match.bots import BotSpec
from arena.match.manifest import FILE_NAME, read_manifest
from arena.process.launch import SCRIPT_SUFFIXES

MISSING = "missing"
_SOURCE_SUFFIX = re.compile(
    r"\.(c|cc|cpp|cs|cxx|go|h|hpp|hs|java|jl|[cm]?js|kt|lua|ml|php|py|rb|rs|sh|ts|zig)"
)
_NOT_SOURCES = GitIgnoreSpec.from_lines(["build/", "node_modules/", "site-packages/", "target/"])
# Hidden files hold secrets (.env, .ssh) and history (.git). The rest is what a run itself writes.
_NEVER = GitIgnoreSpec.from_lines([".*", "__pycache__/", "*.arena", "*.log", "*.sqlite", "*.sqlite-*"])

Rules = list[tuple[Path, GitIgnoreSpec]]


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


def source_files(home: Path) -> list[Path]:
    """Only program text: anything else might be a file that the bot writes as it plays."""
    files = _walk(home, [*_inherited_rules(home), (home, _NOT_SOURCES)])
    return sorted(path for path in files if _SOURCE_SUFFIX.fullmatch(path.suffix))


def own_files(home: Path) -> Iterator[Path]:
    """A folder's files, without those that are hidden, ignored or written by a run."""
    return _walk(home, _inherited_rules(home))


def _rules_in(folder: Path) -> Rules:
    path = folder / ".gitignore"
    return [(folder, GitIgnoreSpec.from_lines(read_text(path).splitlines()))] if path.is_file() else []


def _inherited_rules(home: Path) -> Rules:
    """Those of the folders between the repository's top and `home`."""
    rules: Rules = []
    for folder in (home, *home.parents):
        rules = (_rules_in(folder) if folder != home else []) + rules
        if (folder / ".git").exists():
            return rules
    return []


def _walk(folder: Path, rules: Rules) -> Iterator[Path]:
    """Links are left out: they could lead anywhere."""
    rules = rules + _rules_in(folder)
    for path in folder.iterdir():
        slash = "/" if path.is_dir() else ""
        verdicts = [
            spec.check_file(f"{path.relative_to(top)}{slash}").include for top, spec in reversed(rules)
        ]
        ignored = next((verdict for verdict in verdicts if verdict is not None), False)
        never = _NEVER.match_file(path.name + slash) or path.name.endswith(replay_suffixes())
        if ignored or never or path.is_symlink():
            continue
        if slash:
            yield from _walk(path, rules)
        elif path.is_file():
            yield path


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
    """One version of a bot. `hashes` has one for each thing that could change, by its name."""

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
