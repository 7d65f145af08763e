"""Choosing who plays next from the ratings so far: for the ladder format, leagues and a contest's ladder."""

import random
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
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
    stuck = Counter({id: min(count, 32) ** 2 for id, count in (fruitless or {}).items()})
    table = pick_table(skills, candidates, rng.choice(possible), rng, Counter(pending) + stuck)
    return rotations(table, rng.getrandbits(32))


def pick_table(
    skills: Skills, candidates: Sequence[int], seats: int, rng: random.Random, pending: Iterable[int] = ()
) -> list[int]:
    """The table that should teach the most: the least certain bot and its likeliest equals.

    `pending` has a bot once for each of its tables that is not rated yet, so that one newcomer does not take
    every seat. There must be at least `seats` candidates.
    """
    waiting = Counter(pending)
    doubt = {each: skills.variance[each] / (1 + waiting[each] / 4) for each in candidates}
    anchor = max(candidates, key=lambda each: doubt[each] * rng.uniform(0.8, 1.0))

    def information(rival: int) -> float:
        chance = 1 / (1 + exp((skills.mu[rival] - skills.mu[anchor]) / skills.scale(anchor, rival)))
        # The noise keeps two close bots from playing only each other, cut off from the rest.
        return chance * (1 - chance) * (doubt[anchor] + doubt[rival]) * rng.expovariate(1)

    rivals = sorted((each for each in candidates if each != anchor), key=information, reverse=True)
    return [anchor, *rivals[: seats - 1]]
