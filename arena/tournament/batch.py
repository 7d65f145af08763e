"""One table, many times: each seed from every rotation of the seats."""

import time
import warnings
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from itertools import count, islice
from typing import Any

from msgspec import Struct, field, structs

from arena.errors import ArenaError, UsageError
from arena.games.record import Result
from arena.games.registry import DEFAULT_GAME
from arena.games.seeds import derive_seed, draw_seed
from arena.match.bots import BotLike
from arena.runner.executor import Executor
from arena.runner.hooks import Hook, hook_extractor
from arena.runner.settings import Settings, labels
from arena.runner.tasks import Extractor, MatchRequest, Outcome, Task
from arena.store.record_budget import Shelf
from arena.tournament.seating import seat_orders
from arena.tournament.summary import Summary, Tally

__all__ = ["Extractor", "Interrupted", "run_batch"]

# Long enough to hide the cost of a hand-over, and short enough for even load and a live progress bar.
TASK_SECONDS = 0.05
MAX_TASK_MATCHES = 512
# How far the workers may run ahead of a slow match, in tasks a worker. Their outcomes wait in memory.
MAX_LEAD = 64


class Interrupted(KeyboardInterrupt):
    """Ctrl-C during a batch, with the summary of the matches before it."""

    def __init__(self, summary: Summary) -> None:
        self.summary = summary


def run_batch(
    bots: Sequence[BotLike],
    game: str = DEFAULT_GAME,
    *,
    games: int,
    hooks: Sequence[Hook] = (),
    extractors: Sequence[Extractor] = (),
    on_result: Callable[[Result], None] | None = None,
    **keywords: Any,
) -> Summary:
    """Play `games` matches. `on_result` gets each in order; one that went unscored has no players.

    The other keywords are those of `Settings`, and game options.
    """
    if games < 1:
        raise UsageError(f"the number of games must be at least 1, not {games}")
    settings, names = Settings.of(game, keywords), labels(bots)
    seed = draw_seed() if settings.seed is None else settings.seed
    options = settings.typed_options()
    hooks = [*hooks, *(settings.venue.code.hooks() if settings.venue.code else ())]
    if hooks:
        extractors = [
            *extractors,
            hook_extractor(hooks, settings.rules, settings.starter(len(bots), options)),
        ]
    task = Task(settings.venue, [], settings.sends_records, any(each.record for each in extractors))
    task.producers = [each.produce for each in extractors]
    settings.build(bots)
    with settings.prepare(bots, len(bots), [options]) as executor:
        for hook in hooks:
            hook.before_all()
        settings.on_progress(0, games)
        intake = _Intake(Tally(names, seed), settings.shelf(), extractors, on_result)
        fixtures = islice(_fixtures(bots, seed, settings.rules.seed_bits, options, intake.lineups), games)
        try:
            for outcomes in _in_order(executor, task, fixtures, games):
                intake.take(outcomes)
                settings.on_progress(outcomes[-1].number + 1, games)
        except KeyboardInterrupt:
            raise Interrupted(intake.summary()) from None
        summary = intake.summary()
    for hook in hooks:
        hook.after_all()
    return summary


class _Intake(Struct):
    """Everything that happens to a finished match. `lineups` has those of the matches still to come."""

    tally: Tally
    shelf: Shelf | None
    extractors: Sequence[Extractor]
    on_result: Callable[[Result], None] | None
    lineups: deque[Sequence[int]] = field(default_factory=deque)
    warned: bool = False

    def take(self, outcomes: list[Outcome]) -> None:
        for outcome in outcomes:
            lineup = self.lineups.popleft()
            if outcome.error:
                raise outcome.error
            if outcome.record or outcome.logs:
                self._keep(outcome, lineup)
            self.tally.add(outcome, lineup)
            if outcome.products:
                for extractor, product in zip(self.extractors, outcome.products, strict=True):
                    extractor.consume(product)
            if self.on_result:
                self.on_result(outcome.result)

    def _keep(self, outcome: Outcome, lineup: Sequence[int]) -> None:
        """A batch cannot be resumed, so it goes on without the files that it cannot write."""
        try:
            if self.shelf:
                self.shelf.keep(outcome, lineup)
        except ArenaError as error:
            if not self.warned:
                warnings.warn(f"{error}. The batch goes on without those files", stacklevel=2)
            self.warned = True

    def summary(self) -> Summary:
        return structs.replace(
            self.tally.summary(), records_left_out=self.shelf.left_out if self.shelf else 0
        )


def _fixtures(
    bots: Sequence[BotLike], seed: int, bits: int, options: Any, lineups: deque[Sequence[int]]
) -> Iterator[MatchRequest]:
    """Every match in turn. Who sits where, as indices into `bots`, is appended to `lineups`."""
    numbers, seats = count(), len(bots)
    # Rotating copies of one bot would only play the same game again.
    alike = all(bot == bots[0] for bot in bots)
    for sample in count():
        match_seed = derive_seed(seed, f"match {sample}", bits)
        orders = [seat_orders(seats, 0)[sample % seats]] if alike else seat_orders(seats, sample)
        for order in orders:
            lineups.append(order)
            yield MatchRequest(
                next(numbers), bots if alike else [bots[index] for index in order], match_seed, options
            )


def _in_order(
    executor: Executor, task: Task, fixtures: Iterator[MatchRequest], games: int
) -> Iterator[list[Outcome]]:
    """Play the fixtures in tasks that are sized to the pace so far, and yield runs of outcomes in order."""
    early: dict[int, Outcome] = {}
    submitted = finished = delivered = 0
    started = time.perf_counter()
    while delivered < games:
        workers = executor.capacity
        pace = finished / workers / (time.perf_counter() - started + 1e-9)
        size = max(1, int(min(pace * TASK_SECONDS, MAX_TASK_MATCHES, (games - submitted) / workers / 2)))
        while submitted < games and executor.unfinished < 2 * workers * size:
            if submitted - delivered > MAX_LEAD * workers * size:
                break
            chunk = list(islice(fixtures, size))
            executor.submit(structs.replace(task, fixtures=chunk))
            submitted += len(chunk)
        for outcome in executor.collect():
            early[outcome.number] = outcome
            finished += 1
        ready = []
        while delivered in early:
            ready.append(early.pop(delivered))
            delivered += 1
        if ready:
            yield ready
