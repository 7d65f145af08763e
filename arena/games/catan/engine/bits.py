# compiled: catan
"""Sets of up to 62 small numbers, as bit masks."""

from typing import Final

from librt.vecs import vec
from mypy_extensions import i64

# A power of two times this has a pattern of its own in bits 58 to 63, whether or not the product wraps.
_DE_BRUIJN: Final = 0x03F79D71B4CB0A89
_POSITIONS: Final = vec[i64](sorted(range(64), key=lambda bit: (_DE_BRUIJN << bit) >> 58 & 63))


def lowest(mask: i64) -> i64:
    return _POSITIONS[(mask & -mask) * _DE_BRUIJN >> 58 & 63]


def popcount(mask: i64) -> i64:
    """Quick for the few bits that a seat's buildings have."""
    count: i64 = 0
    while mask:
        mask &= mask - 1
        count += 1
    return count


def members(mask: i64) -> list[int]:
    found: list[int] = []
    while mask:
        found.append(lowest(mask))
        mask &= mask - 1
    return found
