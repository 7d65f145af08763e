"""Step 3: buy a fleet, and move only to cells where no other ship will be."""

from arena_sdk.halite import DIRECTIONS, Game

WORTH_MINING = 50

game = Game.init("avoids collisions")
while game.next_turn():
    for ship in game.me.ships:
        if game.map[ship.position] < WORTH_MINING:
            neighbours = [game.map.step(ship.position, direction) for direction in DIRECTIONS]
            safe = [cell for cell in neighbours if game.map.is_safe(cell)]
            game.navigate(ship, max(safe, key=lambda cell: game.map[cell], default=ship.position))
    if game.me.bank >= game.constants["NEW_ENTITY_ENERGY_COST"] and game.map.is_safe(game.me.shipyard):
        game.spawn()
    game.end_turn()
