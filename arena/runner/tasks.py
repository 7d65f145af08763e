"""What is handed to a worker, what comes back, and the playing of it."""

from collections.abc import Callable, Sequence
from typing import Any

from msgspec import Struct

from arena.errors import ArenaError
from arena.games.record import Result
from arena.match.bots import BotSpec
from arena.match.config import MatchConfig
from arena.match.referee import Played, Referee
from arena.match.watchers import Tap, Watcher


class MatchRequest(Struct):
    """A match to be played. `number` is the caller's key for it, and `bots` are by seat."""

    number: int
    config: MatchConfig
    bots: Sequence[BotSpec]
    seed: int
    attempt: int = 1

    def programs(self) -> list[BotSpec]:
        """All that the match starts: its bots that are programs, and an outside referee."""
        return [bot for bot in (*self.bots, self.config.referee) if bot and bot.is_program]


Producer = Callable[[MatchRequest, Played], Any]


class Extractor(Struct, frozen=True):
    """Takes something from each scored match of a batch.

    `produce(request, played)` runs in the worker, so it and its product must pickle. `consume` gets the
    products in this process, in match order. Without `record`, `played.record` may be None.
    """

    produce: Producer
    consume: Callable[[Any], None]
    record: bool = True
    own_seeds: bool = False
    """Each match gets a seed of its own, where a batch would play one seed from every rotation."""


class Wanted(Struct, frozen=True, kw_only=True):
    """What a runner's owner wants of every match, beyond its result.

    send_records:  each record comes back, encoded.
    record:        each match is recorded for the `producers`, which run in the worker on each scored match.
    watchers:     makes those that follow one attempt at a match.
    must_start:    a bot that cannot be started is an error, and not a loss.
    """

    send_records: bool = False
    record: bool = False
    producers: Sequence[Producer] = ()
    watchers: Callable[[MatchRequest], Sequence[Watcher]] | None = None
    must_start: bool = False


class Task(Struct):
    """Matches for one worker to play in a row."""

    requests: list[MatchRequest]
    wanted: Wanted


class Outcome(Struct):
    """How a request ended. `logs` are by seat, and `products` by producer.

    Where `unscored` gives a reason, `result.players` is empty. `error` is set too if the reason is one that
    another attempt would not mend, such as a bot's folder that is gone.
    """

    number: int
    result: Result
    attempts: int = 1
    logs: dict[int, str] = {}
    record: bytes | None = None
    products: Sequence[Any] = ()
    unscored: str | None = None
    error: ArenaError | None = None
    fingerprint: int | None = None


def unscored(request: MatchRequest, reason: str | ArenaError) -> Outcome:
    result = Result(request.config.game.name, request.seed, 0, None, [])
    error = reason if isinstance(reason, ArenaError) else None
    return Outcome(request.number, result, request.attempt, unscored=str(reason), error=error)


def refuse(task: Task, error: ArenaError) -> list[Outcome]:
    return [unscored(request, error) for request in task.requests]


def open_referee(config: MatchConfig, *, keep_bots: bool = True, tap: Tap | None = None) -> Referee:
    if config.referee:
        from arena.match.outside.referee import OutsideReferee

        return OutsideReferee(config)
    if config.code:
        config.code.load()
    return Referee(config.game, config.clock, config.limits, keep_bots=keep_bots, tap=tap)


class Worker:
    """Plays tasks. It keeps its referee from task to task, and so the bots that ask to stay."""

    def __init__(self, referees: Callable[[MatchConfig], Referee] = open_referee) -> None:
        self._referees = referees
        self._current: tuple[MatchConfig, Referee] | None = None

    def close(self) -> None:
        if self._current is not None:
            (_, referee), self._current = self._current, None
            referee.close()

    def play(self, task: Task) -> list[Outcome]:
        wanted, outcomes = task.wanted, []
        record = wanted.record or wanted.send_records
        for request in task.requests:
            position = request.config.position
            try:
                played = self._referee(request.config).play(
                    request.bots,
                    request.seed,
                    request.config.options,
                    record=record,
                    watchers=wanted.watchers(request) if wanted.watchers else (),
                    must_start=wanted.must_start,
                    resume=(position.record, position.turn) if position else None,
                )
                outcomes.append(_outcome(wanted, request, played))
            except ArenaError as error:
                outcomes.append(unscored(request, error))
        return outcomes

    def _referee(self, config: MatchConfig) -> Referee:
        if self._current is not None:
            last, referee = self._current
            if last is config:
                return referee
        if self._current is None or _without_options(last) != _without_options(config):
            self.close()
            referee = self._referees(config)
        self._current = config, referee
        return referee


def _without_options(config: MatchConfig) -> tuple[object, ...]:
    return (
        config.game.name,
        config.game.rules_version,
        config.clock,
        config.limits,
        config.code,
        config.referee,
    )


def _outcome(wanted: Wanted, request: MatchRequest, played: Played) -> Outcome:
    # A person's game is not taken from them and begun again.
    if played.disturbed and not any(bot.is_person(request.config.game) for bot in request.bots):
        return unscored(request, played.disturbed)
    outcome = Outcome(request.number, played.result, request.attempt, played.logs)
    outcome.fingerprint = played.fingerprint
    if wanted.send_records and played.stored is not None:
        from arena.match.records import encode

        outcome.record = encode(played.stored)
    if wanted.producers:
        outcome.products = [produce(request, played) for produce in wanted.producers]
    return outcome
