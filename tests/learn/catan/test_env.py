import pickle
import shlex
import subprocess
import sys

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env, data_equivalence

from arena import UsageError
from arena.games.catan import Game, IllegalAction, Player
from arena.learn.catan import ACTION_NAMES, Observer


def make(**keywords):
    return gymnasium.make("arena/Catan-v0", **keywords)


def episode(env, seed):
    """Every step's results, for an agent that depends on the seed alone."""
    rng = np.random.default_rng(seed)
    observation, info = env.reset(seed=seed)
    steps = [(observation, 0, False, False, info)]
    while not any(steps[-1][2:4]):
        steps.append(env.step(rng.choice(steps[-1][4]["valid_actions"])))
    return steps


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    "keywords",
    [{}, {"representation": "mixed", "enemies": ["@R", "@W", "@F"], "player_trades": True}, {"map": "mini"}],
)
def test_gymnasium_accepts_it(keywords):
    check_env(make(**keywords).unwrapped)


@pytest.mark.parametrize(
    "code",
    [
        "import arena, gymnasium; gymnasium.make('arena/Catan-v0')",
        "import gymnasium, arena; gymnasium.make('arena/Graphwar-v0')",
        "import gymnasium; gymnasium.make('arena:arena/Catan-v0')",
        "import arena.cli.run, sys; assert not {'gymnasium', 'numpy', 'pyarrow'} & set(sys.modules)",
    ],
)
def test_importing_arena_registers_the_ids_and_loads_nothing(code):
    subprocess.run([sys.executable, "-W", "error", "-c", code], check=True)


def test_a_seed_decides_the_episode_and_the_seat():
    env = make(enemies=["@W", "@R"], representation="mixed")
    steps = episode(env, 3)
    assert data_equivalence(steps, episode(pickle.loads(pickle.dumps(env.unwrapped)), 3), exact=True)
    assert not data_equivalence(steps[0], episode(env, 4)[0])
    assert all(env.observation_space.contains(step[0]) for step in steps[::10])
    assert {env.reset() and env.unwrapped.seat for _ in range(40)} == {0, 1, 2}


def test_the_end_is_a_win_a_loss_or_the_turn_limit():
    env, rewards = make(vps_to_win=4), set()
    for seed in range(12):
        steps = episode(env, seed)
        _, reward, terminated, truncated, info = steps[-1]
        assert (terminated, truncated, info["valid_actions"]) == (True, False, [0])
        assert reward == (1 if env.unwrapped.game.winner == env.unwrapped.seat else -1)
        assert not any(step[1] for step in steps[:-1])
        rewards.add(reward)
    assert rewards == {1, -1}
    assert episode(make(turn_limit=10), 1)[-1][1:4] == (0, False, True)
    with pytest.raises(gymnasium.error.ResetNeeded):
        env.step(0)


def test_the_masks_agree_and_no_step_is_forced():
    env = make()
    for *_, info in episode(env, 2)[:-1]:
        assert np.flatnonzero(info["action_mask"]).tolist() == info["valid_actions"]
        assert len(info["valid_actions"]) > 1
        assert not any(ACTION_NAMES[number].startswith("OFFER") for number in info["valid_actions"])
    _, info = env.reset()
    assert env.unwrapped.get_valid_actions() == info["valid_actions"]
    assert np.array_equal(env.unwrapped.action_masks(), info["action_mask"])


@pytest.mark.parametrize("action", [0, -1, 397, ACTION_NAMES.index("ROBBER 0 P3")])
def test_an_illegal_step_can_raise_and_changes_nothing(action):
    env = make(on_invalid_action="raise")
    _, info = env.reset(seed=1)
    before = env.unwrapped.game.events()
    with pytest.raises(IllegalAction):
        env.step(action)
    assert len(env.unwrapped.game.events()) == len(before)
    env.step(info["valid_actions"][0])


def test_a_reward_function_sees_the_game_and_the_seat():
    env = make(reward_function=lambda game, seat: game.points(seat), seat=1)
    points = env.unwrapped.feature_names.index("P0_ACTUAL_VPS")
    assert all(reward == observation[points] for observation, reward, *_ in episode(env, 1)[1:])
    assert env.unwrapped.seat == 1


def test_a_subprocess_enemy_plays_the_same_games():
    inside = make(enemies=["@W", "@R"], turn_limit=40)
    with make(enemies=["arena bot W", "@R"], turn_limit=40, turn_timeout=None, init_timeout=None) as outside:
        outside.reset(seed=9)  # abandoned
        for seed in (1, 2):
            assert data_equivalence(episode(outside, seed), episode(inside, seed), exact=True)


def test_an_enemy_that_fails_is_reported():
    env = make(enemies=["echo name; exit 3"], turn_limit=8, init_timeout=None, turn_timeout=None)
    with env, pytest.warns(RuntimeWarning, match="ejected"):
        assert episode(env, 1)[-1][3]
    with pytest.raises(UsageError, match="cannot start"), make(enemies=["no-such-program-here"]) as env:
        env.reset()


POLICY = """
from arena.games.catan import Player
from arena.learn.catan import Observer

class Policy(Player):
    observer = Observer("mixed", player_trades=True)

    def decide(self, view, actions):
        seen, mask = self.observer.observe(view)
        legal = mask.nonzero()[0]
        return self.observer.action(legal[int(seen["numeric"].sum() + seen["board"].sum()) % len(legal)])
"""


def test_a_policy_sees_over_the_wire_what_it_sees_in_process():
    names = {}
    exec(POLICY, names)
    command = shlex.join([sys.executable, "-c", POLICY + "Policy().serve()"])
    keywords = {"turn_limit": 120, "player_trades": True, "turn_timeout": None, "init_timeout": None}
    with make(enemies=[command, "@W"], **keywords) as outside:
        inside = make(enemies=[names["Policy"](), "@W"], **keywords)
        assert data_equivalence(episode(outside, 1), episode(inside, 1), exact=True)


def test_an_observer_shows_what_the_environment_does():
    env, observer = make(), Observer()
    observation, info = env.reset(seed=1)
    for _ in range(60):
        view = env.unwrapped.game.view(env.unwrapped.seat)
        np.testing.assert_equal(observer.observe(view), (observation, info["action_mask"]))
        observation, _, _, _, info = env.step(info["valid_actions"][-1])


def test_an_observer_keeps_offers_from_a_policy_that_never_had_them():
    class Last(Player):
        def decide(self, view, actions):
            observer = Observer()
            action = observer.action(observer.observe(view)[1].nonzero()[0][-1])
            chances.append(view.offers_left)
            assert action in actions
            return action

    chances = []
    episode(make(enemies=[Last()], player_trades=True, turn_limit=20), 1)
    assert any(chances)


def test_rendering_shows_only_the_learners_hand():
    env = make(render_mode="ansi", enemies=["@W", "@W"])
    episode(env, 1)
    assert env.render().count("holds") == 1
    env = make(render_mode="rgb_array")
    _, info = env.reset(seed=1)
    before = env.render()
    env.step(info["valid_actions"][0])
    assert before.dtype == np.uint8 and before.shape[2] == 3 and not np.array_equal(before, env.render())


@pytest.mark.parametrize(
    ("keywords", "cause"),
    [
        ({"enemies": "@W"}, "is a list"),
        ({"enemies": []}, "1 to 3"),
        ({"enemies": ["@nobody"]}, "no catan built-in"),
        ({"representation": "image"}, "vector, mixed"),
        ({"seat": 2}, "from 0 to 1"),
        ({"vps": 5}, "vps_to_win"),
        ({"turn_limit": 1}, "never move"),
    ],
)
def test_a_wrong_keyword_is_named(keywords, cause):
    with pytest.raises(UsageError, match=cause):
        make(**keywords)


def test_catanatrons_keywords_work_or_get_our_spelling():
    config = {"map_type": "MINI", "vps_to_win": 4, "enemies": ["@F", "@W"], "invalid_action_reward": -3}
    env = make(config=config | {"render_mode": "rgb_array", "render_scale": 0.5})
    env.reset(seed=1)
    game = env.unwrapped.game
    assert (len(game.board.tiles), len(game.seats), env.step(0)[1]) == (7, 3, -3)
    assert env.render().shape == (312, 280, 3)
    with pytest.raises(UsageError, match=r"takes \(game, seat\)"):
        make(config={"reward_function": lambda action, game, color: 0})
    with pytest.raises(UsageError, match="arena.view"):
        make(config={"render_mode": "db"})


def test_a_reset_to_a_position_goes_on_from_it_with_the_seeds_luck():
    position = Game(["@W", "@W", "@W"], seed=3, player_trades=False)
    while position.turn < 30 or len(position.actions()) < 2:
        position.step()
    before, env = position.key(), make(enemies=["@R", "@F"])

    def rolls(seed):
        _, info = env.reset(seed=seed, options={"position": position})
        assert env.unwrapped.game == position and env.unwrapped.seat == position.state.actor
        for _ in range(10):
            info = env.step(info["valid_actions"][0])[4]
        return [event.outcome for event in env.unwrapped.game.events() if event.kind == "ROLL"]

    assert rolls(1) == rolls(1) != rolls(2) and position.key() == before
    envs = gymnasium.make_vec("arena/Catan-v0", 2, enemies=["@R", "@F"])
    envs.reset(options={"position": position})
    assert envs.games == [position, position]
    for enemies, cause in [(["@R"], "has 3 seats"), (["@R", "arena bot W"], "cannot join a game halfway")]:
        with pytest.raises(UsageError, match=cause):
            make(enemies=enemies).reset(options={"position": position})
