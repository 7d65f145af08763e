import itertools
import pickle
import random
import subprocess
import sys

import pytest

import arena
from arena.bots.halite.champion import parameters
from arena.bots.halite.champion.board import Unit
from arena.bots.halite.champion.grid import Grid
from arena.bots.halite.champion.matching import FORBIDDEN, Matching
from arena.bots.halite.champion.player import Champion, create
from arena.bots.halite.miner import Miner
from arena.errors import UsageError
from arena.games.halite.match import HaliteMatch
from arena.games.halite.options import Options
from arena.games.halite.player import Player
from arena.games.halite.state import STILL
from arena.games.interface import Setup
from bench import halite_champion_vs_rivals, tune_halite_champion


def match_of(players, seed=1, **options):
    return HaliteMatch(Setup(len(players), seed, Options(**options), players=dict(enumerate(players))))


def played(players, seed=1, **options):
    match = match_of(players, seed, **options)
    assert match.play_out() == {}
    return match.state


def position(halite, *fleets):
    """A snapshot of a level 32x32 map. A fleet is a shipyard and then ships, as `x-y` and `x-y-cargo`."""
    seats = "".join(
        f"{seat};5000;{yard},;{''.join(f'{number}-{ship},' for number, ship in enumerate(ships))};"
        for seat, (yard, *ships) in enumerate(fleets)
    )
    return f"1.2.2;fractal,32,32,{len(fleets)},1;{f'{halite},' * 1024};{seats}"


@pytest.mark.parametrize("seats", [2, 4])
@pytest.mark.parametrize("seed", [1, 2, 3])
def test_it_outscores_the_miner_by_far(seats, seed):
    state = played([Champion(), *(Miner() for _ in range(seats - 1))], seed, width=40, height=40)
    assert state.seats[0].bank > 1.5 * max(seat.bank for seat in state.seats[1:])
    assert len(state.seats[0].structures) > 1


def test_a_small_budget_is_weaker():
    for seed in range(3):
        full, small = played([Champion(), create(["5"])], seed, width=32, height=32).seats
        assert full.bank > small.bank


def test_it_plays_the_same_moves_over_the_wire(tmp_path):
    def replies(bot, folder):
        result = arena.run([bot, "@miner", bot, "@random"], seed=5, replay_directory=folder, **settings)
        return [reply.text for step in arena.load(result.replay).steps for reply in step.replies]

    settings = {"width": 32, "height": 32, "turn_limit": 250, "capture_enabled": True, "turn_timeout": None}
    inside = replies("@champion", tmp_path / "inside")
    assert inside == replies("arena bot champion", tmp_path / "outside")
    assert len(set(inside)) > 500


def test_a_player_forgets_its_last_match_and_pickles():
    player = create(["300", " Travel = 0.5 "])
    first = played([player, Miner()], width=24, height=24, turn_limit=150).seats[0].bank
    for again in (player, pickle.loads(pickle.dumps(player))):
        assert played([again, Miner()], width=24, height=24, turn_limit=150).seats[0].bank == first


ODD_OPTIONS = [
    {"width": 4, "height": 4},
    {"width": 64, "height": 4},
    {"width": 9, "height": 7, "map_type": "basic", "move_cost_ratio": 1},
    {"max_energy": 0, "max_cell_production": 0, "min_cell_production": 0},
    {"max_energy": 1},
    {"max_energy": 10**7, "max_cell_production": 10**7, "inspired_bonus_multiplier": 1000},
    {"dropoff_cost": 0, "new_entity_energy_cost": 0},
    {"dropoff_cost": 10**9, "new_entity_energy_cost": 10**9, "initial_energy": 10**9},
    {"extract_ratio": 1, "inspired_extract_ratio": 10**9, "inspired_move_cost_ratio": 1},
    {"extract_ratio": 10**9, "inspired_extract_ratio": 1, "move_cost_ratio": 10**9},
    {"inspiration_enabled": False},
    {"inspiration_radius": 32, "inspiration_ship_count": 0},
    {"inspiration_radius": 0, "inspiration_ship_count": 10**6},
    {"capture_enabled": True, "ships_above_for_capture": 0},
    {"turn_limit": 1},
]


@pytest.mark.parametrize("options", ODD_OPTIONS, ids=str)
def test_it_stays_legal_under_odd_options(options):
    for seats in (1, 4):
        played(
            [Champion() for _ in range(seats)], **{"width": 20, "height": 20, "turn_limit": 200, **options}
        )


@pytest.mark.parametrize(("seats", "side"), [(1, 2), (2, 2), (3, 24), (16, 32)])
def test_it_stays_legal_at_every_table(seats, side):
    played([Champion() for _ in range(seats)], width=side, height=side, turn_limit=150)


@pytest.mark.parametrize("seats", [2, 4])
def test_under_strict_rules_it_draws_no_warning(seats):
    state = played([Champion() for _ in range(seats)], width=32, height=32, strict_errors=True)
    assert state.turn == 400 and not state.aborted


def test_no_value_within_the_limits_breaks_it():
    chance = random.Random(1)
    for seed in range(20):
        changes = {name: chance.choice(parameters.limits(name)) for name in parameters.names()}
        played([Champion(changes=changes), Champion()], seed, width=16, height=16, turn_limit=200)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("0", "from 5 to 5000, not 0"),
        ("fast", "from 5 to 5000, not 'fast'"),
        ("100:200", "NAME=NUMBER, not '200'"),
        ("travel=far", "NAME=NUMBER, not 'travel=far'"),
        ("travle=1", "no @champion parameter 'travle'"),
        ("full=2", "full must be from 0.001 to 0.999"),
        ("travel=nan", "travel must be from"),
    ],
)
def test_bad_arguments_are_explained(arguments, message):
    with pytest.raises(UsageError, match=message):
        arena.run([f"@champion:{arguments}"])


def test_it_sinks_two_full_ships_where_the_others_can_mine_their_cargo_inspired():
    collectors = [f"{x}-{y}-0" for x in (7, 8, 9) for y in (7, 8, 9) if (x, y) != (8, 8)]
    start = position(
        0, ["8-8", "11-8-1000", "11-9-1000", *collectors], ["24-24", "15-8-0", "15-9-0", "13-6-0", "13-11-0"]
    )
    gained = [
        played([player, Player()], snapshot=start, turn_limit=35).seats[0].bank - 5000
        for player in (Champion(changes={"sinking_margin": 1000}), Champion())
    ]
    assert gained[0] == 2000
    assert gained[1] > 3000


def test_it_rams_a_full_enemy_that_it_has_surrounded():
    start = position(0, ["8-8", "11-8-0", "12-9-0", "12-7-0"], ["24-24", "12-8-1000", "24-20-0"])
    ours, theirs = played([Champion(), Player()], snapshot=start, turn_limit=40).seats
    assert len(theirs.ships) == 1 and ours.bank > 5800


def test_the_forecast_learns_that_an_opponent_never_moves():
    start = position(40, ["8-8", "9-8-100", "10-9-100"], ["24-24", "10-8-900", "11-9-900", "8-10-900"])
    champion = Champion(changes={"collision_margin": 1000})
    match = match_of([champion, Player()], snapshot=start, turn_limit=300)
    chances = []
    for _ in range(100):
        match.state.seats[0].orders = champion.choose(match.state, 0)
        match.advance({})
        chances.append(max(enemy.odds[STILL] for enemy in champion.strategy.board.enemies))
    assert chances[-1] > chances[0] + 0.1


@pytest.mark.parametrize(("width", "height"), [(2, 2), (5, 4), (9, 12)])
def test_the_rings_hold_every_cell_once_at_its_distance(width, height):
    grid = Grid(width, height)
    rings = [range(start, end) for start, end in itertools.pairwise(grid.rings)]
    found = [(grid.around(3, offset), distance) for distance, ring in enumerate(rings) for offset in ring]
    assert sorted(found) == [(cell, grid.distance(3, cell)) for cell in range(width * height)]


def test_a_blur_falls_off_with_the_wrapped_distance():
    grid = Grid(40, 32)
    field = grid.field()
    field[1] = 9.0
    grid.blur(field, 0.5)
    assert list(field) == pytest.approx([0.5 ** grid.distance(1, cell) for cell in range(1280)], abs=1e-4)


def test_the_matching_is_the_cheapest_without_a_collision():
    chance, grid = random.Random(1), Grid(3, 3)
    matching = Matching(grid)
    for _ in range(40):
        units = [Unit(0, 0, cell) for cell in chance.sample(range(9), 5)]
        for unit, move in itertools.product(units, range(5)):
            unit.costs[move] = FORBIDDEN if move and chance.random() < 0.3 else chance.uniform(-50, 100)

        def total(moves, units=units):
            pairs = list(zip(units, moves, strict=True))
            apart = len({grid.step(unit.cell, move) for unit, move in pairs}) == len(units)
            return sum(unit.costs[move] for unit, move in pairs) if apart else float("inf")

        matching.solve(units)
        cheapest = min(map(total, itertools.product(range(5), repeat=5)))
        assert total([unit.move for unit in units]) == pytest.approx(cheapest)


@pytest.mark.parametrize("seats", [2, 4])
def test_the_tuner_reads_and_writes_every_parameter(seats, tmp_path, monkeypatch):
    tuned, values = parameters.Parameters(seats), tune_halite_champion.read(seats)
    assert values == {name: getattr(tuned, name) for name in parameters.names()}
    other = tune_halite_champion.read(6 - seats)
    (tmp_path / "copy.py").write_text(tune_halite_champion.SOURCE.read_text())
    monkeypatch.setattr(tune_halite_champion, "SOURCE", tmp_path / "copy.py")
    learned = tune_halite_champion.learn(values, seats, 5.0, random.Random(1))
    tune_halite_champion.write(learned, seats)
    assert values != tune_halite_champion.read(seats) == pytest.approx(learned, rel=0.01)
    assert tune_halite_champion.read(6 - seats) == other


def test_the_benchmark_follows_each_bot_to_its_seat():
    games = [halite_champion_vs_rivals.play(["@miner", "@idle"], seed) for seed in (0, 5)]
    assert [(game["names"], game["ranks"]) for game in games] == [(["miner", "idle"], [1, 2])] * 2
    assert "miner: first in 2, 100.0%" in halite_champion_vs_rivals.summary(games)


@pytest.mark.slow
def test_compiled_and_interpreted_play_the_same_game(interpreted_env):
    code = """if True:
        import arena
        for seats in (2, 4):
            result = arena.run(["@champion"] * seats, seed=3, width=16, height=16, turn_limit=200)
            print([player.score for player in result.players])
    """
    command = [sys.executable, "-c", code]
    outputs = [subprocess.check_output(command, env=env, text=True) for env in (None, interpreted_env)]
    assert outputs[0] == outputs[1]
