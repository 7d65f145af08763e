"""Graphwar's setup, frames and replies, as in spec/graphwar.md."""

from __future__ import annotations

TYPE_CHECKING = False  # importing typing would double a bot's start-up time
if TYPE_CHECKING:
    from collections.abc import Iterable


class _Value:
    def __repr__(self) -> str:
        return f"{type(self).__name__}({', '.join(f'{k}={v!r}' for k, v in vars(self).items())})"

    def __eq__(self, other: object) -> bool:
        return type(other) is type(self) and vars(other) == vars(self)

    def __hash__(self) -> int:
        return hash(tuple(vars(self).values()))


class Soldier(_Value):
    def __init__(self, id: int, x: float, y: float) -> None:
        self.id, self.x, self.y = id, x, y


class Obstacle(_Value):
    def __init__(self, x: float, y: float, radius: float, height: float) -> None:
        self.x, self.y, self.radius, self.height = x, y, radius, height


class Crater(_Value):
    def __init__(self, x: float, y: float, radius: float) -> None:
        self.x, self.y, self.radius = x, y, radius


class PastShot(_Value):
    """`end` is enemy, ally, obstacle, edge, undefined or exhausted."""

    def __init__(self, mine: bool, end: str, x: float, y: float) -> None:
        self.mine, self.end, self.x, self.y = mine, end, x, y


class View:
    """The position as one side sees it, firing to the right. `allies` and `enemies` are in firing order."""

    mode: str
    max_jump: float
    turn_limit: int
    obstacles: list[Obstacle]

    turn: int
    shooter: Soldier
    allies: list[Soldier]
    enemies: list[Soldier]
    craters: list[Crater]
    shots: list[PastShot]

    def setup_lines(self) -> list[str]:
        return [
            f"rules {self.mode} {self.max_jump:g} {self.turn_limit}",
            *(f"obstacle {o.x:g} {o.y:g} {o.radius:g} {o.height:g}" for o in self.obstacles),
        ]

    def frame_lines(self) -> list[str]:
        soldiers = (("shooter", [self.shooter]), ("ally", self.allies), ("enemy", self.enemies))
        return [
            f"turn {self.turn}",
            *(f"{word} {s.id} {s.x:g} {s.y:g}" for word, group in soldiers for s in group),
            *(f"crater {c.x:g} {c.y:g} {c.radius:g}" for c in self.craters),
            *(f"shot {'mine' if s.mine else 'theirs'} {s.end} {s.x:g} {s.y:g}" for s in self.shots),
        ]

    def read_setup(self, lines: Iterable[bytes]) -> None:
        rows = _by_first_word(lines)
        mode, max_jump, turn_limit = rows["rules"][0]
        self.mode, self.max_jump, self.turn_limit = mode, float(max_jump), int(turn_limit)
        self.obstacles = [Obstacle(*map(float, row)) for row in rows.get("obstacle", ())]

    def read_frame(self, lines: Iterable[bytes]) -> None:
        rows = _by_first_word(lines)
        self.turn = int(rows["turn"][0][0])
        (self.shooter,), self.allies, self.enemies = (
            [Soldier(int(id), float(x), float(y)) for id, x, y in rows.get(word, ())]
            for word in ("shooter", "ally", "enemy")
        )
        self.craters = [Crater(float(x), float(y), float(radius)) for x, y, radius in rows.get("crater", ())]
        self.shots = [
            PastShot(who == "mine", end, float(x), float(y)) for who, end, x, y in rows.get("shot", ())
        ]


def _by_first_word(lines: Iterable[bytes]) -> dict[str, list[list[str]]]:
    rows: dict[str, list[list[str]]] = {}
    for line in lines:
        word, *rest = line.decode().split()
        rows.setdefault(word, []).append(rest)
    return rows


def reply(
    formula: str, jump: tuple[float, float] | None = None, angle: float | None = None, back: bool = False
) -> str:
    """The line for a shot. `jump` is its height and span, and `angle` is in degrees."""
    parts = [" ".join(formula.split())]
    if jump is not None:
        parts.append(f"jump {jump[0]:.9g} {jump[1]:.9g}")
    if angle is not None:
        parts.append(f"angle {angle:.9g}")
    return "; ".join([*parts, "back"] if back else parts)
