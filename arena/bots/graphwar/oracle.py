"""`@oracle`: finds a way to each enemy, checks it with the referee's tracer, and picks the safest kill.

To weigh a kill it plays the rest of the game against three models of the other side: `@locus`, `@3d`, and a
marksman that hits whatever can be reached. Where no enemy can be reached, it digs through the thinnest wall.
Its effort is fixed and not timed, so it plays the same on any machine.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import partial

from arena.bots.arguments import without_arguments
from arena.bots.graphwar import writing
from arena.bots.graphwar.corridor import PathPlanner
from arena.bots.graphwar.learned import load
from arena.bots.graphwar.simple import THROUGH_OBSTACLES, Locus
from arena.games.graphwar.board import Board, Cylinder
from arena.games.graphwar.formula import MAX_LENGTH, Formula
from arena.games.graphwar.player import Player
from arena.games.graphwar.tracer import Shot
from arena.games.graphwar.views import trace

ROUGH = PathPlanner(width=0.5, margin=0.1)
FINE = PathPlanner(width=0.1, margin=0.01)
DIGGERS = (*(PathPlanner(0.25, 0.05, dig) for dig in (0.35, 0.7, 1.4, 2.8)), THROUGH_OBSTACLES)
# As shares of the way to the target. The first comes down to a soldier's height just as it arrives.
JUMP_SPANS = (1.04, 0.7, 0.4)
DEEP_SEARCH_UP_TO = 3
HARMLESS = "sqrt(-1)"

Model = Callable[[Board], Board]


def _jumps(board: Board, target: Cylinder) -> list[writing.Jump]:
    distance = target.x - board.team[0].x
    spans = JUMP_SPANS if board.max_jump else ()
    return [*((board.max_jump, round(distance * share, 3)) for share in spans), None]


def _plans(board: Board, target: Cylinder, planners: Sequence[PathPlanner]) -> Iterator[str]:
    for planner in planners:
        for jump in _jumps(board, target):
            if corners := planner.plan(board, target, Shot(Formula("0"), *(jump or ()))):
                reply = writing.curve(board, writing.legs(corners), jump)
                if len(reply) <= MAX_LENGTH:
                    yield reply


def _kill(board: Board, target: Cylinder) -> str | None:
    plans = _plans(board, target, (ROUGH, FINE))
    return next((reply for reply in plans if trace(board, reply).struck is target), None)


def _dig(board: Board) -> str:
    for planner in DIGGERS:
        for target in board.enemies:
            for reply in _plans(board, target, [planner]):
                if trace(board, reply).end in ("obstacle", "enemy"):
                    return reply
    return HARMLESS


def _in_mode_y(board: Board) -> Board:
    """The same curves can be flown in every mode, and this one is the quickest to trace."""
    return Board(board.obstacles, board.craters, board.team, board.enemies, "y", board.max_jump)


def _imitate(player: Player, board: Board) -> Board:
    return trace(board, player.choose(board)).next_board()


class Lookahead:
    """One turn's search. Who can reach whom is worked out once, though later craters could change it.

    Each rival counts twice as much as the one before, so put last the one that is most often a threat.
    """

    def __init__(self, rivals: Sequence[Player]) -> None:
        self._models: list[Model] = [self._marksman, *(partial(_imitate, rival) for rival in rivals)]
        self._reaches: dict[tuple[bool, int, int], bool] = {}

    def worth(self, board: Board, target: Cylinder) -> float:
        depth = DEEP_SEARCH_UP_TO if max(len(board.team), len(board.enemies)) <= DEEP_SEARCH_UP_TO else 1
        return sum(
            2**rank * self._after(board, target, model, depth) for rank, model in enumerate(self._models)
        )

    def _after(self, board: Board, target: Cylinder | None, model: Model, depth: int) -> float:
        """A win is worth 10 and a loss -10, and beyond that each soldier of lead is worth 1."""
        theirs = board.after(target, 0.0, 0.0)
        if not theirs.team:
            return 10 + len(theirs.enemies)
        mine = model(theirs)
        lead = len(mine.team) - len(mine.enemies)
        if not mine.team or not mine.enemies:
            return lead + (10 if mine.team else -10)
        if depth == 1:
            return lead
        targets: Sequence[Cylinder | None] = [*self._reachable(mine, True)] or [None]
        return max(self._after(mine, each, model, depth - 1) for each in targets)

    def _marksman(self, board: Board) -> Board:
        return board.after(next(self._reachable(board, False), None), 0.0, 0.0)

    def _reachable(self, board: Board, mine: bool) -> Iterator[Cylinder]:
        for enemy in board.enemies:
            pair = (mine, board.team[0].id, enemy.id)
            if pair not in self._reaches:
                self._reaches[pair] = _kill(board, enemy) is not None
            if self._reaches[pair]:
                yield enemy


class Oracle(Player):
    """The player: it fires the kill that leaves the best game, or else digs."""

    def __init__(self) -> None:
        self._rivals = (Locus(), load("3d"))

    def choose(self, board: Board) -> str:
        kills = {enemy: reply for enemy in board.enemies if (reply := _kill(board, enemy))}
        if len(kills) < 2:
            return next(iter(kills.values()), None) or _dig(board)
        return kills[max(kills, key=partial(Lookahead(self._rivals).worth, _in_mode_y(board)))]


oracle = without_arguments("oracle", Oracle)
