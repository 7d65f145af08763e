import copy
import pickle
import subprocess
import sys

import numpy as np
import pytest

import arena
from arena.bots.catan import AlphaBeta, MonteCarlo, OwnTurn, Playouts
from arena.errors import UsageError
from arena.games.catan import Action, Game, IllegalAction, Player, UnreadableAction, lay_out
from arena_sdk.catan import Board as SdkBoard
from tests.games.catan.positions import empty_board, give, random_game, settle


class Last(Player):
    def __init__(self):
        self.resets = 0

    def reset(self):
        self.resets += 1

    def decide(self, view, actions):
        assert len(actions) > 1 or view.offers_left
        return actions[-1]


def halfway(players=("@R", "@W", "@F")):
    game = Game(players, 4)
    for _ in range(150):
        game.step()
    return game


def test_playing_stepping_and_the_arena_give_one_game():
    played, stepped = Game([Last(), "@W", "@F"], 4), Game([Last(), "@W", "@F"], 4)
    winner = played.play()
    actions = [stepped.step() for event in played.events() if event.action]
    assert actions == [event.action for event in played.events() if event.action] and stepped.over
    result = arena.run([Last(), "@W", "@F"], game="catan", seed=4)
    assert [player.score for player in result.players] == [played.points(seat) for seat in played.seats]
    assert (result.players[winner].rank, result.turns) == (1, played.turn)
    assert played.players[0].resets == 1
    with pytest.raises(IllegalAction, match="over"):
        played.step()


@pytest.mark.parametrize(
    "clone", [Game.copy, copy.copy, copy.deepcopy, lambda g: pickle.loads(pickle.dumps(g))]
)
def test_a_copy_is_the_same_position_and_goes_its_own_way(clone):
    game, untouched = halfway(), halfway()
    twin = clone(game)
    assert (str(twin), twin.events(), twin.actions()) == (str(game), game.events(), game.actions())
    past = game.events()
    twin.play()
    game.play()
    untouched.play()
    assert game.events() == untouched.events() != twin.events()
    assert twin.events()[: len(past)] == past


def test_a_player_keeps_its_attributes_through_a_pickle():
    player = Last()
    player.resets = 7
    assert pickle.loads(pickle.dumps(player)).resets == copy.deepcopy(player).resets == 7


def test_events_count_from_either_end():
    game = halfway()
    twin = game.copy()
    game.play()
    assert (
        twin.events(-3) == twin.events()[-3:]
        and twin.events(-9999) == twin.events()
        and not twin.events(9999)
    )


def test_outcomes_have_their_probabilities_and_can_be_forced():
    game = empty_board(rolled=False)
    settle(game, 1, 8)
    give(game, 1, wood=1, ore=3)
    give(game, 0, sheep=1, wheat=1, ore=1)
    assert dict(game.outcomes("ROLL")) == {total: (6 - abs(7 - total)) / 36 for total in range(2, 13)}
    game.apply("ROLL", (6, 1))
    assert game.dice == (6, 1)
    assert game.outcomes("ROBBER 1 1") == [("WOOD", 0.25), ("ORE", 0.75)]
    assert game.outcomes("ROBBER 5") == [(None, 1.0)]
    game.apply("ROBBER 1 1", "wood")
    assert game.hand(0)["WOOD"] == 1 and dict(game.outcomes("BUY_DEV"))["KNIGHT"] == 14 / 25


@pytest.mark.parametrize("outcome", [1, 13, (0, 7), (1, 2, 3), "WOOD"])
def test_an_impossible_outcome_is_refused(outcome):
    game = empty_board(rolled=False)
    with pytest.raises(IllegalAction, match="cannot have the outcome"):
        game.apply("ROLL", outcome)
    assert game.prompt == "ROLL"


@pytest.mark.parametrize(
    ("text", "action"),
    [
        (" road\t4  03 ", "ROAD 3 4"),
        ("year_of_plenty ore wood", "YEAR_OF_PLENTY WOOD ORE"),
        ("Roll\r", "ROLL"),
    ],
)
def test_an_action_is_read_however_it_is_spelled(text, action):
    assert Action(text) == action == pickle.loads(pickle.dumps(Action(text)))


@pytest.mark.parametrize(
    "text", ["", "JUMP", "ROLL 7", "ROAD 1", "CITY -1", "CITY ²", "DISCARD GOLD", None, 3]
)
def test_what_is_no_action_is_unreadable(text):
    with pytest.raises(UnreadableAction):
        halfway().apply(text)


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: Game(["@R"]), "2 to 4"),
        (lambda: Game("@R"), "2 to 4"),
        (lambda: Game(["@R", "@Q"]), "@Q"),
        (lambda: Game(["@R", 3]), "decide"),
        (lambda: Game(["@R", Last]), r"Last\(\)"),
        (lambda: Game(["@R"] * 2, seed=-1), "seed"),
        (lambda: Game(["@R"] * 2, seed="7"), "seed"),
        (lambda: Game(["@R"] * 2, points=3), "vps_to_win"),
        (lambda: Game(["@R"] * 2, vps_to_win=2), "vps_to_win"),
        (lambda: Game(["@R", None]).play(), "no player"),
        (lambda: Game(["@R"] * 2).hand(-1), "no seat"),
        (lambda: Game(["@R"] * 2).copy(["@R"] * 3), "2 seats"),
    ],
)
def test_a_wrong_call_names_its_cause(make, cause):
    with pytest.raises(UsageError, match=cause):
        make()


@pytest.mark.parametrize(
    ("reply", "kind"), [("END_TURN", "illegal"), ("hello", "protocol"), (None, "protocol")]
)
def test_a_bad_decision_raises_in_the_library_and_is_a_fault_in_the_arena(reply, kind):
    class Wrong(Player):
        def decide(self, view, actions):
            return reply

    with pytest.raises(IllegalAction, match="Wrong: "):
        Game([Wrong(), "@R"]).play()
    summary = []
    arena.run_batch([Wrong(), "@R"], "catan", games=4, jobs=1, on_result=summary.append)
    assert [player.fault.kind for result in summary for player in result.players if player.fault] == [
        kind
    ] * 4


def test_a_position_prints_with_what_its_reader_may_see():
    game = halfway()
    whole, own = str(game), str(game.view(1))
    assert (whole.count("holds"), own.count("holds")) == (3, 1)
    assert f"{game.settlements(0)[0]}s0" in own and own.count("=2=") == len(game.roads(2))
    assert own.count("ROBBER\n") + own.count("ROBBER ") >= 1


def test_the_descriptor_does_not_load_the_engine():
    code = "import sys, arena.games.catan.descriptor; print('arena.games.catan.engine.state' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "False\n"


def test_compiled_and_interpreted_play_the_same_games(interpreted_env):
    code = """if True:
        from arena.games.catan import Game
        for players, limit in ((["@R"] * 4, 1000), (["@W", "@VP", "@F"], 90), (["@AB:2:true", "@SAB"], 30)):
            game = Game(players, 5, turn_limit=limit)
            print(game.play(), game.events(), game.scene(), game.view(0).sample(), game.copy())
        print(Game(["@G:1", "@M:4"], 5, map="MINI", turn_limit=12).play())
    """
    outputs = [
        subprocess.check_output([sys.executable, "-c", code], env=env) for env in (None, interpreted_env)
    ]
    assert outputs[0] == outputs[1]


def test_numpy_integers_serve_as_whole_numbers():
    game, one = Game(["@R"] * 3, 1, turn_limit=30), np.int64(1)
    game.play()
    public = "public_points hand_size card_count played settlements cities roads road_length rates production"
    for owner, names in (
        (game, f"{public} ejected hand cards points view events"),
        (game.view(0), f"{public} expected_hand events"),
        (game.board, "production"),
    ):
        for name in names.split():
            assert getattr(owner, name)(one) == getattr(owner, name)(1), name
    assert AlphaBeta(one).depth == OwnTurn(one).depth == Playouts(one).playouts == 1
    assert MonteCarlo(one).simulations == 1
    tiles, ports = game.board.tiles, [port.resource for port in game.board.ports]
    board = lay_out([tile.resource for tile in tiles], np.array([tile.number for tile in tiles]), ports)
    assert [tile.line() for tile in board.tiles] == [tile.line() for tile in tiles]
    with pytest.raises(TypeError):
        game.hand(0.5)


@pytest.mark.parametrize("name, nodes", [("BASE", 54), ("MINI", 24)])
def test_a_node_produces_what_its_tiles_do_and_must_exist(name, nodes):
    board = Game(["@R"] * 2, 1, map=name).board
    for node in range(nodes):
        for resource, pips in board.production(node).items():
            assert pips == sum(t.pips for t in board.tiles if node in t.nodes and t.resource == resource)
    for node in (-1, nodes):
        with pytest.raises(UsageError, match=f"no node {node}"):
            board.production(node)


def test_a_count_of_players_is_no_list_of_them():
    with pytest.raises(UsageError, match="a list of 2 to 4 players"):
        Game(3)


def test_games_are_equal_where_their_positions_are():
    game = empty_board()
    give(game, 0, wood=8)
    first, second = game.copy(), game.copy()
    assert first == second and len({first, second, pickle.loads(pickle.dumps(first))}) == 1
    trades = ["BANK_TRADE WOOD 4 ORE", "BANK_TRADE WOOD 4 BRICK"]
    for one, other in zip(trades, reversed(trades), strict=True):
        first.apply(one)
        assert first != second
        second.apply(other)
    assert first == second and hash(first) == hash(second) and first.events() != second.events()
    assert Game([None] * 2, 1) != Game([None] * 2, 2) != Game([None] * 2, 2, vps_to_win=9)


def test_every_ply_changes_the_key_and_a_view_s_key_hides_what_it_does():
    keys, differing = [], 0
    for game in random_game(1, 4):
        keys.append(game.key())
        guess = game.view(0).sample()
        assert guess.view(0).key() == game.view(0).key()
        differing += guess != game
    assert len(set(keys)) == len(keys) and differing


def test_a_seed_fixes_the_luck_of_a_copy_and_of_a_sample_and_disturbs_nothing():
    def rolls(game):
        since = len(game.events())
        game.play()
        return [event.outcome for event in game.events(since) if event.kind == "ROLL"][:8]

    game, untouched = halfway(), halfway()
    bots, view = ["@R"] * len(game.seats), game.view(0)
    first, second, other = game.copy(bots, seed=5), game.copy(bots, seed=5), game.copy(bots, seed=6)
    assert rolls(first) == rolls(second) == rolls(game.copy(["@W"] * len(bots), seed=5)) != rolls(other)
    assert first.events() == second.events()
    assert view.sample(seed=5) == view.sample(seed=5)
    assert rolls(view.sample(seed=5).copy(bots)) == rolls(view.sample(seed=5).copy(bots))
    assert game.play() == untouched.play() and game.events() == untouched.events()
    with pytest.raises(UsageError, match="a seed is a whole number"):
        game.copy(seed="five")


@pytest.mark.parametrize(("name", "edges"), [("BASE", 72), ("MINI", 30)])
def test_a_board_s_adjacency_is_that_of_the_sdk(name, edges):
    board = Game([None] * 2, 1, map=name).board
    sdk = SdkBoard([each.line().encode() for each in (*board.tiles, *board.ports)])
    assert (board.neighbors, board.port_at) == (sdk.neighbors, sdk.port_at)
    assert {node: list(tiles) for node, tiles in board.tiles_at.items()} == sdk.tiles_at
    assert len(board.edges) == edges and list(board.nodes) == sorted(board.neighbors)
    assert all(
        board.edges_at[a].count((a, b)) == board.edges_at[b].count((a, b)) == 1 for a, b in board.edges
    )
