# compiled: catan
"""Tiles, nodes and edges, the same on every board. MINI uses the first 7 tiles and 24 nodes.

Tiles are numbered from the centre, each ring clockwise from the east. Nodes are numbered as they are met
on a walk around each tile from its top corner. Edges are numbered in order of their two nodes. A set of
nodes is a bit mask. There are more edges than an integer has bits, so a set of them is two masks: `low` and
`high`.
"""

from typing import Final

from librt.vecs import vec
from mypy_extensions import i64

TILES: Final[i64] = 19
NODES: Final[i64] = 54
EDGES: Final[i64] = 72
HALF: Final[i64] = 36
MINI_TILES: Final = 7
MINI_NODES: Final = 24

# A power of two times this has a pattern of its own in bits 58 to 63, whether or not the product wraps.
_DE_BRUIJN: Final = 0x03F79D71B4CB0A89
_POSITIONS: Final = vec[i64](sorted(range(64), key=lambda bit: (_DE_BRUIJN << bit) >> 58 & 63))


def _cubes() -> list[tuple[int, int, int]]:
    cubes = [(0, 0, 0)]
    for ring in (1, 2):
        x, z = ring, 0
        for east, south in ((-1, 1), (-1, 0), (0, -1), (1, -1), (1, 0), (0, 1)):
            for _ in range(ring):
                cubes.append((x, -x - z, z))
                x, z = x + east, z + south
    return cubes


def _corners(centre: tuple[int, int]) -> list[tuple[int, int]]:
    offsets = ((0, -2), (1, -1), (1, 1), (0, 2), (-1, 1), (-1, -1))
    return [(centre[0] + east, centre[1] + south) for east, south in offsets]


def _mask(numbers: list[int]) -> int:
    return sum(1 << number for number in numbers)


CUBES: Final = _cubes()
# Points are on a grid: x in half widths of a tile, and y in half lengths of an edge, downwards.
TILE_POINTS: Final = [(2 * cube[0] + cube[2], 3 * cube[2]) for cube in CUBES]
NODE_POINTS: Final = list(dict.fromkeys([point for centre in TILE_POINTS for point in _corners(centre)]))
TILE_NODES: Final = [[NODE_POINTS.index(point) for point in _corners(centre)] for centre in TILE_POINTS]
EDGE_NODES: Final = sorted(
    {(min(ring[i - 1], ring[i]), max(ring[i - 1], ring[i])) for ring in TILE_NODES for i in range(6)}
)
PORT_NODES: Final = [(25, 26), (28, 29), (32, 33), (35, 36), (38, 39), (40, 44), (45, 47), (48, 49), (52, 53)]

_EDGES_AT: Final = [[edge for edge in range(72) if node in EDGE_NODES[edge]] for node in range(54)]
_TILES_AT: Final = [[tile for tile in range(19) if node in TILE_NODES[tile]] for node in range(54)]

TILE_MASK: Final = vec[i64]([_mask(ring) for ring in TILE_NODES])
EDGE_FROM: Final = vec[i64]([ends[0] for ends in EDGE_NODES])
EDGE_TO: Final = vec[i64]([ends[1] for ends in EDGE_NODES])
EDGE_MASK: Final = vec[i64]([_mask([ends[0], ends[1]]) for ends in EDGE_NODES])
# An edge's bit in each half.
LOW_BIT: Final = vec[i64]([1 << edge if edge < 36 else 0 for edge in range(72)])
HIGH_BIT: Final = vec[i64]([1 << edge - 36 if edge >= 36 else 0 for edge in range(72)])

# Masks, by node.
NODE_LOW: Final = vec[i64]([_mask([edge for edge in edges if edge < 36]) for edges in _EDGES_AT])
NODE_HIGH: Final = vec[i64]([_mask([edge - 36 for edge in edges if edge >= 36]) for edges in _EDGES_AT])
NODE_TILES: Final = vec[i64]([_mask(tiles) for tiles in _TILES_AT])
NODE_AND_NEIGHBORS: Final = vec[i64](
    [_mask(list({end for edge in edges for end in EDGE_NODES[edge]})) for edges in _EDGES_AT]
)

MINI_LOW: Final[i64] = _mask([edge for edge in range(36) if EDGE_NODES[edge][1] < MINI_NODES])
MINI_HIGH: Final[i64] = _mask([edge - 36 for edge in range(36, 72) if EDGE_NODES[edge][1] < MINI_NODES])


def sea_point(port: int) -> tuple[float, float]:
    """A point off the coast, in front of a port."""
    first, second = PORT_NODES[port]
    tile = (set(_TILES_AT[first]) & set(_TILES_AT[second])).pop()
    x = (NODE_POINTS[first][0] + NODE_POINTS[second][0]) / 2
    y = (NODE_POINTS[first][1] + NODE_POINTS[second][1]) / 2
    return x + 0.75 * (x - TILE_POINTS[tile][0]), y + 0.75 * (y - TILE_POINTS[tile][1])


def lowest(mask: i64) -> i64:
    return _POSITIONS[(mask & -mask) * _DE_BRUIJN >> 58 & 63]


def popcount(mask: i64) -> i64:
    """Quick for the few bits that a seat's buildings have."""
    count: i64 = 0
    while mask:
        mask &= mask - 1
        count += 1
    return count


def ends_of(low: i64, high: i64) -> i64:
    """The nodes of a set of edges."""
    nodes: i64 = 0
    while low:
        nodes |= EDGE_MASK[lowest(low)]
        low &= low - 1
    while high:
        nodes |= EDGE_MASK[HALF + lowest(high)]
        high &= high - 1
    return nodes


def members(mask: i64) -> list[int]:
    found: list[int] = []
    while mask:
        found.append(lowest(mask))
        mask &= mask - 1
    return found
