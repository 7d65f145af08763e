"""A Halite III bot that mines, avoids collisions and brings its cargo home."""

import random

from arena_sdk.halite import DIRECTIONS, STILL, Game, Position, Ship

WORTH_MINING = 50
SIGHT = 4

game = Game.init("starter")
dice = random.Random(game.seat)
homeward: set[int] = set()


def richest_nearby(ship: Ship) -> Position:
    x, y = ship.position
    span = range(-SIGHT, SIGHT + 1)
    cells = [(x + dx, y + dy) for dx in span for dy in span if not game.map.is_occupied((x + dx, y + dy))]
    return max(
        cells, key=lambda cell: game.map[cell] / game.map.distance(ship.position, cell), default=(x, y)
    )


def travel(ship: Ship, target: Position) -> None:
    """Head for a cell. A blocked ship sometimes steps aside, so that two do not wait for each other."""
    if game.navigate(ship, target) == STILL and dice.random() < 0.5:
        game.navigate(ship, game.map.step(ship.position, dice.choice(DIRECTIONS)))


def command(ship: Ship) -> None:
    distance = game.map.distance(ship.position, game.me.shipyard)
    closing_time = game.turns_left < distance + len(game.me.ships)
    if distance == 0:
        homeward.discard(ship.id)
    elif ship.cargo >= 0.9 * game.constants["MAX_ENERGY"] or closing_time:
        homeward.add(ship.id)

    if closing_time and distance <= 1:
        # Ships that collide on their own shipyard still deliver their cargo.
        game.move(ship, (game.map.directions(ship.position, game.me.shipyard) or [STILL])[0])
    elif ship.id in homeward:
        travel(ship, game.me.shipyard)
    elif game.map[ship.position] < WORTH_MINING:
        travel(ship, richest_nearby(ship))


while game.next_turn():
    for ship in game.me.ships:
        command(ship)
    can_pay = game.me.bank >= game.constants["NEW_ENTITY_ENERGY_COST"]
    if can_pay and game.turn <= game.max_turns // 2 and game.map.is_safe(game.me.shipyard):
        game.spawn()
    game.end_turn()
