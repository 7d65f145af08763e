# compiled: graphwar
"""A position as the side that is about to fire sees it, and what a shot does to it."""

from typing import Final, final

HALF_WIDTH: Final = 25.0
HALF_HEIGHT: Final = 15.0
SOLDIER_RADIUS: Final = 0.45
SOLDIER_HEIGHT: Final = 1.0
CRATER_RADIUS: Final = 0.78


def rounded(value: float) -> float:
    """Round to the three decimals of the wire, so that a bot in another process sees the very same board."""
    return float(round(value * 1000.0)) / 1000.0


@final
class Cylinder:
    """An obstacle, a crater or a soldier. Only a soldier has an `id`."""

    def __init__(self, x: float, y: float, radius: float, height: float, id: int = -1) -> None:
        self.x = x
        self.y = y
        self.radius = radius
        self.height = height
        self.id = id

    def mirrored(self) -> "Cylinder":
        return Cylinder(0.0 - self.x, self.y, self.radius, self.height, self.id)


def soldier(id: int, x: float, y: float) -> Cylinder:
    return Cylinder(x, y, SOLDIER_RADIUS, SOLDIER_HEIGHT, id)


def crater(x: float, y: float) -> Cylinder:
    return Cylinder(rounded(x), rounded(y), CRATER_RADIUS, 0.0)


def _mirrored(cylinders: list[Cylinder], without: Cylinder | None = None) -> list[Cylinder]:
    return [each.mirrored() for each in cylinders if each is not without]


@final
class Board:
    """A position, as the side about to fire sees it.

    It is never changed. `team` and `enemies` are the living soldiers in firing order: `team[0]` fires now.
    """

    def __init__(
        self,
        obstacles: list[Cylinder],
        craters: list[Cylinder],
        team: list[Cylinder],
        enemies: list[Cylinder],
        mode: str,
        max_jump: float,
    ) -> None:
        self.obstacles = obstacles
        self.craters = craters
        self.team = team
        self.enemies = enemies
        self.mode = mode
        self.max_jump = max_jump
        self.allies = team[1:]
        self.solids = obstacles + self.allies + enemies

    def after(self, struck: Cylinder | None, x: float, y: float) -> "Board":
        """The other side's board, once a shot has ended at (x, y) on `struck` or on nothing."""
        dug = [crater(x, y)] if struck is not None and struck.id < 0 else []
        return Board(
            _mirrored(self.obstacles),
            _mirrored(self.craters + dug),
            _mirrored(self.enemies, struck),
            _mirrored(self.allies + self.team[:1], struck),
            self.mode,
            self.max_jump,
        )
