"""A Halite bot that chooses where each ship mines by playing the trip out in the engine.

arena run "python examples/halite/search.py" @random --games 4
"""

from arena.games.halite.forward import ForwardModel
from arena_sdk.halite import DIRECTIONS, STILL, Game

FULL = 800
HORIZON = 8


def gain(model, ship, direction, steps):
    """The ship's cargo after it goes `steps` cells one way and mines there. -1 if it is sunk."""
    future = model.copy()
    for turn in range(HORIZON):
        if turn < steps:
            future.move(ship.id, direction)
        future.step()
        if ship.id not in future.state.ships:
            return -1
        if future.state.over:
            break
    return future.state.ships[ship.id].cargo


game = Game.init("search")
while game.next_turn():
    model = ForwardModel(game)
    for ship in game.me.ships:
        if ship.cargo >= FULL or game.map.distance(ship.position, game.me.shipyard) + 8 > game.turns_left:
            direction = game.navigate(ship, game.me.shipyard)
        else:
            free = [each for each in DIRECTIONS if game.map.is_safe(game.map.step(ship.position, each))]
            trips = [(each, steps) for each in free for steps in range(1, 6)]
            if ship.position != game.me.shipyard or not trips:
                trips.insert(0, (STILL, 0))
            direction, _ = max(trips, key=lambda trip: gain(model, ship, *trip))
            game.move(ship, direction)
        model.move(ship.id, direction)  # so that the ships after it plan around this one
    if game.turns_left > 200 and game.me.bank >= 1000 and game.map.is_safe(game.me.shipyard):
        game.spawn()
    game.end_turn()
