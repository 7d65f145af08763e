"""The settings that batches, tournaments, comparisons and tuning share, and the checks before a run."""

import math
import os
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, fields
from functools import cached_property
from typing import Any, Self, TypeGuard

from arena.errors import UsageError
from arena.games.interface import Clock, Game, Match, Setup
from arena.games.registry import DEFAULT_GAME, find_game, parse_options, plain
from arena.match.bots import Bot, BotLike, build, resolve
from arena.match.referee import Referee
from arena.process.limits import Limits
from arena.runner import machine
from arena.runner.code import read_code
from arena.runner.executor import Executor, InProcess
from arena.runner.tasks import Venue
from arena.store.record_budget import Shelf

DISK_BUDGET_MB = 1024


@dataclass(frozen=True, kw_only=True)
class Settings:
    """Keywords of every function that plays many matches. Any other keyword is a game option.

    `on_progress` is called with the number of matches finished and the most that there will be.
    """

    game: str = DEFAULT_GAME
    seed: int | None = None
    options: Mapping[str, Any] = field(default_factory=dict)
    turn_timeout: float | None = 2.0
    init_timeout: float | None = 30.0
    time_bank: float = 0.0
    memory: int | None = 4096
    sandbox: bool = False
    runtimes: Sequence[str] = ()
    replay_directory: str | os.PathLike[str] | None = None
    keep_records: bool = True
    disk_budget: float = DISK_BUDGET_MB
    jobs: int | None = None
    pin: bool = False
    cluster: str | None = None
    code: str | os.PathLike[str] | None = None
    on_progress: Callable[[int, int], None] = lambda done, total: None

    @classmethod
    def of(cls, game: str, keywords: Mapping[str, Any]) -> Self:
        names = {each.name for each in fields(cls)} - {"options"}
        known = {key: plain(value) for key, value in keywords.items() if key in names}
        options = {key: value for key, value in keywords.items() if key not in names}
        return cls(game=game, options={**(options.pop("options", None) or {}), **options}, **known)

    def __post_init__(self) -> None:
        if self.jobs is not None and not 1 <= self.jobs <= machine.MAX_JOBS:
            raise UsageError(f"jobs must be from 1 to {machine.MAX_JOBS}, not {self.jobs}")
        if not 0 <= self.disk_budget < 2**40:
            raise UsageError(f"the disk budget must be a number of megabytes, not {self.disk_budget}")
        if self.cluster and (self.pin or self.jobs):
            raise UsageError(
                "a cluster's workers set how many matches run at once: leave out --jobs and --pin"
            )

    @cached_property
    def venue(self) -> Venue:
        clock = Clock(self.turn_timeout, self.init_timeout, self.time_bank)
        limits = Limits(self.memory, self.sandbox, tuple(self.runtimes))
        return Venue(
            find_game(self.game).name, clock, limits, None if self.code is None else read_code(self.code)
        )

    @cached_property
    def rules(self) -> Game:
        return self.venue.rules()

    @property
    def sends_records(self) -> bool:
        return self.keep_records and self.replay_directory is not None and self.disk_budget > 0

    def typed_options(self, changes: Mapping[str, Any] | None = None) -> Any:
        return parse_options(self.rules, {**self.options, **(changes or {})})

    def shelf(self, used: int = 0, forget: Callable[[int], None] = lambda number: None) -> Shelf | None:
        directory = self.replay_directory
        return None if directory is None else Shelf(directory, self.disk_budget, used, forget)

    def build(self, bots: Sequence[BotLike]) -> None:
        for bot in distinct_commands(bots):
            build(bot, self.venue.limits)

    def prepare(self, bots: Sequence[BotLike], seats: int, option_sets: Sequence[Any]) -> Executor:
        """Find out before the first match what would spoil the run, and return where to play it."""
        entrants = [resolve(self.rules, bot) for bot in bots]
        copies = math.ceil(seats / len(bots))
        processes = min(seats, copies * sum(entrant.launch is not None for entrant in entrants))
        # Starting a match shows how many seats are asked at once, and whether it can be played at all.
        thinkers = min(processes, max(len(self.starter(seats, each)(0).to_move()) for each in option_sets))
        has_person = any(entrant.external or self._is_interactive(entrant.command) for entrant in entrants)
        if has_person and (self.cluster or self.pin or (self.jobs or 1) > 1):
            raise UsageError("a person plays one match at a time: leave out --jobs, --pin and --cluster")
        # A worker would play a copy of a player object, and what that copy learnt would be lost.
        stays_here = has_person or not all(map(is_typed, bots))
        jobs = self.jobs or (1 if stays_here else machine.default_jobs(thinkers))
        machine.reserve_descriptors(jobs, processes)
        with Referee(self.rules, self.venue.clock, self.venue.limits) as referee:
            for bot in distinct_commands(bots):
                referee.try_start(bot, option_sets[0])
        return self._executor(jobs)

    def starter(self, seats: int, options: Any) -> Callable[[int], Match]:
        """A function from a seed to its match, with nobody seated."""
        allowed = self.rules.seats
        if seats not in allowed:
            span = f"{allowed[0]} to {allowed[-1]}" if len(allowed) > 1 else allowed[0]
            raise UsageError(f"a {self.rules.name} table seats {span}, not {seats}")
        start = self.rules.starter()
        return lambda seed: start(Setup(seats, seed, options, self.venue.clock))

    def _is_interactive(self, command: str) -> bool:
        name = command.partition(":")[0].lower()
        people = [builtin for builtin in self.rules.builtins if builtin.interactive]
        return any(name == f"@{alias}".lower() for each in people for alias in (each.name, *each.aliases))

    def _executor(self, jobs: int) -> Executor:
        if self.cluster:
            from arena.runner.cluster import Cluster

            return Cluster(self.cluster)
        if jobs == 1 and not self.pin:
            return InProcess()
        from arena.runner.pool import ProcessPool

        return ProcessPool(jobs, machine.pin_sets(jobs) if self.pin else ())


def is_typed(bot: BotLike) -> TypeGuard[str | os.PathLike[str] | Bot]:
    """Whether it is a BOT as it can be typed, and not a player object."""
    return isinstance(bot, str | os.PathLike | Bot)


def distinct_commands(bots: Sequence[BotLike]) -> list[BotLike]:
    return list(dict.fromkeys(filter(is_typed, bots)))


def command_of(bot: BotLike) -> str:
    if is_typed(bot):
        return os.fsencode(bot.command if isinstance(bot, Bot) else bot).decode(errors="replace")
    return type(bot).__name__


def labels(bots: Sequence[BotLike]) -> list[str]:
    """A distinct name for each bot. The name that it sends would not tell two versions of it apart."""
    if isinstance(bots, str):
        raise UsageError("pass the bots as a list, such as ['./bot1', './bot2']")
    names: dict[str, None] = {}
    for bot in bots:
        name = first = (not isinstance(bot, os.PathLike) and getattr(bot, "name", None)) or command_of(bot)
        copy = 1
        while name in names:
            copy += 1
            name = f"{first} #{copy}"
        names[name] = None
    return list(names)
