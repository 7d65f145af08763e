import math
import random
from collections import Counter

import numpy as np
import pytest
from openskill.models import PlackettLuce

from arena.stats.openskill import Skills
from arena.stats.plackett_luce import ELO, RankedMatches, fit_elo
from arena.tournament.ladder import pick_table


def tables(matches, seeds=None, weight=1.0):
    lineups, ranks = zip(*matches, strict=True)
    return RankedMatches(
        np.array(lineups),
        np.array(ranks),
        np.array(seeds or range(len(matches))),
        np.full(len(matches), weight),
    )


def simulate(rng, elos, seats, count):
    for _ in range(count):
        lineup = rng.sample(range(len(elos)), seats)
        form = [elos[bot] / ELO - math.log(rng.expovariate(1)) for bot in lineup]
        yield lineup, [1 + sum(other > own for other in form) for own in form]


@pytest.mark.parametrize("seats", [2, 3, 4, 6])
def test_skills_equal_those_of_the_openskill_package(seats):
    rng, model, skills = random.Random(seats), PlackettLuce(tau=0), Skills()
    theirs = [model.rating() for _ in range(7)]
    for lineup, ranks in simulate(rng, [0, 50, 100, 150, 200, 250, 300], seats, 100):
        skills.rate(lineup, ranks)
        for bot, (rating,) in zip(lineup, model.rate([[theirs[bot]] for bot in lineup], ranks), strict=True):
            theirs[bot] = rating
    for bot, rating in enumerate(theirs):
        assert (skills.mu[bot], skills.variance[bot] ** 0.5) == pytest.approx((rating.mu, rating.sigma))


def test_a_draw_pulls_two_ratings_together():
    skills = Skills()
    skills.rate([0, 1], [1, 1])
    assert skills.mu[0] == pytest.approx(skills.mu[1])
    skills.rate([0, 1], [1, 2])
    gap = skills.mu[0] - skills.mu[1]
    skills.rate([0, 1], [1, 1])
    assert 0 < skills.mu[0] - skills.mu[1] < gap


def test_two_bots_get_the_elo_of_their_score_with_draws_as_halves():
    matches = [((0, 1), (1, 2))] * 600 + [((1, 0), (1, 1))] * 300 + [((0, 1), (2, 1))] * 100
    first, second = fit_elo([tables(matches)], 2)
    assert first.value - second.value == pytest.approx(400 * math.log10(3), abs=0.5)


def test_the_fit_does_not_depend_on_the_order_of_the_matches():
    matches = list(simulate(random.Random(1), [0, 100, 200, 300, 400], 4, 200))
    for forwards, backwards in zip(*(fit_elo([tables(m)], 5) for m in (matches, matches[::-1])), strict=True):
        assert (forwards.value, forwards.low) == pytest.approx((backwards.value, backwards.low))


def test_the_intervals_cover_the_truth_over_tables_of_two_and_four():
    rng, elos, covered = random.Random(2), [-200, -50, 0, 100, 150], 0
    for _ in range(100):
        groups = [tables(list(simulate(rng, elos, seats, 80))) for seats in (2, 4)]
        covered += sum(fit.low <= elo <= fit.high for fit, elo in zip(fit_elo(groups, 5), elos, strict=True))
    assert 0.93 <= covered / 500 <= 0.985


def test_the_same_game_four_times_on_a_seed_counts_as_one():
    matches = list(simulate(random.Random(3), [0, 50], 2, 200))
    once = fit_elo([tables(matches)], 2)[0]
    repeated = fit_elo([tables(matches * 4, list(range(200)) * 4)], 2)[0]
    assert repeated.high - repeated.low == pytest.approx(once.high - once.low, rel=0.02)


def test_matches_that_weigh_a_quarter_give_the_interval_of_a_quarter_as_many():
    matches = list(simulate(random.Random(3), [0, 50, 300], 2, 200))
    once, repeated = fit_elo([tables(matches)], 3)[0], fit_elo([tables(matches * 4, weight=0.25)], 3)[0]
    assert (repeated.low, repeated.high) == pytest.approx((once.low, once.high))


def test_a_chain_of_bots_that_never_lose_gets_finite_ratings_in_order():
    matches = [((bot, bot + 1), (1, 2)) for bot in range(30)] * 300
    fits = fit_elo([tables(matches)], 31)
    assert all(math.isfinite(fit.low) for fit in fits)
    assert all(better.value > worse.value for better, worse in zip(fits, fits[1:], strict=False))


def test_the_ladder_seats_a_newcomer_and_otherwise_prefers_equals():
    skills, rng = Skills(), random.Random(4)
    for bot, mu in enumerate([10, 11, 40, 41]):
        skills.mu[bot], skills.variance[bot] = mu, 1.0
    assert all(9 in pick_table(skills, [0, 1, 2, 3, 9], 2, rng) for _ in range(50))
    picks = Counter(frozenset(pick_table(skills, range(4), 2, rng)) for _ in range(200))
    assert picks[frozenset({0, 1})] + picks[frozenset({2, 3})] > 150
