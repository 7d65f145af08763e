"""What passes between the referee's process (`live`) and the server's (`live_server`)."""

from msgspec import Struct

from arena.games.record import Record, Step
from arena.viewer.feed import Series


class Started(Struct, tag=True):
    """A match has begun.

    `people` has, by key, the seat of each person, or None for one who sits this match out. Where nobody
    plays, `host` is the key to the page that shows everything.
    """

    record: Record
    people: dict[str, int | None]
    host: str | None
    series: Series | None


class Stepped(Struct, tag=True):
    step: Step


class Finished(Struct, tag=True):
    """The match is over. The record comes without its steps."""

    record: Record
    series: Series | None


class Asked(Struct, tag=True):
    """It is a person's move. The server sends replies, and gets a `Verdict` on each, until one passes."""

    seat: int


class Verdict(Struct, tag=True):
    """Why the rules refuse a person's reply, or None."""

    objection: str | None


Message = Started | Stepped | Finished | Asked | Verdict

WATCHED = b"watched"
"""The server's answer to `Finished` in a series that goes on, once a page has shown the end."""
