"""The work that is handed to a worker, what comes back, and the playing of it."""

from collections.abc import Callable, Sequence
from typing import Any

from msgspec import Struct

from arena.errors import ArenaError
from arena.games.interface import Clock, Game
from arena.games.record import Result
from arena.games.registry import find_game
from arena.match.bots import BotLike
from arena.match.referee import Observer, Played, Referee
from arena.process.limits import Limits
from arena.runner.code import Code

DISTURBED = "the machine may have caused a timeout"
WORKER_DIED = "its worker died"


class Venue(Struct, frozen=True):
    """What all the matches of a run have in common."""

    game: str
    clock: Clock = Clock()
    limits: Limits = Limits()
    code: Code | None = None

    def rules(self) -> Game:
        game = find_game(self.game)
        return self.code.extend(game) if self.code else game


class MatchRequest(Struct):
    """A match to be played. `number` is the caller's key for it; `options` are typed."""

    number: int
    bots: Sequence[BotLike]
    seed: int
    options: Any
    attempt: int = 1


Producer = Callable[[MatchRequest, Played], Any]


class Extractor(Struct, frozen=True):
    """Takes something from each scored match of a batch.

    `produce(fixture, played)` runs in the worker, so it and its product must pickle. `consume` gets the
    products in this process, in match order. Without `record`, `played.record` may be None.
    """

    produce: Producer
    consume: Callable[[Any], None]
    record: bool = True


class Task(Struct):
    """Matches for one worker to play in a row.

    With `send_records`, each comes back encoded. Each of `producers` runs in the worker on each scored
    match, and sees its record if `record` or `send_records` is set. `observer` makes one for each attempt.
    """

    venue: Venue
    fixtures: list[MatchRequest]
    send_records: bool = False
    record: bool = False
    producers: Sequence[Producer] = ()
    observer: Callable[[MatchRequest], Observer] | None = None


class Outcome(Struct):
    """How a fixture ended. `metrics` and `logs` are by seat, and `products` by producer.

    Where `unscored` gives a reason, `result.players` is empty. `error` is set too if the reason is one that
    another attempt would not mend, such as a bot's folder that is gone.
    """

    number: int
    result: Result
    attempts: int = 1
    metrics: dict[int, dict[str, float]] = {}
    logs: dict[int, str] = {}
    record: bytes | None = None
    products: Sequence[Any] = ()
    unscored: str | None = None
    error: ArenaError | None = None


def unscored(task: Task, fixture: MatchRequest, reason: str | ArenaError) -> Outcome:
    result = Result(task.venue.game, fixture.seed, 0, None, [])
    error = reason if isinstance(reason, ArenaError) else None
    return Outcome(fixture.number, result, fixture.attempt, unscored=str(reason), error=error)


def refuse(task: Task, error: ArenaError) -> list[Outcome]:
    return [unscored(task, fixture, error) for fixture in task.fixtures]


class Worker:
    """Plays tasks with one referee, so that bots which ask to stay live on from task to task."""

    def __init__(self) -> None:
        self._current: tuple[Venue, Referee] | None = None

    def close(self) -> None:
        if self._current is not None:
            (_, referee), self._current = self._current, None
            referee.close()

    def play(self, task: Task) -> list[Outcome]:
        venue = task.venue
        if self._current is None or self._current[0] != venue:
            self.close()
            self._current = venue, Referee(venue.rules(), venue.clock, venue.limits)
        play, record = self._current[1].play, task.record or task.send_records
        outcomes = []
        for fixture in task.fixtures:
            try:
                observers = [task.observer(fixture)] if task.observer else ()
                played = play(fixture.bots, fixture.seed, fixture.options, record=record, observers=observers)
                outcomes.append(_outcome(task, fixture, played))
            except ArenaError as error:
                outcomes.append(unscored(task, fixture, error))
        return outcomes


def _outcome(task: Task, fixture: MatchRequest, played: Played) -> Outcome:
    if played.disturbed:
        return unscored(task, fixture, DISTURBED)
    outcome = Outcome(fixture.number, played.result, fixture.attempt, played.metrics, played.logs)
    if task.send_records and played.record is not None:
        from arena.match.records import encode

        outcome.record = encode(played.record)
    if task.producers:
        outcome.products = [produce(fixture, played) for produce in task.producers]
    return outcome
