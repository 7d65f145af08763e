"""A board as an image, for the environment."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from arena.games.graphwar.board import HALF_HEIGHT, HALF_WIDTH, Board
from arena.games.graphwar.scene import Point
from arena.learn.painting import BACKGROUND, canvas, seat_color

_SCALE = 16


def picture(board: Board, seat: int, path: Sequence[Point]) -> Any:
    """The seat's view of the board, with its last shot. Taller obstacles are lighter."""
    image, pen = canvas(int(2 * HALF_WIDTH * _SCALE), int(2 * HALF_HEIGHT * _SCALE))
    layers = [
        *(
            ([each], (int(60 + 14 * each.height),) * 3)
            for each in sorted(board.obstacles, key=lambda o: o.height)
        ),
        (board.craters, BACKGROUND),
        (board.team, seat_color(seat)),
        (board.enemies, seat_color(1 - seat)),
    ]
    for cylinders, color in layers:
        for each in cylinders:
            pen.circle(_pixel(each.x, each.y), each.radius * _SCALE, color)
    if path:
        pen.line([_pixel(x, y) for x, y, _ in path], seat_color(seat), 2)
    return np.array(image)


def _pixel(x: float, y: float) -> tuple[float, float]:
    return (x + HALF_WIDTH) * _SCALE, (HALF_HEIGHT - y) * _SCALE
