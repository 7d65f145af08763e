# compiled: catan
"""Dice for rollouts that are fair over few samples, which takes much of the noise out of their mean."""

from typing import Final

from librt.random import Random

from arena.games.catan.engine.rules import dice_for

SAMPLES_A_HEAT: Final = 6
# The 36 rolls. Rollouts run in heats of six samples. In each turn, a heat has one roll from every group, and
# six heats have them all.
_GROUPS: Final = (
    (7, 7, 7, 7, 7, 7),
    (6, 6, 6, 6, 6, 2),
    (8, 8, 8, 8, 8, 12),
    (5, 5, 5, 5, 3, 3),
    (9, 9, 9, 9, 11, 11),
    (4, 4, 4, 10, 10, 10),
)


def fair_dice(turns: int, rng: Random) -> list[list[int]]:
    """The rolls of each of 36 samples. Any one sample's are independent, with the true odds."""
    samples: list[list[int]] = [[] for _ in range(36)]
    for _ in range(turns):
        groups = [_shuffled(list(group), rng) for group in _GROUPS]
        for heat in range(6):
            for index, total in enumerate(_shuffled([group[heat] for group in groups], rng)):
                samples[SAMPLES_A_HEAT * heat + index].append(dice_for(total))
    return samples


def _shuffled(totals: list[int], rng: Random) -> list[int]:
    return [total for _, total in sorted([(rng.random(), total) for total in totals])]
