"""What a viewer draws. Coordinates are seat 0's: x in [-25, 25] to the right, y in [-15, 15] upwards.

Beside the common keys of `arena.games.scene`:

board      {"width": 50, "height": 30, "mode": "y" | "y'" | "y''", "max_jump": 4.5 (0: no 3D shots),
            "soldier_radius": 0.45, "soldier_height": 1, "turn_limit": 100}; centred on (0, 0)
obstacles  [[x, y, radius, height], ...]; heights are 1 to 8, and cylinders may overlap or overhang the edge
craters    [[x, y, radius], ...]: holes through every obstacle, from top to bottom
soldiers   [{"seat": 0, "id": 0, "x": ..., "y": ..., "alive": true}, ...]
next       {"seat": 1, "id": 0}: who fires next; missing once the game is over
shot       the last shot; missing before the first, and after a step in which nothing was fired:
           {"seat": 0, "id": 0, "text": the reply as typed, "path": [[x, y, z], ...] from the shooter to the
            end with z the height, "end": "enemy" | "ally" | "obstacle" | "edge" | "undefined" | "exhausted",
            "victim": [seat, id] or []}; `soldiers` and `craters` already show its effect
private    for the seat that fires next: {"prompt": {"label": "y =", "help": a sentence or two, "example": a
           reply}}. A person's reply is the line as typed, such as `0.3x + sin(x); jump 4 20`.
           Seat 1 fires to the left here; its formulas are the same whether or not the picture is mirrored.

A bot's annotations are in its own view, so the x of seat 1's must be negated.
"""

from arena.games.graphwar.board import HALF_HEIGHT, HALF_WIDTH, SOLDIER_HEIGHT, SOLDIER_RADIUS, Board
from arena.games.graphwar.path import path_of
from arena.games.graphwar.tracer import Flight
from arena.games.scene import Scene as Scene

_ENDINGS = {
    "enemy": "hits an enemy",
    "ally": "hits an ally",
    "obstacle": "digs a crater",
    "edge": "leaves the board",
    "undefined": "explodes where its formula is undefined",
    "exhausted": "explodes, having flown too far",
}
_VARIABLES = {
    "y": "x is the distance from your soldier.",
    "y'": "x and y are the offsets from your soldier.",
    "y''": "x and y are the offsets from your soldier, and y' is the slope. Add '; angle DEGREES' to aim.",
}
_EXAMPLES = {"y": "0.3x + 2sin(x/2)", "y'": "0.3 + cos(x/2)", "y''": "-0.02; angle 20"}


def ending(flight: Flight) -> str:
    if flight.never_left():
        return "explodes at once, as its formula has no value at or right after x = 0"
    return _ENDINGS[flight.end]


def prompt(board: Board) -> dict[str, str]:
    jump = f" Add '; jump HEIGHT SPAN' for a 3D shot, up to {board.max_jump:g} high." * (board.max_jump > 0)
    return {
        "label": f"{board.mode} =",
        "help": _VARIABLES[board.mode] + jump,
        "example": _EXAMPLES[board.mode],
    }


def terrain(first: Board, turn_limit: int) -> Scene:
    board = {
        "width": 2 * HALF_WIDTH,
        "height": 2 * HALF_HEIGHT,
        "mode": first.mode,
        "max_jump": first.max_jump,
        "soldier_radius": SOLDIER_RADIUS,
        "soldier_height": SOLDIER_HEIGHT,
        "turn_limit": turn_limit,
    }
    return {"board": board, "obstacles": [[o.x, o.y, o.radius, o.height] for o in first.obstacles]}


def _unmirrored(x: float, seat: int) -> float:
    return 0.0 - x if seat else x


def position(first: Board, board: Board, seat: int, over: bool) -> Scene:
    """`first` is the board that the match began with, and `board` is the view of `seat` now."""
    living = {(seat, each.id) for each in board.team} | {(1 - seat, each.id) for each in board.enemies}
    scene: Scene = {
        "events": [],
        "craters": [[_unmirrored(each.x, seat), each.y, each.radius] for each in board.craters],
        "soldiers": [
            {"seat": side, "id": each.id, "x": each.x, "y": each.y, "alive": (side, each.id) in living}
            for side, soldiers in enumerate((first.team, first.enemies))
            for each in soldiers
        ],
    }
    if not over:
        scene["next"] = {"seat": seat, "id": board.team[0].id}
        scene["private"] = {str(seat): {"prompt": prompt(board)}}
    return scene


def last_shot(flight: Flight, text: str, seat: int) -> Scene:
    struck, shooter = flight.struck, flight.board.team[0].id
    victim = [seat if flight.end == "ally" else 1 - seat, struck.id] if struck and struck.id >= 0 else []
    path = [[_unmirrored(x, seat), y, z] for x, y, z in path_of(flight)]
    event = {"text": f"Soldier {shooter}'s shot {ending(flight)}", "seat": seat}
    return {
        "shot": {
            "seat": seat,
            "id": shooter,
            "text": text,
            "path": path,
            "end": flight.end,
            "victim": victim,
        },
        "events": [event | {"notable": True} if victim else event],
    }
