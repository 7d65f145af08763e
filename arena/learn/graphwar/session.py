"""Graphwar's matches for the environments, and their pictures."""

from collections.abc import Sequence
from typing import Any

from arena.games.graphwar.board import HALF_HEIGHT, HALF_WIDTH, Board
from arena.games.graphwar.path import Point, path_of
from arena.games.graphwar.views import trace
from arena.learn.environments.painting import BACKGROUND, canvas, seat_color
from arena.learn.environments.session import Replies, Seated, Session

_SCALE = 16


class GraphwarSession(Session):
    """A draw comes only from the turn limit, so it counts as truncated."""

    render_modes = ["rgb_array"]
    render_fps = 2
    _last_shots: dict[int, tuple[Board, bytes]] = {}

    @property
    def board(self) -> Board:
        return self.view(self.seat)

    def view(self, seat: int) -> Board:
        """The seat's own soldiers are on the left."""
        board: Board = self.match.board
        firing = self._movers[0] if self._movers else self.match.turn() % 2
        return board if firing == seat else board.after(None, 0, 0)

    def position(self) -> Any:
        return self.match

    def picture(self, seat: int) -> Any:
        shot = self._last_shots.get(seat)
        return _picture(self.view(seat), seat, path_of(trace(shot[0], shot[1].decode())) if shot else [])

    def ending(self, seat: int) -> tuple[float, bool]:
        reward, _ = super().ending(seat)
        return reward, reward != 0

    def begin(self, seed: int, bots: Sequence[Seated], position: Any = None) -> None:
        self._last_shots = {}
        super().begin(seed, bots, position)

    def play(self, replies: Replies) -> None:
        self._last_shots |= {seat: (self.match.board, reply) for seat, reply in replies.items()}
        super().play(replies)


def _picture(board: Board, seat: int, path: Sequence[Point]) -> Any:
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
    return image


def _pixel(x: float, y: float) -> tuple[float, float]:
    return (x + HALF_WIDTH) * _SCALE, (HALF_HEIGHT - y) * _SCALE
