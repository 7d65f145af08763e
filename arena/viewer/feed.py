"""What the viewer's page is sent."""

import os
from codecs import iterdecode
from typing import Literal

from msgspec import Raw, Struct, json
from msgspec.structs import replace

from arena.errors import UsageError
from arena.files import read_bytes
from arena.games.record import Record
from arena.web.rows import Link

MAX_FLOG_BYTES = 128 << 20
_PIECE = 1 << 20


class Flog(Struct):
    """A Fluorine f-log as it was saved. The page reads it, as it does one that is dropped on it."""

    name: str
    text: Raw  # a JSON string, as one `str` of it could take four bytes a character


def read_flog(path: str | os.PathLike[str]) -> Flog:
    data, quoted = read_bytes(path, MAX_FLOG_BYTES), bytearray(b'"')
    pieces = (data[start : start + _PIECE] for start in range(0, len(data), _PIECE))
    # A bot that was killed may have stopped in the middle of a character.
    for text in iterdecode(pieces, "utf-8", "replace"):
        quoted += json.encode(text)[1:-1]
        if len(quoted) > 2 * MAX_FLOG_BYTES:  # escaping JSON at most doubles it
            raise UsageError(f"{path} is not an f-log: it is not text")
    quoted += b'"'
    return Flog(shown_name(os.path.basename(path)), Raw(quoted))


def shown_name(path: str | os.PathLike[str]) -> str:
    """A path need not be UTF-8, but JSON must be."""
    return os.fsencode(path).decode(errors="replace")


def told_apart(record: Record) -> Record:
    """The record, in which different bots that sent the same name go by their commands."""
    players = record.result.players
    named = [
        replace(player, name=player.command)
        if player.command
        and any(player.name == other.name and player.command != other.command for other in players)
        else player
        for player in players
    ]
    return replace(record, result=replace(record.result, players=named))


class WinCount(Struct, frozen=True):
    """The first bot's results in a series against one set of opponents."""

    opponents: str
    won: int = 0
    drawn: int = 0
    lost: int = 0


class Series(Struct):
    """A run of matches, at the one that has `number`, from 1. `more` says that another follows.

    `total` is 0 for a run without end. Once this match is over, `after` has the counts with it in them and,
    if it was the last, `summary` has them in a sentence.
    """

    bot: str
    number: int
    total: int
    more: bool
    before: list[WinCount]
    after: list[WinCount] = []
    summary: str = ""


Role = Literal["host", "person", "spectator"]


class Feed(Struct, omit_defaults=True):
    """The answer to a page's `GET feed`. While it has a `cursor`, the page asks for `feed?after=CURSOR`."""

    record: Record
    # If this continues the page's last feed: how many steps come before its own. It then has no scene.
    start: int | None = None
    live: bool = False
    cursor: str = ""
    # What the match is called, and the way to the list that it is in.
    title: str = ""
    back: Link | None = None
    flogs: list[Flog] = []

    # The rest is for `arena run --view`, whose pages play by themselves.
    role: Role | None = None
    # A person's own seat, and whether it is their move.
    seat: int | None = None
    asked: bool = False
    # The seat of the person whose move it is, where that is no secret.
    waiting_for: int | None = None
    series: Series | None = None
    # Why the run has ended early.
    stopped: str = ""
