import gymnasium
import numpy as np
import pyarrow.parquet as pq
import pytest
from gymnasium.utils.env_checker import check_env, data_equivalence

import arena
from arena.games.graphwar.features import Features
from arena.games.graphwar.player import Player
from arena.learn.datasets import Dataset


def make(**keywords):
    return gymnasium.make("arena/Graphwar-v0", **keywords)


def episode(env, seed, action=None):
    steps = [(env.reset(seed=seed)[0], 0, False, False, {})]
    while not any(steps[-1][2:4]):
        steps.append(env.step(np.zeros(env.action_space.shape) if action is None else action))
    return steps


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("keywords", [{}, {"family": "fly", "mode": "y'", "jumps": False, "seat": 1}])
def test_gymnasium_accepts_it(keywords):
    check_env(make(**keywords).unwrapped)


def test_straight_shots_win_and_lose_from_either_seat():
    env, endings = make(soldiers=1), set()
    for seed in range(24):
        steps = episode(env, seed)
        assert all(env.observation_space.contains(step[0]) for step in steps)
        _, reward, terminated, _, info = steps[-1]
        if terminated:
            assert (reward == 1) == (info["end"] == "enemy") == (info["shot_reward"] == 1)
            endings.add((env.unwrapped.seat, reward))
    assert endings == {(0, 1), (0, -1), (1, 1), (1, -1)}


@pytest.mark.parametrize("seat", [0, 1])
def test_the_turn_limit_truncates_with_the_learners_own_view(seat):
    env = make(enemies=["@random"], turn_limit=3, seat=seat, render_mode="rgb_array")
    observation, *rest, _ = episode(env, 1, "1000x")[-1]
    assert rest == [0, False, True] and observation.any()
    assert all(soldier.x < 0 for soldier in env.unwrapped.board.team)
    assert env.render().shape == (480, 800, 3)


@pytest.mark.parametrize("action", ["x +", "x; jump 99 1", [0, 0], [np.nan] * 5])
def test_an_illegal_step_raises_and_changes_nothing(action):
    env = make(seat=0, on_invalid_action="raise")
    env.reset(seed=1)
    with pytest.raises(arena.UsageError):
        env.step(action)
    assert env.unwrapped.match.turn() == 1


def test_a_subprocess_enemy_plays_the_same_game():
    with make(enemies=["arena bot dot"], turn_timeout=None, init_timeout=None) as outside:
        assert data_equivalence(episode(outside, 1), episode(make(), 1), exact=True)


def test_a_row_has_the_inputs_the_formula_and_the_outcome(tmp_path):
    class Straight(Player):
        def choose(self, board):
            sight = Features(board)
            shots.append((list(sight.inputs), f"{sight.dy / sight.dx:.5f}*x"))
            return shots[-1][1]

    shots = []
    with Dataset(tmp_path) as dataset:
        bots, extractors = [Straight(), "@random"], [dataset.extractor("graphwar")]
        arena.run_batch(bots, "graphwar", games=1, seed=3, jobs=1, extractors=extractors)
    rows = pq.read_table(tmp_path).to_pandas().query("BOT == 'Straight'")
    features = rows.filter(regex="^F_")
    assert [name[2:] for name in features] == list(make().unwrapped.feature_names)
    assert np.array_equal(features, np.array([inputs for inputs, _ in shots], np.float32))
    assert list(rows.FORMULA) == [formula for _, formula in shots]
    assert (rows.END == "enemy").sum() == rows.HIT_TARGET.sum() == (rows.SHOT_REWARD == 1).sum() > 0
    assert set(rows.RETURN) == {1} and not rows.TRUNCATED.any()


def test_a_line_that_craters_have_cleared_is_blocked_by_no_less_than_nothing():
    """In these two games, rounding takes the difference of two equal lengths below zero."""
    env = make()
    assert min(step[0][3] for seed in (84, 87) for step in episode(env, seed)) == 0
