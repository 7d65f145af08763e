"""A user's statistics over a batch.

Hooks run in the calling process, on each match played again from its record, in match order. So they
may keep any state, their totals do not depend on the number of workers, and they never hold up a clock.
"""

from collections.abc import Iterable, Sequence

import msgspec

from arena.games.interface import Match
from arena.games.record import Record, Result, Step, resimulate, restart
from arena.match.referee import Played
from arena.tournament.tasks import Fixture


class Hook:
    """Override any of these. `match` is the game's own object: read it, and leave it as it is."""

    def before_all(self) -> None:
        pass

    def before(self, match: Match, result: Result) -> None:
        """`result` says who sits where, since the seats rotate."""

    def step(self, match: Match, step: Step) -> None:
        """`match` is the position in which the replies of `step` are about to be played."""

    def after(self, match: Match, result: Result) -> None:
        pass

    def after_all(self) -> None:
        pass


def show_match(hooks: Sequence[Hook], record: Record) -> None:
    match = restart(record)
    for hook in hooks:
        hook.before(match, record.result)
    for step in resimulate(match, record):
        for hook in hooks:
            hook.step(match, step)
    for hook in hooks:
        hook.after(match, record.result)


def replay_hooks(hooks: Sequence[Hook], records: Iterable[Record]) -> None:
    """Run hooks over matches that have been played already."""
    for hook in hooks:
        hook.before_all()
    for record in records if hooks else ():
        show_match(hooks, record)
    for hook in hooks:
        hook.after_all()


def pack_record(_: Fixture, played: Played) -> bytes:
    return msgspec.json.encode(played.record)


def unpack_record(data: bytes) -> Record:
    return msgspec.json.decode(data, type=Record)
