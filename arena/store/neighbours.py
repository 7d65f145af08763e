"""What a folder bot uses from around its folder without declaring it, such as `../common/x.py`.

It is found by reading: from the command to the scripts that it mentions, and on to what those mention. A
path that is put together in some other way is missed.
"""

import os
import re
from collections.abc import Collection, Iterator
from itertools import islice
from pathlib import Path

from arena.match.bot_copies import is_environment, is_versioned
from arena.match.manifest import read_manifest
from arena.store.bot_files import Footprint, files_in, is_output
from arena.store.watched import MAX_FILES, MAX_SEARCHED_BYTES, is_source, mentioned, read_start

_SCRIPT = re.compile(r"\.(jl|[cm]?js|lua|php|pl|py|rb|sh|ts)")
# What an import of a folder runs.
_FOLDER_SCRIPTS = ("__init__", "__main__", "index")
_BETWEEN_PARTS = re.compile(rb"""["']\s*[,/]\s*["']""")  # as in join("..", "common")
_UP_TO_NAME = re.compile(rb"(?<![\w.])((?:\.\./)+)(\w[\w.-]*)")
_UP = re.compile(rb"""(?:["'`=:/]|cd )((?:\.\./)*\.\.)(?!/?[\w.])""")
_ONE_UP = re.compile(rb"\.parent\b|dirname\(")
_SEVERAL_UP = re.compile(rb"\.parents\[(\d)\]")
_ASSIGNED = re.compile(rb"\s*(\w+)\s*(?::[^=]*)?=")


def is_script(path: Path) -> bool:
    """Whether it is source that runs as it is. Any other has its effect through the build."""
    return _SCRIPT.fullmatch(path.suffix.lower()) is not None


def neighbours_used(bot: Footprint, top: Path, left_out: Collection[Path]) -> list[Path]:
    """The files under `top`, but outside the bot's folder, that it seems to use."""
    search = _Search(bot.cwd, top, left_out)
    search.follow(read_manifest(bot.cwd).run, bot.programs)
    return sorted(path for path in search.used if not path.is_relative_to(bot.cwd))


class _Search:
    """A file or folder is *in reach* once a path leads to its folder, and is taken once it is mentioned."""

    def __init__(self, home: Path, top: Path, left_out: Collection[Path]) -> None:
        self.used: set[Path] = set()
        self._home, self._top = home, top
        self._left_out = set(map(os.path.realpath, left_out))
        self._in_reach = set(filter(is_script, self._files_in(home)))
        self._taken: set[Path] = set()
        self._unread: list[Path] = []

    def follow(self, command: str, programs: list[Path]) -> None:
        text = os.fsencode(command)
        self._follow_paths(text, self._home / "command", is_text=True)
        self._unread += programs
        self._taken.update(programs)
        while True:
            while self._unread and len(text) < MAX_SEARCHED_BYTES:
                source = read_start(path := self._unread.pop(), MAX_SEARCHED_BYTES - len(text))
                self._follow_paths(source, path, is_text=b"\0" not in source)
                text += b"\n" + source
            waiting = sorted(self._in_reach - self._taken)
            found = mentioned(waiting, text) + [path for path in waiting if path.stem in _FOLDER_SCRIPTS]
            # Around the folder lies much that is not the bot's, so a suffix alone is no mention there.
            found = [
                path
                for path in found
                if path.parent not in self._home.parents or is_script(path) or os.fsencode(path.name) in text
            ]
            if not found:
                return
            for path in found:
                self._take(path)

    def _follow_paths(self, source: bytes, file: Path, is_text: bool) -> None:
        """A path may start from the file's own folder, as an import does, or from where the bot runs."""
        source = _BETWEEN_PARTS.sub(b"/", source)
        for steps, name in set(_UP_TO_NAME.findall(source)):
            paths = [_joined(folder, steps + name) for folder in (file.parent, self._home)]
            if found := next(filter(os.path.exists, paths), None):
                self._take(found)
            elif is_text:  # a module without its suffix, or the start of a name
                self._reach(paths[0].parent)
        if is_text:
            for steps in set(_UP.findall(source)):
                self._reach(_joined(file.parent, steps))
                self._reach(_joined(self._home, steps))
            for levels in set(_levels_above_file(source)):
                self._reach(_joined(file, b"../" * levels))

    def _reach(self, folder: Path) -> None:
        if folder in self._home.parents and folder.is_relative_to(self._top) and os.access(folder, os.R_OK):
            entries = islice(sorted(folder.iterdir()), MAX_FILES)
            self._in_reach.update(path for path in entries if self._is_wanted(path))

    def _take(self, path: Path) -> None:
        if path in self._taken:
            return
        self._taken.add(path)
        if (
            not path.is_relative_to(self._top)
            or os.path.realpath(path) in self._left_out
            or is_environment(path)
        ):
            return
        if path in self._home.parents:
            self._reach(path)
        elif os.path.isdir(path) and not path.is_relative_to(self._home):
            files = self._files_in(path)
            self._in_reach.update(files)
            self.used.update(filter(is_script, files))  # any of them may be imported by a computed name
        elif is_script(path) and os.path.isfile(path) and os.access(path, os.R_OK):
            self.used.add(path)
            self._unread.append(path)
        elif os.path.isfile(path) and os.access(path, os.R_OK) and not (is_source(path) or is_output(path)):
            self.used.add(path)

    def _is_wanted(self, path: Path) -> bool:
        return is_versioned(path, ()) and os.path.realpath(path) not in self._left_out

    def _files_in(self, folder: Path) -> list[Path]:
        return list(islice(files_in(folder, self._is_wanted, follow_links=True), MAX_FILES))


def _joined(start: Path, steps: bytes) -> Path:
    return Path(os.path.normpath(start / os.fsdecode(steps)))


def _levels_above_file(source: bytes) -> Iterator[int]:
    """How far Python climbs from `__file__`, also by way of a name: `HERE = Path(__file__).parent`."""
    known = {b"__file__": 0}
    for line in source.splitlines() if b"__file__" in source else ():
        if starts := [known[word] for word in re.findall(rb"\w+", line) if word in known]:
            several = sum(int(index) + 1 for index in _SEVERAL_UP.findall(line))
            yield (levels := starts[-1] + len(_ONE_UP.findall(line)) + several)
            if assigned := _ASSIGNED.match(line):
                known[assigned[1]] = levels
