"""One table, many times: each seed from every rotation of the seats."""

import warnings
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack
from functools import partial
from itertools import count, islice
from typing import Any

from msgspec import Struct, field, structs

from arena.errors import ArenaError, UsageError
from arena.games.record import Result
from arena.games.seeds import draw_seed
from arena.match.bots import BotLike, BotSpec, labels, specs_of
from arena.match.config import MatchConfig
from arena.match.watchers import Hook
from arena.runner.hooks import hook_extractor
from arena.runner.run_files import RunFiles
from arena.runner.settings import RunSettings
from arena.runner.tasks import Extractor, MatchRequest, Outcome
from arena.tournament.seating import seat_orders
from arena.tournament.summary import Summariser, Summary

__all__ = ["Extractor", "Interrupted", "run_batch"]


class Interrupted(KeyboardInterrupt):
    """Ctrl-C during a batch, with the summary of the matches before it."""

    def __init__(self, summary: Summary) -> None:
        self.summary = summary


def run_batch(
    bots: Sequence[BotLike],
    game: str | None = None,
    *,
    games: int,
    hooks: Sequence[Hook] = (),
    extractors: Sequence[Extractor] = (),
    on_result: Callable[[Result], None] | None = None,
    **keywords: Any,
) -> Summary:
    """Play `games` matches. `on_result` gets each in order; one that went unscored has no players.

    The other keywords are those of `RunSettings` and `MatchConfig.of`, and game options.
    """
    if games < 1:
        raise UsageError(f"the number of games must be at least 1, not {games}")
    settings, specs = RunSettings.of(game, keywords, bots), specs_of(bots)
    config, seed = settings.config, draw_seed() if settings.seed is None else settings.seed
    configs = settings.configs([len(specs)])
    hooks = [*hooks, *(config.code.hooks() if config.code else ())]
    if hooks:
        start = None if config.position else partial(config.start, len(specs))
        extractors = [*extractors, hook_extractor(hooks, config.game, start)]
    with ExitStack() as stack:
        versions = stack.enter_context(settings.versions())
        specs = [fixed.bot for fixed in versions.fix_all(specs)]
        runner = stack.enter_context(settings.open_runner(versions, specs, len(specs), configs, extractors))
        for hook in hooks:
            hook.before_all()
        settings.on_progress(0, games)
        intake = _Intake(
            Summariser(config.game.name, labels(specs), seed), settings.files(), extractors, on_result
        )
        own_seeds = any(extractor.own_seeds for extractor in extractors)
        requests = _requests(configs, specs, seed, own_seeds, intake.lineups)
        try:
            for outcomes in runner.in_order(islice(requests, games)):
                intake.take(outcomes)
                settings.on_progress(outcomes[-1].number + 1, games)
        except KeyboardInterrupt:
            raise Interrupted(intake.summary()) from None
        summary = intake.summary()
    if not summary.matches:
        raise ArenaError(f"no match could be scored: {outcomes[-1].unscored}")
    for hook in hooks:
        hook.after_all()
    return summary


class _Intake(Struct):
    """Everything that happens to a finished match. `lineups` has those of the matches still to come."""

    summariser: Summariser
    files: RunFiles | None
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
            self.summariser.add(outcome, lineup)
            if outcome.products:
                for extractor, product in zip(self.extractors, outcome.products, strict=True):
                    extractor.consume(product)
            if self.on_result:
                self.on_result(outcome.result)

    def _keep(self, outcome: Outcome, lineup: Sequence[int]) -> None:
        """A batch cannot be resumed, so it goes on without the files that it cannot write."""
        try:
            if self.files:
                self.files.keep(outcome, lineup)
        except ArenaError as error:
            if not self.warned:
                warnings.warn(f"{error}. The batch goes on without those files", stacklevel=2)
            self.warned = True

    def summary(self) -> Summary:
        return structs.replace(
            self.summariser.summary(), records_left_out=self.files.left_out if self.files else 0
        )


def _requests(
    configs: Sequence[MatchConfig],
    bots: Sequence[BotSpec],
    seed: int,
    own_seeds: bool,
    lineups: deque[Sequence[int]],
) -> Iterator[MatchRequest]:
    """Every match in turn. Who sits where, as indices into `bots`, is appended to `lineups`."""
    numbers, seats = count(), len(bots)
    # Rotating copies of one bot would only play the same game again.
    alike = all(bot == bots[0] for bot in bots)
    for sample in count():
        config = configs[sample % len(configs)]
        match_seed = config.seed_for(seed, sample)
        orders = [seat_orders(seats, 0)[sample % seats]] if alike else seat_orders(seats, sample)
        for order in orders:
            lineups.append(order)
            number = next(numbers)
            if own_seeds:
                match_seed = config.seed_for(seed, number)
            yield MatchRequest(number, config, bots if alike else [bots[i] for i in order], match_seed)
