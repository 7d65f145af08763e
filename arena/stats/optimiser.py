"""Finding the peak of a noisy function of many parameters.

One result says almost nothing, so the best trial is mostly the luckiest. This search fits a polynomial to
all results instead, tries points scattered round its peak, and recommends the peak itself. As in Rémi
Coulom's CLOP, points that the fit shows to be poor lose weight, so the function has to look like one
only near the top.

A point has a number from -1 to 1 for each range, and an index for each list of choices.
"""

from collections.abc import Sequence
from itertools import combinations
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]

# No affordable search could tell how each pair of more ranges than this interacts.
MAX_INTERACTING = 12
# How many standard errors under the mean a point lies when it keeps 1/e of its weight.
LOCALITY = 8
# The most that trials scatter along a range. With many parameters it is a little less.
WIDEST = 0.45
# A peak is sought within this many deviations of the weighted points: the fit says little beyond them.
REACH = 1.6
PLAUSIBLE_FITS = 64
# The size that a cube is expected to have, beside a square. It lets a peak be steeper on one side.
LOPSIDEDNESS = 0.7


class _Fit(NamedTuple):
    """Coefficients, a square root of their covariance, and the noise of one result."""

    mean: Floats
    root: Floats
    noise: float


class Optimiser:
    """Suggests points to try, and estimates the best one, `peak`.

    `choices` has the number of choices of each parameter, or 0 for a range. The features of a point are, in
    order: each range, its square, its cube, each product of two, and a 0 or 1 for each choice.
    """

    def __init__(self, choices: Sequence[int]) -> None:
        self.peak = np.zeros(len(choices))
        self._ranges = [index for index, count in enumerate(choices) if not count]
        size = len(self._ranges)
        self._pairs = list(combinations(range(size), 2)) if size <= MAX_INTERACTING else []
        self._odds = {index: np.full(count, 1 / count) for index, count in enumerate(choices) if count}
        self._widest = WIDEST / len(choices) ** 0.1
        self._spread = np.full(len(choices), self._widest)
        self._fitted = 0

    def suggest(self, seed: int) -> list[float]:
        rng = np.random.default_rng(seed)
        point = np.clip(rng.normal(self.peak, self._spread), -1, 1)
        for index, odds in self._odds.items():
            point[index] = rng.choice(len(odds), p=0.8 * odds + 0.2 / len(odds))
        return [float(each) for each in point]

    def is_due(self, results: int) -> bool:
        """Whether there are enough new results for another `fit`, which takes time."""
        return results >= max(16, self._fitted + 2, self._fitted * 1.15)

    def fit(self, tried: Sequence[Sequence[float]], results: Sequence[float]) -> None:
        """Take in all the points so far, each with its result. Higher is better."""
        self._fitted = len(results)
        points, heights, size = np.array(tried), np.array(results), len(self._ranges)
        if len(set(results)) < 2:
            return
        fit, weights = self._local_fit(self._features(points), (heights - heights.mean()) / heights.std())
        # The mean peak of many plausible fits stays put where the results say little.
        errors = fit.root @ np.random.default_rng(0).standard_normal((len(fit.mean), PLAUSIBLE_FITS // 2))
        fits = fit.mean[:, None] + np.hstack([errors, -errors])
        if size:
            peaks = self._peaks(fits, points[:, self._ranges], weights)
            # Trials scatter as far as costs about the noise, and an early fit cannot narrow them much.
            affordable = fit.noise / np.sqrt(4 * size) / np.maximum(1e-9, -fit.mean[size : 2 * size])
            narrowest = self._widest / np.sqrt(1 + len(heights) / 30)
            self._spread[self._ranges] = np.sqrt(affordable + peaks.var(axis=1)).clip(narrowest, self._widest)
            self.peak[self._ranges] = peaks.mean(axis=1)
        rest = fits[3 * size + len(self._pairs) :]
        for index, odds in self._odds.items():
            merits, rest = rest[: len(odds)], rest[len(odds) :]
            odds[:] = np.bincount(merits.argmax(axis=0), minlength=len(odds)) / PLAUSIBLE_FITS
            self.peak[index] = merits.mean(axis=1).argmax()

    def _features(self, points: Floats) -> Floats:
        x = points[:, self._ranges]
        products = [x[:, [first]] * x[:, [second]] * self._interaction for first, second in self._pairs]
        chosen = [points[:, [index]] == np.arange(len(odds)) for index, odds in self._odds.items()]
        return np.hstack([x, x * x, LOPSIDEDNESS * x**3, *products, *chosen])

    @property
    def _interaction(self) -> float:
        """Scales the products so that, beforehand, all those of one range weigh as much as its square."""
        return float(len(self._ranges) ** -0.5)

    def _local_fit(self, features: Floats, heights: Floats) -> tuple[_Fit, Floats]:
        """The fit, and the weights of the points in it."""
        weights, size = np.ones(len(heights)), len(self._ranges)
        # A parameter is expected to have a best value, and so a square that counts against it.
        expected = np.zeros(features.shape[1])
        expected[size : 2 * size] = -1
        while True:
            fit = _regress(features, heights, weights, expected)
            fitted = features @ fit.mean
            below = np.maximum(0, np.average(fitted, weights=weights) - fitted)
            lower = np.minimum(weights, np.exp(-below * np.sqrt(weights.sum()) / fit.noise / LOCALITY))
            if not 2 * len(self.peak) + 6 < lower.sum() < 0.9 * weights.sum():
                return fit, weights
            weights = lower

    def _peaks(self, fits: Floats, x: Floats, weights: Floats) -> Floats:
        """The peak of each fit, a column each, found one range at a time."""
        size, centre = len(self._ranges), np.average(x, axis=0, weights=weights)
        reach = REACH * np.sqrt(np.average((x - centre) ** 2, axis=0, weights=weights))
        grids = np.clip(np.linspace(centre - reach, centre + reach, 81, axis=1), -1, 1)
        links = np.zeros((size, size, PLAUSIBLE_FITS))
        for (first, second), link in zip(self._pairs, fits[3 * size :], strict=False):
            links[first, second] = links[second, first] = link * self._interaction
        peaks = np.tile(centre[:, None], PLAUSIBLE_FITS)
        for _ in range(8 if self._pairs else 1):
            for index, grid in enumerate(grids):
                slope = fits[index] + (links[index] * peaks).sum(axis=0)
                terms = slope, fits[size + index], LOPSIDEDNESS * fits[2 * size + index]
                heights = sum(np.outer(grid**power, term) for power, term in enumerate(terms, 1))
                peaks[index] = grid[np.argmax(heights, axis=0)]
        return peaks


def _regress(features: Floats, heights: Floats, weights: Floats, expected: Floats) -> _Fit:
    """Bayesian linear regression, with the prior `scale * (expected + standard normal)`.

    The scale and the noise are those on a grid that make the heights likeliest.
    """
    features = features - np.average(features, axis=0, weights=weights)
    heights = heights - np.average(heights, weights=weights)
    count, total = weights.sum(), heights @ (heights * weights) + 1e-9
    # Along the eigenvectors, the coefficients are independent.
    strengths, axes = np.linalg.eigh(features.T @ (features * weights[:, None]))
    seen, expected = axes.T @ (features.T @ (heights * weights)), axes.T @ expected
    grid = np.meshgrid(np.geomspace(0.1, 1.1, 24), np.geomspace(0.5, 8, 9) / np.sqrt(len(seen)))
    noise, scale = (each.reshape(-1, 1) * np.sqrt(total / count) for each in grid)
    precision = np.maximum(strengths, 0) / noise**2 + 1 / scale**2
    pull = seen / noise**2 + expected / scale
    evidence = (pull**2 / precision - np.log(precision * scale**2)).sum(axis=1, keepdims=True)
    best = (evidence - total / noise**2 - 2 * count * np.log(noise)).argmax()
    return _Fit(axes @ (pull / precision)[best], axes / np.sqrt(precision[best]), float(noise[best, 0]))
