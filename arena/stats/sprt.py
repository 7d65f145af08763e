"""Elo estimates and the generalised sequential probability ratio test.

`counts` is always from the worst outcome to the best: three for single games (losses, draws, wins),
or five for pairs of games (0, 1/2, 1, 3/2 and 2 points). The test compares the likeliest distributions
of outcomes under its two hypotheses, as in Michel Van den Bergh's notes on normalised Elo.
"""

import math
from collections.abc import Sequence
from statistics import NormalDist
from typing import Literal

from msgspec import Struct

from arena.errors import UsageError
from arena.stats.intervals import Z95, Estimate, student_t95

Model = Literal["normalised", "logistic"]

NORMALISED_SCALE = 800 / math.log(10)
EMPTY_CELL = 0.001
MAX_BOUND = 200
# The margin of a pair that a fault decided, in root mean squares of the other margins.
FORFEIT = 3


class Strength(Struct, frozen=True):
    """How much stronger one bot is than another. `superiority` is the chance that it is stronger at all.

    A figure is None where it would be infinite, as after nothing but wins.
    """

    score: float
    elo: Estimate | None
    normalised_elo: Estimate | None
    superiority: float


def strength(counts: Sequence[float]) -> Strength:
    """Elo, normalised Elo and the likelihood of superiority."""
    samples = sum(counts)
    if not samples:
        return Strength(0.5, None, None, 0.5)
    mean, deviation = _moments([count / samples for count in counts])
    if deviation < 1e-9:
        elo = _elo(mean)
        return Strength(mean, None if elo is None else Estimate(elo), None, _sign_test(mean - 0.5, samples))
    error = deviation / math.sqrt(samples)
    scores = (mean, mean - Z95 * error, mean + Z95 * error)
    per_game = deviation * math.sqrt(_games_a_sample(counts))
    return Strength(
        mean,
        Estimate(_elo(mean) or 0.0, _elo(scores[1]), _elo(scores[2])),
        Estimate(*((score - 0.5) / per_game * NORMALISED_SCALE for score in scores)),
        NormalDist().cdf((mean - 0.5) / error),
    )


class Sprt(Struct, frozen=True):
    """A sequential test of whether a gain in strength is `elo0` or `elo1`.

    `alpha` is the chance of a false `elo1` when it is `elo0`, and `beta` that of the opposite mistake.
    """

    elo0: float = 0.0
    elo1: float = 30.0
    alpha: float = 0.05
    beta: float = 0.05
    model: Model = "normalised"

    def __post_init__(self) -> None:
        if not -MAX_BOUND <= self.elo0 < self.elo1 <= MAX_BOUND:
            raise UsageError(f"elo0 must be below elo1, and both within ±{MAX_BOUND}")
        if not (0 < self.alpha < 0.5 and 0 < self.beta < 0.5):
            raise UsageError("alpha and beta must be above 0 and below 0.5")
        if self.model not in ("normalised", "logistic"):
            raise UsageError(f"the model is normalised or logistic, not {self.model!r}")

    @property
    def lower(self) -> float:
        return math.log(self.beta / (1 - self.alpha))

    @property
    def upper(self) -> float:
        return math.log((1 - self.beta) / self.alpha)

    def llr(self, counts: Sequence[float]) -> float:
        """The log-likelihood ratio. The test ends at `upper` for `elo1` and at `lower` for `elo0`."""
        if not any(counts):
            return 0.0
        cells = [count or EMPTY_CELL for count in counts]
        total = sum(cells)
        seen = [cell / total for cell in cells]
        fit = _fit_normalised if self.model == "normalised" else _fit_logistic
        null, alternative = fit(seen, self.elo0), fit(seen, self.elo1)
        return sum(n * math.log(p1 / p0) for n, p0, p1 in zip(cells, null, alternative, strict=True))

    def llr_of_margins(self, margins: "Margins") -> float:
        """`llr` for pairs whose outcome is any number, in the normalised model.

        Each hypothesis is the likeliest normal distribution with its ratio of mean to deviation. One margin
        can then move the test only so far, however large it is.
        """
        mean, square = margins.moments()
        lean = mean / math.sqrt(square) if square else 0.0

        def log_likelihood(elo: float) -> float:
            ratio = elo / NORMALISED_SCALE * math.sqrt(2)
            precision = (ratio * lean + math.sqrt((ratio * lean) ** 2 + 4)) / 2
            return math.log(precision) + ratio * lean * precision / 2 - ratio**2 / 2

        return margins.count * (log_likelihood(self.elo1) - log_likelihood(self.elo0))


class Margins:
    """Running sums of the margins by which one bot did better than another, a pair of games each."""

    def __init__(self) -> None:
        self.count = self._forfeits = self._net_forfeits = 0
        self._total = self._squares = 0.0

    def add(self, margin: float) -> None:
        self.count += 1
        self._total += margin
        self._squares += margin * margin

    def add_forfeit(self, won: bool) -> None:
        """A pair that a fault decided. Its scores mean nothing, so it counts as a heavy win or defeat."""
        self.count += 1
        self._forfeits += 1
        self._net_forfeits += 1 if won else -1

    def moments(self) -> tuple[float, float]:
        """The mean and the mean square."""
        heavy = FORFEIT * math.sqrt(self._squares / (self.count - self._forfeits)) if self._squares else 1.0
        total, squares = self._total + self._net_forfeits * heavy, self._squares + self._forfeits * heavy**2
        return total / max(1, self.count), squares / max(1, self.count)

    def summary(self, weight: float = 1) -> tuple[Estimate, Estimate | None, float]:
        """The mean margin, normalised Elo and the likelihood of superiority. `weight` is `Repeats.weight`."""
        (mean, square), samples = self.moments(), self.count * weight
        deviation = math.sqrt(max(0.0, square - mean * mean))
        if samples < 2 or deviation <= 1e-6 * abs(mean):
            return Estimate(mean), None, _sign_test(mean, samples)
        error = deviation / math.sqrt(samples - 1)
        reach = student_t95(round(samples) - 1) * error
        ends = mean, mean - reach, mean + reach
        normalised = Estimate(*(end / deviation / math.sqrt(2) * NORMALISED_SCALE for end in ends))
        return Estimate(*ends), normalised, NormalDist().cdf(mean / error)


def _sign_test(lead: float, samples: float) -> float:
    """The likelihood of superiority where every sample is alike, and so there is no spread to go by."""
    chance: float = 0.5 ** (samples + 1)
    return 0.5 if lead == 0 else 1 - chance if lead > 0 else chance


def _games_a_sample(counts: Sequence[float]) -> int:
    return (len(counts) - 1) // 2


def _scores(cells: Sequence[float]) -> list[float]:
    return [index / (len(cells) - 1) for index in range(len(cells))]


def _moments(chances: Sequence[float]) -> tuple[float, float]:
    outcomes = list(zip(chances, _scores(chances), strict=True))
    mean = sum(chance * score for chance, score in outcomes)
    return mean, math.sqrt(sum(chance * (score - mean) ** 2 for chance, score in outcomes))


def _elo(score: float) -> float | None:
    return 400 * math.log10(score / (1 - score)) if 0 < score < 1 else None


def _fit_logistic(seen: list[float], elo: float) -> list[float]:
    expected = 1 / (1 + 10 ** (-elo / 400))
    return _likeliest(seen, [score - expected for score in _scores(seen)])


def _fit_normalised(seen: list[float], elo: float) -> list[float]:
    """The likeliest distribution with `(mean - 1/2) / deviation = t`, by linearising that in turn."""
    t = elo / NORMALISED_SCALE * math.sqrt(_games_a_sample(seen))
    fitted = [1 / len(seen)] * len(seen)
    for _ in range(20):
        mean, deviation = _moments(fitted)
        gaps = [
            score - 0.5 - t * (deviation + (score - mean) ** 2 / deviation) / 2 for score in _scores(seen)
        ]
        if not min(gaps) < 0 < max(gaps):
            break
        previous, fitted = fitted, _likeliest(seen, gaps)
        if max(abs(old - new) for old, new in zip(previous, fitted, strict=True)) < 1e-9:
            break
    return fitted


def _likeliest(seen: list[float], gaps: list[float]) -> list[float]:
    """The likeliest distribution under which `gaps` has mean zero.

    It is `seen / (1 + x * gaps)` for the one root `x` between two poles: Newton's method finds it,
    with bisection wherever a step would leave the bracket.
    """
    cells = list(zip(seen, gaps, strict=True))
    low, high, x = -1 / max(gaps), -1 / min(gaps), 0.0
    for _ in range(100):
        value = slope = 0.0
        for chance, gap in cells:
            ratio = gap / (1 + x * gap)
            value += chance * ratio
            slope += chance * ratio * ratio
        step = value / slope
        if abs(value) < 1e-13 or x + step == x:
            break
        low, high = (x, high) if value > 0 else (low, x)
        x = x + step if low + 1e-13 < x + step < high - 1e-13 else (low + high) / 2
    fitted = [chance / (1 + x * gap) for chance, gap in cells]
    total = sum(fitted)
    return [chance / total for chance in fitted]
