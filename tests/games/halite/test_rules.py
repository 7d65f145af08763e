import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from arena.games.halite import statistics
from arena.games.halite.match import HaliteMatch
from arena.games.halite.options import Options
from arena.games.halite.state import BUILD, COLLIDED
from arena.games.interface import Setup, Standing
from tests.games.halite.positions import banks, halite, position, ships, step


@pytest.mark.parametrize(
    ("cell", "cargo", "cell_after", "cargo_after"),
    [(100, 0, 75, 25), (101, 0, 75, 26), (1, 0, 0, 1), (400, 990, 390, 1000), (400, 1000, 400, 1000)],
)
def test_mining_takes_a_quarter_rounded_up_as_far_as_there_is_room(cell, cargo, cell_after, cargo_after):
    match = position([(3, 3, cargo)], [], cells={(3, 3): cell})
    step(match)
    assert (halite(match, 3, 3), ships(match)[0][2]) == (cell_after, cargo_after)


@pytest.mark.parametrize(
    ("enemies", "options", "cargo"),
    [
        ([(3, 7), (5, 5)], {}, 75),
        ([(3, 8), (5, 5)], {}, 25),
        ([(31, 3), (3, 15)], {}, 75),
        ([(3, 7), (5, 5)], {"inspiration_enabled": False}, 25),
        ([(3, 7), (5, 5)], {"inspired_bonus_multiplier": 0.5, "inspired_extract_ratio": 3}, 51),
    ],
)
def test_two_enemies_within_four_inspire(enemies, options, cargo):
    match = position([(3, 3, 0), (4, 3, 0)], [(*at, 0) for at in enemies], cells={(3, 3): 100}, **options)
    step(match)
    assert ships(match)[0][2] == cargo


def test_on_a_small_map_one_enemy_inspires_through_two_offsets():
    snapshot = f"v;basic,8,8,2,0;{'0,' * 64};0;0;0-0,;0-1-3-0,;1;0;7-7,;1-5-3-0,;"
    assert HaliteMatch(Setup(2, 0, Options(snapshot=snapshot))).state.ships[0].inspired


def test_a_ship_ejected_this_turn_still_inspires():
    match = position([(3, 3, 0)], [(3, 5, 0), (3, 6, 0)], [], cells={(3, 3): 100})
    match.eject(1)
    step(match)
    assert ships(match)[0][2] == 75


@pytest.mark.parametrize(("way", "to"), [("n", (31, 15)), ("s", (31, 1)), ("e", (0, 0)), ("w", (30, 0))])
def test_a_move_wraps_and_costs_a_tenth(way, to):
    match = position([], [(31, 0, 50)], cells={(31, 0): 199})
    step(match, "", f"m 0 {way}")
    assert ships(match, 1) == {0: (*to, 31)}


def test_a_ship_that_cannot_pay_mines_instead():
    match = position([(3, 3, 9)], [], cells={(3, 3): 100})
    assert not step(match, "m 0 n")
    assert ships(match) == {0: (3, 3, 34)}
    assert match.warnings(0) == [(1, "ship 0 cannot pay to leave (3, 3)")]


def test_ships_swap_and_follow_unharmed():
    match = position([(3, 3, 0), (4, 3, 0), (5, 5, 0), (6, 5, 0)], [])
    step(match, "m 0 e m 1 w m 2 e m 3 e")
    assert ships(match) == {0: (4, 3, 0), 1: (3, 3, 0), 2: (6, 5, 0), 3: (7, 5, 0)}


def test_a_collision_destroys_all_and_drops_their_cargo():
    match = position([(3, 3, 100), (5, 3, 20)], [(4, 3, 3)])
    step(match, "m 0 e m 1 w")
    assert not match.state.ships
    assert halite(match, 4, 3) == 123
    mine, theirs = statistics.official(match.state)
    assert (mine["all_collisions"], mine["self_collisions"], mine["total_dropped"]) == (2, 2, 120)
    assert (theirs["all_collisions"], theirs["self_collisions"], theirs["total_dropped"]) == (1, 0, 3)


def test_cargo_lost_on_a_structure_goes_to_its_owner():
    match = position([(3, 3, 100)], [(5, 3, 20)], dropoffs={1: [(4, 3)]})
    step(match, "m 0 e", "m 1 w")
    assert banks(match) == [5000, 5120]
    assert [each["dropoff_collisions"] for each in statistics.official(match.state)] == [0, 1]


def test_only_a_ships_own_structure_takes_its_cargo():
    match = position([(1, 0, 100), (7, 0, 30)], [])
    step(match, "m 0 w m 1 e")
    assert (banks(match), ships(match)) == ([5100, 5000], {0: (0, 0, 0), 1: (8, 0, 30)})


def test_a_spawn_destroys_a_ship_on_the_shipyard_and_takes_its_cargo():
    match = position([], [(0, 0, 70)])
    step(match, "g")
    assert (banks(match), match.state.ships) == ([4070, 5000], {})


def test_the_highest_seat_gets_the_first_id():
    match = position([], [], [])
    step(match, "g", "g", "g")
    assert [list(ships(match, seat)) for seat in range(3)] == [[2], [1], [0]]


@pytest.mark.parametrize(("bank", "cell", "after"), [(3000, 400, 0), (0, 3900, 500)])
def test_cargo_and_cell_pay_toward_a_dropoff(bank, cell, after):
    match = position([(3, 3, 600)], [(9, 9, 0)], cells={(3, 3): cell}, bank=bank)
    assert not step(match, "c 0")
    assert (banks(match)[0], halite(match, 3, 3), ships(match)) == (after, 0, {})
    assert match.snapshot().holdings[0].dropoffs == [(0, 3, 3)]


@pytest.mark.parametrize(
    ("reply", "kind", "why"),
    [
        ("hello", "protocol", "expected g, m or c at column 1: 'hello'"),
        ("m 0 N", "protocol", "expected n, s, e, w or o"),
        ("g c", "protocol", "expected a ship id"),
        ("m 2 n", "illegal", "no ship 2"),
        ("m -1 n", "illegal", "no ship -1"),
        (f"c {2**64}", "illegal", "no ship"),
        ("m 0 o m 0 o", "illegal", "two commands for ship 0"),
        ("g g", "illegal", "two spawns"),
        ("c 1", "illegal", "on a structure"),
        ("c 0 g", "illegal", "cost 5000, and its bank holds 4999: 'c 0 g'"),
    ],
)
def test_a_bad_reply_ejects_that_player_alone(reply, kind, why):
    match = position([(3, 3, 0), (8, 0, 0)], [(9, 9, 0)], [], bank=4999)
    assert match.objection(0, reply.encode()) in (faults := step(match, reply, "m 2 s"))[0].detail
    assert (list(faults), faults[0].kind, faults[0].turn) == ([0], kind, 1)
    assert why in faults[0].detail
    assert (banks(match), ships(match), ships(match, 1)) == ([0, 4999, 4999], {}, {2: (9, 10, 0)})
    assert match.to_move() == [1, 2]


def test_an_objection_leaves_the_game_as_it_was():
    match = position([(3, 3, 0)], [])
    assert match.objection(0, b"m 0 n") is None
    assert not step(match, "m 0 n")


@pytest.mark.parametrize(("attackers", "captured"), [(3, False), (4, True)])
def test_capture_takes_a_lead_of_three(attackers, captured):
    around = [(3, 6, 0), (3, 5, 0), (4, 3, 0), (5, 3, 0)][:attackers]
    match = position([(3, 3, 1000)], around, capture_enabled=True)
    step(match)
    assert (ships(match, 1).get(attackers + 1) == (3, 3, 1000)) == captured
    assert bool(ships(match)) != captured


@pytest.mark.parametrize("reply", ["m 0 n", "m 1 w"])
def test_in_strict_mode_a_warning_ends_the_game_before_mining(reply):
    match = position(
        [(3, 3, 0), (4, 3, 0)], [(9, 9, 0)], cells={(3, 3): 100, (9, 9): 100}, strict_errors=True
    )
    assert not step(match, reply)
    assert (match.to_move(), match.turn(), ships(match, 1)) == ([], 1, {2: (9, 9, 0)})


def test_a_player_with_no_ship_and_no_money_is_out_and_scores_nothing():
    match = position([], [(3, 3, 0)], [(9, 9, 0)], bank=999, turn_limit=2)
    step(match)
    assert match.to_move() == [0, 1, 2]
    step(match)
    assert (match.standings()[0], banks(match)[0]) == (Standing(3, 0), 999)


def test_the_game_ends_with_one_player_left_but_a_solo_game_goes_on():
    duel, solo = position([], []), position([])
    step(duel, "x")
    step(solo)
    assert (duel.to_move(), solo.to_move()) == ([], [0])


def test_the_game_ends_once_the_map_and_the_ships_are_empty():
    match = position([(1, 0, 5)], [], cells={(30, 14): 0})
    step(match)
    assert match.to_move()
    step(match, "m 0 w")
    assert not match.to_move()


def test_a_later_ejection_ranks_higher_and_earlier_banks_break_a_tie():
    match = position([], [], [], [], turn_limit=3)
    step(match, "", "g", "", "x")
    step(match, "g", "", "x")
    step(match)
    assert match.standings() == [Standing(1, 4000), Standing(2, 4000), Standing(3, 0), Standing(4, 0)]


def test_warnings_are_bounded():
    match = position([(3, 3, 1000)], [], cells={(3, 3): 10**6}, turn_limit=250)
    while match.to_move():
        step(match, "m 0 n")
    assert match.warnings(0)[199:] == [(200, match.warnings(0)[0][1]), (200, "50 more warnings are left out")]


@settings(max_examples=40)
@given(st.integers(1, 16), st.integers(0, 2**32 - 1), st.booleans(), st.randoms(use_true_random=True))
def test_halite_is_conserved(seats, seed, capture, dice):
    options = Options(width=8, height=8, turn_limit=25, initial_energy=20_000, capture_enabled=capture)
    match = HaliteMatch(Setup(seats, seed, options))
    state = match.state

    def wealth():
        return sum(state.halite) + sum(banks(match)) + sum(ship.cargo for ship in state.ships.values())

    expected = wealth()
    while match.to_move():
        for seat in state.seats:
            for ship in seat.ships:
                if seat.bank > 10_000 and not state.structure_on[ship.cell] and dice.random() < 0.1:
                    seat.orders.give(ship.id, BUILD)
                    expected -= 4000
                    break
                seat.orders.give(ship.id, way := dice.randrange(BUILD))
                expected -= state.move_cost(ship) if way and ship.cargo >= state.move_cost(ship) else 0
            if seat.bank >= 1000 and dice.random() < 0.6:
                seat.orders.spawn()
                expected -= 1000
        assert not match.advance({})
        assert wealth() == expected + sum(seat.stats.bonus for seat in state.seats)
        assert state.halite_left == sum(state.halite)
        assert {ship.id for ship in state.ship_on if ship} == set(state.ships)
        assert not any(
            id in state.ships for event in state.events if event.kind == COLLIDED for id in event.ships
        )


def test_typed_orders_are_checked_and_an_ejected_seats_are_ignored():
    match = position([], [], [], new_entity_energy_cost=0)
    with pytest.raises(ValueError, match="not an action"):
        match.state.seats[0].orders.give(0, 7)
    match.eject(0)
    match.state.seats[0].orders.spawn()
    assert (match.advance({}), match.state.ships) == ({}, {})
