"""Fires straight at the nearest enemy, as high as a jump allows. A blocked shot digs the way for the next."""

import math

from arena_sdk.graphwar import Game


def fire(game: Game) -> None:
    me = game.shooter
    target = min(game.enemies, key=lambda enemy: math.hypot(enemy.x - me.x, enemy.y - me.y))
    distance = target.x - me.x
    slope = (target.y - me.y) / distance
    jump = (game.max_jump, distance)
    # In a formula, x is the distance from the shooter. Try adding a bend: 3 sin(pi x / distance).
    if game.mode == "y":
        game.end_turn(f"{slope}x", jump)
    elif game.mode == "y'":
        game.end_turn(f"{slope}", jump)
    else:
        game.end_turn("0", jump, angle=math.degrees(math.atan(slope)))


for game in Game.matches("starter"):
    while game.next_turn():
        fire(game)
