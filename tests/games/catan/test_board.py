from collections import Counter
from itertools import combinations

import pytest

from arena.errors import UsageError
from arena.games.catan import Game, lay_out

TOKENS = [5, 2, 6, 3, 8, 10, 9, 12, 11, 4, 8, 10, 9, 4, 5, 6, 3, 11]


def boards(**options):
    return [Game([None] * 2, seed, **options).board for seed in range(100)]


@pytest.mark.parametrize("placement", ["official_spiral", "random"])
@pytest.mark.parametrize("name", ["BASE", "MINI", "TOURNAMENT"])
def test_departure_8_no_red_numbers_touch(name, placement):
    for board in boards(map=name, number_placement=placement):
        reds = [set(tile.nodes) for tile in board.tiles if tile.number in (6, 8)]
        assert len(reds) == (2 if name == "MINI" else 4)
        assert not any(a & b for a, b in combinations(reds, 2))


def test_departure_8_the_spiral_starts_at_any_corner():
    outer, inner = [7, *range(18, 7, -1)], [1, 6, 5, 4, 3, 2]
    spirals = [outer[2 * n :] + outer[: 2 * n] + inner[n:] + inner[:n] + [0] for n in range(6)]
    corners = set()
    for board in boards():
        numbers = [tile.number for tile in board.tiles]
        laid = [[numbers[tile] for tile in spiral if numbers[tile]] for spiral in spirals]
        corners.add(laid.index(TOKENS))
    assert corners == set(range(6))


@pytest.mark.parametrize("name", ["BASE", "TOURNAMENT"])
def test_a_board_has_the_pieces_of_the_box(name):
    made = boards(map=name, number_placement="random")
    for board in made:
        resources = Counter(tile.resource for tile in board.tiles)
        assert resources == {"WOOD": 4, "BRICK": 3, "SHEEP": 4, "WHEAT": 4, "ORE": 3, "DESERT": 1}
        assert sorted(tile.number for tile in board.tiles) == sorted([0, *TOKENS])
        assert sorted(port.resource for port in board.ports) == ["ANY"] * 4 + sorted(
            resources - Counter(["DESERT"])
        )
    assert len({str(board.tiles) for board in made}) == (100 if name == "BASE" else 1)


def test_the_numbering():
    board = Game([None] * 2, map="TOURNAMENT").board
    assert (board.tiles[1].cube, board.tiles[1].nodes) == ((1, -1, 0), (6, 7, 8, 9, 2, 1))
    assert (board.tiles[18].cube, board.tiles[18].nodes) == ((2, -1, -1), (52, 53, 24, 7, 6, 23))
    assert board.production(1) == {"WOOD": 0, "BRICK": 0, "SHEEP": 0, "WHEAT": 4, "ORE": 5}


@pytest.mark.parametrize(
    "parts",
    [
        (["WOOD"] * 6, [5] * 6),
        (["WOOD"] * 7, [5] * 7),
        (["DESERT"] + ["WOOD"] * 6, [0] + [7] * 6),
        (["DESERT"] + ["GOLD"] * 6, [0] + [5] * 6),
        (["DESERT"] + ["WOOD"] * 18, [0] + [5] * 18, ["GOLD"] * 9),
    ],
)
def test_an_impossible_board_is_refused(parts):
    with pytest.raises(UsageError):
        lay_out(*parts)
