"""The server behind `arena view`: one record, a folder of them, or a stored run's results."""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from pathlib import Path
from typing import Protocol

from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import HTMLResponse, PlainTextResponse, Response
from starlette.routing import Route
from starlette.types import ASGIApp

from arena.errors import ArenaError, UsageError
from arena.games.record import Record
from arena.match.records import load
from arena.store.database import is_database
from arena.viewer.feed import Feed, read_flog, shown_name, told_apart
from arena.viewer.page import viewer_page
from arena.viewer.results import TEMPLATES
from arena.viewer.results.folder import FolderPages
from arena.web.guard import guarded
from arena.web.pages import static_response
from arena.web.responses import json_response, page_response
from arena.web.rows import Link


class Pages(Protocol):
    """The pages about a collection of matches. An address names a match by a key that they gave out."""

    title: str

    def page(self, parameters: Mapping[str, str]) -> str: ...

    def record_path(self, key: str) -> Path | None: ...

    def name(self, key: str, feed: Feed) -> Feed: ...


def record_app(path: Path, flogs: Sequence[Path] = ()) -> ASGIApp:
    """Raises `UsageError` at once for a path that cannot be shown."""
    if not (path.is_dir() or (path.is_file() and is_database(path))):
        return _single_app(Feed(told_apart(load(path)), title=shown_name(path.name)), flogs)
    if flogs:
        raise UsageError(f"--flog goes with one record, and {path} is a list of matches")
    if path.is_dir():
        return _list_app(FolderPages(path))
    from arena.viewer.results.pages import ResultPages  # it loads NumPy

    pages = ResultPages(path)
    pages.prepare()
    return _list_app(pages)


def _single_app(feed: Feed, flogs: Sequence[Path]) -> ASGIApp:
    feed.flogs = [read_flog(flog) for flog in flogs]
    routes = [
        Route("/", lambda _: page_response(viewer_page(feed.record.result.game))),
        Route("/feed", lambda _: json_response(feed)),
    ]
    return guarded(Starlette(routes=routes))


@lru_cache(maxsize=1)
def _loaded(path: Path, modified: int) -> Record:
    """A page and its feed need the same record, one after the other. `modified` keeps a stale one out."""
    return told_apart(load(path))


def _list_app(pages: Pages) -> ASGIApp:
    """Every address is relative, so that the pages work under any path of a proxy."""

    def record(request: Request) -> Record:
        path = pages.record_path(request.path_params["key"])
        if path is None or not path.is_file():
            raise HTTPException(404, "There is no record of this match, or it has been removed.")
        return _loaded(path, path.stat().st_mtime_ns)

    def feed(request: Request) -> Response:
        back = Link(pages.title, f"../../?{request.url.query}".removesuffix("?"))
        return json_response(pages.name(request.path_params["key"], Feed(record(request), back=back)))

    def static(request: Request) -> Response:
        if response := static_response(request.path_params["name"], "arena.viewer.results"):
            return response
        raise HTTPException(404, "There is no such file.")

    def explain(request: Request, error: Exception) -> Response:
        status, text = (error.status_code, error.detail) if isinstance(error, HTTPException) else (422, error)
        if request.url.path.endswith("/feed"):
            return PlainTextResponse(shown_name(str(text)), status)
        root = "../" * (request.url.path.count("/") - 1) or "./"
        page = TEMPLATES.get_template("error.html").render(
            title=pages.title, about="", exported=False, root=root, message=shown_name(str(text))
        )
        return HTMLResponse(page, status)

    routes = [
        Route("/", lambda request: HTMLResponse(pages.page(request.query_params))),
        Route("/static/{name}", static),
        Route("/matches/{key}/", lambda request: page_response(viewer_page(record(request).result.game))),
        Route("/matches/{key}/feed", feed),
    ]
    return guarded(Starlette(routes=routes, exception_handlers={ArenaError: explain, HTTPException: explain}))
