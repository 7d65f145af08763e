"""Reads a reply: a formula, and its clauses."""

import math
import re

from arena.games.graphwar.board import Board
from arena.games.graphwar.formula import Formula, check_length
from arena.games.graphwar.tokens import NUMERAL, formula_error, read_number
from arena.games.graphwar.tracer import Shot

_SIGNED = rf"([-+−]?{NUMERAL})"
_CLAUSES = {
    "jump": re.compile(rf"\s+{_SIGNED}\s+{_SIGNED}\s*"),
    "angle": re.compile(rf"\s+{_SIGNED}\s*°?\s*"),
    "back": re.compile(r"\s*"),
}
_CLAUSE = re.compile(r";\s*([a-zA-Z]*)([^;]*)")


class IllegalShotError(ValueError):
    """The reply can be read, but the rules don't allow it."""


def read_shot(text: str, board: Board) -> Shot:
    """The shot that a reply asks for.

    Raises ValueError, which is an `IllegalShotError` where the text itself is sound.
    """
    check_length(text)
    formula = Formula(text.partition(";")[0], board.mode)
    clauses = _clauses(text)
    height, span = clauses.get("jump", (0.0, 1.0))
    (angle,) = clauses.get("angle", (0.0,))
    if height > 0 == board.max_jump:
        raise IllegalShotError("3D shots are switched off in this match")
    if not (0 <= height <= board.max_jump and 0 < span < math.inf):
        raise IllegalShotError(f"a jump's height is from 0 to {board.max_jump:g}, and its span is above 0")
    if "angle" in clauses and board.mode != "y''":
        raise IllegalShotError("a firing angle is only for mode y''")
    if not abs(angle) < 90:
        raise IllegalShotError("a firing angle is between -90 and 90 degrees")
    return Shot(formula, height, span, angle, "back" in clauses)


def _clauses(text: str) -> dict[str, tuple[float, ...]]:
    clauses: dict[str, tuple[float, ...]] = {}
    for clause in _CLAUSE.finditer(text):
        word, column = clause[1].lower(), clause.start(1) + 1
        if not word and not clause[2]:
            continue
        numbers = _CLAUSES[word].fullmatch(clause[2]) if word in _CLAUSES else None
        if numbers is None:
            raise formula_error(column, "expected 'jump HEIGHT SPAN', 'angle DEGREES' or 'back'")
        if word in clauses:
            raise formula_error(column, f"'{word}' is given twice")
        clauses[word] = tuple(map(read_number, numbers.groups()))
    return clauses
