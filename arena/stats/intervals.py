"""95% intervals for means over matches, with the seed as the sample.

The rotations of one seed share a map and dice, so they are not independent and must count as one.
"""

import math

from msgspec import Struct

Z95 = 1.959963984540054
_EXACT_T95 = {1: 12.7062, 2: 4.3027, 3: 3.1824, 4: 2.7764}


class Estimate(Struct, frozen=True):
    """A value and its 95% interval. The ends are None where the data gives none."""

    value: float
    low: float | None = None
    high: float | None = None

    @property
    def decimals(self) -> int:
        """How many places show it, where it is a score: a game's may be in thousands or in thousandths."""
        size = max(abs(self.value), abs(self.low or 0), abs(self.high or 0)) or 1
        return 0 if size >= 100 else next((n for n in range(2, 6) if size * 10**n >= 10), 6)


def student_t95(degrees: int) -> float:
    """The two-sided 95% point of Student's t: Fisher's series, good to 0.1% from five degrees on."""
    if degrees in _EXACT_T95:
        return _EXACT_T95[degrees]
    z = Z95
    terms = (
        z,
        (z**3 + z) / 4,
        (5 * z**5 + 16 * z**3 + 3 * z) / 96,
        (3 * z**7 + 19 * z**5 + 17 * z**3 - 15 * z) / 384,
        (79 * z**9 + 776 * z**7 + 1482 * z**5 - 1920 * z**3 - 945 * z) / 92160,
    )
    return sum(term / degrees**power for power, term in enumerate(terms))


def wilson(share: float, samples: float, z: float = Z95) -> Estimate:
    """A share of successes. Unlike the normal interval, it has a width at 0% and at 100%."""
    pull = z * z / samples
    centre = (share + pull / 2) / (1 + pull)
    margin = math.sqrt(pull * share * (1 - share) + pull * pull / 4) / (1 + pull)
    return Estimate(share, max(0.0, min(share, centre - margin)), min(1.0, max(share, centre + margin)))


class SeedMean:
    """A running mean over matches that are added a seed at a time, in constant memory.

    The `weight` of an interval is `Repeats.weight`: below 1, the seeds count as that much fewer.
    """

    __slots__ = ("seeds", "matches", "total", "_total_squares", "_products", "_match_squares")

    def __init__(self) -> None:
        self.seeds = self.matches = self._match_squares = 0
        # Whole numbers stay whole, so large scores lose no precision in the sums of squares.
        self.total: float = 0
        self._total_squares: float = 0
        self._products: float = 0

    def add(self, total: float, matches: int, seeds: int = 1) -> None:
        """One seed, or several that went alike: the sum over a seed's matches, and their number."""
        self.seeds += seeds
        self.matches += seeds * matches
        self.total += seeds * total
        self._total_squares += seeds * total * total
        self._products += seeds * total * matches
        self._match_squares += seeds * matches * matches

    def _variance(self, samples: int) -> float:
        """Of the mean, as a ratio estimator: seeds may hold different numbers of matches."""
        count, total = self.matches, self.total
        residuals = (
            self._total_squares * count**2
            - 2 * total * count * self._products
            + total**2 * self._match_squares
        )
        return max(0.0, residuals / count**4 * self.seeds / (samples - 1))

    def mean(self, least: float = -math.inf, most: float = math.inf, weight: float = 1) -> Estimate:
        """The mean, with Student's interval cut to the values that are possible."""
        value, samples = self.total / max(1, self.matches), round(self.seeds * weight)
        if samples < 2:
            return Estimate(value)
        margin = student_t95(samples - 1) * math.sqrt(self._variance(samples))
        return Estimate(value, max(least, value - margin), min(most, value + margin))

    def share(self, weight: float = 1) -> Estimate:
        """For values in 0..1: Wilson's interval at the sample size that the spread of the seeds implies."""
        value, samples = self.total / max(1, self.matches), round(self.seeds * weight)
        if samples < 2:
            return Estimate(value)
        variance = self._variance(samples)
        if variance < 1e-15:
            return wilson(value, samples)
        return wilson(value, value * (1 - value) / variance, student_t95(samples - 1))
