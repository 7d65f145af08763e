import gymnasium
import numpy as np
import pytest

from arena import UsageError
from arena.games.catan import IllegalAction
from arena.learn.environments.vector import ManyEnv
from tests.learn.memory import growth


@pytest.mark.parametrize(
    "keywords",
    [
        {"vps_to_win": 4, "turn_limit": 60},
        {
            "representation": "mixed",
            "turn_limit": 20,
            "reward_function": lambda game, seat: game.points(seat),
        },
        {"enemies": ["arena bot W"], "turn_limit": 30, "turn_timeout": None, "init_timeout": None},
    ],
)
def test_it_plays_what_separate_environments_would(keywords):
    native = gymnasium.make_vec("arena/Catan-v0", 3, **{"enemies": ["@W"], **keywords})
    plain = gymnasium.make_vec("arena/Catan-v0", 3, "sync", **{**keywords, "enemies": ["@W"]})
    assert isinstance(native, ManyEnv) and native.observation_space == plain.observation_space
    np.testing.assert_equal(native.reset(seed=7)[0], plain.reset(seed=7)[0])
    native.action_space.seed(1)
    endings = 0
    for _ in range(120):
        actions = native.action_space.sample()
        ours, theirs = native.step(actions), plain.step(actions)
        np.testing.assert_equal(ours[:4], theirs[:4])
        ended = ours[2] | ours[3]
        np.testing.assert_equal(ours[4]["action_mask"], theirs[4]["action_mask"])
        assert native.get_valid_actions() == [np.flatnonzero(mask).tolist() for mask in native.action_masks()]
        endings += ended.sum()
    assert endings > 3
    native.close()


def test_one_illegal_action_moves_no_game():
    envs = gymnasium.make_vec("arena/Catan-v0", 3, render_mode="ansi", on_invalid_action="raise")
    envs.reset(seed=1)
    actions, before = envs.action_space.sample(), envs.render()
    with pytest.raises(IllegalAction, match="environment 2"):
        envs.step([*actions[:2], 0])
    with pytest.raises(UsageError, match="3 whole numbers"):
        envs.step(actions / 2)
    assert envs.render() == before
    envs.step(actions.astype(np.int16))
    assert all(now != then for now, then in zip(envs.render(), before, strict=True))


def test_gymnasiums_wrappers_take_it():
    envs = gymnasium.make_vec("arena/Catan-v0", 2, turn_limit=6)
    envs = gymnasium.wrappers.vector.DictInfoToList(gymnasium.wrappers.vector.RecordEpisodeStatistics(envs))
    envs.reset(seed=1)
    infos = [info for _ in range(12) for info in envs.step(envs.action_space.sample())[4]]
    assert any("episode" in info for info in infos) and all("action_mask" in info for info in infos)


def test_a_step_leaves_nothing_in_memory():
    envs = gymnasium.make_vec("arena/Catan-v0", 64, turn_limit=8)
    envs.reset(seed=1)
    assert growth(lambda: envs.step(envs.action_space.sample()), 400) < 200


def test_a_numpy_integer_is_one_seed():
    np.testing.assert_equal(*(ManyEnv(2, "catan").reset(seed=seed)[0] for seed in (np.int64(5), 5)))
