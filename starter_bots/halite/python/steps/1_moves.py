"""Step 1: buy a ship and move it."""

from arena_sdk.halite import NORTH, Game

game = Game.init("moves")
while game.next_turn():
    for ship in game.me.ships:
        game.move(ship, NORTH)
    if game.turn == 1:
        game.spawn()
    game.end_turn()
