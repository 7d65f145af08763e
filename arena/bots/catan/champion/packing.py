# compiled: catan
"""Eight small numbers in one integer, a byte each. NumPy reads the bytes as a network's inputs."""

from typing import Final

from mypy_extensions import i64

_ONES: Final = 0x01_01_01_01_01_01_01_01
_TOP_BITS: Final = 0x80_80_80_80_80
_HASH_MASK: Final = (1 << 62) - 1
_ODD: Final = 0x1E3779B97F4A7C15


def four(first: i64, second: i64, third: i64, fourth: i64) -> i64:
    return first | second << 8 | third << 16 | fourth << 24


def steps(number: i64, width: i64) -> i64:
    """`width` bytes, at most 7, of which the first `number` are 1."""
    return _ONES & (1 << 8 * max(i64(0), min(number, width))) - 1


def flag(condition: bool) -> i64:
    return i64(condition)


def excess(counts: i64, others: i64) -> i64:
    """For each of five bytes below 128, how far one is above the other, or 0."""
    difference = (counts | _TOP_BITS) - others
    return difference & (difference >> 7 & _ONES) * 127


def total(counts: i64) -> i64:
    """The sum of five bytes."""
    return counts * 0x01_01_01_01_01 >> 32 & 255


def mix(digest: i64, word: i64) -> i64:
    """One step of a hash. The mask makes it the same whether or not the product wraps."""
    digest = (digest ^ word) * _ODD & _HASH_MASK
    return digest ^ digest >> 29
