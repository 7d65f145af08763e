"""Playing a league's matches, while versions come and go."""

import random
import time
import warnings
from collections import Counter, deque
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from math import inf
from pathlib import Path

import msgspec
from msgspec import structs

from arena.errors import UsageError
from arena.games.interface import Game
from arena.games.seeds import derive_seed
from arena.match.bots import BotSpec
from arena.match.config import MatchConfig
from arena.runner.settings import RunSettings
from arena.runner.versions import VersionChanged, Versions
from arena.stats.openskill import Skills
from arena.store.database import BotVersion, Entry, Store
from arena.store.selection import Selection
from arena.tournament.ladder import next_table
from arena.tournament.leaderboard import openskill_ratings
from arena.tournament.run import BUILTINS_KEY, OnResult, Run, builtins_version

POLL_SECONDS = 0.2


def active_versions(store: Store) -> list[BotVersion]:
    return [version for version in store.entrants() if not version.retired]


@dataclass
class LeaguePlay:
    """One call of `League.run`. The workers start afresh whenever a version is added or retired.

    `on_start` is called each time that they have.
    """

    store: Store
    settings: RunSettings
    sizes: Sequence[int]
    configs: Sequence[MatchConfig]
    games: int | None
    on_result: OnResult
    on_progress: Callable[[int, int], None]
    on_start: Callable[[], None]
    played: int = 0

    @property
    def is_over(self) -> bool:
        return self.games is not None and self.played >= self.games

    def until_the_bots_change(self, versions: Versions) -> None:
        store, active = self.store, active_versions(self.store)
        versions.outputs.update(store.settings().get("outputs", ()))
        bots = dict(_playable(self.settings.config.game, active, versions))
        if len(bots) < min(self.sizes):
            if not self.played:
                raise UsageError(f"a table has {min(self.sizes)} seats, and only {len(bots)} bots can play")
            warnings.warn("too few bots are left for a table: waiting for `arena league add`", stacklevel=2)
            while active_versions(store) == active:
                time.sleep(POLL_SECONDS)
            return
        _delete_oldest_files(store, self.settings.disk_budget * 2**20 / 2)
        seats = max(size for size in self.sizes if size <= len(bots))
        with self.settings.open_runner(versions, list(bots.values()), seats, self.configs) as runner:
            self.on_start()
            run = Run(store, runner, versions, self.settings, store.settings()["seed"], 0, self.on_result)
            run.go_on_with(bots)
            self.on_progress(self.played, self.games or 0)
            try:
                self._play_tables(run, list(bots), active)
            except VersionChanged as error:
                # A bot that has been edited is found again, and left out, when play starts afresh.
                if error.bot == self.settings.config.referee:
                    raise

    def _play_tables(self, run: Run, ids: list[int], active: list[BotVersion]) -> None:
        store, rng = self.store, random.Random(derive_seed(run.seed, f"league {run.matches}"))
        skills, fruitless = openskill_ratings(store), Counter[int]()
        unrated: deque[tuple[tuple[int, ...], range]] = deque()
        changes, is_current = None, True
        while True:
            if changes != (changes := store.outside_changes()):
                is_current = is_current and active_versions(store) == active
            waiting = sum(len(numbers) for _, numbers in unrated)
            if is_current and waiting <= run.window and self.played + waiting < (self.games or inf):
                pending = (id for table, _ in unrated for id in table)
                lineups = next_table(skills, ids, self.sizes, rng, pending, fruitless)
                unrated.append((lineups[0], run.play(lineups, rng.choice(self.configs))))
            elif unrated:
                for entry in run.results(unrated.popleft()[1]):
                    self._rate(entry, skills, fruitless)
                self.on_progress(self.played, max(self.games, self.played) if self.games else 0)
            else:
                return

    def _rate(self, entry: Entry, skills: Skills, fruitless: Counter[int]) -> None:
        self.played += 1
        counts = not entry.unscored and not self.store.is_repeat(entry)
        if counts:
            skills.rate(entry.lineup, [player.rank for player in entry.result.players])
        for id in entry.lineup:
            fruitless[id] = 0 if counts else fruitless[id] + 1


def _playable(game: Game, active: list[BotVersion], versions: Versions) -> Iterator[tuple[int, BotSpec]]:
    """Each with its id. One that is no longer the version that was added sits out, with a warning."""
    for version in active:
        spec, identity = msgspec.convert(version.launch, BotSpec), dict(version.identity)
        try:
            if spec.is_builtin and identity.pop(BUILTINS_KEY) != builtins_version(game, [spec]):
                raise VersionChanged(spec, ["the built-ins"])
            yield version.id, versions.fix(structs.replace(spec, name=version.name), identity).bot
        except VersionChanged as error:
            cause = f"it has changed or moved ({', '.join(error.changes)})"
            warnings.warn(f"{version.name} sits out: {cause}. Add it again, or retire it", stacklevel=2)


def _delete_oldest_files(store: Store, limit: float) -> None:
    """A league never ends, so its old records make way for those of its new versions."""
    excess = store.bytes_kept() - limit
    for number, size in store.match_rows("number, bytes", Selection(), "AND bytes > 0 ORDER BY number"):
        if excess <= 0:
            return
        result = store.existing_entry(number).result
        store.forget_files(number)
        for path in filter(None, [result.replay, *(player.log for player in result.players)]):
            Path(path).unlink(missing_ok=True)
        excess -= size
