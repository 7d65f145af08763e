import math
import random
from functools import cache

import pytest
from hypothesis import given
from hypothesis import strategies as st

from arena.errors import UsageError
from arena.stats.sprt import NORMALISED_SCALE, Sprt, strength


def margin(estimate):
    return (estimate.high - estimate.low) / 2


# The reference figures are those of fastchess's test suite.
@pytest.mark.parametrize(
    ("counts", "elo", "normalised", "superiority"),
    [
        ((96, 111, 136), (40.70, 30.43), (49.77, 36.77), 0.9960),
        ((34, 54, 63, 64, 75), (55.58, 27.65), (57.94, 28.28), 1.0),
        ((332, 433, 498, 333, 334), (-8.64, 10.33), (-9.17, 10.96), 0.0505),
    ],
)
def test_strength_matches_the_reference(counts, elo, normalised, superiority):
    found = strength(counts)
    assert (found.elo.value, margin(found.elo)) == pytest.approx(elo, rel=0.01)
    assert (found.normalised_elo.value, margin(found.normalised_elo)) == pytest.approx(normalised, rel=0.01)
    assert found.superiority == pytest.approx(superiority, rel=0.01)


@pytest.mark.parametrize(
    ("counts", "model", "bounds", "llr"),
    [
        ((36027, 68692, 36433), "normalised", (0, 2), 0.92),
        ((21184, 40708, 21404), "logistic", (0.5, 2.5), -1.57),
        ((365, 16618, 36229, 16974, 390), "normalised", (0, 2), 2.25),
        ((127, 4883, 10712, 5150, 104), "normalised", (-1.75, 0.25), 3.01),
        ((223, 9863, 21279, 10037, 246), "logistic", (0.5, 2.5), -3.07),
        ((0, 0, 0, 0, 5550), "normalised", (0, 5), 111.8),
    ],
)
def test_llr_matches_the_reference(counts, model, bounds, llr):
    assert Sprt(*bounds, model=model).llr(counts) == pytest.approx(llr, rel=0.01)


def test_the_bounds_for_five_percent_errors():
    assert (Sprt().lower, Sprt().upper) == pytest.approx((-2.944, 2.944), abs=0.001)


@given(
    st.lists(st.sampled_from([0, 0, 0, 1, 2, 50, 10**4, 10**9]), min_size=5, max_size=5),
    st.sampled_from([(0, 0.5), (0, 30), (-200, 200), (150, 200), (-200, -199)]),
    st.sampled_from(["normalised", "logistic"]),
)
def test_lopsided_counts_give_finite_figures(counts, bounds, model):
    assert math.isfinite(Sprt(*bounds, model=model).llr(counts))
    found = strength(counts)
    assert 0 <= found.superiority <= 1
    for estimate in filter(None, (found.elo, found.normalised_elo)):
        assert all(end is None or math.isfinite(end) for end in (estimate.value, estimate.low, estimate.high))


@pytest.mark.parametrize("model", ["normalised", "logistic"])
@pytest.mark.parametrize(("cell", "sign"), [(0, -1), (1, -1), (2, -1), (3, 1), (4, 1)])
def test_one_outcome_again_and_again_ends_the_test(model, cell, sign):
    counts = [0] * 5
    counts[cell] = 700
    assert sign * Sprt(model=model).llr(counts) > 2.95


@pytest.mark.parametrize(
    "values", [{"elo1": 0}, {"elo1": math.nan}, {"alpha": 0}, {"beta": 0.5}, {"model": "x"}]
)
def test_a_senseless_test_is_refused(values):
    with pytest.raises(UsageError):
        Sprt(**values)


def pair_chances(normalised_elo):
    """Two independent games a pair, with a fifth drawn, at exactly this normalised Elo."""
    t = normalised_elo / NORMALISED_SCALE
    edge = t * math.sqrt(0.2 / (1 + t * t))
    loss, draw, win = 0.4 - edge, 0.2, 0.4 + edge
    return [loss**2, 2 * loss * draw, draw**2 + 2 * loss * win, 2 * draw * win, win**2]


@pytest.mark.slow
@pytest.mark.parametrize("truth", [0, 120])
def test_error_rates_hold_in_simulation(truth):
    sprt, runs = Sprt(0, 120), 1000
    llr, chances, rng = cache(sprt.llr), pair_chances(truth), random.Random(truth)
    mistakes = 0
    for _ in range(runs):
        counts = [0] * 5
        while sprt.lower < (ratio := llr(tuple(counts))) < sprt.upper:
            counts[rng.choices(range(5), chances)[0]] += 1
        mistakes += (ratio > 0) != (truth > 0)
    # 5%, within two standard errors above; overshooting the bounds makes the test a little cautious.
    assert 0.02 < mistakes / runs < 0.064
