"""Serving an ASGI app with Hypercorn on trio."""

import logging
import os
import signal
import socket
from contextlib import suppress
from typing import Any, cast

import trio
from hypercorn.app_wrappers import ASGIWrapper
from hypercorn.config import Config
from hypercorn.events import Event
from hypercorn.trio.tcp_server import TCPServer
from hypercorn.trio.worker_context import WorkerContext
from starlette.types import ASGIApp

from arena.errors import UsageError

LOOPBACK = "127.0.0.1"

_log = logging.getLogger("arena.web")


def listen(port: int = 0, host: str = LOOPBACK) -> socket.socket:
    """A listening socket; port 0 is any free one. Clients can connect before the server has started."""
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host, port), family=family, backlog=512)
    except OverflowError:
        raise UsageError(f"there is no port {port}: give one from 0 to 65535") from None
    except OSError as error:
        cause = os.strerror(error.errno) if error.errno and error.errno > 0 else error
        raise UsageError(f"cannot listen on {host} port {port}: {cause}; try another --port") from None
    return listener


def url_of(listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    return f"http://[{host}]:{port}/" if ":" in host else f"http://{host}:{port}/"


async def stop_signal() -> None:
    with trio.open_signal_receiver(signal.SIGINT, signal.SIGTERM) as signals:
        await anext(signals)


class _Connection(TCPServer):
    async def protocol_send(self, event: Event) -> None:
        # Hypercorn closes outside its lock on sending, so an answer can collide with a client's hang-up.
        with suppress(trio.BusyResourceError):
            await super().protocol_send(event)


async def serve(app: ASGIApp, listener: socket.socket) -> None:
    """Serve until cancelled. The server takes over the socket.

    This uses Hypercorn's private connection class, since its public `serve` ends at an error in any one
    connection, such as a malformed upgrade to HTTP/2, and cannot be stopped while a client does not read its
    answer. Anycorn 0.20 does the same, and Uvicorn and Granian do not run on trio.
    """
    config, context, wrapped = Config(), WorkerContext(None), ASGIWrapper(cast(Any, app))
    config.include_server_header = False
    config.errorlog = _log

    async def converse(stream: Any) -> None:
        try:
            async with trio.open_nursery() as nursery:
                nursery.start_soon(_close_when_cancelled, stream)
                await _Connection(wrapped, config, context, {}, stream)
                nursery.cancel_scope.cancel()
        except Exception:
            _log.debug("a connection was dropped", exc_info=True)

    await trio.serve_listeners(converse, [trio.SocketListener(trio.socket.from_stdlib_socket(listener))])


async def _close_when_cancelled(stream: trio.SocketStream) -> None:
    try:
        await trio.sleep_forever()
    finally:
        stream.socket.close()  # unlike `with`, this wakes a task that waits to send


async def serve_until_signal(app: ASGIApp, listener: socket.socket) -> None:
    async with trio.open_nursery() as nursery:
        nursery.start_soon(serve, app, listener)
        await stop_signal()
        nursery.cancel_scope.cancel()
