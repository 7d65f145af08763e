import gzip
import json
import signal
import subprocess
from pathlib import Path

import numpy as np
import pytest

from arena.bots.catan.champion.network import SHAPES, SHIPPED, read_network
from arena.bots.catan.champion.player import Champion
from arena.errors import UsageError
from arena.games.catan.engine.state import new_state
from arena.games.catan.options import Options
from arena.learn.catan.champion_learner import gradients
from arena.learn.catan.champion_selfplay import SelfPlay
from arena.learn.lookup import trainers_of
from arena.learn.training.driver import Training, train
from tests.bots.catan.test_builtins import wins


def run(directory, iterations, games="8", bot="champion", **more):
    more = {"settings": {"games": games}, **more}
    (summary,) = train(
        trainers_of(bot, "catan"), Training(directory=directory, iterations=iterations, **more)
    )
    return summary


def weights(directory):
    return {name: tensor.tolist() for name, tensor in read_network(directory).tensors.items()}


def test_gradients_agree_with_differences():
    rng = np.random.default_rng(1)
    tensors = {name: rng.normal(0, 0.1, shape) for name, shape in SHAPES.items()}
    seated = np.arange(4) < np.array([[2], [3], [4]])
    inputs = rng.normal(size=(seated.sum(), SHAPES["first"][0]))
    targets = seated / seated.sum(axis=1, keepdims=True) + [0.1, -0.1, 0, 0]

    def loss(w):
        strengths = np.zeros(seated.shape)
        hidden = np.maximum(np.maximum(inputs @ w["first"], 0) @ w["second"] + w["bias"], 0)
        strengths[seated] = np.exp(hidden @ w["last"])
        return -(targets[seated] * np.log((strengths / strengths.sum(axis=1)[:, None])[seated])).sum() / 3

    for name, slope in gradients(tensors, inputs, seated, targets)[0].items():
        step = rng.normal(0, 1e-7, slope.shape)
        change = loss(tensors | {name: tensors[name] + step}) - loss(tensors)
        assert change == pytest.approx((slope * step).sum(), rel=1e-3)


def test_taking_out_the_luck_narrows_the_returns_and_keeps_their_mean():
    games = [new_state(2, Options(), seed) for seed in range(100)]
    selfplay = SelfPlay(read_network(SHIPPED), 0.0, 1)
    selfplay.play(games)
    targets = np.asarray(selfplay.targets(1.0)).reshape(-1, 4)
    assert targets.sum(axis=1) == pytest.approx(1) and not targets[:, 2:].any()
    returns, results = targets[: len(games), 0], np.array([game.winner == 0 for game in games])
    assert returns.std() < 0.9 * results.std() and returns.mean() == pytest.approx(results.mean(), abs=0.12)


def test_a_run_is_the_same_whole_resumed_or_spread_over_processes(tmp_path):
    summary = run(tmp_path / "whole", 2)
    assert (summary["iterations"], summary["games"]) == (2, 16)
    assert len((tmp_path / "whole" / "champion.csv").read_text().splitlines()) == 3
    run(tmp_path / "parts", 1)
    halfway = weights(tmp_path / "parts")
    run(tmp_path / "parts", 2, resume=True, jobs=2)
    assert weights(tmp_path / "whole") == weights(tmp_path / "parts") != halfway


def test_a_run_is_never_overwritten_or_resumed_on_other_terms(tmp_path):
    with pytest.raises(UsageError, match="nothing to resume"):
        run(tmp_path, 1, resume=True)
    run(tmp_path, 1)
    with pytest.raises(UsageError, match="pass --resume"):
        run(tmp_path, 2)
    for change in ({"seed": 1}, {"games": "16"}):
        with pytest.raises(UsageError, match="began with seed 0 and games=8"):
            run(tmp_path, 2, resume=True, **change)


def test_a_run_of_version_1_plays_and_resumes(tmp_path):
    """Its weights are zero but for the path that every run starts with, which keeps the file small."""
    path = tmp_path / "champion.state.safetensors"
    path.write_bytes(
        gzip.decompress(Path(__file__).with_name("v1-champion.state.safetensors.gz").read_bytes())
    )
    assert wins(Champion(1, path), "@R", 4, player_trades=False) == 4
    assert run(tmp_path, 2, resume=True)["games"] == 16


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"games": "12"}, "multiple of 8"),
        ({"games": "many"}, "multiple of 8"),
        ({"settings": {"aid": "on"}}, "training setting"),
        ({"bot": "value"}, "champion"),
    ],
)
def test_bad_requests_name_their_cause(tmp_path, change, cause):
    with pytest.raises(UsageError, match=cause):
        run(tmp_path, 1, **change)


def test_ctrl_c_leaves_weights_that_play(tmp_path, cli):
    command = ["arena", "train", "champion", "--forever", "--set", "games=8", "--jobs", "1", "--json"]
    with subprocess.Popen(command, cwd=tmp_path, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        first_line = process.stderr.readline()
        process.send_signal(signal.SIGINT)
        summary = json.loads(process.communicate()[0])
    assert b"iteration 1" in first_line and process.returncode == 130
    played = cli("run", "--game", "catan", f"@champion:1:{summary['weights']}", "@R", "--no-replay")
    assert played.returncode == 0, played.stderr


@pytest.mark.slow
def test_training_beats_its_own_start(tmp_path):
    run(tmp_path / "start", 1)
    run(tmp_path / "later", 12, games="64")
    later, start = Champion(1, tmp_path / "later"), Champion(1, tmp_path / "start")
    assert wins(later, start, 100, player_trades=False) >= 65
