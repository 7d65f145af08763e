"""The referee's side of a live view: the messages that it sends the server, and seats for people."""

import secrets
import socket
import subprocess
import sys
from collections.abc import Callable, Sequence
from contextlib import suppress
from hashlib import sha256
from itertools import chain
from multiprocessing import Pipe
from typing import Self

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from arena.errors import ArenaError
from arena.games.interface import Game, Match
from arena.games.record import Record, Step
from arena.match.bots import BotLike, BotSpec, ExternalPlayer
from arena.match.watchers import Watcher
from arena.viewer.feed import Series
from arena.viewer.series import SeriesMatch, SeriesScore

_KEY_BYTES = 16
_FAREWELL_SECONDS = 2


class Started(Struct, tag=True):
    """A match has begun.

    `people` has, by key, the seat of each person, or None for one who sits this match out. Where nobody
    plays, `host` is the key to the page that shows everything.
    """

    record: Record
    people: dict[str, int | None]
    host: str | None
    series: Series | None
    title: str


class Stepped(Struct, tag=True):
    step: Step


class Finished(Struct, tag=True):
    """The match is over. The record comes without its steps."""

    record: Record
    series: Series | None


class Asked(Struct, tag=True):
    """It is a person's move. The server sends replies, and gets an `Objection` on each, until one passes."""

    seat: int


class Objection(Struct, tag=True):
    """Why the rules refuse a person's reply, or None."""

    objection: str | None


class Stopped(Struct, tag=True):
    """The run has been cut short. The server tells the pages, and ends."""

    reason: str


Message = Started | Stepped | Finished | Asked | Objection | Stopped

WATCHED = b"watched"
"""The server's answer to `Finished` in a series that goes on, once a page has shown the end."""


def ticket_for(key: str) -> str:
    """What the browser is started with in place of a key, since anybody can read a command line."""
    return sha256(key.encode()).hexdigest()[:32]


class Person(ExternalPlayer):
    """Somebody who plays from a page. The secret `key` is in that page's address."""

    def __init__(self, view: "LiveView", command: str) -> None:
        self._view = view
        self.command = command
        self.key = secrets.token_urlsafe(_KEY_BYTES)

    def reply(self, match: Match, seat: int) -> bytes:
        return self._view.ask(match, seat)


class LiveView(Watcher):
    """Shows the matches that it is told of, from a server process that lasts until this is closed.

    `announce` is called once, when the first match has begun, with each person's key and seat. Where nobody
    plays, it gets the key of the page that shows everything.
    """

    def __init__(self, listener: socket.socket, announce: Callable[[dict[str, int | None]], None]) -> None:
        self._people: list[Person] = []
        self._host = secrets.token_urlsafe(_KEY_BYTES)
        self._announce: Callable[[dict[str, int | None]], None] | None = announce
        self._planned = SeriesMatch([])
        self._score = SeriesScore()
        self._playing: Record | None = None
        self._ended: Record | None = None
        self._server, theirs = Pipe()
        with theirs, listener:
            descriptors = (theirs.fileno(), listener.fileno())
            self._process = subprocess.Popen(
                [sys.executable, "-P", "-m", "arena.viewer.live_server", *map(str, descriptors)],
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                pass_fds=descriptors,
                start_new_session=True,
            )

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self._playing or self._ended or self._planned.more:
            self._send(
                Stopped(f"The arena was stopped{' before the end of this match' if self._playing else ''}.")
            )
            with suppress(subprocess.TimeoutExpired, KeyboardInterrupt):
                self._process.wait(_FAREWELL_SECONDS)
        self._process.kill()
        self._process.wait()
        self._server.close()

    def seated(self, game: Game, bots: Sequence[BotLike]) -> list[BotLike]:
        """The bots, with a person at the browser in place of each interactive built-in."""
        seated = [
            Person(self, BotSpec.of(bot).command) if BotSpec.of(bot).is_person(game) else bot for bot in bots
        ]
        self._people = [bot for bot in seated if isinstance(bot, Person)]
        return seated

    def commands(self) -> list[str]:
        """The bots of the latest match by seat, as they were typed."""
        return [
            bot.command if isinstance(bot, Person) else BotSpec.of(bot).text for bot in self._planned.bots
        ]

    def expect(self, planned: SeriesMatch) -> None:
        """Say which match is played next."""
        self._planned = planned

    def started(self, match: Match, record: Record) -> None:
        bots = self._planned.bots
        people = {person.key: bots.index(person) if person in bots else None for person in self._people}
        series = self._score.open(self._planned, record.result)
        title = f"Match {series.number}" if series else ""
        self._playing, self._match = record, match
        self._send(Started(record, people, None if people else self._host, series, title))
        if self._announce:
            self._announce(people or {self._host: None})
            self._announce = None

    def stepped(self, match: Match, step: Step) -> None:
        self._send(Stepped(step))

    def finished(self, match: Match, record: Record) -> None:
        self._playing, self._ended = None, record

    def conclude(self) -> str:
        """Show the latest result, which was held back in case the match was played again.

        At the end of a challenge, returns its total in words.
        """
        assert self._ended is not None
        record, self._ended = self._ended, None
        series = self._score.close(self._planned, record.result)
        self._send(Finished(replace(record, steps=[], result=replace(record.result, replay=None)), series))
        return series.summary if series else ""

    def unfinished(self) -> Record | None:
        """The match that is being played, as far as it has come. Its ranks are 0, since it has no result."""
        if not (record := self._playing) or not record.steps:
            return None
        replies = chain(record.greetings, *(step.replies for step in record.steps))
        faults = {reply.seat: reply.fault for reply in replies if reply.fault}
        players = [
            replace(player, rank=0, score=standing.score, fault=faults.get(player.seat))
            for player, standing in zip(record.result.players, self._match.standings(), strict=True)
        ]
        return replace(record, result=replace(record.result, turns=record.steps[-1].turn, players=players))

    def ask(self, match: Match, seat: int) -> bytes:
        self._send(Asked(seat))
        while True:
            reply = self._receive()
            objection = match.objection(seat, reply)
            self._send(Objection(objection))
            if objection is None:
                return reply

    def wait(self) -> None:
        """Until a page has shown a match of a series to its end; after the last match, for ever."""
        self._receive()

    def _send(self, message: Message) -> None:
        # A match of bots is worth finishing and saving unseen. The next `_receive` reports the loss.
        with suppress(OSError):
            self._server.send_bytes(msgspec.json.encode(message))

    def _receive(self) -> bytes:
        try:
            return self._server.recv_bytes()
        except (EOFError, OSError):
            raise ArenaError("the viewer's server has stopped") from None
