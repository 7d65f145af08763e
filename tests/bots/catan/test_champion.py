import pickle
import subprocess
import sys

import numpy as np
import pytest
import safetensors.numpy
from librt.random import Random

from arena.bots.catan.champion.evaluator import Evaluator
from arena.bots.catan.champion.inputs import excess, steps, total
from arena.bots.catan.champion.network import SHIPPED, WEIGHTS, as_bytes, read_network
from arena.bots.catan.champion.plans import TurnPlanner
from arena.bots.catan.champion.player import Champion
from arena.bots.catan.champion.search import fair_dice
from arena.errors import UsageError
from arena.games.catan import Action, Game
from arena.games.catan.engine.codes import GAIN, action_of
from arena.games.catan.engine.piles import size
from arena.games.catan.engine.rules import eject
from arena.games.catan.library.seating import builtin
from tests.bots.catan.test_builtins import wins
from tests.games.catan.positions import city, empty_board, give, random_game, road, settle
from tests.games.catan.test_match import play, replies


@pytest.fixture(scope="module")
def network():
    return read_network(SHIPPED)


def deal(game, seat, **counts):
    """In plain sight, so that the others can count the cards."""
    before = game.state.seats[seat].hand
    give(game, seat, **counts)
    game.state.record(seat, GAIN, game.state.seats[seat].hand - before)


def choice(player, game):
    return player.decide(game.view(game.actor), game.actions())


def finish_turn(game, player):
    played = []
    while game.actor == 0 and not game.over:
        played.append(choice(player, game))
        game.apply(played[-1])
    return played


def three_settled(**options):
    game = empty_board(3, **options)
    for seat, (first, second) in enumerate([((8, 9), (13, 14)), ((17, 18), (20, 19)), ((11, 10), (23, 22))]):
        for ends in (first, second):
            settle(game, seat, ends[0])
            road(game, seat, *ends)
    return game


def test_bytes_are_worked_on_side_by_side():
    first, second = (int.from_bytes(counts, "little") for counts in ([9, 0, 3, 127, 1], [2, 5, 3, 0, 127]))
    assert list(excess(first, second).to_bytes(5, "little")) == [7, 0, 0, 127, 0]
    assert total(first) == 140
    assert [steps(number, 3) for number in (-2, 0, 2, 9)] == [0, 0, 0x0101, 0x010101]


def test_a_position_is_judged_the_same_alone_in_a_batch_and_without_rounding(network):
    states = [game.state.copy() for game in random_game(3, 4, turn_limit=150)][::7]
    evaluator = Evaluator(network)
    for state in states:
        evaluator.add(state)
    evaluator.weigh()
    together = [[evaluator.chance(index, seat) for seat in range(4)] for index in range(len(states))]
    assert np.sum(together, axis=1) == pytest.approx(1)

    exact = {name: tensor.astype(np.float64) for name, tensor in network.tensors.items()}
    hidden = (
        np.rint(np.maximum(as_bytes(evaluator.rows.words, evaluator.rows.count) @ exact["first"], 0) * 128)
        / 128
    )
    logits = np.maximum(hidden @ exact["second"] + exact["bias"], 0) @ exact["last"]
    assert list(network.logits(evaluator.rows.words, evaluator.rows.count)) == logits.tolist()

    for state, chances in zip(states, together, strict=True):
        evaluator.clear()
        evaluator.add(state)
        evaluator.weigh()
        assert [evaluator.chance(0, seat) for seat in range(4)] == chances


def test_a_plan_is_worth_what_its_end_is_when_judged_afresh(network):
    game = three_settled()
    deal(game, 0, wood=6, brick=3, sheep=2, wheat=3, ore=3)
    planner, fresh = TurnPlanner(Evaluator(network)), Evaluator(network)
    planner.search(game.state, 100_000)
    planner.evaluator.weigh()
    kinds = set()
    for plan in range(0, planner.count, 3):
        end, actions = game.copy(), [action_of(code) for code in planner.codes(plan)]
        kinds |= {action.kind for action in actions}
        for action in actions[:-1]:
            end.apply(action)
        expected = 0
        for outcome, odds in end.outcomes(actions[-1]) if actions else [(None, 1)]:
            after = end.copy()
            if actions:
                after.apply(actions[-1], outcome)
            fresh.clear()
            fresh.add(after.state)
            fresh.weigh()
            expected += odds * fresh.chance(0, 0)
        assert planner.value(plan, 0) == pytest.approx(expected, abs=1e-12)
    assert kinds == {"BANK_TRADE", "ROAD", "SETTLEMENT", "CITY", "BUY_DEV"}


def test_an_ejected_seat_has_no_chance(network):
    game, evaluator = three_settled(), Evaluator(network)
    eject(game.state, 1)
    evaluator.add(game.state)
    evaluator.weigh()
    assert evaluator.chance(0, 1) == 0 and evaluator.chance(0, 0) + evaluator.chance(0, 2) == pytest.approx(1)


def test_the_last_seat_left_still_plays_to_win():
    game = Game(["@champion:1", "@R"], 1, turn_limit=300)
    eject(game.state, 1)
    assert game.play() == 0


def test_fair_dice_have_each_roll_once_and_one_seven_a_heat():
    totals = [[sum(divmod(dice, 8)) for dice in sample] for sample in fair_dice(3, Random(1))]
    turns = list(zip(*totals, strict=True))
    assert len(set(turns)) == 3
    for turn in turns:
        assert sorted(turn) == sorted(first + second for first in range(1, 7) for second in range(1, 7))
        assert [turn[start : start + 6].count(7) for start in range(0, 36, 6)] == [1] * 6


@pytest.mark.parametrize("budget", [1, 4000])
@pytest.mark.parametrize(
    ("cards", "moves"),
    [
        ({"wood": 4, "sheep": 4, "wheat": 2, "ore": 1}, 3),
        ({"year_of_plenty": 1, "wheat": 2, "ore": 1}, 2),
        ({"road_building": 1, "wood": 1, "brick": 1, "sheep": 1, "wheat": 1}, 4),
        ({"monopoly": 1, "wheat": 2}, 2),
    ],
)
def test_a_win_several_moves_deep_is_found(cards, moves, budget):
    game = three_settled(vps_to_win=3, player_trades=False)
    deal(game, 1, ore=2, wood=4)
    deal(game, 2, ore=1, wood=3)
    give(game, 0, **cards)
    assert len(finish_turn(game, Champion(budget))) == moves and game.winner == 0


def test_the_robber_goes_to_the_leader():
    game = three_settled(rolled=False)
    city(game, 2, 1, 4)
    give(game, 2, knight=2)
    for seat in (1, 2):
        deal(game, seat, wheat=2, ore=2)
    game.apply("ROLL", 7)
    assert choice(Champion(1), game).split()[2] == "2"


def test_a_knight_frees_a_blocked_tile_before_the_roll():
    game = three_settled(rolled=False)
    give(game, 0, knight=1)
    assert choice(Champion(), game) == "ROLL"
    game.state.robber = 1
    assert choice(Champion(), game) == "KNIGHT"


def test_a_huge_hand_is_discarded():
    game, player = three_settled(rolled=False), Champion(1)
    deal(game, 0, wood=12, brick=12, sheep=12, wheat=12, ore=12)
    game.apply("ROLL", 7)
    while game.prompt == "DISCARD":
        game.apply(choice(player, game))
    assert size(game.state.seats[0].hand) == 30


def test_it_cannot_tell_apart_games_that_differ_in_hidden_cards():
    def turn(hidden, stolen):
        game = three_settled()
        deal(game, 1, ore=3, wheat=3)
        give(game, 1, **{hidden: 2})
        game.state.current = game.state.actor = 2
        game.state.rolled = False
        give(game, 2, knight=1)
        game.apply("KNIGHT")
        game.apply(next(action for action in game.actions() if action.split()[2:] == ["1"]), stolen)
        game.apply("ROLL", 2)
        game.apply("END_TURN")
        game.apply("ROLL", 2)
        deal(game, 0, wood=2, brick=1, sheep=2)
        give(game, 0, monopoly=1)
        view = game.view(0)
        return choice(Champion(4000), game), view.rng.random()

    assert turn("victory_point", "ORE") == turn("road_building", "WHEAT")


def answer_to(give_, get, **options):
    game = three_settled(**options)
    deal(game, 0, wheat=2, ore=2, sheep=3)
    deal(game, 1, ore=3, wheat=1, wood=1)
    game.apply(Action.offer(give_, get))
    return choice(Champion(), game)


def test_answers():
    assert answer_to({"WHEAT": 2, "SHEEP": 1}, {"WOOD": 1}) == "ACCEPT"
    assert answer_to({"SHEEP": 1}, {"ORE": 3}) == "REJECT"
    assert answer_to({"SHEEP": 3}, {"ORE": 1}, vps_to_win=3) == "REJECT"  # the offerer would win


def test_it_asks_for_the_card_that_it_lacks_and_never_twice():
    game, player = three_settled(offers_per_turn=20), Champion(1)
    deal(game, 0, wheat=2, ore=2, sheep=2)
    deal(game, 1, ore=1, wood=1, brick=1, wheat=1)
    offers = []
    while (action := choice(player, game)).kind == "OFFER":
        offers.append(action)
        for move in (action, "REJECT", "REJECT"):
            game.apply(move)
    assert offers[0].get["ORE"] == 1 and len(set(offers)) == len(offers)


def test_it_trades_with_the_partner_who_is_further_from_winning():
    game = three_settled(vps_to_win=5)
    city(game, 1, 1)
    deal(game, 0, wheat=3, ore=2)
    deal(game, 1, ore=4, wheat=1)
    deal(game, 2, ore=1)
    for move in (Action.offer({"WHEAT": 1}, {"ORE": 1}), "ACCEPT", "ACCEPT"):
        game.apply(move)
    assert choice(Champion(), game) == "CONFIRM 2"


@pytest.mark.parametrize("seats", [2, 3, 4])
@pytest.mark.parametrize(
    "options",
    [
        {},
        {"map": "MINI", "vps_to_win": 6},
        {"vps_to_win": 99, "discard_limit": 1000, "turn_limit": 70, "player_trades": False},
        {"discard_limit": 0, "friendly_robber": True, "number_placement": "random", "turn_limit": 100},
        {"turn_limit": 3},
    ],
    ids=str,
)
def test_every_option_is_played_to_the_end(seats, options):
    game = Game(["@champion:2000", "@champion:1", "@R", "@champion:1"][:seats], seats, **options)
    assert game.play() in (0, 1, 3, None) and game.over


def test_it_beats_alphabeta_without_any_rollouts():
    assert wins(Champion(1), "@AB:2", 200, player_trades=False) >= 120


def test_it_plays_the_same_moves_over_the_wire():
    inside, outside = (
        replies(play([bot, "@R", "@champion:1"], 1, turn_limit=60))
        for bot in ("@champion:4000", "arena bot champion:4000")
    )
    assert inside == outside and any("OFFER" in reply for reply in inside)


@pytest.mark.slow
def test_compiled_and_interpreted_play_the_same_moves_without_torch(interpreted_env):
    code = """if True:
        import sys
        from arena.games.catan import Game
        game = Game(["@champion:1"] * 3, 5, turn_limit=40)
        game.play()
        print(game.events())
        game = Game(["@champion:2000", "@champion:1"], 5, map="MINI", turn_limit=8)
        print(game.play(), game.events(), "torch" in sys.modules)
    """
    command = [sys.executable, "-c", code]
    outputs = [subprocess.check_output(command, env=env, text=True) for env in (None, interpreted_env)]
    assert outputs[0] == outputs[1] and outputs[0].endswith("False\n")


def test_it_pickles():
    player = pickle.loads(pickle.dumps(builtin("champion:7")))
    assert player.budget == 7 and choice(player, Game([None] * 2, 1)) == choice(
        Champion(7), Game([None] * 2, 1)
    )


def test_weights_are_named_by_file_or_folder(tmp_path):
    folder = tmp_path / "a: b"
    folder.mkdir()
    (folder / SHIPPED.name).write_bytes(SHIPPED.read_bytes())
    assert builtin(f"champion:5:{folder}").budget == 5
    assert builtin(f"champion:{folder / SHIPPED.name}").budget == Champion().budget


@pytest.mark.parametrize("budget", ["0", "-1", "1.5", "1000001", "9" * 5000])
def test_a_bad_budget_is_refused(budget):
    with pytest.raises(UsageError, match="budget must be a whole number"):
        builtin(f"champion:{budget}")


@pytest.mark.parametrize(
    ("metadata", "change", "cause"),
    [
        ({}, {}, "not written by"),
        ({"format": WEIGHTS.name, "version": "2"}, {}, "format version is '2'"),
        ({"format": WEIGHTS.name, "version": "1"}, {"last": np.zeros(3, np.float32)}, "last must be"),
        ({"format": WEIGHTS.name, "version": "1"}, {"bias": np.full(32, np.nan, np.float32)}, "bias must be"),
    ],
)
def test_bad_weights_name_their_cause(tmp_path, network, metadata, change, cause):
    safetensors.numpy.save_file(network.tensors | change, tmp_path / "w", metadata)
    with pytest.raises(UsageError, match=cause):
        Champion(weights=tmp_path / "w")


def test_a_missing_or_cut_file_is_refused(tmp_path):
    (tmp_path / "cut").write_bytes(SHIPPED.read_bytes()[:5000])
    for name in ("cut", "missing", "."):
        with pytest.raises(UsageError, match="cannot use .* as weights"):
            Champion(weights=tmp_path / name)
