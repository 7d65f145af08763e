import random
import statistics
from collections import Counter

import pytest

from arena.stats.intervals import Estimate, SeedMean, student_t95, wilson
from arena.tournament.seating import rotations, seat_orders


@pytest.mark.parametrize(
    ("degrees", "point"), [(1, 12.706), (5, 2.571), (10, 2.228), (30, 2.042), (1000, 1.962)]
)
def test_student_t_matches_the_tables(degrees, point):
    assert student_t95(degrees) == pytest.approx(point, rel=0.001)


def test_wilson_has_a_width_at_the_ends():
    assert wilson(1.0, 10).low == pytest.approx(0.7225, abs=1e-4)
    assert (wilson(0.5, 100).low, wilson(0.5, 100).high) == pytest.approx((0.4038, 0.5962), abs=1e-4)


def test_repeating_each_seed_does_not_narrow_the_interval():
    values = [3, 9, 4, 7, 12, 1]
    once, four_times = SeedMean(), SeedMean()
    for value in values:
        once.add(value, 1)
        four_times.add(4 * value, 4)
    margin = 2.5706 * statistics.stdev(values) / len(values) ** 0.5
    for mean in (once.mean(), four_times.mean()):
        assert (mean.value, mean.high - mean.value) == pytest.approx((6, margin), rel=0.001)


def test_a_share_covers_the_truth_when_a_seeds_matches_go_together():
    rng, covered = random.Random(1), 0
    for _ in range(1000):
        wins = SeedMean()
        for _ in range(30):
            wins.add(4 * (rng.random() < 0.3), 4)
        covered += wins.share().low <= 0.3 <= wins.share().high
    assert 930 <= covered <= 985


@pytest.mark.parametrize("seats", [1, 2, 3, 4, 16])
def test_each_seed_puts_every_bot_in_every_seat(seats):
    for sample in range(8):
        for column in zip(*seat_orders(seats, sample), strict=True):
            assert sorted(column) == list(range(seats))


def test_every_bot_follows_every_other_equally_often():
    followers = Counter(lineup[:2] for sample in range(6) for lineup in rotations("abcd", sample))
    assert len(followers) == 12 and set(followers.values()) == {2}


@pytest.mark.parametrize(
    ("estimate", "decimals"),
    [((2500,), 0), ((7.5, -24, 39), 2), ((0,), 2), ((0.003,), 4), ((1e-17, -300, 300), 0), ((1e-17,), 6)],
)
def test_a_score_is_shown_with_the_places_that_its_size_needs(estimate, decimals):
    assert Estimate(*estimate).decimals == decimals
