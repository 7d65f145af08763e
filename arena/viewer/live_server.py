"""The server of a live match: a process of its own, so that serving never holds up the referee.

It is started by `arena.viewer.live`, with two descriptors as arguments, and ends with that process.
"""

import os
import socket
import sys
from contextlib import suppress
from io import SEEK_END, BytesIO
from multiprocessing.connection import Connection

import msgspec
import trio
from msgspec.structs import replace
from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import RedirectResponse, Response
from starlette.routing import Route

from arena.games.record import Record, Step
from arena.viewer.feed import Feed, Role, told_apart
from arena.viewer.live import (
    WATCHED,
    Asked,
    Finished,
    Message,
    Objection,
    Started,
    Stepped,
    Stopped,
    ticket_for,
)
from arena.viewer.page import viewer_page
from arena.viewer.redaction import public_stop, redacted
from arena.viewer.step_log import LONGEST_WAIT, StepLog, read_feed
from arena.web.guard import guarded
from arena.web.responses import json_response, number_in, page_response
from arena.web.server import serve

MAX_REPLY_BYTES = 16 << 10
_FAREWELL_SECONDS = 0.3  # for the pages to hear that the run has stopped
_SPECTATOR = ""
_SPENT = (
    "This address works once, and has been used. Open the one that arena printed. If you have not had this "
    "match open, another program may have: start again with --no-open."
)
_DECODER = msgspec.json.Decoder(Message)


class Viewpoint:
    """What the pages with one key are sent: the latest match of a run, from the first `begin` on.

    Each has a step log of its own, so that not even a cursor counts what is hidden. Use it from one thread.
    """

    def __init__(self, role: Role) -> None:
        self.role = role
        self.seat: int | None = None
        self._changed = trio.Event()

    def begin(self, record: Record, seat: int | None) -> None:
        self.seat = seat
        self._own = None if self.role == "host" else [] if seat is None else [seat]
        self._ending: Record | None = None
        self._lines = BytesIO()
        self._log = StepLog(self._append, told_apart(record) if self._own is None else record, self._own)

    def add(self, step: Step) -> None:
        self._log.add(step)

    def notify(self) -> None:
        """Answer the pages that wait, since something other than the steps has changed."""
        self._log.flush()

    def finish(self, record: Record) -> None:
        """Take the result and the stderr from the final record, which comes without its steps."""
        self._ending = told_apart(record) if self._own is None else redacted(record, self._own)
        self._log.flush()

    def _append(self, lines: bytes) -> None:
        if lines:
            self._lines.seek(0, SEEK_END)
            self._lines.write(lines)
            self._changed.set()
            self._changed = trio.Event()

    async def next_feed(self, after: str) -> Feed:
        """What is new since the feed whose cursor was `after`. Waits for it, but not for ever."""
        if (feed := self.feed(after)).cursor != after:
            return feed
        with trio.move_on_after(LONGEST_WAIT):
            await self._changed.wait()
        return self.feed(after)

    def feed(self, after: str = "") -> Feed:
        feed = read_feed(self._lines, after)
        assert feed is not None
        feed.role, feed.seat, feed.live = self.role, self.seat, self._ending is None
        if self._ending:
            feed.record = replace(self._ending, scene=feed.record.scene, steps=feed.record.steps)
        return feed


class LiveServer:
    """Passes the referee's messages on to each viewpoint, and people's replies back to the referee."""

    def __init__(self, referee: Connection, first: Started) -> None:
        self._referee = referee
        roles: dict[str, Role] = {first.host: "host"} if first.host else dict.fromkeys(first.people, "person")
        self._viewpoints = {key: Viewpoint(role) for key, role in roles.items()}
        self._viewpoints[_SPECTATOR] = Viewpoint("spectator")
        self._tickets = {ticket_for(key): key for key in roles}
        self._has_people = bool(first.people)
        self._asked: int | None = None
        self._stopped = ""
        self._is_judging = False
        self._awaits_watching = False
        self._send_verdict, self._verdicts = trio.open_memory_channel[str | None](1)
        self.take(first)

    def take(self, message: Message) -> None:
        viewpoints = self._viewpoints.values()
        match message:
            case Started(record, people, _, series, title):
                self._series, self._title, self._game = series, title, record.result.game
                self._asking_is_public = public_stop(record) is None
                self._asked = None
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
                self._asked = seat
                for viewpoint in viewpoints:
                    if self._asking_is_public or viewpoint.seat == seat:
                        viewpoint.notify()
            case Objection(objection):
                self._asked = None if objection is None else self._asked
                self._is_judging = False
                self._send_verdict.send_nowait(objection)
            case Stopped(reason):
                self._stopped, self._asked = reason, None
                for viewpoint in viewpoints:
                    viewpoint.notify()

    def _is_asked(self, viewpoint: Viewpoint) -> bool:
        return self._asked is not None and viewpoint.seat == self._asked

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
            return RedirectResponse(f"./?key={self._tickets.pop(ticket)}")
        self._viewpoint(request)
        return page_response(viewer_page(self._game))

    async def _feed(self, request: Request) -> Response:
        viewpoint = self._viewpoint(request)
        feed = await viewpoint.next_feed(request.query_params.get("after", ""))
        feed.title, feed.series, feed.asked = self._title, self._series, self._is_asked(viewpoint)
        feed.waiting_for = self._asked if self._asking_is_public else None
        if self._stopped:
            feed.stopped, feed.live, feed.cursor = self._stopped, False, ""
        elif not (feed.live or (feed.series and feed.series.more)):
            feed.cursor = ""
        return json_response(feed)

    async def _reply(self, request: Request) -> Response:
        viewpoint, text = self._viewpoint(request), b""
        async for chunk in request.stream():
            text += chunk
            if len(text) > MAX_REPLY_BYTES:
                return json_response(f"A reply is at most {MAX_REPLY_BYTES >> 10} KiB.")
        if not self._is_asked(viewpoint):
            return json_response("It is not your move.")
        # A double click, or a second tab that lags, must not answer the next question too.
        if self._is_judging or number_in(request.query_params, "position") != len(
            viewpoint.feed().record.steps
        ):
            return json_response("The game has moved on.")
        self._is_judging = True
        self._send_verdict, self._verdicts = trio.open_memory_channel[str | None](1)
        self._referee.send_bytes(" ".join(text.decode(errors="replace").splitlines()).encode())
        return json_response(await self._verdicts.receive())

    async def _watched(self, request: Request) -> Response:
        if self._viewpoint(request).role == "spectator" and self._has_people:
            return json_response(None)  # the people at the table set the pace
        if (
            self._awaits_watching
            and self._series
            and self._series.number == number_in(request.query_params, "number")
        ):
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
            message: Message = first
            while not isinstance(message, Stopped):
                server.take(message := await receive())
            await trio.sleep(_FAREWELL_SECONDS)
        nursery.cancel_scope.cancel()


if __name__ == "__main__":
    os.nice(5)  # where cores are short, the bots come first
    trio.run(_run, Connection(int(sys.argv[1])), socket.socket(fileno=int(sys.argv[2])))
