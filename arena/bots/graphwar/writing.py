"""Writes a bot's curve as a reply, in whichever mode the match is played."""

import math
from collections.abc import Sequence
from itertools import pairwise

from arena.games.graphwar.board import Board, Cylinder
from arena.games.graphwar.formula import Formula
from arena_protocol.graphwar import reply

Jump = tuple[float, float] | None

# Where the formula is a derivative, the shot is steered after the curve, about 1 / STEERING behind it.
STEERING = 50


def straight(board: Board, target: Cylinder, jump: Jump = None) -> str:
    slope = (target.y - board.team[0].y) / (target.x - board.team[0].x)
    if board.mode == "y''":
        return reply("0", jump, math.degrees(math.atan(slope)))
    return reply(f"{slope:.6g}*x" if board.mode == "y" else f"{slope:.6g}", jump)


def curve(board: Board, function: str, jump: Jump = None) -> str:
    """The reply that flies along a function of x."""
    if board.mode != "y":
        gap = f"({function} - {Formula(function)(0.0):.9g} - y)"
        function = f"{STEERING}*{gap}" if board.mode == "y'" else f"{STEERING**2}*{gap} - {2 * STEERING}*y'"
    return reply(function.replace("+ -", "- ").replace("- -", "+ "), jump)


def slopes_of(corners: Sequence[tuple[float, float]]) -> list[float]:
    return [(y1 - y0) / (x1 - x0) for (x0, y0), (x1, y1) in pairwise([(0.0, 0.0), *corners])]


def legs(corners: Sequence[tuple[float, float]]) -> str:
    """The function that runs straight from the origin through each corner."""
    slopes = slopes_of(corners)
    kinks = (
        f"{(after - before) / 2:.7g}*abs(x - {x:.7g})"
        for (x, _), (before, after) in zip(corners, pairwise(slopes), strict=False)
    )
    return " + ".join([f"{(slopes[0] + slopes[-1]) / 2:.7g}*x", *kinks])
