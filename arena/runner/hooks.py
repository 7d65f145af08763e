"""A user's statistics over a batch.

Hooks run in the calling process, on each match once it is over, in match order. So they
may keep any state, their totals do not depend on the number of workers, and they never hold up a clock.
"""

from collections.abc import Callable, Iterable, Sequence

import msgspec

from arena.games.interface import Game, Match, load
from arena.games.record import Record, Result, game_of, resimulate, restart
from arena.match.referee import Played
from arena.match.watchers import Hook
from arena.runner.tasks import Extractor, MatchRequest


def _show(hooks: Sequence[Hook], record: Record) -> None:
    match = restart(record)
    for hook in hooks:
        hook.before(match, record.result)
    for step in load(game_of(record).each_move or resimulate)(match, record):
        for hook in hooks:
            hook.step(match, step)
    for hook in hooks:
        hook.after(match, record.result)


def replay_hooks(hooks: Sequence[Hook], records: Iterable[Record]) -> None:
    """Run hooks over matches that have been played already."""
    for hook in hooks:
        hook.before_all()
    for record in records if hooks else ():
        _show(hooks, record)
    for hook in hooks:
        hook.after_all()


def hook_extractor(hooks: Sequence[Hook], game: Game, start: Callable[[int], Match] | None) -> Extractor:
    """What shows a batch's matches to hooks. `start` makes a seed's match as it begins, if the seed says.

    The finished match of a `picklable` game is sent as it is, unless a hook wants the steps.
    """
    if _overridden(hooks, "step") or not game.picklable or start is None:
        return Extractor(_pack_record, lambda data: _show(hooks, msgspec.json.decode(data, type=Record)))
    early = _overridden(hooks, "before")

    def show_ends(ending: tuple[Match, Result]) -> None:
        match, result = ending
        for hook in early:
            hook.before(start(result.seed), result)
        for hook in hooks:
            hook.after(match, result)

    return Extractor(_ending, show_ends, record=False)


def _overridden(hooks: Sequence[Hook], name: str) -> list[Hook]:
    return [
        hook for hook in hooks if getattr(getattr(hook, name), "__func__", None) is not getattr(Hook, name)
    ]


def _pack_record(_: MatchRequest, played: Played) -> bytes:
    return msgspec.json.encode(played.record)


def _ending(_: MatchRequest, played: Played) -> tuple[Match | None, Result]:
    return played.match, played.result
