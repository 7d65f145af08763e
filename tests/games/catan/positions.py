"""Positions for tests, on the TOURNAMENT board unless said otherwise."""

import random

from arena.games.catan import CARDS, RESOURCES, Action, Game
from arena.games.catan.engine import state as phases
from arena.games.catan.engine.building import place_city, place_road, place_settlement
from arena.games.catan.engine.geometry import EDGE_NODES
from arena.games.catan.engine.piles import one


def empty_board(seats=3, *, rolled=True, **options):
    """Seat 0's first turn after a setup in which nobody built."""
    game = Game([None] * seats, 1, **{"map": "TOURNAMENT", **options})
    game.state.turn = 2 * seats + 1
    game.state.rolled = rolled
    game.state.phase = phases.PLAYING if rolled else phases.ROLLING
    return game


def give(game, seat, **counts):
    """Resources from the bank, or development cards from the deck."""
    state = game.state
    for name, count in counts.items():
        if name.upper() in RESOURCES:
            pile = count * one(RESOURCES.index(name.upper()))
            state.seats[seat].hand += pile
            state.bank -= pile
        else:
            pile = count * one(CARDS.index(name.upper()))
            state.seats[seat].cards += pile
            state.deck -= pile


def settle(game, seat, *nodes):
    for node in nodes:
        place_settlement(game.state, game.state.seats[seat], node)


def city(game, seat, *nodes):
    settle(game, seat, *nodes)
    for node in nodes:
        place_city(game.state, game.state.seats[seat], node)


def road(game, seat, *nodes):
    for ends in zip(nodes, nodes[1:], strict=False):
        place_road(game.state, game.state.seats[seat], EDGE_NODES.index(tuple(sorted(ends))))


def held(game, seat):
    return {name.lower(): count for name, count in game.hand(seat).items() if count}


def legal(game, kind):
    return [action for action in game.actions() if action.kind == kind]


def pass_round(game):
    """Until the current seat has rolled again. Every roll is a 2, which pays none of these positions."""
    for _ in game.seats:
        game.apply("END_TURN")
        game.apply("ROLL", 2)


def random_action(view, rng):
    """Any listed action, or now and then an offer."""
    if view.offers_left and rng.random() < 0.25:
        given = rng.choice([name for name, count in view.hand.items() if count])
        wanted = rng.choice([name for name in RESOURCES if name != given])
        return Action.offer({given: rng.randint(1, view.hand[given])}, {wanted: rng.randint(1, 2)})
    return rng.choice(view.actions())


def random_game(seed, seats, **options):
    """Yields one game with trades before each ply, and at its end."""
    game, rng = Game([None] * seats, seed, **options), random.Random(seed)
    while not game.over:
        yield game
        game.apply(random_action(game.view(game.actor), rng))
    yield game
