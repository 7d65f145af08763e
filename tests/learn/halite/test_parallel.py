import gymnasium
import numpy as np
import pytest
from pettingzoo.test import api_test, parallel_api_test, parallel_seed_test, render_test
from pettingzoo.utils import parallel_to_aec

from arena import UsageError
from arena.games.halite.forward import ForwardModel
from arena.games.halite.state import UNPAID
from arena.learn.halite.parallel import HaliteParallelEnv
from tests.learn.memory import growth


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
    assert env.step({"player_0": action(spawn=1)})[4]["player_0"]["dropped"] == 0
    _, rewards, _, _, infos = env.step({"player_0": action(5, spawn=1)})
    assert infos["player_0"]["dropped"] == 2 and rewards == {"player_0": 500, "player_1": 1500}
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
    env = HaliteParallelEnv(width=12, height=8, on_invalid_action="raise")
    env.reset(seed=1)
    env.step({"player_0": action(spawn=1)})
    with pytest.raises(UsageError, match=cause):
        env.step(actions)
    assert env.match.state.turn == 1


def test_a_seat_that_is_out_is_done_at_once():
    keywords = {"width": 12, "height": 8, "initial_energy": 2000}
    env = HaliteParallelEnv(4, **keywords)
    env.reset(seed=1)
    env.step({"player_1": action(spawn=1)})
    _, rewards, terminated, _, _ = env.step({"player_1": action(spawn=1)})  # onto its first ship
    assert (rewards["player_1"], terminated["player_1"], terminated["player_0"]) == (-1, True, False)
    assert env.agents == ["player_0", "player_2", "player_3"] == list(env.step({})[0])
    single = gymnasium.make("arena/Halite-v0", enemies=["@idle"] * 3, **keywords)
    single.reset(seed=1)
    assert [single.step(action(spawn=1))[1:3] for _ in range(2)] == [(0, False), (-1, True)]
    assert single.unwrapped.match.state.turn == 2


@pytest.mark.parametrize("max_ships", [None, 3])
def test_the_mask_allows_just_what_the_engine_carries_out(max_ships):
    env = gymnasium.make("arena/Halite-v0", width=12, height=8, max_ships=max_ships, dropoff_cost=1500)
    env.action_space.seed(1)
    allowed = set()
    for seed in range(5):
        (observation, info), done = env.reset(seed=seed), False
        while not done:
            state, mask = env.unwrapped.match.state, info["action_mask"]
            own = state.seats[env.unwrapped.seat]
            if max_ships:
                listed = [[1, *state.position(ship.cell), ship.cargo] for ship in own.ships]
                assert observation["ships"].tolist() == listed + [[0] * 4] * (3 - len(listed))
                moves, spawn = mask[:-2].reshape(3, 6), mask[-1]
            else:
                moves, spawn = mask["moves"].reshape(-1, 6)[[s.cell for s in own.ships]], mask["spawn"][1]
                assert mask["moves"][..., 1:].sum() == moves[:, 1:].sum() and mask["moves"][..., 0].all()
            assert spawn == (own.bank >= 1000 and len(own.ships) != max_ships)
            for ship, row in zip(own.ships, moves, strict=False):
                for move in (1, 5):
                    model = ForwardModel(state)
                    model.build(ship.id) if move == 5 else model.move(ship.id, move)
                    warnings = model.state.seats[own.number].warnings
                    refused = model.step() or any(
                        event.kind == UNPAID
                        for event in model.state.seats[own.number].warnings[len(warnings) :]
                    )
                    assert row[move] == (not refused)
                    allowed.add((move, row[move]))
            observation, _, done, _, info = env.step(env.action_space.sample(mask))
            assert not own.ejected and env.observation_space.contains(observation)
    assert len(allowed) == 4


def test_steps_and_copies_leave_nothing_in_memory():
    envs = gymnasium.make_vec("arena/Halite-v0", 2, width=12, height=8, turn_limit=10)
    envs.reset(seed=1)
    actions = {"moves": np.full((2, 8, 12), 3), "spawn": np.ones(2, int)}
    assert growth(lambda: (envs.step(actions), ForwardModel(envs.games[0]).copy()), 55) < 100
