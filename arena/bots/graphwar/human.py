"""`@human` at the terminal: the board is drawn in text on stderr, and a formula is read from stdin."""

import math
from collections.abc import Sequence

from arena.bots.arguments import without_arguments
from arena.bots.terminal import ask, say
from arena.games.graphwar import scene
from arena.games.graphwar.board import HALF_HEIGHT, HALF_WIDTH, Board, Cylinder
from arena.games.graphwar.parser import FUNCTIONS
from arena.games.graphwar.path import path_of
from arena.games.graphwar.player import Player
from arena.games.graphwar.tracer import Flight
from arena.games.graphwar.views import trace

COLUMNS, ROWS = 75, 25
LEGEND = "@ shooter   A ally   E enemy   1-8 obstacle, by height   * your shot (^ in the air)"


def _holds(circle: Cylinder, x: float, y: float) -> bool:
    return math.hypot(x - circle.x, y - circle.y) < circle.radius


def _ground(board: Board, column: int, row: int) -> str:
    x, y = ((column + 0.5) * 2 / COLUMNS - 1) * HALF_WIDTH, (1 - (row + 0.5) * 2 / ROWS) * HALF_HEIGHT
    heights = [each.height for each in board.obstacles if _holds(each, x, y)]
    return f"{max(heights):.0f}" if heights and not any(_holds(each, x, y) for each in board.craters) else " "


def _trail(flight: Flight) -> list[tuple[float, float, str]]:
    path, marks = path_of(flight), []
    for (x0, y0, z0), (x1, y1, z1) in zip(path, path[1:], strict=False):
        count = 1 + int(2 * math.hypot(x1 - x0, y1 - y0))
        for share in (index / count for index in range(count + 1)):
            marks.append((x0 + share * (x1 - x0), y0 + share * (y1 - y0), "*^"[z0 + share * (z1 - z0) > 1]))
    return marks


def draw(board: Board, flight: Flight | None = None) -> str:
    """The board as lines of text."""
    cells = [[_ground(board, column, row) for column in range(COLUMNS)] for row in range(ROWS)]
    sides = (("A", board.allies), ("E", board.enemies), ("@", board.team[:1]))
    soldiers = [(each.x, each.y, mark) for mark, side in sides for each in side]
    for x, y, mark in (_trail(flight) if flight else []) + soldiers:
        row, column = int((1 - y / HALF_HEIGHT) * ROWS / 2), int((1 + x / HALF_WIDTH) * COLUMNS / 2)
        cells[min(row, ROWS - 1)][min(column, COLUMNS - 1)] = mark
    edge = f"+{'-' * COLUMNS}+"
    return "\n".join([edge, *(f"|{''.join(row)}|" for row in cells), edge])


def _offsets(board: Board, soldiers: Sequence[Cylinder]) -> str:
    me = board.team[0]
    return "  ".join(f"({each.x - me.x:.2f}, {each.y - me.y:.2f})" for each in soldiers) or "none"


def _tried(board: Board, reply: str) -> tuple[str, Flight]:
    flight = trace(board, reply)
    if flight.never_left():
        raise ValueError(f"That shot {scene.ending(flight)}: write (x+0.01) for x, say")
    return reply, flight


class Human(Player):
    """A person at the terminal."""

    def start(self, seed: int) -> None:
        self._expected: Board | None = None

    def choose(self, board: Board) -> str:
        prompt = scene.prompt(board)
        say(f"\n{draw(board)}\n{LEGEND}")
        if self._expected is None:
            say(f"{prompt['help']}\nFunctions: {', '.join(FUNCTIONS)}. For example: {prompt['example']}")
        elif len(board.team) < len(self._expected.enemies):
            say("The other side has killed one of your soldiers.")
        say(f"Enemies, from your shooter: {_offsets(board, board.enemies)}")
        say(f"Allies: {_offsets(board, board.allies)}")
        reply, flight = ask(prompt["label"], lambda line: _tried(board, line))
        say(f"{draw(board, flight)}\nYour shot {scene.ending(flight)}.")
        self._expected = flight.next_board()
        return reply


human = without_arguments("human", Human)
