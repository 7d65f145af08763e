"""The settings that batches, tournaments, comparisons and tuning share, and the checks before a run."""

import math
import os
import warnings
from collections.abc import Callable, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass, fields
from itertools import product
from pathlib import Path
from typing import Any, Self

from arena.errors import UsageError
from arena.games.record import game_of
from arena.games.registry import plain
from arena.match.bots import BotLike, BotSpec
from arena.match.config import MatchConfig, StartingPosition
from arena.runner import machine
from arena.runner.executor import Executor, InProcess
from arena.runner.run_files import RunFiles
from arena.runner.runner import Runner
from arena.runner.tasks import Extractor, Outcome, Wanted, open_referee
from arena.runner.versions import Versions

DISK_BUDGET_MB = 1024


def _report_failure(outcome: Outcome) -> None:
    warnings.warn(f"a match is played again: {outcome.unscored}", stacklevel=2)


def config_and_book(
    bots: Sequence[BotLike], game: str | None, keywords: dict[str, Any]
) -> tuple[MatchConfig, list[StartingPosition]]:
    """From the keywords of `MatchConfig.of`, with `book` and `turn`. A book brings its game and options."""
    book, turn = keywords.pop("book", None), keywords.pop("turn", None)
    config = MatchConfig.for_bots(bots, game, **keywords)
    if book is None and turn is None:
        return config, []
    if not book or turn is None or turn < 1:
        raise UsageError("--from RECORDS and --turn T go together, and T is 1 or more")
    if config.referee:
        raise UsageError("--from cannot apply under --referee: Arena sees only the result")
    if config.options != config.game.options():
        raise UsageError("--from takes the game's options from the records: leave them out")
    from arena.match.book import read_book

    positions = read_book(book, turn)
    recorded = game_of(positions[0].record)
    if game is not None and config.game.name != recorded.name:
        raise UsageError(f"the records are of {recorded.name}, not {game}: leave out --game")
    return MatchConfig.of(recorded, **keywords).at(positions[0]), positions


@dataclass(frozen=True, kw_only=True)
class RunSettings:
    """The keywords of every function that plays many matches. The rest go to `MatchConfig.of`.

    `positions` is the book that the keywords `book` and `turn` name, if any.
    `on_progress` is called with the number of matches finished and the most that there will be.
    """

    config: MatchConfig
    positions: Sequence[StartingPosition] = ()
    seed: int | None = None
    replay_directory: str | os.PathLike[str] | None = None
    keep_records: bool = True
    disk_budget: float = DISK_BUDGET_MB
    jobs: int | None = None
    pin: bool = False
    cluster: str | None = None
    on_progress: Callable[[int, int], None] = lambda done, total: None

    @classmethod
    def of(cls, game: str | None, keywords: Mapping[str, Any], bots: Sequence[BotLike] = ()) -> Self:
        names = {each.name for each in fields(cls)} - {"config", "positions"}
        rest = {key: value for key, value in keywords.items() if key not in names}
        config, positions = config_and_book(bots, game, rest)
        return cls(
            config=config,
            positions=positions,
            **{key: plain(value) for key, value in keywords.items() if key in names},
        )

    def __post_init__(self) -> None:
        if self.jobs is not None and self.jobs not in range(1, machine.MAX_JOBS + 1):
            raise UsageError(f"jobs must be from 1 to {machine.MAX_JOBS}, not {self.jobs}")
        if not 0 <= self.disk_budget < 2**40:
            raise UsageError(f"the disk budget must be a number of megabytes, not {self.disk_budget}")
        if self.cluster and (self.pin or self.jobs):
            raise UsageError(
                "a cluster's workers set how many matches run at once: leave out --jobs and --pin"
            )

    def configs(
        self, sizes: Sequence[int], option_sets: Sequence[Mapping[str, Any]] = ()
    ) -> list[MatchConfig]:
        """The conditions that the run's tables go through in turn, checked for tables of these sizes."""
        if self.positions:
            return self._book_for(sizes, option_sets)
        configs = [self.config.with_options(each) for each in option_sets] or [self.config]
        for config, seats in product(configs, sizes):
            config.thinkers(seats)
        return configs

    def _book_for(self, sizes: Sequence[int], option_sets: Sequence[object]) -> list[MatchConfig]:
        if option_sets or len(sizes) > 1:
            raise UsageError(
                "--from takes the options and the seats from the records: give no sets of either"
            )
        fitting = [self.config.at(each) for each in self.positions if each.seats == sizes[0]]
        if not fitting:
            raise UsageError(f"the records have {self.positions[0].seats} seats, and a table here {sizes[0]}")
        if others := len(self.positions) - len(fitting):
            warnings.warn(
                f"the book leaves out {others} records that do not have {sizes[0]} seats", stacklevel=2
            )
        return fitting

    def files(self, used: int = 0, forget: Callable[[int], None] = lambda number: None) -> RunFiles | None:
        directory = self.replay_directory
        return None if directory is None else RunFiles(directory, self.disk_budget, used, forget)

    def versions(self, keep_in: Path | None = None) -> closing[Versions]:
        return closing(Versions(self.config.limits, self.replay_directory, keep_in))

    def open_runner(
        self,
        versions: Versions,
        bots: Sequence[BotSpec],
        seats: int,
        configs: Sequence[MatchConfig],
        extractors: Sequence[Extractor] = (),
    ) -> Runner:
        """Find out before the first match what would spoil the run, and return what will play it.

        The bots are those that `versions` has fixed.
        """
        jobs = self._jobs(bots, seats, configs)
        with open_referee(self.config) as referee:
            for bot in dict.fromkeys(bots):
                referee.try_start(bot, configs[0].options)
        if self.config.referee:
            if any(bot.own_clock for bot in bots):
                raise UsageError("a bot's own clock cannot apply under --referee: the clock is the referee's")
            versions.watch_referee(self.config.referee)
        versions.excuse_changes(bots)
        wanted = Wanted(
            send_records=self.keep_records and self.replay_directory is not None and self.disk_budget > 0,
            record=any(each.record for each in extractors),
            producers=[each.produce for each in extractors],
        )
        return Runner(
            self._executor(jobs), wanted, _report_failure if self.config.referee else lambda _: None, versions
        )

    def _jobs(self, bots: Sequence[BotSpec], seats: int, configs: Sequence[MatchConfig]) -> int:
        game, copies = self.config.game, math.ceil(seats / len(bots))
        processes = min(seats, copies * sum(bot.is_program for bot in bots))
        thinkers = min(processes, configs[0].thinkers(seats))
        has_person = not self.config.referee and any(bot.is_person(game) for bot in bots)
        if has_person and (self.cluster or self.pin or (self.jobs or 1) > 1):
            raise UsageError("a person plays one match at a time: leave out --jobs, --pin and --cluster")
        # A worker would play a copy of a player object, and what that copy learnt would be lost.
        stays_here = has_person or any(bot.player is not None for bot in bots)
        jobs = int(self.jobs or (1 if stays_here else machine.default_jobs(thinkers)))
        machine.reserve_descriptors(jobs, processes)
        return jobs

    def _executor(self, jobs: int) -> Executor:
        if self.cluster:
            from arena.runner.cluster import Cluster

            return Cluster(self.cluster)
        if jobs == 1 and not self.pin:
            return InProcess()
        from arena.runner.pool import ProcessPool

        return ProcessPool(jobs, machine.pin_sets(jobs) if self.pin else ())
