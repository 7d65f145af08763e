import io
import json
import pickle

import pytest

import arena
from arena.bots.catan import AlphaBeta, Human, Value, Weights
from arena.errors import UsageError
from arena.games.catan import Game
from arena.games.catan.engine.codes import GAIN
from arena.games.catan.library.seating import builtin
from tests.games.catan.positions import city, empty_board, give, settle


def wins(player, rival, games, **options):
    won = 0
    for seed in range(games):
        seat = seed % 2
        won += Game([rival, player] if seat else [player, rival], seed // 2, **options).play() == seat
    return won


def choice(player, game):
    player = builtin(player) if isinstance(player, str) else player
    return player.decide(game.view(game.actor), game.actions())


@pytest.mark.parametrize(
    ("player", "rival", "games", "share"),
    [
        ("@W", "@R", 2000, 0.52),
        ("@VP", "@R", 2000, 0.52),
        ("@F", "@W", 100, 0.9),
        ("@AB:2", "@F", 400, 0.5),
        ("@AB:2:true", "@F", 400, 0.5),
        ("@SAB", "@F", 400, 0.5),
        ("@G:5", "@R", 10, 0.8),
        ("@M:30", "@R", 10, 0.8),
    ],
)
def test_the_ladder(player, rival, games, share):
    assert wins(player, rival, games) >= share * games


@pytest.mark.parametrize("name", ["VP", "F", "AB:2", "AB:3:true", "SAB", "G:20", "M:200"])
def test_a_win_in_one_move_is_taken(name):
    game = empty_board(2, vps_to_win=4, turn_limit=5)
    city(game, 0, 0)
    settle(game, 0, 8)
    give(game, 0, wheat=2, ore=4, sheep=1)
    assert choice(name, game) == "CITY 8"


def test_two_plies_find_a_trade_that_wins():
    game = empty_board(2, vps_to_win=4)
    city(game, 0, 0)
    settle(game, 0, 8)
    give(game, 0, wheat=2, ore=2, wood=4)
    assert choice("AB:2", game) == choice("SAB:2", game) == "BANK_TRADE WOOD 4 ORE"


@pytest.mark.parametrize(
    ("offer", "goal", "answer"),
    [
        ("0 0 0 0 2 1 0 0 0 0", 10, "ACCEPT"),
        ("0 1 0 0 0 0 0 0 2 0", 10, "REJECT"),
        ("0 0 0 0 2 1 0 0 0 0", 3, "REJECT"),
    ],
)
def test_an_offer_is_taken_if_it_helps_and_its_maker_is_far_from_winning(offer, goal, answer):
    game = empty_board(2, vps_to_win=goal)
    settle(game, 1, 8)
    give(game, 0, ore=2, brick=1)
    give(game, 1, wheat=2, wood=1)
    for seat in game.state.seats:
        game.state.record(seat.index, GAIN, seat.hand)
    game.apply(f"OFFER {offer}")
    assert choice("F", game) == answer


def test_weights_a_value_function_and_subclasses_change_the_play():
    def coastal(game, seat):
        return sum(game.settlements(seat))

    class Coastal(AlphaBeta):
        def value(self, game, seat):
            return coastal(game, seat)

    class Opening(Value):
        def decide(self, view, actions):
            return (
                "SETTLEMENT 53"
                if view.turn == 1 and "SETTLEMENT 53" in actions
                else super().decide(view, actions)
            )

    def first_move(player):
        return Game([player, "@R"], 1, map="TOURNAMENT").step()

    for player in (Value(value=coastal), AlphaBeta(value=coastal), Coastal(), Opening()):
        assert first_move(player) == "SETTLEMENT 53"
    barren = {
        first_move(each)
        for each in (Value({"production": -9}), Value(Weights(production=-9)), "@F:production=-9")
    }
    assert len(barren) == 1 and first_move("@F") not in barren
    assert wins(Opening(), "@R", 4) == 4


@pytest.mark.parametrize("name", ["R", "W", "VP", "F:hand=2", "G:2", "M:9", "AB:3:True", "SAB:depth=1"])
def test_a_built_in_pickles(name):
    player = builtin(name)
    assert choice(pickle.loads(pickle.dumps(player)), Game([None] * 2, 1)) == choice(
        player, Game([None] * 2, 1)
    )


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("R:1", "no use for"),
        ("G:0", "playouts must"),
        ("M:many", "simulations must"),
        ("AB:99", "from 1 to 8"),
        ("AB:2:maybe", "true or false"),
        ("AB:2:true:3", "no use for"),
        ("F:3", "takes weights"),
        ("F:luck=1", "choose from: points"),
        ("F:points=nan", "finite"),
    ],
)
def test_bad_arguments_name_their_cause(name, cause):
    with pytest.raises(UsageError, match=cause):
        builtin(name)


def test_a_person_is_asked_again_after_a_slip(monkeypatch, capsys):
    typed = b"99\n\n\x1b[2J\n\xff\nCITY 3\nsettlement 3\n0\n"
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(typed), "utf-8"))
    game = Game([Human(), "@R"], 1)
    with pytest.raises(UsageError, match="ended before the game"):
        game.play()
    assert game.settlements(0) == [3] and game.roads(0) == [(2, 3)]
    shown = capsys.readouterr()
    assert not shown.out and "\x1b" not in shown.err
    assert "from 0 to 53" in shown.err and "CITY 3 is not legal" in shown.err


def test_a_person_plays_a_match_at_the_terminal(cli):
    done = cli(
        "run", "--game", "catan", "@H", "@R", "--turn-limit", 20, "--json", "--no-replay", input="0\n" * 99
    )
    result = json.loads(done.stdout)
    assert result["turns"] == 20 and result["players"][0]["fault"] is None
    assert "Seat 1 rolled" in done.stderr


def test_a_pruned_monte_carlo_search_is_far_stronger_than_one_with_too_few_simulations():
    summary = arena.run_batch(["@M:10:True", "@M:10:False"], "catan", games=12, seed=1, jobs=1)
    assert summary.bots[0].wins >= 9
