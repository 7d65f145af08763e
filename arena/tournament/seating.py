"""Who sits where on each seed."""

from collections.abc import Sequence
from functools import lru_cache
from math import factorial
from typing import TypeVar

from arena.errors import UsageError

T = TypeVar("T")

Seats = int | str | Sequence[int]
"""One table size or several: `2`, `"2,4"` or `[2, 4]`."""


def table_sizes(seats: Seats) -> tuple[int, ...]:
    parts = seats if isinstance(seats, list | tuple | range) else str(seats).replace(",", " ").split()
    if not parts or not all(str(part).isdecimal() and 2 <= float(part) <= 1000 for part in parts):
        raise UsageError(f"seats must be table sizes of 2 or more, such as 2 or 2,4, not {seats!r}")
    return tuple(dict.fromkeys(map(int, parts)))


@lru_cache(maxsize=1024)
def _orders(seats: int, circle: int) -> tuple[tuple[int, ...], ...]:
    waiting, order = list(range(1, seats)), [0]
    while waiting:
        circle, pick = divmod(circle, len(waiting))
        order.append(waiting.pop(pick))
    return tuple(tuple(order[shift:] + order[:shift]) for shift in range(seats))


def seat_orders(seats: int, sample: int) -> tuple[tuple[int, ...], ...]:
    """For the seed numbered `sample`, every rotation of one order round the table.

    Successive seeds go through all the orders, so that no bot always follows the same neighbour.
    """
    circles = factorial(seats - 1)
    # A prime stride visits every order, and changes all of a large table's neighbours at each step.
    return _orders(seats, sample * 1_000_000_007 % circles)


def rotations(table: Sequence[T], sample: int) -> list[tuple[T, ...]]:
    return [tuple(table[index] for index in order) for order in seat_orders(len(table), sample)]
