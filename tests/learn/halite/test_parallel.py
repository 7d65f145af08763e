import numpy as np
import pytest
from pettingzoo.test import api_test, parallel_api_test, parallel_seed_test, render_test
from pettingzoo.utils import parallel_to_aec

from arena import UsageError
from arena.learn.halite.parallel import HaliteParallelEnv


def action(move=0, spawn=0):
    return {"moves": np.full((8, 12), move), "spawn": spawn}


def seen(env, observations, agent):
    planes = dict(zip(env.plane_names, observations[agent]["planes"], strict=True))
    return planes, dict(zip(env.feature_names, observations[agent]["numeric"], strict=True))


@pytest.mark.filterwarnings("ignore:.*space for each agent probably")
def test_pettingzoo_accepts_it():
    parallel_api_test(HaliteParallelEnv(players=4, width=16, turn_limit=30), num_cycles=40)
    parallel_seed_test(lambda: HaliteParallelEnv(width=8))
    api_test(parallel_to_aec(HaliteParallelEnv(width=8, turn_limit=10)), num_cycles=20)
    render_test(lambda **keywords: parallel_to_aec(HaliteParallelEnv(width=8, **keywords)))


def test_a_ship_is_seen_from_both_sides_as_it_moves_and_mines():
    env = HaliteParallelEnv(width=12, height=8, turn_limit=3, render_mode="rgb_array")
    observations, _ = env.reset(seed=1)
    start, picture = seen(env, observations, "player_0")[0], env.render()
    (y, x), *_ = np.argwhere(start["OWN_STRUCTURES"])
    env.step({"player_0": action(spawn=1)})
    env.step({"player_0": action(env.move_names.index("EAST"))})
    observations, rewards, terminated, truncated, _ = env.step({"player_0": action()})
    (own, numbers), (other, theirs) = seen(env, observations, "player_0"), seen(env, observations, "player_1")
    assert np.argwhere(own["OWN_SHIPS"]).tolist() == [[y, x + 1]] and not own["ENEMY_SHIPS"].any()
    assert own["OWN_CARGO"][y, x + 1] == (start["HALITE"] - own["HALITE"]).sum() > 0
    for name in ("SHIPS", "CARGO", "STRUCTURES"):
        assert np.array_equal(own[f"OWN_{name}"], other[f"ENEMY_{name}"])
    assert list(numbers.values()) == [0, 2, 4000, 1, 0, 5000, 0] and theirs["ENEMY_SHIPS"] == 1
    assert rewards == {"player_0": -1, "player_1": 1}
    assert all(terminated.values()) and not any(truncated.values()) and env.agents == []
    assert not np.array_equal(picture, env.render())


def test_what_the_bank_cannot_cover_is_dropped_and_ejects_nobody():
    env = HaliteParallelEnv(
        width=12, height=8, initial_energy=1500, reward_function=lambda s, n: s.seats[n].bank
    )
    env.reset(seed=1)
    assert env.step({"player_0": action(spawn=1)})[4]["player_0"] == {"dropped": 0}
    _, rewards, _, _, infos = env.step({"player_0": action(5, spawn=1)})
    assert infos["player_0"] == {"dropped": 2} and rewards == {"player_0": 500, "player_1": 1500}
    assert not env.match.state.seats[0].ejected


@pytest.mark.parametrize(
    ("actions", "cause"),
    [
        ({"player_0": action(6)}, "from 0 to 5"),
        ({"player_0": {"moves": [0], "spawn": 0}}, "8 x 12"),
        ({"player_2": action()}, "no agent"),
    ],
)
def test_a_wrong_action_is_named(actions, cause):
    env = HaliteParallelEnv(width=12, height=8)
    env.reset(seed=1)
    env.step({"player_0": action(spawn=1)})
    with pytest.raises(UsageError, match=cause):
        env.step(actions)
    assert env.match.state.turn == 1
