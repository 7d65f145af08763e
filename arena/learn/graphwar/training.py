"""`arena train` for Graphwar."""

import importlib.util
import math
import threading
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack
from pkgutil import resolve_name
from time import monotonic
from typing import Any

from arena.bots.graphwar.families import FAMILIES, Family
from arena.errors import UsageError, require_extra
from arena.files import write_atomic
from arena.games.graphwar.descriptor import GAME
from arena.games.registry import unknown
from arena.learn.graphwar.method import Method, random_network
from arena.learn.graphwar.run import Run, ShotLog, ShotLogRow, read_state, state_path, weights_path
from arena.learn.requests import Training
from arena.learn.training.workers import Workers, interruption, training_lock, worker_pool

LEARNERS = {
    "genetic algorithm": "evolutionary:GeneticAlgorithm",
    "evolution strategies": "evolutionary:EvolutionStrategies",
    "cross-entropy method": "evolutionary:CrossEntropyMethod",
    "PPO": "ppo:ProximalPolicy",
}
SAVE_EVERY_SECONDS = 5.0
# Without an end, several bots take turns of this many iterations.
ROUND = 100
_SWITCH = {"on": True, "true": True, "1": True, "off": False, "false": False, "0": False}


def train(request: Training) -> Iterator[dict[str, Any]]:
    """After Ctrl-C the run is saved and its summary yielded, and then KeyboardInterrupt is raised."""
    families = _families(request.bot)
    if any(family.method == "PPO" for family in families):
        require_extra("train", "torch")
    request.directory.mkdir(parents=True, exist_ok=True)
    with ExitStack() as stack:
        for family in families:
            stack.enter_context(training_lock(request.directory, family.name))
        _check_files(request, families)
        runs = [_open_run(request, family) for family in families]
        workers = stack.enter_context(worker_pool(request.jobs))
        stop = stack.enter_context(interruption())
        while request.forever and not stop.is_set():
            for run in runs:
                _advance(run, run.history.now.iteration + ROUND, request, workers, stop)
        for run in runs:
            budget = run.learner.iterations if request.seconds is None else math.inf
            _advance(run, request.iterations or budget, request, workers, stop)
            if run.history.log:
                _plot(request, run.family.name, [run])
                yield _summary(run)
        if len(runs) > 1:
            _plot(request, "all", runs)
    if stop.is_set():
        raise KeyboardInterrupt


def _families(bot: str) -> list[Family]:
    if bot == "all":
        return list(FAMILIES.values())
    name = next((builtin.name for builtin in GAME.builtins if bot in builtin.aliases), bot)
    if name not in FAMILIES:
        raise unknown("bot that learns called", bot, [*FAMILIES, "all"])
    return [FAMILIES[name]]


def _aid(settings: Mapping[str, str]) -> bool | None:
    aid = None
    for key, value in settings.items():
        if key.lower() != "aid":
            raise unknown("training setting", key, ["aid"])
        if (aid := _SWITCH.get(value.strip().lower())) is None:
            raise UsageError(f"aid is on or off, not {value!r}")
    return aid


def _check_files(request: Training, families: Sequence[Family]) -> None:
    directory = request.directory
    resumed = [family for family in families if request.resume and state_path(directory, family).exists()]
    if request.resume and not resumed:
        raise UsageError(f"there is nothing to resume: {state_path(directory, families[0])} was not found")
    for family in families:
        weights = weights_path(directory, family)
        for path in (
            state_path(directory, family),
            *map(weights.with_suffix, (weights.suffix, ".csv", ".png")),
        ):
            if family not in resumed and path.exists():
                raise UsageError(f"{path} exists: pass --resume to go on, or another --output folder")


def _open_run(request: Training, family: Family) -> Run:
    learner: type[Method] = resolve_name(f"{__package__}.{LEARNERS[family.method]}")
    aid = _aid(request.settings)
    if not state_path(request.directory, family).exists():
        seed = request.seed or 0
        return Run(
            request.directory, learner(random_network(family, aid is not False, seed), seed), ShotLog(seed)
        )
    network, history, tensors = read_state(request.directory, family)
    if request.seed not in (None, history.seed) or aid not in (None, network.aid):
        began = f"seed {history.seed} and the aid {'on' if network.aid else 'off'}"
        raise UsageError(f"@{family.name}'s run began with {began}, and can only be resumed so")
    run = Run(request.directory, learner(network, history.seed), history)
    run.restore(tensors)
    return run


def _advance(run: Run, until: float, request: Training, workers: Workers, stop: threading.Event) -> None:
    if stop.is_set():
        return
    if not run.history.log:
        run.measure()
    saved = monotonic()
    deadline = saved + (request.seconds or math.inf)
    try:
        while run.history.now.iteration < until and monotonic() < deadline and not stop.is_set():
            run.iterate(workers)
            if monotonic() - saved > SAVE_EVERY_SECONDS:
                run.save()
                request.report(_progress(run, math.inf if request.forever else until))
                saved = monotonic()
    finally:
        run.save()


def _progress(run: Run, until: float) -> str:
    now, latest, best = run.history.now, run.history.log[-1], run.history.best()
    return (
        f"@{run.family.name}: iteration {now.iteration}{f' of {until}' if until < math.inf else ''}, "
        f"{now.seconds:.0f} s, {now.shots:,} shots; hits {latest.hit_rate:.1%} (best {best.hit_rate:.1%}), "
        f"allies {latest.ally_rate:.1%}"
    )


def _plot(request: Training, name: str, runs: Sequence[Run]) -> None:
    logs: dict[str, list[ShotLogRow]] = {run.family.name: run.history.log for run in runs if run.history.log}
    if importlib.util.find_spec("matplotlib") is None:
        request.report("No plot was drawn: that needs matplotlib, from the 'train' extra.")
    elif logs:
        from arena.learn.graphwar.plots import plot_curves

        write_atomic(request.directory / f"{name}.png", plot_curves(logs))


def _summary(run: Run) -> dict[str, Any]:
    now, best = run.history.now, run.history.best()
    return {
        "bot": run.family.name,
        "iterations": now.iteration,
        "shots": now.shots,
        "seconds": now.seconds,
        "cpu_seconds": now.cpu_seconds,
        "selection_hit_rate": best.hit_rate,
        "selection_ally_rate": best.ally_rate,
        "weights": str(weights_path(run.directory, run.family)),
    }
