"""The server behind `arena view`: one record, or the list of a folder's or a database's matches.

An address names a match only by a key that its list gave out, never by a path.
"""

import os
from collections.abc import Iterator, Sequence
from functools import lru_cache
from hashlib import blake2b
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace
from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import PlainTextResponse, Response
from starlette.routing import Route
from starlette.types import ASGIApp

from arena.errors import ArenaError, UsageError
from arena.games.record import Record, Result
from arena.games.registry import replay_suffixes
from arena.match.records import SUFFIX, load
from arena.store.database import Entry, Store, is_database
from arena.viewer.feed import Feed, read_flog, shown_name
from arena.viewer.page import listing_page, viewer_page
from arena.web.guard import guarded
from arena.web.responses import json_response, number_in, page_response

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


def record_app(path: Path, flogs: Sequence[Path] = ()) -> ASGIApp:
    """Raises `UsageError` at once for a path that cannot be shown."""
    source = (
        Folder(path) if path.is_dir() else Database(path) if path.is_file() and is_database(path) else None
    )
    if source is None:
        feed = Feed(load(path), flogs=[read_flog(flog) for flog in flogs])
        routes = [
            Route("/", lambda _: page_response(viewer_page(feed.record.result.game))),
            Route("/feed", lambda _: json_response(feed)),
        ]
    elif flogs:
        raise UsageError(f"--flog goes with one record, and {path} is a list of matches")
    else:
        source.listing(None)
        routes = _source_routes(source)
    return guarded(Starlette(routes=routes, exception_handlers={ArenaError: _explain}))


def _explain(_: Request, error: Exception) -> Response:
    return PlainTextResponse(shown_name(str(error)), 422)


@lru_cache(maxsize=1)
def _loaded(path: Path, modified: int) -> Record:
    """A page and its feed need the same record, one after the other."""
    return load(path)


@lru_cache(maxsize=4096)
def _summary(path: Path, modified: int) -> dict[str, object]:
    """The part of a row that takes reading its file. `modified` keeps a stale answer out of the cache."""
    try:
        return {"result": load(path).result}
    except UsageError as error:
        return {"remark": shown_name(str(error))}


def _source_routes(source: Folder | Database) -> list[Route]:
    def located(request: Request) -> tuple[Path, int]:
        path = source.path(request.path_params["key"])
        if path is None or not path.is_file():
            raise HTTPException(404, "There is no record of this match, or it has been removed.")
        return path, path.stat().st_mtime_ns

    def page(request: Request) -> Response:
        return page_response(viewer_page(_loaded(*located(request)).result.game))

    return [
        Route("/", lambda _: page_response(listing_page())),
        Route("/list", lambda request: json_response(source.listing(number_in(request, "after")))),
        Route("/matches/{key}/", page),
        Route("/matches/{key}/feed", lambda request: json_response(Feed(_loaded(*located(request))))),
        Route("/matches/{key}/summary", lambda request: json_response(_summary(*located(request)))),
    ]
