"""Choosing who plays next from the ratings so far: for the ladder format, leagues and a contest's ladder."""

import random
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from itertools import pairwise
from math import exp

from arena.stats.openskill import Skills
from arena.tournament.seating import rotations


def next_table(
    skills: Skills,
    candidates: Sequence[int],
    sizes: Sequence[int],
    rng: random.Random,
    pending: Iterable[int] = (),
    fruitless: Mapping[int, int] | None = None,
) -> list[tuple[int, ...]]:
    """The lineups of the next table, at one of the `sizes` that the candidates can fill. There may be none.

    `fruitless` counts each bot's latest matches in a row that were unscored or repeats. Such a bot stays the
    least certain, and must not take every table.
    """
    if not (possible := [size for size in sizes if size <= len(candidates)]):
        return []
    # A bot far above or below all others also stays uncertain, but another match would teach little.
    promise = dict.fromkeys(candidates, 0.0)
    for neighbours in pairwise(sorted(candidates, key=skills.mu.__getitem__)):
        for id in neighbours:
            promise[id] = max(promise[id], 4 * _suspense(skills, *neighbours))
    for id, count in (fruitless or {}).items():
        promise[id] = promise.get(id, 0) / (1 + min(count, 32) / 2)
    table = pick_table(skills, candidates, rng.choice(possible), rng, pending, promise)
    return rotations(table, rng.getrandbits(32))


def pick_table(
    skills: Skills,
    candidates: Sequence[int],
    seats: int,
    rng: random.Random,
    pending: Iterable[int] = (),
    promise: Mapping[int, float] | None = None,
) -> list[int]:
    """The table that should teach the most: the least certain bot and its likeliest equals.

    `pending` has a bot once for each of its tables that is not rated yet, so that one newcomer does not take
    every seat. `promise` scales how much there is to learn about each. There must be a tableful.
    """
    waiting = Counter(pending)
    doubt = {each: skills.variance[each] / (1 + waiting[each] / 4) for each in candidates}
    if promise:
        doubt = {each: doubt[each] * promise[each] ** 2 for each in candidates}
    anchor = max(candidates, key=lambda each: doubt[each] * rng.uniform(0.8, 1.0))

    def information(rival: int) -> float:
        # The noise keeps two close bots from playing only each other, cut off from the rest.
        return _suspense(skills, anchor, rival) * (doubt[anchor] + doubt[rival]) * rng.expovariate(1)

    rivals = sorted((each for each in candidates if each != anchor), key=information, reverse=True)
    return [anchor, *rivals[: seats - 1]]


def _suspense(skills: Skills, first: int, second: int) -> float:
    """The variance of who finishes ahead: 1/4 between equals."""
    chance = 1 / (1 + exp((skills.mu[second] - skills.mu[first]) / skills.scale(first, second)))
    return chance * (1 - chance)
