"""What a viewer draws. Coordinates are seat 0's: x in [-25, 25] to the right, y in [-15, 15] upwards.

Beside the common keys of `arena.games.scene`:

board      {"width": 50, "height": 30, "mode": "y" | "y'" | "y''", "max_jump": 5 (0: no 3D shots),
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
"""
