from arena_sdk.halite import Game

game = Game.init("ours")
while game.next_turn():
    for ship in game.me.ships:
        if game.map[ship.position] < 1000:
            game.navigate(ship, game.me.shipyard)
    game.end_turn()
