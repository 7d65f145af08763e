"""A bot's end of the Halite III protocol; spec/halite.md describes it."""

from __future__ import annotations

TYPE_CHECKING = False  # importing typing would double a bot's start-up time
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator
    from typing import Any

    ReadLine = Callable[[], bytes]

NORTH, SOUTH, EAST, WEST, STILL = "nsewo"
OFFSETS = {NORTH: (0, -1), SOUTH: (0, 1), EAST: (1, 0), WEST: (-1, 0), STILL: (0, 0)}
SPAWN = "g"


class Opening:
    """The setup. `halite` runs row by row. Raises EOFError once the arena has hung up."""

    def __init__(self, readline: ReadLine) -> None:
        import json

        constants = readline()
        players, self.seat = _numbers(readline, 1)
        self.constants: dict[str, Any] = json.loads(constants)
        self.shipyards = [(x, y) for _, x, y in _rows(readline, players, 3)]
        self.width, self.height = _numbers(readline, 1)
        self.halite = _numbers(readline, self.height)


class Holdings:
    """One player's part of a frame: `ships` are (id, x, y, cargo) and `dropoffs` are (id, x, y)."""

    def __init__(self, readline: ReadLine) -> None:
        self.seat, ships, dropoffs, self.bank = _numbers(readline, 1)
        self.ships = list(_rows(readline, ships, 4))
        self.dropoffs = list(_rows(readline, dropoffs, 3))


class Frame:
    """One turn. `cells` are (x, y, halite). Raises EOFError once the arena has hung up."""

    def __init__(self, readline: ReadLine, players: int) -> None:
        (self.turn,) = _numbers(readline, 1)
        self.players = [Holdings(readline) for _ in range(players)]
        (touched,) = _numbers(readline, 1)
        self.cells = list(_rows(readline, touched, 3))


def move(ship: int, direction: str) -> str:
    return f"m {ship} {direction}"


def build(ship: int) -> str:
    return f"c {ship}"


def _numbers(readline: ReadLine, count: int) -> list[int]:
    """Every number on the next `count` lines."""
    lines = [readline() for _ in range(count)]
    if lines and not lines[-1].endswith(b"\n"):
        raise EOFError
    return list(map(int, b"".join(lines).split()))


def _rows(readline: ReadLine, count: int, columns: int) -> Iterator[tuple[int, ...]]:
    return zip(*[iter(_numbers(readline, count))] * columns, strict=True)
