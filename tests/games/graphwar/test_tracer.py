import math

import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from arena.games.graphwar import Formula, maps, path_of, trace
from arena.games.graphwar.path import MAX_POINTS
from tests.games.graphwar.boards import board
from tests.games.graphwar.formulas import EXPRESSIONS
from tests.games.graphwar.slow_tracer import first_contact

WALL = (0, 0, 2, 4)


def ending(position, reply):
    flight = trace(position, reply)
    return flight.end, pytest.approx((flight.x, flight.y), abs=0.005)


def test_a_shot_stops_at_the_first_thing_in_its_way():
    assert ending(board(), "0") == ("enemy", (9.55, 0))
    assert ending(board(), "7") == ("enemy", (9.55, 0))
    assert ending(board([WALL]), "0") == ("obstacle", (-2, 0))
    assert ending(board([WALL], allies=[(-5, 0)]), "0") == ("ally", (-5.45, 0))
    assert ending(board(), "x") == ("edge", (5, 15))
    assert ending(board(), "-x/10") == ("edge", (25, -3.5))


def test_a_shot_can_be_fired_backwards():
    assert ending(board(allies=[(-14, 0)]), "0; back") == ("ally", (-13.55, 0))
    assert ending(board(), "x/5; BACK") == ("edge", (-25, 3))


def test_shots_dig_through_an_obstacle_crater_by_crater():
    position, ends = board([WALL]), []
    for _ in range(7):
        flight = trace(position, "0")
        ends.append((flight.end, round(flight.x, 2)))
        if flight.end == "obstacle":
            position = flight.next_board().after(None, 0, 0)
    assert ends == [*(("obstacle", round(-2 + 0.78 * n, 2)) for n in range(6)), ("enemy", 9.55)]


def test_a_crater_shields_no_soldier():
    assert trace(board(craters=[(10, 0)]), "0").end == "enemy"


def test_a_jump_clears_what_is_lower_and_hits_only_at_a_soldiers_height():
    assert trace(board([WALL], allies=[(-6, 0)]), "0; jump 5 20").end == "enemy"
    assert ending(board([WALL]), "0; jump 4 20") == ("obstacle", (-2, 0))
    assert trace(board(), "0; jump 5 30").end == "edge"
    comes_down_on_top = 12 * (1 - math.asin(4 / 7) / math.pi) - 10
    assert ending(board([WALL]), "0; jump 7 12") == ("obstacle", (comes_down_on_top, 0))


@pytest.mark.parametrize(
    "reply",
    [
        "12exp(-(1e5(x-5))^2)",
        "12/(1+(1e6(x-5))^2)",
        "12/(1+e^(-1e7(x-5)))",
        "1e6(x-5+|x-5|)",
        "12sin(3000x)exp(-(100(x-5))^2)",
        "1e-9/(5-x)",
    ],
)
def test_a_spike_too_thin_to_sample_still_hits(reply):
    assert ending(board(allies=[(-5, 8)]), reply)[0] == "ally"
    assert ending(board([(-5, 8, 0.5, 1)]), reply)[0] == "obstacle"


@pytest.mark.parametrize(
    "reply, x",
    [("ln(x)", 0), ("sqrt(4-x)", 4), ("|x-3|/(x-3)", 3), ("0/(x-3.3)", 3.3), ("0tan(x)", math.pi / 2)],
)
def test_an_undefined_value_explodes_the_shot_there(reply, x):
    flight = trace(board(), reply)
    assert (flight.end, flight.struck, flight.x) == ("undefined", None, pytest.approx(x - 10, abs=1e-6))
    assert not flight.next_board().craters


@pytest.mark.parametrize(
    "reply", ["sqrt(|x-5|)", "sqrt(1+cos(x))", "sqrt(x^2-6x+9)/9", "3/(1+e^(-500(x-9)))"]
)
def test_touching_zero_and_overflowing_on_the_way_are_fine(reply):
    assert ending(board(enemies=[(10, -9)]), reply)[0] == "edge"


@pytest.mark.parametrize(
    "mode, reply", [("y", "9sin(50x)"), ("y'", "sin(1e5x)*1e3"), ("y''", "-1e9y; angle 1")]
)
def test_a_shot_cannot_fly_for_ever(mode, reply):
    flight = trace(board(mode=mode), reply)
    assert flight.end == "exhausted"
    assert len(path_of(flight)) <= MAX_POINTS


@pytest.mark.parametrize(
    "mode, reply, solution",
    [
        ("y", "3sin(x) + 5", lambda x: 3 * np.sin(x)),
        ("y'", "y' = cos(x)", np.sin),
        ("y'", "1 - y/4", lambda x: 4 - 4 * np.exp(-x / 4)),
        ("y''", "-y; angle 45", np.sin),
        ("y''", "-y'; angle -45°", lambda x: np.exp(-x) - 1),
    ],
)
def test_each_mode_follows_its_solution(mode, reply, solution):
    x, y, z = np.array(path_of(trace(board(mode=mode, enemies=[(10, 9)]), reply + "; jump 3 35"))).T
    assert (x[0], x[-1]) == (-10, 25)
    assert y == pytest.approx(solution(x + 10), abs=0.005)
    assert z == pytest.approx(3 * np.sin(np.pi * (x + 10) / 35), abs=0.002)
    between = np.linspace(-10, 25, 999)
    assert np.interp(between, x, y) == pytest.approx(solution(between + 10), abs=0.06)


def test_a_long_formula_gets_fewer_steps():
    short, long = (trace(board(mode="y'"), "1e3sin(1e5x)" + "+0x" * terms) for terms in (0, 250))
    assert short.end == long.end == "exhausted" and 0 < len(long.knots) < len(short.knots) / 4


def test_a_thin_pulse_in_a_derivative_is_not_stepped_over():
    pulse = "4000/sqrt(pi) * exp(-(1000(x-5.1))^2)"
    assert trace(board(mode="y'", enemies=[(10, 4)]), pulse).end == "enemy"


def _dug_board(seed):
    position = maps.generate(seed, 6)
    for turn in range(12):
        if (flight := trace(position, f"{(turn * 7 + seed) % 11 / 10 - 0.5}x")).end == "obstacle":
            position = flight.next_board()
    return position


@settings(max_examples=250)
@given(
    EXPRESSIONS,
    st.integers(0, 999),
    st.sampled_from([0.02, 0.3, 2.0]),
    st.sampled_from([(0, 1), (4.5, 25), (3, 9)]),
)
def test_the_tracer_agrees_with_a_much_finer_slow_one(expression, seed, size, jump):
    position, slope = _dug_board(seed), seed % 9 / 10 - 0.4
    text, source = (f"{size}*{each} + {slope}*x" for each in expression)
    assume(not abs(Formula(text)(0)) > 1e6)  # f(x) - f(0) would be all rounding error
    flight = trace(position, f"{text}; jump {jump[0]} {jump[1]}")
    distance = flight.x - position.team[0].x
    latest, late_hit, _ = first_contact(position, source, *jump, grow=-1e-6)
    assert distance <= latest + 1e-6, "the shot went through something"
    earliest, early_hit, rise = first_contact(position, source, *jump, grow=0.02)
    if flight.end not in ("undefined", "exhausted") and rise < 0.01:
        assert distance >= earliest - 0.001, "the shot stopped at nothing"
        assert flight.struck is early_hit or early_hit is not late_hit
    if flight.end == "undefined" and rise < 0.01 and distance < earliest - 0.001:
        # Only a point too small for the samples can be the cause: a division, a power, a logarithm or a pole.
        assert any(part in text for part in (" / ", "**", "ln", "log", "tan", "exp")), (
            "exploded for no reason"
        )
