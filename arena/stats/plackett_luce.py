"""The Plackett-Luce strengths that best explain all results at once, whatever their order.

For two seats this is the Bradley-Terry model, a draw being half a win each. At larger matches the winner
is picked from all, the second from the rest and so on; seats that tie share one pick.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from arena.stats.intervals import Z95, Estimate

Ints = NDArray[np.int64]
Floats = NDArray[np.float64]

ELO = 400 / math.log(10)
# A weak normal prior keeps finite the rating of a bot that never lost.
PRIOR_PRECISION = (ELO / 500) ** 2


@dataclass
class RankedMatches:
    """Matches with one number of seats: a row a match, in which entrants are indices from 0.

    `weights` says how much of a game each is worth. It must be equal among the matches of one table.
    """

    entrants: Ints
    ranks: Ints
    seeds: Ints
    weights: Floats


class _Likelihood:
    """The derivatives of the log-likelihood of some matches.

    Arrays have a row a place and a column a match, so that each operation runs over long rows.
    """

    def __init__(self, matches: RankedMatches, count: int) -> None:
        self.count = count
        order = np.argsort(matches.ranks, axis=1, kind="stable")
        self.entrants = np.take_along_axis(matches.entrants, order, axis=1).T.copy()
        ranks = np.take_along_axis(matches.ranks, order, axis=1).T.copy()
        self.seeds, self.weights = matches.seeds, matches.weights
        self.shares = self.weights / (ranks[:, None] == ranks[None]).sum(axis=1)
        self.picks = np.ones_like(self.shares)
        self.picks[1:] = ranks[1:] != ranks[:-1]
        self.picks *= self.weights

    def terms(self, strengths: Floats) -> tuple[Floats, Floats]:
        """Each seat's part in the gradient, and the information matrix."""
        powers = np.exp(strengths)[self.entrants]
        remaining = np.cumsum(powers[::-1], axis=0)[::-1]
        expected = powers * np.cumsum(self.picks / remaining, axis=0)
        squares = powers * np.cumsum(self.picks / remaining**2, axis=0)
        links = np.zeros((self.count, self.count))
        for place in range(len(powers) - 1):
            links += self._by_pair(
                self.entrants[place], self.entrants[place + 1 :], squares[place] * powers[place + 1 :]
            )
        links += links.T
        return self.shares - expected, np.diag(links.sum(axis=1)) - links

    def _by_pair(self, first: Ints, second: Ints, weights: Floats) -> Floats:
        cells = np.bincount((first * self.count + second).ravel(), weights.ravel(), self.count**2)
        return cells.reshape(self.count, self.count).astype(np.float64)

    def scatter(self, residuals: Floats) -> Floats:
        """How the gradient varies from sample to sample: a sample is one table on one seed."""
        seats = np.argsort(self.entrants, axis=0, kind="stable")
        entrants = np.take_along_axis(self.entrants, seats, axis=0)
        order = np.lexsort((*entrants, self.seeds))
        keys = np.vstack([entrants, self.seeds])[:, order]
        starts = np.flatnonzero(np.r_[True, (keys[:, 1:] != keys[:, :-1]).any(axis=0)])
        # Residuals are weighted, and their squares must be weighted only once.
        by_entrant = np.take_along_axis(residuals, seats, axis=0) / np.sqrt(self.weights)
        sums = np.add.reduceat(by_entrant[:, order], starts, axis=1)
        members = keys[:-1, starts]
        scatter = np.zeros((self.count, self.count))
        for row, part in zip(members, sums, strict=True):
            scatter += self._by_pair(row, members, part * sums)
        return scatter


def fit_elo(groups: Sequence[RankedMatches], count: int) -> list[Estimate]:
    """Elo for each of `count` entrants, about a mean of zero.

    An interval is the wider of the model's own and the one that takes the seed as the sample.
    """
    likelihoods = [_Likelihood(matches, count) for matches in groups]
    prior = PRIOR_PRECISION * np.eye(count)
    strengths = np.zeros(count)
    for _ in range(200):
        terms = [likelihood.terms(strengths) for likelihood in likelihoods]
        gradient, information = -PRIOR_PRECISION * strengths, prior
        for likelihood, (residuals, part) in zip(likelihoods, terms, strict=True):
            gradient = gradient + np.bincount(likelihood.entrants.ravel(), residuals.ravel(), count)
            information = information + part
        step = np.linalg.solve(information, gradient)
        reach = np.abs(step).max(initial=0)
        # Newton's method can overshoot on lopsided results.
        strengths += step / max(1.0, reach)
        if reach < 1e-4:
            break
    centring = np.eye(count) - 1 / max(1, count)
    spread = centring @ np.linalg.inv(information)
    scatter = prior + sum(each.scatter(part) for each, (part, _) in zip(likelihoods, terms, strict=True))
    variances = np.maximum(np.diag(spread @ centring), np.diag(spread @ scatter @ spread.T))
    margins = Z95 * ELO * np.sqrt(np.maximum(variances, 0))
    elos = ELO * centring @ strengths
    return [
        Estimate(elo, elo - margin, elo + margin)
        for elo, margin in zip(elos.tolist(), margins.tolist(), strict=True)
    ]
