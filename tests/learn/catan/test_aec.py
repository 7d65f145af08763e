import pytest
from pettingzoo.test import api_test, render_test, seed_test

from arena.games.catan import IllegalAction
from arena.learn.catan.aec import CatanAECEnv


@pytest.mark.filterwarnings("ignore:Observation space for each agent probably")
@pytest.mark.parametrize(
    "keywords", [{"turn_limit": 60}, {"players": 2, "representation": "mixed", "player_trades": True}]
)
def test_pettingzoo_accepts_it(keywords):
    api_test(CatanAECEnv(**keywords), num_cycles=150)
    seed_test(lambda: CatanAECEnv(**keywords), num_cycles=50)


def test_it_renders():
    render_test(CatanAECEnv)


def endings(env):
    env.reset(seed=1)
    found = {}
    for agent in env.agent_iter():
        seen, reward, terminated, truncated, _ = env.last()
        if terminated or truncated:
            found[agent] = reward, terminated, truncated
            env.step(None)
            continue
        assert seen["action_mask"].sum() > 1
        assert not any(env.observe(other)["action_mask"].any() for other in env.agents if other != agent)
        env.step(seen["action_mask"].nonzero()[0][-1])
    return found


def test_the_winner_gains_and_the_others_lose():
    env = CatanAECEnv(players=3, vps_to_win=4)
    found = endings(env)
    assert found == {f"player_{n}": (1 if n == env.game.winner else -1, True, False) for n in range(3)}


def test_the_turn_limit_truncates():
    assert set(endings(CatanAECEnv(turn_limit=12)).values()) == {(0, False, True)}


def test_an_illegal_step_raises():
    env = CatanAECEnv(on_invalid_action="raise")
    env.reset(seed=1)
    with pytest.raises(IllegalAction):
        env.step(0)
    assert env.agent_selection == "player_0" and not env.game.events()
