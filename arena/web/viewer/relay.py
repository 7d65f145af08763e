"""The server of a live match: a process of its own, so that serving never holds up the referee.

It is started by `arena.web.viewer.live`, with two descriptors as arguments, and ends with that process.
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
from starlette.responses import Response
from starlette.routing import Route

from arena.web.guard import guarded
from arena.web.server import serve
from arena.web.viewer.broadcast import Broadcast
from arena.web.viewer.feed import redacted
from arena.web.viewer.messages import WATCHED, Asked, Finished, Message, Started, Stepped, Verdict
from arena.web.viewer.page import viewer_page
from arena.web.viewer.responses import json_response, number_in, page_response

MAX_REPLY_BYTES = 16 << 10
_DECODER = msgspec.json.Decoder(Message)


class Relay:
    def __init__(self, referee: Connection, first: Started) -> None:
        self._referee = referee
        self._broadcast = Broadcast(first.record)
        self._asked: int | None = None
        self._is_judging = False
        self._awaits_watching = False
        self._send_verdict, self._verdicts = trio.open_memory_channel[str | None](1)
        self.take(first)

    def take(self, message: Message) -> None:
        match message:
            case Started(record, people, series):
                self._people, self._series = people, series
                self._broadcast.begin(record, more=bool(series and series.more))
            case Stepped(step):
                self._broadcast.add(step)
            case Finished(record, series):
                self._series, self._awaits_watching = series, bool(series and series.more)
                self._broadcast.finish(record)
            case Asked(seat):
                self._asked = seat
                self._broadcast.notify()
            case Verdict(objection):
                self._asked = None if objection is None else self._asked
                self._is_judging = False
                self._send_verdict.send_nowait(objection)

    def routes(self) -> list[Route]:
        return [
            Route("/", self._page),
            Route("/feed", self._feed),
            Route("/reply", self._reply, methods=["POST"]),
            Route("/watched", self._watched, methods=["POST"]),
        ]

    def _seat(self, request: Request) -> int | None:
        """With people at the table, every page is one of theirs: the first's unless it says otherwise."""
        person = number_in(request, "person") or 1
        if self._people and person > len(self._people):
            raise HTTPException(404, f"There is no person {person} at this table.")
        return self._people[person - 1] if self._people else None

    async def _page(self, _: Request) -> Response:
        return page_response(viewer_page(self._broadcast.record.result.game))

    async def _feed(self, request: Request) -> Response:
        feed = await self._broadcast.feed(request.query_params.get("after", ""))
        feed.autoplay, feed.series, feed.seat = True, self._series, self._seat(request)
        if self._people:
            own = [] if feed.seat is None else [feed.seat]
            feed.record, feed.asked = redacted(feed.record, own), self._asked in own
        return json_response(feed)

    async def _reply(self, request: Request) -> Response:
        text = b""
        async for chunk in request.stream():
            text += chunk
            if len(text) > MAX_REPLY_BYTES:
                return json_response(f"A reply is at most {MAX_REPLY_BYTES >> 10} KiB.")
        if self._asked is None or self._asked != self._seat(request):
            return json_response("It is not your move.")
        # A double click, or a second tab that lags, must not answer the next question too.
        if self._is_judging or number_in(request, "position") != len(self._broadcast.record.steps):
            return json_response("The game has moved on.")
        self._is_judging = True
        self._send_verdict, self._verdicts = trio.open_memory_channel[str | None](1)
        self._referee.send_bytes(" ".join(text.decode(errors="replace").splitlines()).encode())
        return json_response(await self._verdicts.receive())

    async def _watched(self, request: Request) -> Response:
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
            relay = Relay(referee, first)
            nursery.start_soon(serve, guarded(Starlette(routes=relay.routes())), listener)
            while True:
                relay.take(await receive())
        nursery.cancel_scope.cancel()


if __name__ == "__main__":
    os.nice(5)  # where cores are short, the bots come first
    trio.run(_run, Connection(int(sys.argv[1])), socket.socket(fileno=int(sys.argv[2])))
