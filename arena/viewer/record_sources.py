"""Collections of matches: a folder of records, or a tournament's database.

An address names a match only by a key that its source gave out, never by a path.
"""

import os
from collections.abc import Iterator
from functools import lru_cache
from hashlib import blake2b
from pathlib import Path
from typing import Protocol

from msgspec import Struct
from msgspec.structs import replace

from arena.errors import UsageError
from arena.games.record import Result
from arena.games.registry import replay_suffixes
from arena.match.records import SUFFIX, load
from arena.store.database import Entry, Store, is_database
from arena.viewer.feed import shown_name

PAGE_ROWS = 50


class Row(Struct):
    """A line of the list. It has no `key` where there is no record, and a `remark` where no result."""

    key: str | None
    title: str
    time: float
    result: Result | None = None
    remark: str | None = None


class Listing(Struct):
    """A page of matches, newest first. `next` is the `after` of the following page."""

    title: str
    total: int
    rows: list[Row]
    next: int | None


class RecordSource(Protocol):
    """A collection of matches, which can be listed and can say where a match's record is."""

    def listing(self, after: int | None) -> Listing: ...

    def path(self, key: str) -> Path | None: ...


class Folder:
    """The records in and under a folder. Its rows have no results: the page asks for each in turn."""

    def __init__(self, root: Path) -> None:
        self._root = root.resolve()
        self._suffixes = {SUFFIX, *replay_suffixes()}
        self._paths: dict[str, Path] = {}

    def listing(self, after: int | None) -> Listing:
        rows, start = self._scan(), after or 0
        end = start + PAGE_ROWS
        return Listing(shown_name(self._root), len(rows), rows[start:end], end if end < len(rows) else None)

    def path(self, key: str) -> Path | None:
        if key not in self._paths:
            self._scan()
        path = self._paths.get(key)
        return path if path is not None and self._holds(path) else None

    def _holds(self, path: Path) -> bool:
        return path.is_file() and path.resolve().is_relative_to(self._root)

    def _scan(self) -> list[Row]:
        rows, paths = [], {}
        for entry in self._records(str(self._root)):
            name = entry.path.removeprefix(str(self._root)).lstrip(os.sep)
            key = blake2b(os.fsencode(name), digest_size=8).hexdigest()
            try:
                rows.append(Row(key, shown_name(name), entry.stat().st_mtime))
            except FileNotFoundError:  # a running tournament prunes its records
                continue
            paths[key] = Path(entry.path)
        self._paths = paths
        return sorted(rows, key=lambda row: (-row.time, row.title))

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


class Database:
    """A tournament's matches. Each request opens the file, so the list follows a run that goes on."""

    def __init__(self, path: Path) -> None:
        self._path = path

    def listing(self, after: int | None) -> Listing:
        with Store(self._path) as store:
            names = {entrant.id: entrant.name for entrant in store.entrants()}
            entries = store.entries(after=after, limit=PAGE_ROWS + 1, newest=True)
            rows = [_stored_row(entry, names) for entry in entries[:PAGE_ROWS]]
            following = entries[PAGE_ROWS - 1].number if len(entries) > PAGE_ROWS else None
            return Listing(shown_name(self._path), store.count(), rows, following)

    def path(self, key: str) -> Path | None:
        if not (key.isdecimal() and len(key) < 19):
            return None
        with Store(self._path) as store:
            entry = store.entry(int(key))
        return Path(entry.result.replay) if entry and entry.result.replay else None


def _stored_row(entry: Entry, names: dict[int, str]) -> Row:
    players = [replace(player, name=names[entry.lineup[player.seat]]) for player in entry.result.players]
    key = str(entry.number) if entry.result.replay else None
    remark = entry.unscored and f"Unscored: {entry.unscored}"
    return Row(key, f"Match {entry.number}", entry.finished, replace(entry.result, players=players), remark)


def source_at(path: Path) -> RecordSource | None:
    """None for what can only be a single record."""
    if path.is_dir():
        return Folder(path)
    return Database(path) if path.is_file() and is_database(path) else None


class Summary(Struct):
    result: Result | None = None
    remark: str | None = None


@lru_cache(maxsize=4096)
def summary(path: Path, modified: int) -> Summary:
    """`modified` only keeps a stale answer out of the cache."""
    try:
        return Summary(load(path).result)
    except UsageError as error:
        return Summary(remark=shown_name(str(error)))
