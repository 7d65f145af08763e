# compiled: catan
"""What lies on each tile and port. A board never changes during a game."""

import operator
from collections.abc import Mapping, Sequence
from types import MappingProxyType
from typing import Final, SupportsIndex, final

from librt.random import Random
from librt.vecs import vec
from mypy_extensions import i64

from arena.errors import UsageError
from arena.games.catan.engine.geometry import (
    CUBES,
    EDGE_NODES,
    MINI_NODES,
    MINI_TILES,
    NODES,
    PORT_NODES,
    TILE_MASK,
    TILE_NODES,
    TILES,
)
from arena.games.catan.engine.piles import by_name, one
from arena_protocol.catan import RESOURCES, Port, Tile

# The kinds past the five resources.
DESERT: Final = 5
ANY: Final = 5
NO_PORT: Final = 6

TERRAINS: Final = (*RESOURCES, "DESERT")
HARBORS: Final = (*RESOURCES, "ANY")

_BASE: Final = vec[i64]([0, 0, 0, 0, 1, 1, 1, 2, 2, 2, 2, 3, 3, 3, 3, 4, 4, 4, DESERT])
_MINI: Final = vec[i64]([0, 1, 2, 3, 3, 4, DESERT])
_PORTS: Final = vec[i64]([0, 1, 2, 3, 4, ANY, ANY, ANY, ANY])
# The number tokens in the order of the letters on their backs. MINI takes the first six.
_TOKENS: Final = vec[i64]([5, 2, 6, 3, 8, 10, 9, 12, 11, 4, 8, 10, 9, 4, 5, 6, 3, 11])

_TOURNAMENT_TERRAIN: Final = vec[i64]([DESERT, 4, 0, 4, 1, 4, 3, 3, 2, 1, 2, 1, 3, 0, 3, 0, 2, 2, 0])
_TOURNAMENT_NUMBERS: Final = vec[i64]([0, 6, 3, 11, 9, 4, 5, 9, 12, 11, 4, 8, 10, 5, 2, 6, 3, 8, 10])
_TOURNAMENT_PORTS: Final = vec[i64]([ANY, 1, 0, ANY, 3, 4, ANY, 2, ANY])

_CORNERS: Final = vec[i64]([node for ring in TILE_NODES for node in ring])
_PORT_ENDS: Final = vec[i64]([node for ends in PORT_NODES for node in ends])
_NO_YIELDS: Final = vec[i64]([0] * NODES)
_NO_PORTS: Final = vec[i64]([NO_PORT] * NODES)
PIPS: Final = vec[i64]([0, 0, 1, 2, 3, 4, 5, 6, 5, 4, 3, 2, 1])


@final
class Board:
    """The map of one game: each tile's resource and number, and each port's resource.

    `tiles` and `ports` are for reading, and the vectors are for speed. `node_yield` has, as a pile, the cards
    that a settlement collects in 36 rolls.
    """

    def __init__(self, terrain: vec[i64], numbers: vec[i64], harbors: vec[i64]) -> None:
        self.terrain = terrain
        self.numbers = numbers
        self.harbors = harbors
        self.tile_count: i64 = len(terrain)
        self.node_count: i64 = MINI_NODES if len(terrain) == MINI_TILES else NODES
        node_yield = _NO_YIELDS[:]
        node_port = _NO_PORTS[:]
        desert: i64 = 0
        for tile in range(len(terrain)):
            if terrain[tile] == DESERT:
                desert = tile
            for corner in range(6 * tile, 6 * tile + 6):
                node_yield[_CORNERS[corner]] += PIPS[numbers[tile]] * one(terrain[tile])
        for end in range(2 * len(harbors)):
            node_port[_PORT_ENDS[end]] = harbors[end >> 1]
        self.desert = desert
        self.node_yield = node_yield
        self.node_port = node_port
        self._key = b""
        self._adjacency: _Adjacency | None = None

    @property
    def key(self) -> bytes:
        """Equal for boards with the same tiles and ports."""
        if not self._key:
            self._key = bytes([*self.terrain, *self.numbers, *self.harbors])
        return self._key

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Board) and self.key == other.key

    def __hash__(self) -> int:
        return hash(self.key)

    @property
    def nodes(self) -> range:
        return range(self.node_count)

    @property
    def edges(self) -> list[tuple[int, int]]:
        """Each is its two nodes, the lower first."""
        return [edge for edge in EDGE_NODES if edge[1] < self.node_count]

    @property
    def neighbors(self) -> Mapping[int, frozenset[int]]:
        """By node, the nodes that are one edge away."""
        return self._adjacent().neighbors

    @property
    def edges_at(self) -> Mapping[int, tuple[tuple[int, int], ...]]:
        """By node."""
        return self._adjacent().edges_at

    @property
    def tiles_at(self) -> Mapping[int, tuple[Tile, ...]]:
        """By node."""
        return self._adjacent().tiles_at

    @property
    def port_at(self) -> Mapping[int, Port]:
        """By node, for those that have one."""
        return self._adjacent().port_at

    def _adjacent(self) -> "_Adjacency":
        if self._adjacency is None:
            self._adjacency = _Adjacency(self)
        return self._adjacency

    @property
    def tiles(self) -> list[Tile]:
        return [
            Tile(tile, TERRAINS[self.terrain[tile]], self.numbers[tile], CUBES[tile], TILE_NODES[tile])
            for tile in range(self.tile_count)
        ]

    @property
    def ports(self) -> list[Port]:
        return [Port(port, HARBORS[kind], PORT_NODES[port]) for port, kind in enumerate(self.harbors)]

    def production(self, node: SupportsIndex) -> dict[str, int]:
        """The cards that a settlement there collects in 36 rolls."""
        number: int = operator.index(node)
        if not 0 <= number < int(self.node_count):
            raise UsageError(f"there is no node {number} on a board of {self.node_count}")
        return by_name(self.node_yield[number], RESOURCES)


@final
class _Adjacency:
    """What touches each node. Copies of a game share their board, so none of it can be changed."""

    def __init__(self, board: Board) -> None:
        edges, tiles = board.edges, board.tiles
        at = {node: tuple([edge for edge in edges if node in edge]) for node in board.nodes}
        self.edges_at = MappingProxyType(at)
        self.neighbors = MappingProxyType({node: frozenset([sum(e) - node for e in at[node]]) for node in at})
        self.tiles_at = MappingProxyType({node: tuple([t for t in tiles if node in t.nodes]) for node in at})
        self.port_at = MappingProxyType({node: port for port in board.ports for node in port.nodes})


def lay_out(resources: Sequence[str], numbers: Sequence[SupportsIndex], ports: Sequence[str] = ()) -> Board:
    """A board of your own, by tile and port id. The desert is `DESERT` with 0; a 3:1 port is `ANY`."""
    if (len(resources), len(ports)) not in ((19, 9), (7, 0)) or len(numbers) != len(resources):
        raise UsageError("a board has 19 tiles with numbers and 9 ports, or 7 tiles with numbers and no port")
    tokens = [operator.index(number) for number in numbers]
    for resource, number in zip(resources, tokens, strict=True):
        allowed = [0] if resource == "DESERT" else [2, 3, 4, 5, 6, 8, 9, 10, 11, 12]
        if resource not in TERRAINS or number not in allowed:
            raise UsageError(f"there is no tile {resource!r} with the number {number}")
    if "DESERT" not in resources or not set(ports) <= set(HARBORS):
        raise UsageError(f"a board needs a DESERT, and each port is one of {', '.join(HARBORS)}")
    return Board(
        vec[i64]([TERRAINS.index(resource) for resource in resources]),
        vec[i64](tokens),
        vec[i64]([HARBORS.index(port) for port in ports]),
    )


def generate(name: str, spiral: bool, rng: Random) -> Board:
    if name == "TOURNAMENT":
        return Board(_TOURNAMENT_TERRAIN, _TOURNAMENT_NUMBERS, _TOURNAMENT_PORTS)
    terrain = _shuffled(_MINI if name == "MINI" else _BASE, rng)
    while True:
        tokens = _TOKENS[: len(terrain) - 1]
        numbers = _spiral(terrain, tokens if spiral else _shuffled(tokens, rng), rng.randrange(6))
        if _reds_are_apart(numbers):
            return Board(terrain, numbers, vec[i64]() if name == "MINI" else _shuffled(_PORTS, rng))


def _shuffled(items: vec[i64], rng: Random) -> vec[i64]:
    result = items[:]
    for last in range(1, len(result)):
        other = rng.randrange(last + 1)
        result[last], result[other] = result[other], result[last]
    return result


def _spiral(terrain: vec[i64], tokens: vec[i64], corner: i64) -> vec[i64]:
    """Lay the tokens counterclockwise from a corner to the centre, past the desert."""
    numbers = vec[i64]([0] * len(terrain))
    laid: i64 = 0
    for step in range(TILES - len(terrain), TILES):
        tile: i64 = 0
        if step < 12:
            tile = 7 + (2 * corner - step) % 12
        elif step < 18:
            tile = 1 + (corner - step) % 6
        if terrain[tile] != DESERT:
            numbers[tile] = tokens[laid]
            laid += 1
    return numbers


def _reds_are_apart(numbers: vec[i64]) -> bool:
    red_nodes: i64 = 0
    for tile in range(len(numbers)):
        if PIPS[numbers[tile]] == 5:
            if red_nodes & TILE_MASK[tile]:
                return False
            red_nodes |= TILE_MASK[tile]
    return True
