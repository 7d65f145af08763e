"""What the viewer's page is sent."""

import os

from msgspec import Struct

from arena.files import read_bytes
from arena.games.record import Record
from arena.web.rows import Link

MAX_FLOG_BYTES = 128 << 20


class Flog(Struct):
    """A Fluorine f-log as it was saved. The page reads it, as it does one that is dropped on it."""

    name: str
    text: str


def read_flog(path: str | os.PathLike[str]) -> Flog:
    # A bot that was killed may have stopped in the middle of a character.
    return Flog(shown_name(os.path.basename(path)), read_bytes(path, MAX_FLOG_BYTES).decode(errors="replace"))


def shown_name(path: str | os.PathLike[str]) -> str:
    """A path need not be UTF-8, but JSON must be."""
    return os.fsencode(path).decode(errors="replace")


class WinCount(Struct, frozen=True):
    """The first bot's results in a series against one set of opponents."""

    opponents: str
    won: int = 0
    drawn: int = 0
    lost: int = 0


class Series(Struct):
    """A run of matches, at the one that has `number`, from 1. `more` says that another follows.

    `after` has the counts with this match in them, once it is over.
    """

    bot: str
    number: int
    more: bool
    before: list[WinCount]
    after: list[WinCount] = []


class Feed(Struct, omit_defaults=True):
    """The answer to a page's `GET feed`.

    The record's steps are those from `start` on. While there is a `cursor`, the page asks for more with
    `GET feed?after=CURSOR`. `seat` is the viewer's own, and `asked` says that it is their move. A page
    plays by itself a match that is `live`, or one with `autoplay`. `title` names the match, and `back`
    leads to the list that it is in.
    """

    record: Record
    start: int = 0
    live: bool = False
    autoplay: bool = False
    cursor: str = ""
    seat: int | None = None
    asked: bool = False
    series: Series | None = None
    flogs: list[Flog] = []
    title: str = ""
    back: Link | None = None
