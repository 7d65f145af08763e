import shutil

import pytest

import arena
from arena.errors import UsageError
from arena.games.halite import statistics
from arena.games.halite.descriptor import GAME
from arena.games.halite.options import Options
from arena.games.interface import Clock
from arena.games.record import resimulate, restart
from arena.match.referee import Referee
from bench.halite_probe import build_probe


def record_of(bots, seed, options):
    with Referee(GAME, Clock(None, None)) as referee:
        return referee.play(bots, seed, options).record


def test_builtins_play_the_same_moves_over_the_wire():
    options = Options(32, 32, 220, initial_energy=20_000, capture_enabled=True)
    names = ["miner", "random", "idle", "miner"]
    inside, outside = (
        record_of([form + name for name in names], 5, options) for form in ("@", "arena bot --game halite ")
    )
    replies = [
        [reply.text for step in record.steps for reply in step.replies] for record in (inside, outside)
    ]
    assert replies[0] == replies[1]
    assert any(reply.startswith("c ") for reply in replies[0])


@pytest.mark.parametrize("seed", [1, 2])
def test_the_miner_builds_dropoffs_and_collides_with_itself_only_on_them(seed):
    record = record_of(["@miner", "@idle"], seed, Options(40, 40))
    match = restart(record)
    list(resimulate(match, record))
    miner = statistics.official(match.state)[0]
    assert miner["number_dropoffs"] >= 1
    assert miner["self_collisions"] == miner["dropoff_collisions"]
    assert miner["final_production"] > 30_000


@pytest.mark.parametrize(
    "options",
    [
        {"width": 4, "height": 2},
        {"max_energy": 0, "max_cell_production": 0, "min_cell_production": 0},
        {"dropoff_cost": 0, "new_entity_energy_cost": 0},
        {"map_type": "basic", "move_cost_ratio": 1},
    ],
    ids=str,
)
def test_builtins_stay_legal_under_odd_options(options):
    result = arena.run(["@miner", "@random"] * 2, seed=1, options={"width": 24, "height": 24, **options})
    assert [player.fault for player in result.players] == [None] * 4


def test_builtins_take_no_arguments():
    with pytest.raises(UsageError, match="@miner has no use for the argument"):
        arena.run(["@miner:3"])


@pytest.mark.skipif(not shutil.which("cc"), reason="the probe bot needs a C compiler")
def test_the_miner_beats_the_probe_bot(tmp_path):
    probe = f"{build_probe(tmp_path)} miner"
    ranks = [arena.run(["@miner", probe], seed=seed, turn_timeout=None).players[0].rank for seed in range(4)]
    assert ranks == [1] * 4
