"""Between the referee's `Board` and the `View` that a bot in another process is given."""

from arena.games.graphwar.board import Board, Cylinder, soldier
from arena.games.graphwar.replies import read_shot
from arena.games.graphwar.tracer import Flight, fire
from arena_protocol.graphwar import Crater, Obstacle, PastShot, Soldier, View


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
