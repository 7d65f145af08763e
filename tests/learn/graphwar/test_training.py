import csv
import json
import os
import shutil
import signal
import subprocess
from pathlib import Path

import numpy as np
import pytest
import safetensors.numpy

from arena.bots.graphwar.families import FAMILIES
from arena.bots.graphwar.learned import SHIPPED, Learned
from arena.bots.graphwar.network import read_network
from arena.errors import UsageError
from arena.games.graphwar import maps, path_of, trace
from arena.games.graphwar.features import Features
from arena.learn.graphwar import method
from arena.learn.graphwar.volley import reward
from arena.learn.lookup import trainers_of
from arena.learn.training.driver import Training, train
from tests.games.graphwar.boards import board
from tests.learn.memory import growth

BY_PPO = [pytest.param(name, marks=pytest.mark.slow) for name in ("irrational", "peace", "3d")]


@pytest.fixture
def no_plots(monkeypatch):
    monkeypatch.setattr("arena.learn.training.driver._plot", lambda *_: None)


def run(bot, directory, **settings):
    if bot in FAMILIES and FAMILIES[bot].method == "PPO":
        pytest.importorskip("torch", reason="PPO needs the 'train' extra")
    (summary,) = train(trainers_of(bot, None), Training(directory=directory, **settings))
    return summary


def log_of(path):
    return [{key: float(value) for key, value in row.items()} for row in csv.DictReader(path.open())]


def test_rewards():
    position = board(allies=[(-5, 5)], enemies=[(10, 0), (10, -10)])
    earned = [
        reward(Features(position), trace(position, shot), 3.0) for shot in ("0", "-x/2", "x", "x/20", "x/9")
    ]
    assert earned[:3] == [1, 0.7, -3] and 0.1 > earned[3] > earned[4] > 0


@pytest.mark.parametrize("name", FAMILIES)
def test_training_scores_the_shot_that_the_bot_would_fire(name):
    network = read_network(FAMILIES[name], SHIPPED / f"{name}.safetensors")[0]
    bot, sights = Learned(network), method.situations(maps.SELECTION, 0, range(100))
    fired = [reward(s, trace(s.board, bot.choose(s.board)), network.family.ally_cost) for s in sights]
    assert method.score_selection(network, range(100)) == pytest.approx(fired, abs=0.01)


@pytest.mark.parametrize("bot", ["evolution", "pole-zero", "fly", *BY_PPO])
def test_each_method_learns_from_random_weights(bot, tmp_path, no_plots):
    summary = run(bot, tmp_path, iterations=10)
    first, *_, last = log_of(tmp_path / f"{bot}.csv")
    assert first["hit_rate"] < 0.28 and first["hit_rate"] + 0.04 < last["hit_rate"]
    assert (last["iteration"], last["shots"]) == (10, summary["shots"])


@pytest.mark.parametrize("bot", ["evolution", pytest.param("fly", marks=pytest.mark.slow), BY_PPO[1]])
def test_a_resumed_run_on_other_cores_is_the_same_run(bot, tmp_path, no_plots):
    run(bot, tmp_path / "whole", seed=4, iterations=3)
    run(bot, tmp_path / "parts", seed=4, iterations=1)
    run(bot, tmp_path / "parts", iterations=3, resume=True, jobs=2)
    whole, parts = (
        safetensors.numpy.load_file(tmp_path / each / f"{bot}.state.safetensors")
        for each in ("whole", "parts")
    )
    assert whole.keys() == parts.keys() and all(np.array_equal(whole[key], parts[key]) for key in whole)


def test_an_earlier_run_is_never_overwritten_or_resumed_differently(tmp_path, no_plots):
    with pytest.raises(UsageError, match="nothing to resume"):
        run("fly", tmp_path / "mistyped", resume=True)
    assert not (tmp_path / "mistyped").exists()
    run("fly", tmp_path, iterations=1, settings={"aid": "OFF"})
    before = (tmp_path / "fly.safetensors").read_bytes()
    assert not read_network(FAMILIES["fly"], tmp_path / "fly.safetensors")[0].aid
    for settings, message in [
        ({}, "pass --resume"),
        ({"resume": True, "seed": 9}, "began with seed 0"),
        ({"resume": True, "settings": {"aid": "on"}}, "aid=off"),
        ({"resume": True, "settings": {"aim": "on"}}, "no training setting 'aim'"),
    ]:
        with pytest.raises(UsageError, match=message):
            run("fly", tmp_path, **settings)
    assert (tmp_path / "fly.safetensors").read_bytes() == before


def test_a_state_of_format_one_still_resumes(tmp_path, no_plots):
    name = "fly.state.safetensors"
    shutil.copy(Path(__file__).with_name(f"v1-{name}"), tmp_path / name)
    assert (
        run("fly", tmp_path, resume=True, iterations=6)["shots"]
        > log_of(tmp_path / "fly.csv")[-1]["shots"]
        > 0
    )


@pytest.mark.parametrize("bot", ["all", "@3D", "polezero"])
def test_the_game_is_found_from_the_bot(bot):
    assert set() < trainers_of(bot, None).keys() <= FAMILIES.keys()
    with pytest.raises(UsageError, match="halite has nothing to train"):
        trainers_of(bot, "halite")


@pytest.mark.parametrize("bot", ["flie", "random"])
def test_a_wrong_name_is_answered_with_the_learners_of_every_game(bot):
    with pytest.raises(UsageError, match=f"no bot that learns called '{bot}'; choose from: champion, .*fly"):
        trainers_of(bot, None)


def test_a_bot_that_follows_a_rule_cannot_be_trained(cli):
    done = cli("train", "@locus")
    assert done.returncode == 2 and "choose from: champion, evolution" in done.stderr


@pytest.mark.slow
def test_ctrl_c_keeps_the_best_and_draws_the_curves(cli, tmp_path):
    command = ["arena", "train", "fly", "--forever", "--jobs=2", "--json"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen(command, cwd=tmp_path, start_new_session=True, **pipes) as process:
        try:
            assert "iteration" in process.stderr.readline()
            assert "already being trained" in cli("train", "fly", "--resume").stderr
        finally:
            os.killpg(process.pid, signal.SIGINT)
        out, err = process.communicate(timeout=300)
    assert process.returncode == 130 and "Traceback" not in err
    best = max(log_of(tmp_path / "training/fly.csv"), key=lambda row: row["reward"])
    assert json.loads(out)["selection_hit_rate"] == best["hit_rate"]
    network = read_network(FAMILIES["fly"], tmp_path / "training/fly.safetensors")[0]
    assert (method.score_selection(network, range(method.SELECTION_MAPS)) > 0.5).mean() == best["hit_rate"]
    assert (tmp_path / "training/fly.png").read_bytes().startswith(b"\x89PNG")


def test_shots_leave_no_memory_behind():
    network = read_network(FAMILIES["fly"], SHIPPED / "fly.safetensors")[0]
    bot, sights = Learned(network), method.situations(maps.TRAINING, 0, range(10))

    def shoot():
        for _ in range(20):
            method.rewards(network, sights, np.zeros((10, 20, 6)))
        for sight in sights * 100:
            path_of(trace(sight.board, bot.choose(sight.board)))

    assert growth(shoot, 1) < 30_000


def test_a_file_is_no_output_folder(cli, tmp_path):
    (tmp_path / "notes").write_text("mine")
    done = cli("train", "fly", "-o", "notes")
    assert done.returncode == 2 and "is a file" in done.stderr and (tmp_path / "notes").read_text() == "mine"
