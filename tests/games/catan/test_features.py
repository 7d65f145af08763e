"""Each feature, by its name, against what the library's `View` says."""

import hashlib
import random

import numpy as np
import pytest

from arena.games.catan import CARDS, RESOURCES, Action, Game
from arena.games.catan.engine.geometry import NODE_POINTS
from arena.games.catan.features.names import ACTION_NAMES, tensor_channels, vector_features
from arena.learn.catan import Observer
from arena.learn.catan.observations import ObservationBuffer

TABLES = [
    (2, {}),
    (3, {"map": "MINI", "discard_limit": 3}),
    (4, {"friendly_robber": True, "player_trades": False}),
]


def positions(players, options, seed=5, plies=900):
    """A game with random moves and offers, before each ply."""
    game, rng = Game([None] * players, seed, **options), random.Random(seed)
    for _ in range(plies):
        if game.over:
            return
        yield game
        view = game.view(game.actor)
        held = [name for name, count in view.hand.items() if count]
        if view.offers_left and rng.random() < 0.1:
            give = rng.choice(held)
            game.apply(Action.offer({give: 1}, {rng.choice([r for r in RESOURCES if r != give]): 1}))
        else:
            actions = view.actions()
            game.apply(
                rng.choice([a for a in actions if a.kind not in ("END_TURN", "BANK_TRADE")] or actions)
            )


def expected_features(view):
    """Those that are not 0, less the ones about the turn, which a view does not list."""
    found = {"P0_ACTUAL_VPS": view.points, "BANK_DEV_CARDS": view.deck_size, "OFFERS_LEFT": view.offers_left}
    found |= {f"P0_{name}_IN_HAND": count for name, count in (view.hand | view.cards).items()}
    found |= {f"BANK_{name}": count for name, count in view.bank.items()}
    found[f"PROMPT_{view.prompt}"] = view.actor == view.seat
    if offer := view.open_offer:
        found |= {f"OFFER_GIVES_{name}": count for name, count in offer.give.items()}
        found |= {f"OFFER_WANTS_{name}": count for name, count in offer.get.items()}
    for tile in view.board.tiles:
        found |= {f"TILE{tile.id}_IS_{tile.resource}": 1, f"TILE{tile.id}_PIPS": tile.pips}
    found[f"TILE{view.robber}_HAS_ROBBER"] = 1
    found |= {f"PORT{port.id}_IS_{port.resource}": 1 for port in view.board.ports}
    for seat in view.seats:
        name = f"P{(seat - view.seat) % len(view.seats)}"
        own = {
            "HAS_TURN": view.current == seat,
            "PUBLIC_VPS": view.public_points(seat),
            "HAS_ROAD": view.longest_road == seat,
            "HAS_ARMY": view.largest_army == seat,
            "ROADS_LEFT": 15 - len(view.roads(seat)),
            "SETTLEMENTS_LEFT": 5 - len(view.settlements(seat)),
            "CITIES_LEFT": 4 - len(view.cities(seat)),
            "LONGEST_ROAD_LENGTH": view.road_length(seat),
            "NUM_RESOURCES_IN_HAND": view.hand_size(seat),
            "NUM_DEVS_IN_HAND": view.card_count(seat),
            **{f"{card}_PLAYED": view.played(seat)[card] for card in CARDS[:4]},
            **{f"{kind}_PRODUCTION": count for kind, count in view.production(seat).items()},
            **{f"{kind}_RATE": rate for kind, rate in view.rates(seat).items()},
        }
        found |= {f"{name}_{key}": value for key, value in own.items()}
        found |= {f"NODE{node}_{name}_SETTLEMENT": 1 for node in view.settlements(seat)}
        found |= {f"NODE{node}_{name}_CITY": 1 for node in view.cities(seat)}
        found |= {f"EDGE{low}_{high}_{name}_ROAD": 1 for low, high in view.roads(seat)}
    return {name: value for name, value in found.items() if value}


def follow(players, options, representation):
    """Each seat's view and its screens, which are updated at every ply, at some of the plies."""
    screens = [ObservationBuffer(players, representation) for _ in range(players)]
    for ply, game in enumerate(positions(players, options)):
        game.actions()
        for seat, each in enumerate(screens):
            if ply == 0:
                each.encoders[0].begin(game.state, seat)
            each.encoders[0].update(game.state, game.loop().moves)
            if ply % 7 == 0:
                yield game.view(seat), each


@pytest.mark.parametrize(("players", "options"), TABLES)
def test_the_vector_is_the_view(players, options):
    of_turn = ("HAS_ROLLED", "HAS_PLAYED_CARD", "FREE_ROADS", "JUST_BOUGHT", "DISCARDS_LEFT", "HAS_ACCEPTED")
    highest = vector_features(players)
    for view, screens in follow(players, options, "vector"):
        seen = {name: value for name, value in zip(highest, screens.observation(), strict=True) if value}
        assert {name: v for name, v in seen.items() if not name.endswith(of_turn)} == expected_features(view)
        assert all(value <= highest[name] for name, value in seen.items())


def test_the_features_of_the_turn():
    observer, names, met = Observer(player_trades=True), list(vector_features(4)), set()
    for game in positions(4, {"discard_limit": 3}, plies=2000):
        view = game.view(game.actor)
        seen = dict(zip(names, observer.observe(view)[0], strict=True))
        events = game.events(max(0, game.state.logged - 60))
        turn = events[max((n for n, each in enumerate(events) if each.kind == "END_TURN"), default=-1) + 1 :]
        kinds = [event.kind for event in turn]
        bought = [event.outcome for event in turn if event.kind == "BUY_DEV" and event.seat == view.seat]
        assert seen["HAS_ROLLED"] == ("ROLL" in kinds)
        assert seen["HAS_PLAYED_CARD"] == any(kind in CARDS for kind in kinds)
        assert [seen[f"P0_{card}_JUST_BOUGHT"] for card in CARDS] == [bought.count(card) for card in CARDS]
        assert seen["P0_DISCARDS_LEFT"] == view.discards_left
        assert (seen["FREE_ROADS"] > 0) == (view.prompt == "FREE_ROAD")
        if view.prompt == "CONFIRM":
            willing = {(action.seat - view.seat) % 4 for action in view.actions() if action.kind == "CONFIRM"}
            assert {place for place in range(4) if seen[f"P{place}_HAS_ACCEPTED"]} == willing
        met.add(view.prompt)
    assert {"CONFIRM", "DISCARD", "FREE_ROAD"} <= met


def test_nodes_lie_on_even_coordinates_with_room_for_each_edge():
    places = {place(node) for node in range(54)}
    assert len(places) == 54 and all(x % 2 == y % 2 == 0 for x, y in places)
    assert [max(axis) for axis in zip(*places, strict=True)] == [20, 10]


def place(node):
    xs, ys = (sorted(set(axis)) for axis in zip(*NODE_POINTS, strict=True))
    return 2 * xs.index(NODE_POINTS[node][0]), ys.index(NODE_POINTS[node][1]) // 2 * 2


@pytest.mark.parametrize(("players", "options"), TABLES)
def test_the_tensor_is_the_board(players, options):
    channel = list(tensor_channels(players)).index
    for view, screens in every(5, follow(players, options, "mixed")):
        board = np.zeros((21, 11, 2 * players + 12))
        for seat in view.seats:
            name = f"P{(seat - view.seat) % players}"
            for size, nodes in enumerate((view.settlements(seat), view.cities(seat)), 1):
                for node in nodes:
                    board[place(node)][channel(f"{name}_BUILDINGS")] = size
            for low, high in view.roads(seat):
                board[tuple(np.add(place(low), place(high)) // 2)][channel(f"{name}_ROADS")] = 1
        for tile in view.board.tiles:
            for node in tile.nodes:
                board[place(node)][channel("ROBBER")] += tile.id == view.robber
                if tile.number:
                    board[place(node)][channel(f"{tile.resource}_YIELD")] += tile.pips
        for port in view.board.ports:
            for node in port.nodes:
                board[place(node)][channel(f"PORT_{port.resource}")] = 1
        assert np.array_equal(screens.observation()["board"], board)


def every(stride, items):
    return (item for number, item in enumerate(items) if number % stride == 0)


@pytest.mark.parametrize(("players", "options"), TABLES)
def test_the_mask_is_the_legal_actions(players, options):
    observer = Observer(player_trades=True)
    for game in positions(players, options):
        view = game.view(game.actor)
        numbers = np.flatnonzero(observer.observe(view)[1])
        marked = [observer.action(number) for number in numbers]
        assert {action for action in marked if action.kind != "OFFER"} == set(view.actions())
        offers = sum(4 * min(count, 2) for count in view.hand.values()) if view.offers_left else 0
        assert len(marked) == len(view.actions()) + offers
        for number, action in zip(numbers, marked, strict=True):
            if action.kind in ("ROBBER", "CONFIRM") and action.seat is not None:
                assert ACTION_NAMES[number].endswith(f" P{(action.seat - view.seat) % players}")


def test_an_observation_is_the_same_whatever_is_hidden():
    observer, redealt = Observer("mixed", player_trades=True), 0
    for game in every(11, positions(4, {})):
        for seat in game.seats:
            guess = game.view(seat).sample()
            redealt += any(
                (guess.hand(n), guess.cards(n)) != (game.hand(n), game.cards(n)) for n in game.seats
            )
            np.testing.assert_equal(observer.observe(guess.view(seat)), observer.observe(game.view(seat)))
    assert redealt > 50


def test_version_0_keeps_its_order():
    names = [*ACTION_NAMES, *vector_features(4), *tensor_channels(4)]
    assert (len(ACTION_NAMES), len(vector_features(2)), len(vector_features(3))) == (397, 663, 869)
    assert hashlib.sha256("\n".join(names).encode()).hexdigest()[:16] == "d2754b337228568a"
