"""What the viewer's page is sent, and how a record is cut down to what somebody may see."""

from collections.abc import Collection

import msgspec
from msgspec import Raw, Struct
from msgspec.structs import replace

from arena.games.interface import Fault
from arena.games.record import Record, Reply, Step
from arena.games.scene import Scene

HIDDEN_SEED = -1


class Flog(Struct):
    """A Fluorine f-log as it was saved. The page reads it, as it does one that is dropped on it."""

    name: str
    text: str


class Tally(Struct):
    """The first bot's results against one table of opponents."""

    opponents: str
    won: int = 0
    drawn: int = 0
    lost: int = 0


class Series(Struct):
    """A run of matches. `number` counts from 1, and `tallies` cover the matches before that one."""

    bot: str
    number: int
    tallies: list[Tally]
    more: bool


class Feed(Struct, omit_defaults=True):
    """The answer to a page's `GET feed`.

    The record's steps are those from `start` on. While there is a `cursor`, the page asks for more with
    `GET feed?after=CURSOR`. `seat` is the viewer's own, and `asked` says that it is their move.
    """

    record: Record
    start: int = 0
    live: bool = False
    cursor: str = ""
    seat: int | None = None
    asked: bool = False
    series: Series | None = None
    flogs: list[Flog] = []


def redacted(record: Record, own: Collection[int] = (), *, revealed: bool = False) -> Record:
    """A record for the owner of some seats, without the others' commands, stderr, notes and fault text.

    Unless it is `revealed`, the seed goes too, as do the others' secrets and replies.
    """
    players = [
        replace(player, log=None)
        if player.seat in own
        else replace(player, command="", log=None, fault=_without_text(player.fault))
        for player in record.result.players
    ]
    seed = record.result.seed if revealed else HIDDEN_SEED
    return replace(
        record,
        result=replace(record.result, seed=seed, replay=None, players=players),
        greetings=_replies_for(own, record.greetings, revealed),
        scene=record.scene if revealed else _scene_for(own, record.scene),
        steps=[
            Step(
                step.turn,
                _replies_for(own, step.replies, revealed),
                step.changes if revealed else _scene_for(own, step.changes),
            )
            for step in record.steps
        ],
        stderr=[text if seat in own else "" for seat, text in enumerate(record.stderr)],
    )


def _without_text(fault: Fault | None) -> Fault | None:
    return fault and replace(fault, detail="")


def _replies_for(own: Collection[int], replies: list[Reply], revealed: bool) -> list[Reply]:
    def public(reply: Reply) -> Reply:
        # An unreadable or illegal line is the text of a fault.
        text = reply.text if revealed and reply.fault is None else None
        return Reply(reply.seat, text, reply.ms, _without_text(reply.fault))

    return [reply if reply.seat in own else public(reply) for reply in replies]


def _scene_for(own: Collection[int], scene: Raw) -> Raw:
    parts = msgspec.json.decode(scene, type=dict[str, Raw])
    if "private" not in parts:
        return scene
    private: Scene = msgspec.json.decode(parts["private"]) or {}
    kept = {str(seat): private[str(seat)] for seat in own if str(seat) in private}
    return Raw(msgspec.json.encode({**parts, "private": kept}))
