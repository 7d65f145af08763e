"""The list of the records in a folder."""

import os
import time
from collections.abc import Iterator, Mapping
from datetime import UTC, datetime
from hashlib import blake2b
from pathlib import Path
from typing import NamedTuple

from msgspec import structs

from arena.errors import UsageError
from arena.games.record import Result
from arena.games.registry import replay_suffixes
from arena.match.records import SUFFIX, load
from arena.viewer.feed import Feed, shown_name, told_apart
from arena.viewer.results import TEMPLATES
from arena.viewer.results.matches import PAGE_ROWS, seat_row
from arena.web.responses import number_in
from arena.web.rows import Link, MatchRow

# A page is sent after this long, with the results that have been read. It then asks for the rest.
_READING_SECONDS = 0.3
_MOST_RESULTS_KEPT = 4096


class _File(NamedTuple):
    key: str
    name: str
    path: Path
    modified: float


class FolderPages:
    """The records in and under a folder, newest first. An address names one by a key, never by its path."""

    def __init__(self, root: Path) -> None:
        self._root = root.resolve()
        self.title = shown_name(self._root.name or self._root)
        self._suffixes = {SUFFIX, *replay_suffixes()}
        self._results: dict[_File, Result | str] = {}
        self._scan()

    def page(self, parameters: Mapping[str, str]) -> str:
        files, start = self._scan(), number_in(parameters, "after") or 0
        listed, deadline = files[start : start + PAGE_ROWS], time.monotonic() + _READING_SECONDS
        known = self._results = self._results if len(self._results) < _MOST_RESULTS_KEPT else {}
        for file in listed:
            if file not in known:
                known[file] = _read(file.path)
                if time.monotonic() > deadline:
                    break
        back = f"?after={start}" if start else ""
        return TEMPLATES.get_template("folder.html").render(
            title=self.title,
            about=shown_name(self._root),
            exported=False,
            matches=[_row(file, known.get(file), back) for file in listed],
            total=len(files),
            is_partial=any(file not in known for file in listed),
            newest=start > 0 and "./",
            older=start + PAGE_ROWS < len(files) and f"./?after={start + PAGE_ROWS}",
        )

    def record_path(self, key: str) -> Path | None:
        if key not in self._files:
            self._scan()
        file = self._files.get(key)
        return file.path if file and self._holds(file.path) else None

    def name(self, key: str, feed: Feed) -> Feed:
        """The feed of a match, with its title."""
        file = self._files.get(key)
        return structs.replace(feed, title=file.name if file else "")

    def _holds(self, path: Path) -> bool:
        return path.is_file() and path.resolve().is_relative_to(self._root)

    def _scan(self) -> list[_File]:
        files = []
        for entry in self._records(str(self._root)):
            name = entry.path.removeprefix(str(self._root)).lstrip(os.sep)
            key = blake2b(os.fsencode(name), digest_size=8).hexdigest()
            try:
                files.append(_File(key, shown_name(name), Path(entry.path), entry.stat().st_mtime))
            except FileNotFoundError:  # a running tournament prunes its records
                continue
        self._files = {file.key: file for file in files}
        return sorted(files, key=lambda file: (-file.modified, file.name))

    def _records(self, folder: str) -> Iterator[os.DirEntry[str]]:
        try:
            entries = list(os.scandir(folder))
        except OSError as error:
            if folder == str(self._root):
                raise UsageError(f"cannot read {folder}: {error.strerror}") from None
            return
        for entry in entries:
            if entry.is_dir(follow_symlinks=False):
                if not entry.name.startswith("."):
                    yield from self._records(entry.path)
            elif os.path.splitext(entry.name)[1].lower() in self._suffixes and (
                entry.is_file(follow_symlinks=False) or self._holds(Path(entry.path))
            ):
                yield entry


def _read(path: Path) -> Result | str:
    """A record's result, or why it has none."""
    try:
        return told_apart(load(path)).result
    except UsageError as error:
        return shown_name(str(error))


def _row(file: _File, result: Result | str | None, query: str) -> MatchRow:
    href = f"matches/{file.key}/{query}"
    row = MatchRow(match=Link(file.name, href), seats=[], finished=datetime.fromtimestamp(file.modified, UTC))
    if isinstance(result, Result):
        ranked = sorted(result.players, key=lambda player: player.rank)
        row.seats = [
            seat_row(p, Link(p.name), lambda turn, seat: f"{href}#turn={turn}&seat={seat}") for p in ranked
        ]
        row.note, row.turns = result.game, result.turns
        row.remark = "" if ranked and ranked[0].rank else "Unfinished"
    elif result:
        row.match, row.remark = Link(file.name), result
    return row
