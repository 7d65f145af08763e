"""The names of what a learner sees and does, in order. Seats count from the viewer: P0 is the viewer.

This order is version 0 of the environments and of datasets. A change to it needs a new version of both.
"""

from functools import cache

from arena.games.catan.engine import codes
from arena.games.catan.engine.board import HARBORS, TERRAINS
from arena.games.catan.engine.geometry import EDGE_NODES, NODES, PORT_NODES, TILES
from arena.games.catan.engine.state import OVER, PROMPTS
from arena_protocol.catan import CARDS, RESOURCES, Action

TENSOR_WIDTH = 21
TENSOR_HEIGHT = 11

Features = dict[str, int]
"""Each name, with the highest value that it can have. The lowest is 0."""


def _each(pattern: str, kinds: tuple[str, ...], most: int) -> Features:
    return {pattern.format(kind): most for kind in kinds}


def _of_seat() -> Features:
    return {
        "HAS_TURN": 1,
        "PUBLIC_VPS": 17,
        "HAS_ROAD": 1,
        "HAS_ARMY": 1,
        "ROADS_LEFT": 15,
        "SETTLEMENTS_LEFT": 5,
        "CITIES_LEFT": 4,
        "LONGEST_ROAD_LENGTH": 15,
        "NUM_RESOURCES_IN_HAND": 95,
        "NUM_DEVS_IN_HAND": 25,
        "DISCARDS_LEFT": 47,
        "HAS_ACCEPTED": 1,
        **_each("{}_PLAYED", CARDS[:4], 14),
        **_each("{}_PRODUCTION", RESOURCES, 195),
        **_each("{}_RATE", RESOURCES, 4),
    }


def numeric_features(players: int) -> Features:
    """All but the board."""
    return {
        **_each("PROMPT_{}", PROMPTS[:OVER], 1),
        "HAS_ROLLED": 1,
        "HAS_PLAYED_CARD": 1,
        "FREE_ROADS": 2,
        "OFFERS_LEFT": 20,
        **_each("OFFER_GIVES_{}", RESOURCES, 19),
        **_each("OFFER_WANTS_{}", RESOURCES, 19),
        **_each("BANK_{}", RESOURCES, 19),
        "BANK_DEV_CARDS": 25,
        "P0_ACTUAL_VPS": 22,
        **_each("P0_{}_IN_HAND", RESOURCES, 19),
        **_each("P0_{}_IN_HAND", CARDS, 14),
        **_each("P0_{}_JUST_BOUGHT", CARDS, 14),
        **{f"P{seat}_{name}": most for seat in range(players) for name, most in _of_seat().items()},
    }


def board_features(players: int) -> Features:
    features: Features = {}
    for tile in range(TILES):
        features |= {**_each(f"TILE{tile}_IS_{{}}", TERRAINS, 1), f"TILE{tile}_PIPS": 5}
        features[f"TILE{tile}_HAS_ROBBER"] = 1
    for port in range(len(PORT_NODES)):
        features |= _each(f"PORT{port}_IS_{{}}", HARBORS, 1)
    for seat in range(players):
        for piece in ("SETTLEMENT", "CITY"):
            features |= {f"NODE{node}_P{seat}_{piece}": 1 for node in range(NODES)}
        features |= {f"EDGE{low}_{high}_P{seat}_ROAD": 1 for low, high in EDGE_NODES}
    return features


@cache
def vector_features(players: int) -> Features:
    return numeric_features(players) | board_features(players)


def tensor_channels(players: int) -> Features:
    pieces = (("BUILDINGS", 2), ("ROADS", 1))
    return {
        **{f"P{seat}_{piece}": most for seat in range(players) for piece, most in pieces},
        **_each("{}_YIELD", RESOURCES, 15),
        "ROBBER": 1,
        **_each("PORT_{}", HARBORS, 1),
    }


def tensor_shape(players: int) -> tuple[int, int, int]:
    return TENSOR_WIDTH, TENSOR_HEIGHT, len(tensor_channels(players))


def _actions() -> list[tuple[str, int, int]]:
    """Each action's name, its code, and the seat to add to that code: counted from the viewer, 0 for none."""
    actions = [(str(codes.ACTIONS[code]), code, 0) for code in range(codes.CONFIRM)]
    actions += [(f"CONFIRM P{seat}", codes.CONFIRM, seat) for seat in (1, 2, 3)]
    actions += [(str(codes.ACTIONS[code]), code, 0) for code in range(codes.DISCARD, codes.ROBBER)]
    for tile in range(TILES):
        actions.append((f"ROBBER {tile}", codes.robber_code(tile, -1), 0))
        actions += [(f"ROBBER {tile} P{seat}", codes.robber_code(tile, 0), seat) for seat in (1, 2, 3)]
    offers = [
        Action.offer({give: count}, {get: 1})
        for count in (1, 2)
        for give in RESOURCES
        for get in RESOURCES
        if get != give
    ]
    return actions + [(str(offer), codes.code_of(offer), 0) for offer in offers]


_ACTIONS = _actions()
ACTION_NAMES = tuple(name for name, _, _ in _ACTIONS)


def action_codes(players: int, viewer: int) -> list[int]:
    """The code of each action, or -1 where it names a seat that is not at the table."""
    return [
        code if not seat else code + (viewer + seat) % players if seat < players else -1
        for _, code, seat in _ACTIONS
    ]
