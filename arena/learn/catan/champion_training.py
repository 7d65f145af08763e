"""`arena train champion`, and the files that it keeps.

champion.safetensors        the weights
champion.state.safetensors  all that `--resume` needs, the log included
champion.csv                the log
"""

import math
from collections.abc import Iterator, Mapping
from pathlib import Path
from time import monotonic
from typing import Any

import msgspec
from msgspec import Struct
from threadpoolctl import threadpool_limits

from arena.bots.catan.champion.network import FILE_NAME, read_file
from arena.errors import UsageError
from arena.files import write_atomic
from arena.games.catan.descriptor import GAME
from arena.games.registry import unknown
from arena.learn.catan.champion_learner import STATE_SHAPES, TABLES, ChampionLearner, first_state
from arena.learn.history import read_run_log, write_log
from arena.learn.requests import Training
from arena.learn.training.workers import Workers, interruption, training_lock, worker_pool

# These made the shipped weights.
ITERATIONS = 192
GAMES = 256

_MOST_GAMES = 65_536
_STATE_NAME = "champion.state.safetensors"
_LOG_NAME = "champion.csv"


class ChampionLogRow(Struct):
    """A line of the log. `error` is the root mean square of the predicted chances from their targets."""

    iteration: int = 0
    games: int = 0
    positions: int = 0
    cpu_seconds: float = 0.0
    error: float = 0.0


class ChampionLog(Struct):
    seed: int
    games_an_iteration: int
    rules_version: int = GAME.rules_version
    log: list[ChampionLogRow] = []

    def latest(self) -> ChampionLogRow:
        return self.log[-1] if self.log else ChampionLogRow()


def train(request: Training) -> Iterator[dict[str, Any]]:
    """Ctrl-C finishes the iteration. The summary is yielded, and then KeyboardInterrupt is raised."""
    if request.bot not in ("champion", "all"):
        raise unknown("bot that learns called", request.bot, ["champion"])
    games = _games(request.settings)
    open_ended = request.forever or request.seconds is not None
    until = request.iterations or (math.inf if open_ended else ITERATIONS)
    deadline = monotonic() + (request.seconds or math.inf)
    request.directory.mkdir(parents=True, exist_ok=True)
    with training_lock(request.directory, "champion"), interruption() as stop:
        learner, history = _resume(request, games) if request.resume else _begin(request, games)
        with worker_pool(min(request.jobs, len(TABLES))) as workers, threadpool_limits(1):
            while history.latest().iteration < until and monotonic() < deadline and not stop.is_set():
                row = _iterate(learner, history, workers)
                _save(request.directory, learner, history)
                of = f" of {until}" if until < math.inf else ""
                request.report(
                    f"@champion: iteration {row.iteration}{of}, {row.games:,} games, error {row.error}"
                )
        if history.log:
            last = msgspec.structs.asdict(history.latest())
            weights = str(request.directory / FILE_NAME)
            yield {"bot": "champion", "iterations": last.pop("iteration"), **last, "weights": weights}
    if stop.is_set():
        raise KeyboardInterrupt


def _games(settings: Mapping[str, str]) -> int | None:
    games = None
    for key, text in settings.items():
        if key.lower() != "games":
            raise unknown("training setting", key, ["games"])
        games = int(text) if text.strip().isdecimal() and len(text) < 10 else 0
        if not 0 < games <= _MOST_GAMES or games % len(TABLES):
            raise UsageError(f"games is a multiple of {len(TABLES)} up to {_MOST_GAMES:,}, not {text!r}")
    return games


def _begin(request: Training, games: int | None) -> tuple[ChampionLearner, ChampionLog]:
    for name in (_STATE_NAME, FILE_NAME, _LOG_NAME):
        if (path := request.directory / name).exists():
            raise UsageError(f"{path} exists: pass --resume to go on, or another --output folder")
    history = ChampionLog(request.seed or 0, games or GAMES)
    return ChampionLearner(first_state(history.seed), history.seed, history.games_an_iteration), history


def _resume(request: Training, games: int | None) -> tuple[ChampionLearner, ChampionLog]:
    path = request.directory / _STATE_NAME
    if not path.exists():
        raise UsageError(f"there is nothing to resume: {path} was not found")
    state, text = read_file(path, STATE_SHAPES)
    history = read_run_log(path, text, ChampionLog, GAME.rules_version)
    if request.seed not in (None, history.seed) or games not in (None, history.games_an_iteration):
        began = f"seed {history.seed} and games={history.games_an_iteration}"
        raise UsageError(f"this run of @champion began with {began}, and can only be resumed so")
    return ChampionLearner(state, history.seed, history.games_an_iteration), history


def _iterate(learner: ChampionLearner, history: ChampionLog, workers: Workers) -> ChampionLogRow:
    before, started = history.latest(), workers.cpu_seconds()
    progress = learner.iterate(before.iteration + 1, workers)
    row = ChampionLogRow(
        iteration=before.iteration + 1,
        games=before.games + history.games_an_iteration,
        positions=before.positions + progress.positions,
        cpu_seconds=round(before.cpu_seconds + workers.cpu_seconds() - started, 2),
        error=round(progress.error, 5),
    )
    history.log.append(row)
    return row


def _save(directory: Path, learner: ChampionLearner, history: ChampionLog) -> None:
    """The state goes first: the other files can be made again from it."""
    network = learner.network()
    write_atomic(
        directory / _STATE_NAME, network.encode(msgspec.json.encode(history).decode(), learner.state)
    )
    origin = msgspec.structs.replace(history, log=history.log[-1:])
    write_atomic(directory / FILE_NAME, network.encode(msgspec.json.encode(origin).decode()))
    write_log(directory / _LOG_NAME, ChampionLogRow, history)
