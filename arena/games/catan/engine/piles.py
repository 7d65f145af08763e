# compiled: catan
"""A pile of cards in one integer, so that paying or collecting is one addition.

Byte 0 is the pile's size, and bytes 1 to 5 count each kind of resource or of development card.
"""

from typing import Final

from librt.random import Random
from mypy_extensions import i64

KINDS: Final[i64] = 5

WOOD: Final = 0
BRICK: Final = 1
SHEEP: Final = 2
WHEAT: Final = 3
ORE: Final = 4

KNIGHT_CARD: Final = 0
PLENTY_CARD: Final = 1
MONOPOLY_CARD: Final = 2
ROADS_CARD: Final = 3
POINT_CARD: Final = 4

# The kind of a card that a seat did not see. It counts towards a pile's size alone.
UNSEEN: Final = 5

# From the left: ore, wheat, sheep, brick, wood, size.
ROAD_COST: Final = 0x00_00_00_01_01_02
SETTLEMENT_COST: Final = 0x00_01_01_01_01_04
CITY_COST: Final = 0x03_02_00_00_00_05
CARD_COST: Final = 0x01_01_01_00_00_03
FULL_BANK: Final = 0x13_13_13_13_13_5F
# From the left: points, roads, monopoly, plenty, knights, size.
FULL_DECK: Final = 0x05_02_02_02_0E_19

ONE_OF_EACH: Final = 0x01_01_01_01_01_00
_TOP_BITS: Final = 0x80_80_80_80_80_80


def one(kind: i64) -> i64:
    return (256 << 8 * kind) & ONE_OF_EACH | 1


def size(pile: i64) -> i64:
    return pile & 255


def count(pile: i64, kind: i64) -> i64:
    return pile >> 8 * kind + 8 & 255


def covers(pile: i64, cost: i64) -> bool:
    return (pile | _TOP_BITS) - cost & _TOP_BITS == _TOP_BITS


def covers_any(pile: i64, counts: i64) -> bool:
    """Whether the pile has at least the count of some kind."""
    return (pile | _TOP_BITS) - counts & _TOP_BITS > 255


def draw(pile: i64, rng: Random) -> i64:
    """The kind of a card picked blind."""
    position = rng.randrange(size(pile))
    kind: i64 = 0
    while position >= count(pile, kind):
        position -= count(pile, kind)
        kind += 1
    return kind


def squeezed(pile: i64) -> i64:
    """The counts in 25 bits."""
    bits: i64 = 0
    for kind in range(KINDS):
        bits |= count(pile, kind) << 5 * kind
    return bits


def unsqueezed(bits: i64) -> i64:
    pile: i64 = 0
    for kind in range(KINDS):
        pile += (bits >> 5 * kind & 31) * one(kind)
    return pile


def pile_of(counts: list[int]) -> i64:
    pile: i64 = 0
    for kind in range(KINDS):
        pile += one(kind) * i64(counts[kind])
    return pile


def by_name(pile: i64, names: tuple[str, ...]) -> dict[str, int]:
    return {names[kind]: count(pile, kind) for kind in range(KINDS)}
