import pickle
import re
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
import safetensors.numpy

from arena.bots.graphwar.families import FAMILIES
from arena.bots.graphwar.learned import SHIPPED, ReplyWriter
from arena.errors import UsageError
from arena.games.graphwar import maps, trace
from arena.games.graphwar.descriptor import GAME, Options
from arena.games.graphwar.features import Features, clearest_target
from arena.games.interface import Clock
from arena.learn.graphwar.evaluation import evaluate
from arena.match.bots import resolve
from arena.match.config import MatchConfig
from arena.match.referee import Referee
from tests.games.graphwar.boards import board

# The hit rate to beat, which is well above the best constant's, and the ally rate not to pass.
GOALS = {
    "3d": (0.712, 0.001),
    "locus": (0.716, 0.004),
    "irrational": (0.439, 0.016),
    "peace": (0.395, 0.020),
    "fly": (0.45, 0.030),
    "pole-zero": (0.45, 0.035),
    "evolution": (0.45, 0.036),
    "oracle": (0.95, 0.0),
}


def player(name):
    return resolve(GAME, f"@{name}").player


def rates(name, count=1000, **options):
    summary = evaluate(MatchConfig.of("graphwar"), options, f"@{name}", count, 1)
    assert summary["faults"] == 0
    return summary["hit_rate"], summary["ally_rate"]


def test_the_maps_are_calibrated_on_dot():
    assert 0.23 <= rates("dot", 4000)[0] <= 0.28


@pytest.mark.parametrize("name", GOALS)
def test_each_bot_beats_a_constant_shot_by_far(name):
    hits, allies = rates(name, 4000 if name == "3d" else 1000)  # its margins are the narrowest
    assert hits > GOALS[name][0] and allies <= GOALS[name][1]


@pytest.mark.parametrize("mode", ["y'", "y''"])
@pytest.mark.parametrize("name", ["dot", *GOALS])
def test_each_bot_is_about_as_good_where_the_formula_is_a_derivative(name, mode):
    assert rates(name, 40, mode=mode, jumps=False)[0] >= rates(name, 40, jumps=False)[0] - 0.15


@pytest.mark.parametrize("rival", ["@locus", "@3d"])
def test_the_oracle_wins_85_percent(rival):
    with Referee(GAME) as referee:
        wins = sum(
            referee.play(bots, seed, record=False).result.players[bots.index(rival)].rank == 2
            for seed in range(100)
            for bots in (["@oracle", rival], [rival, "@oracle"])
        )
    assert wins >= 170


def test_the_oracle_digs_through_a_wall_and_spares_the_ally_in_front_of_it():
    wall = [(0, y, 2, 8) for y in range(-15, 16, 3)]
    position, oracle, ends = board(wall, allies=[(-5, 0)]), player("oracle"), []
    while "enemy" not in ends and len(ends) < 7:
        flight = trace(position, oracle.choose(position))
        ends.append(flight.end)
        position = board(wall, [(-c.x, c.y) for c in flight.next_board().craters], allies=[(-5, 0)])
    assert set(ends[:-1]) == {"obstacle"} and ends[-1] == "enemy"


def test_the_clearest_target_counts_craters_and_allies():
    enemies, obstacles = [(10, 0), (10, 10)], [(0, 0, 1, 5), (0, 5, 0.5, 5)]
    assert clearest_target(board(obstacles, enemies=enemies)).id == 1
    assert clearest_target(board(obstacles, [(0, 0)], enemies=enemies)).id == 0
    assert clearest_target(board(obstacles, allies=[(-6, 2)], enemies=enemies)).id == 0


def test_the_inputs_are_the_same_upside_down():
    up, down = (Features(board([(1.25, 2 * s, 2, 6)], allies=[(-4, -3.5 * s)])) for s in (1, -1))
    assert list(up.inputs) == list(down.inputs) and (up.side, down.side) == (-1, 1)
    blocked, height, allies, enemies = np.array(up.inputs)[5:].reshape(4, 8, 7)
    assert blocked.sum() * 2.5 * 1.2 == pytest.approx(np.pi * 4, rel=0.1) and not blocked[:, 4:].any()
    assert (height.max(), np.argwhere(allies).tolist(), enemies.any()) == (6, [[2, 6]], False)


@pytest.mark.parametrize(
    "name, layers, term",
    [
        ("evolution", (61, 8, 5), "exp("),
        ("fly", (61, 8, 6), "sin("),
        ("pole-zero", (117, 16, 7), ")^2 + "),
        ("irrational", (117, 64, 64, 8), "sqrt("),
        ("peace", (173, 64, 64, 5), "/(1 + exp("),
        ("3d", (173, 64, 64, 5), "; jump "),
    ],
)
def test_each_learner_has_its_network_and_family_and_all_zeros_is_dot(name, layers, term):
    family, position = FAMILIES[name], board(enemies=[(10, 3)])
    assert family.layers == layers
    assert term in pickle.loads(pickle.dumps(player(name))).choose(maps.generate(4))

    def end(aid, output):
        return trace(
            position, ReplyWriter(family, aid).reply(Features(position), np.full(layers[-1], output))
        ).end

    assert (end(False, 0.0), end(False, 0.2), end(True, 0.2)) == ("enemy", "edge", "enemy")


@pytest.mark.parametrize("name", [pytest.param(n, marks=pytest.mark.slow) for n in FAMILIES] + ["oracle"])
def test_a_bot_plays_the_same_over_the_wire(name):
    with Referee(GAME, Clock(60, 60)) as referee:
        local, remote = (
            [
                step.replies[0].text
                for step in referee.play(["@dot", bot], 5, Options(soldiers=5)).record.steps
            ]
            for bot in (f"@{name}", f"arena bot {name}")
        )
    assert local == remote and len(local) > 5


def test_playing_needs_no_torch():
    code = (
        "import arena, sys; arena.run(['@3d', '@peace'], game='graphwar'); assert 'torch' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", code], check=True)


def test_weights_of_format_one_still_play():
    reply = player(f"fly:{Path(__file__).with_name('fly-v1.safetensors')}").choose(board())
    assert trace(board(), reply).end == "enemy"


def test_bad_weights_are_refused_with_the_cause(tmp_path):
    good = SHIPPED / "fly.safetensors"
    with safetensors.safe_open(good, "numpy") as file:
        metadata, tensors = file.metadata(), file.get_tensors()
    safetensors.numpy.save_file(tensors, tmp_path / "foreign")
    safetensors.numpy.save_file(tensors, tmp_path / "newer", metadata | {"version": "2"})
    safetensors.numpy.save_file(tensors | {"layer1.bias": np.full(6, np.nan)}, tmp_path / "nan", metadata)
    (tmp_path / "cut").write_bytes(good.read_bytes()[:-9])
    shutil.copy(SHIPPED / "peace.safetensors", tmp_path / "other")
    causes = {"foreign": "not written by", "newer": "version is '2'", "nan": "finite", "other": "'peace'"}
    for name, cause in (causes | {"cut": "cannot use", "missing": "No such file"}).items():
        with pytest.raises(UsageError, match=cause):
            player(f"fly:{tmp_path / name}")


def test_a_person_sees_the_board_and_may_try_again(cli):
    done = cli(
        "run", "--game=graphwar", "@human", "@random", "--seed=1", "--turn-limit=2", input="2x +\n0,1x\n"
    )
    assert done.returncode == 0 and "2 turns" in done.stdout and "protocol" not in done.stdout
    assert "column 5: expected a value" in done.stderr and "Your shot" in done.stderr
    assert re.search(r"^\|.*@.*\|$", done.stderr, re.MULTILINE)
    ended = cli("run", "--game=graphwar", "@human", "@random", input="")
    assert ended.returncode == 2 and "input has ended" in ended.stderr


def test_a_person_keeps_the_turn_when_a_shot_has_no_value_at_the_shooter(cli):
    typed = "sin(x)/x\nsin(x+0.01)/(x+0.01)\n"
    done = cli("run", "--game=graphwar", "@human", "@random", "--seed=1", "--turn-limit=1", input=typed)
    assert done.returncode == 0 and done.stderr.count("explodes") == 1 and "Functions: sqrt" in done.stderr
    assert "no value at or right after x = 0" in done.stderr and "Your shot" in done.stderr


def test_a_served_builtin_says_when_it_is_seated_in_another_game(cli):
    done = cli("bot", "--game=graphwar", "@dot", input='{"game":"catan"}\n2 0\n0\n')
    assert done.returncode != 0 and done.stderr.strip() == "this bot needs --game graphwar"
