"""How close `arena tune` comes to a known optimum, when every match is a coin with known odds.

The control is Optuna's TPE with a play-off among its four best trials, which is how release 0.1.0 tuned. It
runs where Optuna is installed, with that release's defaults: 960 matches. Ours gets half as many. The exit
status is 1 if ours ends further from the optimum by more than two standard errors, except on the hill,
where it is known to.
"""

import argparse
import sys
from collections.abc import Callable
from importlib.util import find_spec

import numpy as np

from arena.stats.blas import one_thread
from arena.stats.optimiser import Floats, Optimiser
from arena.tournament.tuning import trials_known

Loss = Callable[[Floats], float]
"""The Elo that a point lies below the optimum."""

OPTIMUM_ELO = 100


def bowl(rng: np.random.Generator, size: int) -> Loss:
    """Some parameters matter much more than others. The middle of the ranges is about 200 Elo down."""
    best, weights = rng.uniform(-0.7, 0.7, size), rng.exponential(size=size)
    return lambda x: 1200 * float(weights @ (x - best) ** 2 / weights.sum())


def valley(rng: np.random.Generator, size: int) -> Loss:
    """A bowl at an angle to the axes, so that the parameters interact."""
    best, weights = rng.uniform(-0.7, 0.7, size), rng.exponential(size=size) ** 2
    turn = np.linalg.qr(rng.standard_normal((size, size)))[0]
    return lambda x: 1200 * float(weights @ (turn @ (x - best)) ** 2 / weights.sum())


def cliff(rng: np.random.Generator, size: int) -> Loss:
    """Too much of a parameter costs far more than too little."""
    best = rng.uniform(-0.7, 0.7, size)
    return lambda x: 150 * float(np.mean(np.exp(4 * (x - best)) - 4 * (x - best) - 1))


def hill(rng: np.random.Generator, size: int) -> Loss:
    """One peak on a plain. Only two of the parameters matter."""
    best = rng.uniform(-0.7, 0.7, size)
    return lambda x: 300 * (1 - float(np.exp(-np.sum((x - best)[:2] ** 2) / (2 * 0.3**2))))


PROBLEMS = [(shape, size) for shape in (bowl, valley, cliff, hill) for size in (2, 6, 30)]


def play(rng: np.random.Generator, loss: Loss, point: Floats, games: int) -> float:
    return rng.binomial(games, 1 / (1 + 10 ** (min(loss(point) - OPTIMUM_ELO, 4000) / 400))) / games


def ours(rng: np.random.Generator, loss: Loss, size: int, trials: int = 120, games: int = 4) -> Floats:
    """As `arena tune` drives the optimiser: a result for each seed, which is two matches."""
    optimiser, seeds = Optimiser([0] * size), games // 2
    points: list[list[float]] = []
    results: list[float] = []
    for number in range(trials):
        if optimiser.is_due(known := trials_known(number) * seeds):
            optimiser.fit(points[:known], results[:known])
        points += [optimiser.suggest(int(rng.integers(2**32))) if number else [0.0] * size] * seeds
        results += [play(rng, loss, np.array(points[-1]), 2) for _ in range(seeds)]
    optimiser.fit(points, results)
    return optimiser.peak


def tpe(rng: np.random.Generator, loss: Loss, size: int, trials: int = 40, games: int = 20) -> Floats:
    import optuna

    optuna.logging.set_verbosity(optuna.logging.ERROR)
    sampler = optuna.samplers.TPESampler(seed=int(rng.integers(2**32)), n_startup_trials=8)
    study = optuna.create_study(direction="maximize", sampler=sampler)
    space = {f"x{index}": optuna.distributions.FloatDistribution(-1, 1) for index in range(size)}
    study.enqueue_trial(dict.fromkeys(space, 0.0))
    tried = []
    for _ in range(trials):
        trial = study.ask(space)
        point = np.array([trial.params[name] for name in space])
        tried.append((play(rng, loss, point, games), point))
        study.tell(trial, tried[-1][0])
    finalists = sorted(tried, key=lambda each: -each[0])[:4]
    return max(finalists, key=lambda each: each[0] + 2 * play(rng, loss, each[1], 2 * games))[1]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=40, help="searches for each figure")
    runs, failed = parser.parse_args().runs, False
    searches: dict[str, Callable[..., Floats]] = {
        "Middle of the ranges": lambda rng, loss, size: np.zeros(size),
        **({"TPE, 960 matches": tpe} if find_spec("optuna") else {}),
        "Ours, 480": ours,
        "Ours, 4,000": lambda rng, loss, size: ours(rng, loss, size, 1000),
    }
    print(f"| Objective | Parameters | {' | '.join(searches)} |\n|---|{'--:|' * (1 + len(searches))}")
    for shape, size in PROBLEMS:
        losses = {}
        for name, search in searches.items():
            # These seeds are not the ones on which the optimiser's constants were chosen.
            generators = (np.random.default_rng(2000 + run) for run in range(runs))
            losses[name] = np.array(
                [(loss := shape(rng, size))(search(rng, loss, size)) for rng in generators]
            )
        cells = (f"{each.mean():.0f} ± {each.std() / runs**0.5:.0f}" for each in losses.values())
        print(f"| {shape.__name__} | {size} | {' | '.join(cells)} |", flush=True)
        gaps = losses["Ours, 480"] - losses.get("TPE, 960 matches", losses["Middle of the ranges"])
        failed |= shape is not hill and gaps.mean() > 2 * gaps.std() / runs**0.5
    return int(failed)


if __name__ == "__main__":
    with one_thread():
        sys.exit(main())
