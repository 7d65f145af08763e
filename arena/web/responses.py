"""Pages and data as HTTP answers, and numbers from a query."""

from collections.abc import Mapping

import msgspec
from starlette.exceptions import HTTPException
from starlette.responses import HTMLResponse, Response


def page_response(page: bytes) -> Response:
    # A page carries the rest of its policy itself, so that it holds in an exported file too.
    return HTMLResponse(page, headers={"Content-Security-Policy": "frame-ancestors 'self'"})


def json_response(value: object) -> Response:
    return Response(msgspec.json.encode(value), media_type="application/json")


def number_in(parameters: Mapping[str, str], name: str) -> int | None:
    """A query parameter that is a whole number, if it is there."""
    text = parameters.get(name)
    if text is not None and not (text.isdecimal() and len(text) < 19):
        raise HTTPException(400, f"{name} must be a whole number.")
    return None if text is None else int(text)
