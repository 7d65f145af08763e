"""Both ends of the wire: a `Board` as the `View` that a bot is sent, and a reply as a shot."""

import math
import re
from collections.abc import Callable
from functools import partial
from typing import Any, BinaryIO

from arena.games.graphwar.board import Board, Cylinder, soldier
from arena.games.graphwar.formula import Formula, check_length
from arena.games.graphwar.parser import NUMERAL, formula_error, read_number
from arena.games.graphwar.player import Player
from arena.games.graphwar.tracer import Flight, Shot, fire
from arena.games.serving import send_line, serve_matches
from arena_protocol.graphwar import Crater, Obstacle, PastShot, Soldier, View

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


def setup_lines(board: Board, turn_limit: int) -> list[str]:
    view = View()
    view.mode, view.max_jump, view.turn_limit = board.mode, board.max_jump, turn_limit
    view.obstacles = [Obstacle(each.x, each.y, each.radius, each.height) for each in board.obstacles]
    return view.setup_lines()


def frame_lines(board: Board, turn: int, shots: list[PastShot]) -> list[str]:
    view = View()
    view.turn, view.shots = turn, shots
    view.shooter, *view.allies = (Soldier(each.id, each.x, each.y) for each in board.team)
    view.enemies = [Soldier(each.id, each.x, each.y) for each in board.enemies]
    view.craters = [Crater(each.x, each.y, each.radius) for each in board.craters]
    return view.frame_lines()


def board_of(view: View) -> Board:
    return Board(
        [Cylinder(each.x, each.y, each.radius, each.height) for each in view.obstacles],
        [Cylinder(each.x, each.y, each.radius, 0.0) for each in view.craters],
        [soldier(each.id, each.x, each.y) for each in (view.shooter, *view.allies)],
        [soldier(each.id, each.x, each.y) for each in view.enemies],
        view.mode,
        view.max_jump,
    )


def trace(position: View | Board, reply: str) -> Flight:
    """What a reply would do, given the SDK's `Game` or a `Board`. Raises ValueError if it is a fault.

    The result has `end`, the `x` and `y` where the shot stops, and `struck`, whose `id` names a soldier.
    """
    board = position if isinstance(position, Board) else board_of(position)
    return fire(board, read_shot(reply, board))


def serve(player: Player, name: str, stdin: BinaryIO, stdout: BinaryIO) -> None:
    view = View()

    def reply(lines: list[bytes]) -> bytes:
        view.read_frame(lines)
        return player.choose(board_of(view)).encode()

    def begin(config: dict[str, Any], _: int, __: int, setup: list[bytes]) -> Callable[[list[bytes]], bytes]:
        view.read_setup(setup)
        player.start(config["seed"])
        return reply

    serve_matches("graphwar", name, begin, stdin.readline, partial(send_line, stdout))
