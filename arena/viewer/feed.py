"""What the viewer's page is sent, and how a record is cut down to what somebody may see."""

import os
from collections.abc import Collection

from msgspec import Struct
from msgspec.structs import replace

from arena.files import read_bytes
from arena.games.record import Record
from arena.viewer.redaction import Redactor, public_stop, replies_for, scene_for, without_text

HIDDEN_SEED = -1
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
    """The first bot's results against one table of opponents."""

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
    plays by itself a match that is `live`, or one with `autoplay`.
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


def redacted(record: Record, own: Collection[int] = (), *, revealed: bool = False) -> Record:
    """A record for the owner of some seats, without the others' commands, stderr, notes and fault text.

    Unless it is `revealed`, the seed goes too, and the steps are those that a `Redactor` shows. That takes
    them all, from the first.
    """
    players = [
        replace(player, log=None)
        if player.seat in own
        else replace(player, command="", log=None, fault=without_text(player.fault))
        for player in record.result.players
    ]
    if revealed:
        seed, scene = record.result.seed, record.scene
        steps = [
            replace(step, replies=replies_for(own, step.replies, revealed=True)) for step in record.steps
        ]
    else:
        seed, scene, redactor = HIDDEN_SEED, scene_for(own, record.scene), Redactor(record, own)
        steps = [shown for step in record.steps for shown in redactor.see(step)] + redactor.flush()
        if public_stop(record.result.game):
            players = [player if player.seat in own else replace(player, time_ms=None) for player in players]
    return replace(
        record,
        result=replace(record.result, seed=seed, replay=None, players=players),
        greetings=replies_for(own, record.greetings, revealed=revealed),
        scene=scene,
        steps=steps,
        stderr=[text if seat in own else "" for seat, text in enumerate(record.stderr)],
    )
