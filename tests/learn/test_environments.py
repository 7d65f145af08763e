"""What every game's environments have in common."""

import copy
import pickle
import shlex
import sys
from importlib.util import find_spec

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env, data_equivalence
from gymnasium.vector import AutoresetMode
from pettingzoo.test import api_test, parallel_api_test, seed_test

import arena
from arena.games.catan import Player as CatanPlayer
from arena.games.halite.player import Player as HalitePlayer
from arena.games.halite.state import Orders
from tests.learn import policies
from tests.learn.policies import GAMES, Hashing, act, row

NO_CLOCK = {"turn_timeout": None, "init_timeout": None}
ILLEGAL = {"catan": 0, "graphwar": "x +", "halite-list": [0, 0, 0, 2], "connect4": 7}


@pytest.fixture(params=GAMES)
def name(request):
    if GAMES[request.param][0].startswith("openspiel") and not find_spec("pyspiel"):
        pytest.skip("needs the 'openspiel' extra")
    return request.param


def make(name, **keywords):
    return gymnasium.make("arena/Game-v0", game=GAMES[name][0], **GAMES[name][1] | keywords)


def make_vec(name, count, mode=None, **keywords):
    return gymnasium.make_vec("arena/Game-v0", count, mode, game=GAMES[name][0], **GAMES[name][1] | keywords)


def play_on(env, name, observation, info):
    steps = [(observation, 0, False, False, info)]
    while not any(steps[-1][2:4]):
        steps.append(env.step(act(steps[-1][0], steps[-1][4].get("action_mask"), name)))
    return steps


def masks_of(infos):
    """Gymnasium's vector adds a `_key` beside each key of a dict."""
    masks = infos.get("action_mask")
    return {"action_mask": {k: v for k, v in masks.items() if k[0] != "_"}} if type(masks) is dict else infos


def episode(env, name, seed):
    return play_on(env, name, *env.reset(seed=seed))


@pytest.mark.filterwarnings("error")
def test_gymnasium_accepts_it(name):
    env = make(name)
    check_env(env.unwrapped)
    assert all(env.observation_space.contains(step[0]) for step in episode(env, name, 1))


@pytest.mark.filterwarnings(
    "ignore:.*space for each agent probably", "ignore:Observation (is not|numpy array)"
)
def test_pettingzoo_accepts_it(name):
    game, keywords = GAMES[name]
    api_test(arena.AECEnv(game, **keywords), num_cycles=20)
    seed_test(lambda: arena.AECEnv(game, **keywords), num_cycles=10)
    parallel_api_test(arena.ParallelEnv(game, **keywords), num_cycles=20)


def test_a_vector_plays_what_separate_environments_would_and_asks_a_policy_once(name):
    enemy, learner = policies.bot(name), Hashing(name)
    pool = arena.EnemyPool([enemy, enemy, "@random"])
    native = make_vec(name, 4, enemies=[pool], max_episode_steps=9)
    plain = make_vec(name, 4, "sync", enemies=[pool], max_episode_steps=9)
    observations, infos = native.reset(seed=7)
    np.testing.assert_equal(observations, plain.reset(seed=7)[0])
    endings, largest = 0, 0
    for _ in range(25):
        actions = learner(observations, infos.get("action_mask"))
        enemy.policy.batches.clear()
        ours = observations, _, terminated, truncated, infos = native.step(actions)
        largest = max([largest, *enemy.policy.batches])
        theirs = plain.step(actions)
        np.testing.assert_equal(ours[:4], theirs[:4])
        for number in range(4):
            np.testing.assert_equal(
                *(row(each.get("action_mask"), number) for each in (infos, masks_of(theirs[4])))
            )
        assert list(infos.get("valid_actions", ())) == list(theirs[4].get("valid_actions", ()))
        assert native.observation_space.contains(observations) and not infos["invalid_action"].any()
        endings += (terminated | truncated).sum()
    assert endings >= 4 and largest >= 2
    listed = gymnasium.wrappers.vector.DictInfoToList(native).reset(seed=7)[1]
    assert data_equivalence(
        listed[0].get("action_mask"), make(name, enemies=[pool]).reset(seed=7)[1].get("action_mask")
    )


def test_a_policy_is_the_same_bot_as_an_enemy_in_a_match_and_in_its_own_process(name):
    command = shlex.join([sys.executable, policies.__file__, name])
    inside = episode(make(name, enemies=[policies.bot(name)]), name, 3)
    with make(name, enemies=[command], **NO_CLOCK) as env:
        assert data_equivalence(episode(env, name, 3), inside, exact=True)
        with pytest.raises(arena.UsageError, match="cannot be copied"):
            copy.deepcopy(env)
    game, keywords = GAMES[name]
    options = {
        key: each for key, each in keywords.items() if key not in ("representation", "family", "max_ships")
    }
    result = arena.run([policies.bot(name), "@random"], game, seed=1, **options)
    assert (result.players[0].name, result.players[0].fault) == ("policy", None)


@pytest.mark.parametrize("clone", [copy.deepcopy, lambda env: pickle.loads(pickle.dumps(env))])
def test_a_copy_stands_where_its_original_does(name, clone):
    env = make(name, seat=0).unwrapped
    observation, info = env.reset(seed=4)
    for _ in range(1 if name == "leduc" else 2):
        observation, *ends, info = env.step(
            1 if name == "leduc" else act(observation, info.get("action_mask"), name)
        )
    assert not any(ends)
    twin = clone(env)
    assert data_equivalence(twin._observe({}), env._observe({}), exact=True)
    ours, theirs = play_on(twin, name, observation, info), play_on(env, name, observation, info)
    assert name == "catan" or data_equivalence(ours, theirs, exact=True)  # a copy of Catan rolls its own dice
    assert data_equivalence(twin.reset(), env.reset(), exact=True)


@pytest.mark.parametrize("name", ["catan", "halite"])
def test_vectors_and_pettingzoo_environments_are_copied_too(name):
    envs = make_vec(name, 2, enemies=[policies.bot(name)])
    envs.reset(seed=1)
    envs.action_space.seed(1)
    for _ in range(3):
        observations = envs.step(envs.action_space.sample())[0]
    twin = copy.deepcopy(envs)
    np.testing.assert_equal(twin._observe({})[0], observations)
    assert not twin.step(twin.action_space.sample())[4]["invalid_action"].any()
    np.testing.assert_equal(envs._observe({})[0], observations)
    env = arena.AECEnv(GAMES[name][0], **GAMES[name][1])
    env.reset(seed=1)
    for space in env.action_spaces.values():
        space.seed(1)
    for _ in range(5):
        seen, *_, info = env.last()
        env.step(
            env.action_space(env.agent_selection).sample(info.get("action_mask", seen.get("action_mask")))
        )
    np.testing.assert_equal(copy.deepcopy(env).last(), env.last())


@pytest.mark.parametrize("name", ILLEGAL)
def test_an_illegal_action_costs_a_penalty_and_changes_nothing(name):
    env = make(name, max_invalid_actions=2, invalid_action_reward=-5)
    before, _ = env.reset(seed=1)
    for count in (1, 2, 3):
        observation, *outcome, info = env.step(ILLEGAL[name])
        assert outcome == [-5, False, count == 3] and info["invalid_action"] and info["invalid_reason"]
        np.testing.assert_equal(observation, before)
    envs = make_vec(name, 2)
    before, infos = envs.reset(seed=1)
    legal = act(row(before, 1), row(infos.get("action_mask"), 1), name)
    observations, rewards, _, _, infos = envs.step([ILLEGAL[name], legal])
    assert (rewards.tolist(), infos["invalid_action"].tolist()) == ([-1, 0], [True, False])
    assert [data_equivalence(row(observations, n), row(before, n)) for n in (0, 1)] == [True, False]
    agents = arena.AECEnv(GAMES[name][0], **GAMES[name][1], max_invalid_actions=1)
    agents.reset(seed=1)
    agents.step(ILLEGAL[name])
    assert agents.agent_selection == "player_0" and agents.last()[1:4] == (-1, False, False)
    agents.step(ILLEGAL[name])
    assert all(agents.truncations.values())


@pytest.mark.parametrize(
    ("name", "action", "message"),
    [
        ("connect4", "x", "one whole number from 0 to 6, not 'x'"),
        ("connect4", np.array([1]), r"one whole number from 0 to 6, not array\(\[1\]\)"),
        ("catan", 1.0, "one whole number from 0 to 396, not 1.0"),
        ("catan", 10**30, "from 0 to 396"),
        ("graphwar", ["x"], "a formula, or numbers"),
        ("halite", {"moves": np.zeros((8, 8), int), "spawn": None}, "`spawn` is 0 or 1, not None"),
        ("halite-list", [[0], [0, 0]], "rows of different lengths"),
    ],
)
def test_what_is_no_action_at_all_is_named(name, action, message):
    keywords = {"on_invalid_action": "raise"}
    for env in (make(name, **keywords).unwrapped, arena.AECEnv(GAMES[name][0], **GAMES[name][1], **keywords)):
        env.reset(seed=1)
        with pytest.raises(arena.UsageError, match=message):
            env.step(action)


def test_gymnasiums_own_vectors_run_on_samples_and_on_valid_actions():
    envs = make_vec("catan", 2, "sync", turn_limit=6)
    _, infos = envs.reset(seed=1)
    endings = 0
    for step in range(60):
        actions = envs.action_space.sample() if step > 30 else [valid[0] for valid in infos["valid_actions"]]
        *_, truncated, infos = envs.step(actions)
        endings += truncated.sum()
    assert endings > 4


def test_a_reset_mask_restarts_only_its_games():
    envs = make_vec("catan", 3, autoreset_mode=AutoresetMode.DISABLED, max_episode_steps=2)
    envs.reset(seed=1)
    envs.step(envs.action_space.sample())
    games = envs.games
    envs.reset(options={"reset_mask": np.array([False, True, False])})
    assert [now is then for now, then in zip(envs.games, games, strict=True)] == [True, False, True]
    truncated = envs.step(envs.action_space.sample())[3]
    assert truncated.tolist() == [True, False, True]
    with pytest.raises(gymnasium.error.ResetNeeded):
        envs.step(envs.action_space.sample())
    envs.reset(options={"reset_mask": truncated})
    assert envs.step(envs.action_space.sample())[3].tolist() == [False, True, False]


class Settler(CatanPlayer):
    def __init__(self, net):
        self.net, self.used = net, []

    def decide(self, view, actions):
        self.used.append(self.net["version"])
        return actions[0]


class Miner(HalitePlayer):
    def __init__(self, net=None):
        self.net, self.used = net, []

    def choose(self, state, seat):
        self.used.append(self.net["version"])
        return Orders()


@pytest.mark.parametrize(("name", "kind"), [("catan", Settler), ("halite", Miner)])
def test_each_episode_of_a_vector_has_a_fresh_copy_of_a_player(name, kind):
    net = {"version": 1}
    envs = make_vec(name, 2, enemies=[kind(net)], seat=1)
    for version in (1, 2):
        net["version"] = version
        envs.reset()
        envs.step(envs.action_space.sample())
        (first,), (second,) = envs.enemies
        assert first is not second and set(first.used) == set(second.used) == {version}


def test_enemies_are_swapped_and_drawn_between_episodes():
    pool = arena.EnemyPool(["@idle"])
    env = make("halite", enemies=["@random", pool]).unwrapped

    def drawn():
        return [env.reset(seed=seed) and tuple(env.enemies) for seed in range(30)]

    assert set(drawn()) == {("@random", "@idle")}
    pool.add("@miner", weight=4)
    assert drawn() == drawn() and 18 < drawn().count(("@random", "@miner")) < 30
    env.set_enemies(["@idle", "@idle"])
    assert env.enemies[0] == "@random" and set(drawn()) == {("@idle", "@idle")}
    for enemies, cause in [
        (["@idle"], "has 2 enemies"),
        (["@idle", act], "arena.policy_bot"),
        (["@idle", arena.EnemyPool(["@nobody"])], "no halite built-in"),
        (["@idle", policies.bot("catan")], "a policy for catan"),
    ]:
        with pytest.raises(arena.UsageError, match=cause):
            env.set_enemies(enemies)


def test_a_policy_that_breaks_its_mask_or_its_batch_is_named():
    for policy, cause in [
        (lambda seen, masks: [9] * len(masks), "illegal action: 9"),
        (lambda *_: 3, "a batch of 1"),
    ]:
        with pytest.raises(arena.UsageError, match=cause):
            make("connect4", enemies=[arena.policy_bot(policy, policies.CONNECT4)], seat=1).reset()


def test_a_game_that_an_enemy_broke_off_needs_a_reset():
    keywords = {"enemies": [arena.policy_bot(lambda *_: 1 / 0, policies.CONNECT4)], "seat": 0}
    for env, action in [(make("connect4", **keywords), 0), (make_vec("connect4", 2, **keywords), [0, 0])]:
        env.reset()
        with pytest.raises(ZeroDivisionError):
            env.step(action)
        with pytest.raises(gymnasium.error.ResetNeeded):
            env.step(action)


def test_a_small_game_rewards_its_score_and_needs_numbers():
    assert {episode(make("connect4"), "connect4", seed)[-1][1:4] for seed in range(12)} == {
        (0, True, False),
        (1, True, False),
    }
    assert episode(make("connect4", turn_limit=4), "connect4", 1)[-1][1:4] == (0.5, False, True)
    with pytest.raises(arena.UsageError, match="needs observation"):
        gymnasium.make("arena/Game-v0", game=policies.CONNECT4.replace("connect4", "bids/bids"))
    with pytest.raises(arena.UsageError, match="name the game"):
        gymnasium.make("arena/Game-v0")
