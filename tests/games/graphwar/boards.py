"""Small boards, written out."""

from arena.games.graphwar.board import Board, Cylinder, crater, soldier


def board(obstacles=(), craters=(), shooter=(-10, 0), allies=(), enemies=((10, 0),), mode="y", max_jump=7):
    return Board(
        [Cylinder(*map(float, each)) for each in obstacles],
        [crater(*each) for each in craters],
        [soldier(id, float(x), float(y)) for id, (x, y) in enumerate([shooter, *allies])],
        [soldier(id, float(x), float(y)) for id, (x, y) in enumerate(enemies)],
        mode,
        float(max_jump),
    )
