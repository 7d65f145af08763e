"""What holds at every ply of random games with trades. The references here use no mask and no cache."""

from collections import Counter

import pytest

from arena.games.catan import CARDS, RESOURCES, IllegalAction
from arena.games.catan.engine.codes import ACTIONS
from tests.games.catan.positions import random_game

GAMES = [
    (1, 4, {}),
    (2, 3, {"number_placement": "random", "friendly_robber": True}),
    (3, 2, {"vps_to_win": 15, "discard_limit": 999, "turn_limit": 400}),
    (4, 4, {"map": "MINI", "turn_limit": 300}),
    (5, 3, {"map": "TOURNAMENT", "discard_limit": 3}),
    *(pytest.param(seed, 2 + seed % 3, {}, marks=pytest.mark.slow) for seed in range(6, 24)),
]
games = pytest.mark.parametrize(("seed", "seats", "options"), GAMES)


def buildings(game, seats):
    return {node for seat in seats for node in game.settlements(seat) + game.cities(seat)}


def walls(game, seat):
    return buildings(game, set(game.seats) - {seat})


def brute_force_length(roads, stops):
    def walk(node, left):
        ways = [(road, sum(road) - node) for road in left if node in road]
        return max((1 + (0 if end in stops else walk(end, left - {road})) for road, end in ways), default=0)

    return max((walk(node, set(roads)) for road in roads for node in road), default=0)


@games
def test_cards_and_pieces_are_conserved(seed, seats, options):
    for game in random_game(seed, seats, **options):
        hands = [game.bank, *map(game.hand, game.seats)]
        assert [sum(hand[name] for hand in hands) for name in RESOURCES] == [19] * 5
        cards = [game.deck, *map(game.cards, game.seats), *map(game.played, game.seats)]
        assert [sum(pile[name] for pile in cards) for name in CARDS] == [14, 2, 2, 2, 5]
        for seat in game.seats:
            settlements, cities = len(game.settlements(seat)), len(game.cities(seat))
            awards = [game.longest_road, game.largest_army].count(seat)
            assert game.public_points(seat) == settlements + 2 * cities + 2 * awards
            assert game.hand_size(seat) == sum(game.hand(seat).values())
            assert settlements <= 5 and cities <= 4 and len(game.roads(seat)) <= 15
    built = Counter((event.seat, event.kind) for event in game.events())
    for seat in game.seats:
        assert built[seat, "ROAD"] == len(game.roads(seat))
        assert built[seat, "CITY"] == len(game.cities(seat))
        assert built[seat, "SETTLEMENT"] == len(game.settlements(seat)) + len(game.cities(seat))
    assert len({road for seat in game.seats for road in game.roads(seat)}) == sum(
        built[seat, "ROAD"] for seat in game.seats
    )
    assert any(kind == "CONFIRM" for _, kind in built)


@games
def test_every_listed_action_is_accepted_and_every_other_refused(seed, seats, options):
    for ply, game in enumerate(random_game(seed, seats, **options)):
        listed = game.actions()
        assert len(set(listed)) == len(listed) and bool(listed) != game.over
        for action in listed:
            game.copy().apply(action)
        before = game.state.logged
        for action in ACTIONS[ply % 7 :: 7]:
            if action not in listed:
                try:
                    game.apply(action)
                except IllegalAction:
                    continue
                pytest.fail(f"{action} was accepted")
        assert game.state.logged == before


@games
def test_roads_and_sites_are_those_that_the_pieces_allow(seed, seats, options):
    compared = 0
    for game in random_game(seed, seats, **options):
        seat, hand = game.actor, game.hand(game.actor)
        if game.prompt != "PLAY" or not (hand["WOOD"] and hand["BRICK"]):
            continue
        rings = [tile.nodes for tile in game.board.tiles]
        edges = {tuple(sorted((ring[i - 1], ring[i]))) for ring in rings for i in range(6)}
        reach = {node for road in game.roads(seat) for node in road}
        free = edges.difference(*map(game.roads, game.seats))
        roads = {edge for edge in free if set(edge) & reach - walls(game, seat)}
        assert {a.edge for a in game.actions() if a.edge} == (roads if len(game.roads(seat)) < 15 else set())
        taken = buildings(game, game.seats)
        sites = reach - {node for edge in edges if set(edge) & taken for node in edge}
        able = hand["SHEEP"] and hand["WHEAT"] and len(game.settlements(seat)) < 5
        assert {a.node for a in game.actions() if a.kind == "SETTLEMENT"} == (sites if able else set())
        compared += 1
    assert compared


@games
def test_longest_road_equals_a_brute_force_count(seed, seats, options):
    pieces, holder = None, None
    for game in random_game(seed, seats, **options):
        now = [(game.roads(seat), walls(game, seat)) for seat in game.seats]
        if now != pieces:
            pieces, lengths = now, [brute_force_length(*each) for each in now]
            leaders = [seat for seat in game.seats if lengths[seat] == max(lengths) >= 5]
            holder = holder if holder in leaders else leaders[0] if len(leaders) == 1 else None
        assert [game.road_length(seat) for seat in game.seats] == lengths
        assert game.longest_road == holder
