"""Step 2: mine a cell until it is poor, then move to the richest neighbour."""

from arena_sdk.halite import DIRECTIONS, Game

WORTH_MINING = 50

game = Game.init("mines")
while game.next_turn():
    for ship in game.me.ships:
        if game.map[ship.position] < WORTH_MINING and game.can_move(ship):
            game.move(ship, max(DIRECTIONS, key=lambda way: game.map[game.map.step(ship.position, way)]))
    if game.turn == 1:
        game.spawn()
    game.end_turn()
