"""Runs trainers until they are done or stopped, and keeps their files.

BOT.safetensors        the weights to play with
BOT.state.safetensors  the checkpoint: all that `--resume` needs, the log included
BOT.csv, BOT.png       the log, and its curves
"""

import csv
import io
import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field
from pathlib import Path
from time import monotonic
from typing import Any

import msgspec
from threadpoolctl import threadpool_limits

from arena.errors import UsageError
from arena.files import write_atomic
from arena.games.registry import unknown
from arena.learn.guards import exclusive, signals_held
from arena.learn.training.trainer import Trainer
from arena.learn.training.workers import Workers, worker_pool

SAVE_EVERY_SECONDS = 5.0
# Without an end, several bots take turns of this many iterations.
ROUND = 100
_CHECKPOINT, _WEIGHTS, _LOG, _PLOT = _SUFFIXES = (".state.safetensors", ".safetensors", ".csv", ".png")


@dataclass(frozen=True, kw_only=True)
class Training:
    """What `arena train` was asked to do.

    `iterations` is the count to reach, resumed ones included, and `seconds` limits each bot in this run;
    with neither, and not `forever`, each bot has its own budget. A `seed` of None is 0, or the resumed
    run's. `report` takes a line of progress.
    """

    directory: Path
    seed: int | None = None
    iterations: int | None = None
    seconds: float | None = None
    forever: bool = False
    jobs: int = 1
    resume: bool = False
    settings: Mapping[str, str] = field(default_factory=dict)
    report: Callable[[str], None] = lambda line: None

    def path(self, bot: str, suffix: str) -> Path:
        return self.directory / (bot + suffix)


def train(bots: Mapping[str, type[Trainer]], request: Training) -> Iterator[dict[str, Any]]:
    """Train each bot in turn, and yield a JSON object about it.

    Ctrl-C finishes the iteration. The runs are saved and yielded, and then it takes effect.
    """
    settings = {bot: _read_settings(kind, request.settings) for bot, kind in bots.items()}
    if request.resume and not any(request.path(bot, _CHECKPOINT).exists() for bot in bots):
        missing = request.path(next(iter(bots)), _CHECKPOINT)
        raise UsageError(f"there is nothing to resume: {missing} was not found")
    request.directory.mkdir(parents=True, exist_ok=True)
    with ExitStack() as stack:
        for bot in bots:
            refusal = f"@{bot} is already being trained in {request.directory}"
            stack.enter_context(exclusive(request.path(f".{bot}", ".lock"), refusal))
        _refuse_overwriting(request, list(bots))
        stop = stack.enter_context(signals_held())
        trainers = [_open(request, bot, kind, settings[bot]) for bot, kind in bots.items()]
        workers = stack.enter_context(worker_pool(min(request.jobs, *(t.most_jobs for t in trainers))))
        stack.enter_context(threadpool_limits(1))  # PyTorch's OpenMP threads as well as BLAS's
        while request.forever and not stop:
            for trainer in trainers:
                _advance(trainer, trainer.iteration + ROUND, request, workers, stop)
        for trainer in trainers:
            budget = trainer.budget if request.seconds is None else math.inf
            _advance(trainer, request.iterations or budget, request, workers, stop)
            if trainer.history.log:
                _plot(request, trainer.bot, [trainer])
                weights = str(request.path(trainer.bot, _WEIGHTS))
                yield {
                    "bot": trainer.bot,
                    "iterations": trainer.iteration,
                    **trainer.summary(),
                    "weights": weights,
                }
        if len(trainers) > 1:
            _plot(request, "all", [trainer for trainer in trainers if trainer.history.log])


def _read_settings(kind: type[Trainer], typed: Mapping[str, str]) -> dict[str, str]:
    for key in typed:
        if key.lower() not in kind.setting_readers:
            raise unknown("training setting", key, kind.setting_readers)
    return {key.lower(): kind.setting_readers[key.lower()](text.strip()) for key, text in typed.items()}


def _refuse_overwriting(request: Training, bots: Sequence[str]) -> None:
    resumed = [bot for bot in bots if request.resume and request.path(bot, _CHECKPOINT).exists()]
    for path in (request.path(bot, suffix) for bot in bots if bot not in resumed for suffix in _SUFFIXES):
        if path.exists():
            raise UsageError(f"{path} exists: pass --resume to go on, or another --output folder")


def _open(request: Training, bot: str, kind: type[Trainer], settings: Mapping[str, str]) -> Trainer:
    checkpoint = request.path(bot, _CHECKPOINT)
    if not checkpoint.exists():
        return kind.start(bot, request.seed or 0, settings)
    trainer = kind.resume(bot, checkpoint)
    if request.seed not in (None, trainer.history.seed) or not settings.items() <= trainer.settings.items():
        terms = [f"seed {trainer.history.seed}", *map("=".join, trainer.settings.items())]
        raise UsageError(f"this run of @{bot} began with {' and '.join(terms)}, and can only be resumed so")
    return trainer


def _advance(
    trainer: Trainer, until: float, request: Training, workers: Workers, stop: Sequence[int]
) -> None:
    deadline, saved = monotonic() + (request.seconds or math.inf), -math.inf
    try:
        while trainer.iteration < until and monotonic() < deadline and not stop:
            trainer.iterate(workers)
            if monotonic() - saved > SAVE_EVERY_SECONDS:
                _save(request, trainer)
                of = "" if request.forever or until == math.inf else f" of {until}"
                request.report(f"@{trainer.bot}: iteration {trainer.iteration}{of}, {trainer.progress()}")
                saved = monotonic()
    finally:
        if trainer.history.log:
            _save(request, trainer)


def _save(request: Training, trainer: Trainer) -> None:
    """The checkpoint goes first: the other files can be made again from it."""
    write_atomic(request.path(trainer.bot, _CHECKPOINT), trainer.checkpoint())
    write_atomic(request.path(trainer.bot, _WEIGHTS), trainer.weights())
    rows, text = trainer.history.log, io.StringIO()
    csv.writer(text).writerows([rows[0].__struct_fields__, *map(msgspec.structs.astuple, rows)])
    write_atomic(request.path(trainer.bot, _LOG), text.getvalue().encode())


def _plot(request: Training, name: str, trainers: Sequence[Trainer]) -> None:
    try:
        if trainers and (picture := trainers[0].plot(trainers)):
            write_atomic(request.path(name, _PLOT), picture)
    except ModuleNotFoundError:
        request.report("No plot was drawn: that needs matplotlib, from the 'train' extra.")
