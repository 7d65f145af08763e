"""The server of a live match: a process of its own, so that serving never holds up the referee.

It is started by `arena.viewer.live`, with two descriptors as arguments, and ends with that process.
"""

import os
import socket
import sys
from contextlib import suppress
from multiprocessing.connection import Connection

import msgspec
import trio
from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import RedirectResponse, Response
from starlette.routing import Route

from arena.viewer.live_messages import WATCHED, Asked, Finished, Message, Started, Stepped, Verdict
from arena.viewer.page import viewer_page
from arena.viewer.viewpoint import Viewpoint, ticket_for
from arena.web.guard import guarded
from arena.web.responses import json_response, number_in, page_response
from arena.web.server import serve

MAX_REPLY_BYTES = 16 << 10
_SPECTATOR = ""
_SPENT = (
    "This address works once, and has been used. Open the one that arena printed. If you have not had this "
    "match open, another program may have: start again with --no-open."
)
_DECODER = msgspec.json.Decoder(Message)


class LiveServer:
    """Passes the referee's messages on to each viewpoint, and people's replies back to the referee."""

    def __init__(self, referee: Connection, first: Started) -> None:
        self._referee = referee
        keys = [first.host] if first.host else list(first.people)
        self._viewpoints = {key: Viewpoint(sees_all=key == first.host) for key in (_SPECTATOR, *keys)}
        self._tickets = {ticket_for(key): key for key in keys}
        self._has_people = bool(first.people)
        self._is_judging = False
        self._awaits_watching = False
        self._send_verdict, self._verdicts = trio.open_memory_channel[str | None](1)
        self.take(first)

    def take(self, message: Message) -> None:
        viewpoints = self._viewpoints.values()
        match message:
            case Started(record, people, _, series):
                self._series, self._game = series, record.result.game
                for key, viewpoint in self._viewpoints.items():
                    viewpoint.begin(record, people.get(key))
            case Stepped(step):
                for viewpoint in viewpoints:
                    viewpoint.add(step)
            case Finished(record, series):
                self._series, self._awaits_watching = series, bool(series and series.more)
                for viewpoint in viewpoints:
                    viewpoint.finish(record)
            case Asked(seat):
                self._asked = next(viewpoint for viewpoint in viewpoints if viewpoint.seat == seat)
                self._asked.ask()
            case Verdict(objection):
                self._asked.asked = objection is not None
                self._is_judging = False
                self._send_verdict.send_nowait(objection)

    def routes(self) -> list[Route]:
        return [
            Route("/", self._page),
            Route("/feed", self._feed),
            Route("/reply", self._reply, methods=["POST"]),
            Route("/watched", self._watched, methods=["POST"]),
        ]

    def _viewpoint(self, request: Request) -> Viewpoint:
        viewpoint = self._viewpoints.get(request.query_params.get("key", _SPECTATOR))
        if viewpoint is None:
            raise HTTPException(403, "This key is not from this run. Open the address that arena printed.")
        return viewpoint

    async def _page(self, request: Request) -> Response:
        if (ticket := request.query_params.get("ticket")) is not None:
            if ticket not in self._tickets:
                raise HTTPException(403, _SPENT)
            return RedirectResponse(f"/?key={self._tickets.pop(ticket)}")
        self._viewpoint(request)
        return page_response(viewer_page(self._game))

    async def _feed(self, request: Request) -> Response:
        feed = await self._viewpoint(request).next_feed(request.query_params.get("after", ""))
        feed.autoplay, feed.series = True, self._series
        if not (feed.live or (feed.series and feed.series.more)):
            feed.cursor = ""
        return json_response(feed)

    async def _reply(self, request: Request) -> Response:
        viewpoint, text = self._viewpoint(request), b""
        async for chunk in request.stream():
            text += chunk
            if len(text) > MAX_REPLY_BYTES:
                return json_response(f"A reply is at most {MAX_REPLY_BYTES >> 10} KiB.")
        if not viewpoint.asked:
            return json_response("It is not your move.")
        # A double click, or a second tab that lags, must not answer the next question too.
        if self._is_judging or number_in(request, "position") != len(viewpoint.feed().record.steps):
            return json_response("The game has moved on.")
        self._is_judging = True
        self._send_verdict, self._verdicts = trio.open_memory_channel[str | None](1)
        self._referee.send_bytes(" ".join(text.decode(errors="replace").splitlines()).encode())
        return json_response(await self._verdicts.receive())

    async def _watched(self, request: Request) -> Response:
        if self._viewpoint(request) is self._viewpoints[_SPECTATOR] and self._has_people:
            return json_response(None)  # the people at the table set the pace
        if self._awaits_watching and self._series and self._series.number == number_in(request, "number"):
            self._awaits_watching = False
            self._referee.send_bytes(WATCHED)
        return json_response(None)


async def _run(referee: Connection, listener: socket.socket) -> None:
    async def receive() -> Message:
        await trio.lowlevel.wait_readable(referee)
        message: Message = _DECODER.decode(referee.recv_bytes())
        return message

    async with trio.open_nursery() as nursery:
        with suppress(EOFError, OSError):
            first = await receive()
            assert isinstance(first, Started)
            server = LiveServer(referee, first)
            nursery.start_soon(serve, guarded(Starlette(routes=server.routes())), listener)
            while True:
                server.take(await receive())
        nursery.cancel_scope.cancel()


if __name__ == "__main__":
    os.nice(5)  # where cores are short, the bots come first
    trio.run(_run, Connection(int(sys.argv[1])), socket.socket(fileno=int(sys.argv[2])))
