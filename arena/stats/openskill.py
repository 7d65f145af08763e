# compiled: ratings
"""OpenSkill ratings, which are updated match by match.

The update is Weng and Lin's Plackett-Luce rule with OpenSkill's constants and no drift, since a
bot's version never changes. The `openskill` package, which the tests hold it against, is too slow to
go through a large store for every leaderboard.
"""

from collections import defaultdict
from collections.abc import Sequence
from math import exp, sqrt
from typing import Final

from arena.stats.intervals import Z95, Estimate

MU: Final = 25.0
SIGMA: Final = MU / 3
BETA_SQUARED: Final = (SIGMA / 2) ** 2
KAPPA: Final = 0.0001


class Skills:
    """Ratings by entrant id. They depend on the order of the matches; a new id starts unrated."""

    def __init__(self) -> None:
        self.mu: dict[int, float] = defaultdict(lambda: MU)
        self.variance: dict[int, float] = defaultdict(lambda: SIGMA**2)

    def estimate(self, entrant: int) -> Estimate:
        mu, margin = self.mu[entrant], Z95 * sqrt(self.variance[entrant])
        return Estimate(mu, mu - margin, mu + margin)

    def scale(self, first: int, second: int) -> float:
        """The gap in `mu` at which the stronger of two is e times as likely to finish ahead."""
        return sqrt(2 * BETA_SQUARED + self.variance[first] + self.variance[second])

    def rate(self, lineup: Sequence[int], ranks: Sequence[int]) -> None:
        """Take in one match: the entrants and their ranks, by seat."""
        placed = sorted(zip(ranks, lineup, strict=True))
        self.rate_placed([entrant for _, entrant in placed], [rank for rank, _ in placed])

    def rate_placed(self, entrants: list[int], ranks: list[int]) -> None:
        """`rate` for a match that is sorted, best first."""
        mu, variance = self.mu, self.variance
        spread = 0.0
        for entrant in entrants:
            spread += variance[entrant] + BETA_SQUARED
        scale = 1 / sqrt(spread)
        powers = [exp(mu[entrant] * scale) for entrant in entrants]
        remaining = sum(powers)
        first = second = share = 0.0
        level = None
        for entrant, rank, power in zip(entrants, ranks, powers, strict=True):
            if rank != level:
                level, share = rank, 1 / ranks.count(rank)
                first += 1 / remaining
                second += 1 / (remaining * remaining)
            remaining -= power
            before = variance[entrant]
            pull = before * scale
            mu[entrant] += pull * (share - power * first)
            kept = 1 - pull * scale * scale * sqrt(before) * power * (first - power * second)
            variance[entrant] = before * (kept if kept > KAPPA else KAPPA)
