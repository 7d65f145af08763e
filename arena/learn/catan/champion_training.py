"""The trainer of @champion."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any, Self

import msgspec

from arena.bots.catan.champion.network import WEIGHTS, Array
from arena.errors import UsageError
from arena.games.catan.descriptor import GAME
from arena.learn.catan.champion_learner import STATE_SHAPES, TABLES, ChampionLearner, first_state
from arena.learn.training.trainer import RunLog, Trainer
from arena.learn.training.workers import Workers

# The games of an iteration in the run that made the shipped weights.
GAMES = 256
_MOST_GAMES = 65_536


class ChampionLogRow(msgspec.Struct):
    """A line of the log. `error` is the root mean square of the predicted chances from their targets."""

    iteration: int = 0
    games: int = 0
    positions: int = 0
    cpu_seconds: float = 0.0
    error: float = 0.0


class ChampionLog(RunLog[ChampionLogRow]):
    games_an_iteration: int

    def latest(self) -> ChampionLogRow:
        return self.log[-1] if self.log else ChampionLogRow()


def _games(text: str) -> str:
    games = int(text) if text.isdecimal() and len(text) < 10 else 0
    if not 0 < games <= _MOST_GAMES or games % len(TABLES):
        raise UsageError(f"games is a multiple of {len(TABLES)} up to {_MOST_GAMES:,}, not {text!r}")
    return str(games)


class ChampionTrainer(Trainer):
    bot, budget, most_jobs = "champion", 192, len(TABLES)
    setting_readers = {"games": _games}
    history: ChampionLog

    def __init__(self, state: dict[str, Array], history: ChampionLog) -> None:
        self._learner = ChampionLearner(state, history.seed, history.games_an_iteration)
        self.history, self.settings = history, {"games": str(history.games_an_iteration)}

    @classmethod
    def start(cls, bot: str, seed: int, settings: Mapping[str, str]) -> Self:
        games = int(settings.get("games", GAMES))
        return cls(first_state(seed), ChampionLog(games, seed=seed, rules_version=GAME.rules_version))

    @classmethod
    def resume(cls, bot: str, checkpoint: Path) -> Self:
        state, metadata = WEIGHTS.read(checkpoint, STATE_SHAPES)
        return cls(state, ChampionLog.read(checkpoint, metadata, GAME.rules_version))

    @property
    def iteration(self) -> int:
        return self.history.latest().iteration

    def iterate(self, workers: Workers) -> None:
        before, started = self.history.latest(), workers.cpu_seconds()
        progress = self._learner.iterate(before.iteration + 1, workers)
        self.history.log.append(
            ChampionLogRow(
                iteration=before.iteration + 1,
                games=before.games + self.history.games_an_iteration,
                positions=before.positions + progress.positions,
                cpu_seconds=round(before.cpu_seconds + workers.cpu_seconds() - started, 2),
                error=round(progress.error, 5),
            )
        )

    def checkpoint(self) -> bytes:
        return self._learner.network().encode(self.history, self._learner.state)

    def weights(self) -> bytes:
        origin = msgspec.structs.replace(self.history, log=self.history.log[-1:])
        return self._learner.network().encode(origin, {})

    def progress(self) -> str:
        return f"{self.history.latest().games:,} games, error {self.history.latest().error}"

    def summary(self) -> dict[str, Any]:
        figures = msgspec.structs.asdict(self.history.latest())
        del figures["iteration"]
        return figures
