"""The viewer's page and its data as HTTP answers."""

import msgspec
from starlette.responses import HTMLResponse, Response


def page_response(page: bytes) -> Response:
    # A page carries the rest of its policy itself, so that it holds in an exported file too.
    return HTMLResponse(page, headers={"Content-Security-Policy": "frame-ancestors 'self'"})


def json_response(value: object) -> Response:
    return Response(msgspec.json.encode(value), media_type="application/json")
