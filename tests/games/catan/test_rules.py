"""The rulebook, a case at a time. "Departure N" is where Catanatron differs: see docs/catanatron.md."""

import pytest

from arena.games.catan import Action, Game, IllegalAction
from arena.games.catan.engine.rules import eject
from tests.games.catan.positions import city, empty_board, give, held, legal, pass_round, road, settle

# Two roads of six along the coast, and one of five around the centre.
EAST = (24, 25, 26, 27, 28, 29, 30)
WEST = (35, 36, 37, 38, 39, 41, 42)
NORTH = (44, 43, 47, 45, 46, 48, 49)


def test_the_setup_snakes_and_the_second_settlement_pays():
    game, order = Game([None] * 3, 1, map="TOURNAMENT"), []
    for node in (0, 8, 12, 17, 21, 23):
        order.append(game.actor)
        game.apply(f"SETTLEMENT {node}")
        assert all(node in action.edge for action in game.actions())
        game.apply(game.actions()[0])
    assert order == [0, 1, 2, 2, 1, 0]
    assert held(game, 0) == {"wheat": 1, "sheep": 1, "wood": 1}
    assert (game.actor, game.prompt, game.turn) == (0, "ROLL", 7)


def test_the_distance_rule():
    game = Game([None] * 2, 1)
    game.apply("SETTLEMENT 0")
    game.apply("ROAD 0 1")
    assert {action.node for action in game.actions()} == set(range(54)) - {0, 1, 5, 20}


def test_a_seat_that_finds_mini_full_skips_its_placement():
    full = 0
    for seed in range(300):
        game = Game(["@R"] * 4, seed, map="MINI", turn_limit=12)
        assert game.play() is None and game.turn == 12
        full += sum(len(game.settlements(seat)) for seat in game.seats) < 8
    assert full


def test_a_roll_pays_settlements_and_cities_but_not_under_the_robber():
    game = empty_board(rolled=False)
    settle(game, 0, 7)
    city(game, 1, 9)
    blocked = game.copy()
    blocked.state.robber = 1
    for each in (game, blocked):
        each.apply("ROLL", 6)
    assert [held(game, seat) for seat in game.seats] == [{"ore": 1}, {"ore": 2}, {}]
    assert [held(blocked, seat) for seat in game.seats] == [{}, {}, {}]


def test_departure_5_a_sole_claimant_gets_what_the_bank_has_left():
    game = empty_board(rolled=False)
    city(game, 0, 7)
    give(game, 2, ore=18)
    game.apply("ROLL", 6)
    assert held(game, 0) == {"ore": 1}


def test_several_claimants_get_nothing_of_what_runs_short_but_the_rest():
    game = empty_board(rolled=False)
    settle(game, 0, 7, 45)
    city(game, 1, 9)
    give(game, 2, ore=17)
    game.apply("ROLL", 6)
    assert (held(game, 0), held(game, 1)) == ({"wood": 1}, {})


@pytest.mark.parametrize(("limit", "owed"), [(7, [0, 4, 4]), (8, [0, 0, 4]), (999, [0, 0, 0])])
def test_a_seven_takes_a_chosen_half_of_each_hand_over_the_limit(limit, owed):
    game = empty_board(rolled=False, discard_limit=limit)
    give(game, 0, wood=7)
    give(game, 1, wood=4, ore=4)
    give(game, 2, brick=1, sheep=8)
    game.apply("ROLL", 7)
    actors = []
    while game.prompt == "DISCARD":
        actors.append(game.actor)
        game.apply(game.actions()[-1])
    assert actors == [seat for seat in game.seats for _ in range(owed[seat])]
    assert held(game, 2) == {"brick": 1, "sheep": 8 - owed[2]}
    assert (game.actor, game.prompt) == (0, "ROBBER")


def test_the_robber_must_move_and_robs_only_a_neighbour_with_cards():
    game = empty_board(4, rolled=False)
    settle(game, 0, 6)
    settle(game, 1, 8)
    settle(game, 2, 2)
    give(game, 0, wood=1)
    give(game, 1, ore=1)
    give(game, 3, sheep=1)
    game.apply("ROLL", 7)
    assert [action for action in game.actions() if action.tile <= 2] == ["ROBBER 1 1", "ROBBER 2"]
    game.apply("ROBBER 1 1")
    assert (held(game, 0), held(game, 1), game.prompt) == ({"wood": 1, "ore": 1}, {}, "PLAY")


def test_the_friendly_robber_counts_public_points_only():
    game = empty_board(rolled=False, friendly_robber=True)
    settle(game, 1, 25)
    give(game, 1, victory_point=3)
    city(game, 2, 36)
    settle(game, 2, 45)
    game.apply("ROLL", 7)
    assert {action.tile for action in game.actions()} == set(range(1, 19)) - {7}


def test_the_friendly_robber_goes_anywhere_when_it_would_spare_every_tile():
    game = empty_board(rolled=False, map="MINI", friendly_robber=True)
    settle(game, 1, 0, 2)
    settle(game, 2, 4)
    game.apply("ROLL", 7)
    assert len(game.actions()) == 6


def test_ports_and_the_best_rate():
    game = empty_board()
    give(game, 0, wood=4, ore=3)
    assert {(a.resources[0], a.rate) for a in legal(game, "BANK_TRADE")} == {("WOOD", 4)}
    settle(game, 0, 32, 25)
    assert {(a.resources[0], a.rate) for a in legal(game, "BANK_TRADE")} == {("WOOD", 2), ("ORE", 3)}
    give(game, 1, brick=19)
    assert "BANK_TRADE WOOD 2 BRICK" not in game.actions()
    game.apply("BANK_TRADE WOOD 2 ORE")
    assert held(game, 0) == {"wood": 2, "ore": 4}


def test_piece_limits():
    game = empty_board(vps_to_win=30)
    city(game, 0, 0, 2, 4, 7)
    settle(game, 0, 10, 13, 17, 21, 23)
    road(game, 0, *EAST, 31, 32, 33, 34, *WEST[:5])
    give(game, 0, wood=2, brick=2, sheep=2, wheat=2, ore=3)
    assert len(game.roads(0)) == 15
    assert {action.kind for action in game.actions()} == {"END_TURN", "BUY_DEV"}


def test_a_city_frees_its_settlement():
    game = empty_board()
    settle(game, 0, 10, 13, 17, 21, 23)
    road(game, 0, 23, 6, 7)
    give(game, 0, wood=1, brick=1, sheep=1, wheat=3, ore=3)
    assert not legal(game, "SETTLEMENT")
    game.apply("CITY 10")
    assert legal(game, "SETTLEMENT") == ["SETTLEMENT 7"]


def test_a_card_waits_a_turn_and_only_one_is_played_a_turn():
    game = empty_board()
    give(game, 0, sheep=1, wheat=1, ore=1, monopoly=1)
    game.apply("BUY_DEV", "KNIGHT")
    assert not legal(game, "KNIGHT") and legal(game, "MONOPOLY")
    pass_round(game)
    game.apply("MONOPOLY ORE")
    assert game.actions() == ["END_TURN"]


def test_an_old_card_may_be_played_beside_a_new_one_of_its_kind():
    game = empty_board()
    give(game, 0, sheep=1, wheat=1, ore=1, knight=1)
    game.apply("BUY_DEV", "KNIGHT")
    assert legal(game, "KNIGHT")


def test_a_card_before_the_roll_is_that_turn_s_card():
    game = empty_board(rolled=False)
    give(game, 0, knight=2)
    give(game, 1, wood=9)
    for action in ("KNIGHT", "ROBBER 5"):
        game.apply(action)
    assert game.actions() == ["ROLL"]
    game.apply("ROLL", 2)
    assert game.actions() == ["END_TURN"] and game.hand_size(1) == 9


def test_an_empty_deck_sells_nothing():
    game = empty_board()
    give(game, 1, knight=14, victory_point=5, monopoly=2, road_building=2, year_of_plenty=2)
    give(game, 0, sheep=1, wheat=1, ore=1)
    assert game.actions() == ["END_TURN"]


def test_monopoly_takes_all_of_one_resource():
    game = empty_board()
    give(game, 0, monopoly=1, ore=1)
    give(game, 1, ore=2, wood=1)
    give(game, 2, ore=3)
    game.apply("MONOPOLY ORE")
    assert [held(game, seat) for seat in game.seats] == [{"ore": 6}, {"wood": 1}, {}]
    assert game.events()[-1].outcome == (0, 2, 3)


def test_departure_7_year_of_plenty_takes_two_cards_while_the_bank_has_two():
    game = empty_board()
    give(game, 0, year_of_plenty=1)
    give(game, 1, wood=19, brick=19, sheep=19, wheat=18, ore=17)
    assert legal(game, "YEAR_OF_PLENTY") == ["YEAR_OF_PLENTY WHEAT ORE", "YEAR_OF_PLENTY ORE ORE"]
    give(game, 1, ore=2)
    assert legal(game, "YEAR_OF_PLENTY") == ["YEAR_OF_PLENTY WHEAT"]
    give(game, 1, wheat=1)
    assert not legal(game, "YEAR_OF_PLENTY")


@pytest.mark.parametrize(("built", "free"), [(1, 2), (14, 1), (15, 0)])
def test_road_building_gives_what_roads_are_left(built, free):
    game = empty_board()
    road(game, 0, *(*EAST, 31, 32, 33, 34, *WEST)[: built + 1])
    give(game, 0, road_building=1)
    for action in legal(game, "ROAD_BUILDING"):
        game.apply(action)
    while game.prompt == "FREE_ROAD":
        game.apply(game.actions()[0])
    assert len(game.roads(0)) == built + free and game.cards(0)["ROAD_BUILDING"] == (free == 0)


def test_largest_army_takes_three_knights_and_then_more_than_its_holder():
    game, holders = empty_board(2), []
    give(game, 0, knight=3)
    give(game, 1, knight=4)
    for _ in range(8):
        for action in legal(game, "KNIGHT"):
            game.apply(action)
            game.apply(game.actions()[0])
        holders.append(game.largest_army)
        game.apply("END_TURN")
        game.apply("ROLL", 2)
    assert holders == [None] * 4 + [0, 0, 0, 1]
    assert [game.points(seat) for seat in game.seats] == [0, 2]


def test_longest_road_takes_five_and_then_more_than_its_holder():
    game = empty_board()
    road(game, 1, *WEST[:5])
    assert game.longest_road is None
    road(game, 1, *WEST[4:6])
    road(game, 0, *EAST[:6])
    assert game.longest_road == 1
    road(game, 0, *EAST[5:])
    assert (game.longest_road, game.points(0), game.points(1)) == (0, 2, 0)


def test_a_ring_with_a_tail_counts_every_road():
    game = empty_board()
    road(game, 0, 0, 1, 2, 3, 4, 5, 0, 20)
    assert game.road_length(0) == 7


def test_departure_1_no_road_goes_on_past_an_opponent():
    game = empty_board()
    road(game, 0, 0, 1, 2)
    settle(game, 1, 2)
    give(game, 0, wood=1, brick=1)
    assert legal(game, "ROAD") == ["ROAD 0 5", "ROAD 0 20", "ROAD 1 6"]


def test_departure_2_a_road_that_ends_at_opponents_counts_in_full():
    game = empty_board()
    settle(game, 1, 24, 29)
    road(game, 0, *EAST[:6])
    assert (game.road_length(0), game.longest_road) == (5, 0)


def test_departure_3_a_cut_below_five_leaves_longest_road_unowned():
    game = empty_board()
    road(game, 0, *EAST)
    settle(game, 1, 27)
    assert (game.road_length(0), game.longest_road, game.points(0)) == (3, None, 0)


def test_departure_3_a_holder_that_is_cut_to_a_tie_keeps_it():
    game = empty_board()
    road(game, 1, *EAST)
    road(game, 0, *WEST[:6])
    settle(game, 2, 25)
    assert (game.road_length(1), game.longest_road) == (5, 1)


def test_departure_3_a_tie_among_the_others_leaves_it_unowned_until_one_leads():
    game = empty_board()
    road(game, 0, *EAST)
    road(game, 1, *WEST[:6])
    road(game, 2, *NORTH[:6])
    settle(game, 1, 27)
    assert game.longest_road is None
    road(game, 2, *NORTH[5:])
    assert game.longest_road == 2


def test_departure_4_starting_roads_have_a_length():
    game = Game([None] * 2, 1)
    game.apply("SETTLEMENT 0")
    game.apply("ROAD 0 1")
    assert game.road_length(0) == 1


def test_departure_6_a_seat_wins_only_on_its_own_turn():
    game = empty_board(vps_to_win=4)
    road(game, 1, *EAST)
    road(game, 2, *WEST[:6])
    city(game, 2, 35)
    road(game, 0, 8, 27)
    give(game, 0, wood=1, brick=1, sheep=1, wheat=1)
    game.apply("SETTLEMENT 27")
    assert game.points(2) == 4 and not game.over
    for action, outcome in (("END_TURN", None), ("ROLL", 2), ("END_TURN", None)):
        game.apply(action, outcome)
    assert game.winner == 2


def test_a_point_card_wins_on_the_turn_it_is_bought():
    game = empty_board(vps_to_win=3)
    city(game, 0, 0)
    give(game, 0, sheep=1, wheat=1, ore=1)
    game.apply("BUY_DEV", "VICTORY_POINT")
    assert (game.winner, game.public_points(0), game.actions()) == (0, 2, [])


def test_an_ejected_seat_cannot_win():
    game = empty_board(vps_to_win=3)
    city(game, 1, 0, 2)
    eject(game.state, 1)
    game.apply("END_TURN")
    assert not game.over


def trading():
    game = empty_board(4)
    give(game, 0, wood=3)
    give(game, 1, ore=1)
    give(game, 3, ore=2)
    return game


def test_a_trade_is_offered_answered_and_confirmed():
    game = trading()
    game.apply(Action.offer({"WOOD": 2}, {"ORE": 1}))
    asked = []
    while game.prompt == "ANSWER":
        asked.append((game.actor, game.actions()))
        game.apply(game.actions()[-1])
    assert asked == [(1, ["REJECT", "ACCEPT"]), (2, ["REJECT"]), (3, ["REJECT", "ACCEPT"])]
    assert game.actions() == ["CANCEL", "CONFIRM 1", "CONFIRM 3"]
    cancelled = game.copy()
    cancelled.apply("CANCEL")
    game.apply("CONFIRM 3")
    assert (held(game, 0), held(game, 3)) == ({"wood": 1, "ore": 1}, {"wood": 2, "ore": 1})
    assert (held(cancelled, 0), cancelled.prompt, cancelled.open_offer) == ({"wood": 3}, "PLAY", None)


@pytest.mark.parametrize(
    ("counts", "cause"),
    [
        ("4 0 0 0 0 0 0 0 0 1", "not in the hand"),
        ("1 0 0 0 0 0 0 0 0 0", "both sides must"),
        ("0 0 0 0 0 0 0 0 0 1", "both sides must"),
        ("2 0 0 0 0 1 0 0 0 1", "on both sides"),
        ("1 0 0 0 0 0 0 0 0 33", "over 19"),
    ],
)
def test_an_offer_is_checked(counts, cause):
    with pytest.raises(IllegalAction, match=cause):
        trading().apply(f"OFFER {counts}")


def test_offers_are_bounded_a_turn_come_after_the_roll_and_can_be_switched_off():
    game, offer = trading(), Action.offer({"WOOD": 1}, {"SHEEP": 1})
    for action in [offer, "REJECT", "REJECT", "REJECT"] * 3:
        game.apply(action)
    refusing = {
        "used up": game,
        "prompt PLAY": empty_board(rolled=False),
        "off": empty_board(player_trades=False),
    }
    for cause, each in refusing.items():
        give(each, 0, wood=1)
        with pytest.raises(IllegalAction, match=cause):
            each.apply(offer)
    pass_round(game)
    assert game.view(0).offers_left == 3
