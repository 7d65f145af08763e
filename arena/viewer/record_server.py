"""The server behind `arena view`: one record, or a list of them."""

from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path

from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import PlainTextResponse, Response
from starlette.routing import Route
from starlette.types import ASGIApp

from arena.errors import ArenaError, UsageError
from arena.games.record import Record
from arena.match.records import load
from arena.viewer.feed import Feed, read_flog, shown_name
from arena.viewer.page import listing_page, viewer_page
from arena.viewer.record_sources import RecordSource, source_at, summary
from arena.web.guard import guarded
from arena.web.responses import json_response, number_in, page_response


def record_app(path: Path, flogs: Sequence[Path] = ()) -> ASGIApp:
    """Raises `UsageError` at once for a path that cannot be shown."""
    source = source_at(path)
    if source is None:
        routes = _record_routes(Feed(load(path), flogs=[read_flog(flog) for flog in flogs]))
    elif flogs:
        raise UsageError(f"--flog goes with one record, and {path} is a list of matches")
    else:
        source.listing(None)
        routes = _source_routes(source)
    return guarded(Starlette(routes=routes, exception_handlers={ArenaError: _explain}))


def _explain(_: Request, error: Exception) -> Response:
    return PlainTextResponse(shown_name(str(error)), 422)


def _record_routes(feed: Feed) -> list[Route]:
    return [
        Route("/", lambda _: page_response(viewer_page(feed.record.result.game))),
        Route("/feed", lambda _: json_response(feed)),
    ]


@lru_cache(maxsize=1)
def _loaded(path: Path, modified: int) -> Record:
    """A page and its feed need the same record, one after the other."""
    return load(path)


def _source_routes(source: RecordSource) -> list[Route]:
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
        Route("/matches/{key}/summary", lambda request: json_response(summary(*located(request)))),
    ]
