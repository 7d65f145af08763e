"""Keeps other sites out: a page elsewhere can neither read a server's answers nor send it orders."""

from collections.abc import Sequence

from starlette.datastructures import Headers, MutableHeaders
from starlette.middleware.trustedhost import TrustedHostMiddleware
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

LOOPBACK_NAMES = ("127.0.0.1", "localhost", "[::1]")

HEADERS = {
    "Content-Security-Policy": (
        "default-src 'self'; img-src 'self' data:; base-uri 'none'; form-action 'self'; "
        "frame-ancestors 'self'"
    ),
    "Cache-Control": "no-store",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


def guarded(app: ASGIApp, hosts: Sequence[str] = LOOPBACK_NAMES) -> ASGIApp:
    """The app behind checks of Host (against DNS rebinding) and Origin.

    Each answer gets those of `HEADERS` that it does not set itself.
    """
    trusted = TrustedHostMiddleware(app, hosts, www_redirect=False)

    async def guard(scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                for name, value in HEADERS.items():
                    headers.setdefault(name, value)
            await send(message)

        if scope["type"] != "lifespan" and _is_foreign(Headers(scope=scope)):
            refusal = PlainTextResponse("Requests from other sites are refused.", 403)
            await refusal(scope, receive, send_with_headers)
        else:
            await trusted(scope, receive, send_with_headers)

    return guard


def _is_foreign(headers: Headers) -> bool:
    # Only a browser can set this. It still holds behind a proxy, which may have changed the Host.
    if headers.get("sec-fetch-site") == "same-origin":
        return False
    origin, host = headers.get("origin"), headers.get("host")
    return origin is not None and origin not in (f"http://{host}", f"https://{host}")
