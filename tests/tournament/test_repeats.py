"""Bids has no chance, so bidders without noise play one game from each seat, whatever the seed."""

import pytest

from arena.stats.sprt import Sprt
from arena.store.database import Store
from arena.tournament.batch import run_batch
from arena.tournament.comparison import compare
from arena.tournament.tournament import run_tournament
from arena.tournament.tuning import tune
from tests.tournament.bots import QUICK, Bidder, script

HALITE = {"width": 8, "height": 8, "turn_limit": 20, "jobs": 1, "seed": 1}


@pytest.mark.parametrize("bot", [lambda bid: Bidder(bid), lambda bid: f"{script('bot')} {bid}"])
def test_a_batch_of_two_distinct_games_has_no_interval(bot):
    summary = run_batch([bot(5), bot(1)], games=20, **QUICK)
    assert (summary.repeats, summary.bots[0].wins, summary.bots[0].win_rate.low) == (18, 20, None)


def test_other_moves_make_another_game_though_the_scores_are_the_same():
    summary = run_batch([Bidder(5, 1000), Bidder(1)], games=20, **QUICK)
    assert summary.repeats == 0 and summary.bots[0].win_rate.low > 0.7


def test_in_a_game_with_chance_the_same_moves_on_another_seed_are_no_repeat():
    assert run_batch(["@idle", "@idle"], games=6, replay_directory="out", **HALITE).repeats == 0


def test_more_rounds_of_the_same_games_do_not_narrow_a_rating():
    bots = [Bidder(1), Bidder(2), Bidder(3)]
    once, often = (run_tournament(bots, rounds=rounds, **QUICK) for rounds in (1, 10))
    assert (once.repeats, often.repeats, often.ratings[0].repeats) == (0, 54, 36)
    for first, second in zip(once.ratings, often.ratings, strict=True):
        assert (second.elo.low, second.elo.high) == pytest.approx((first.elo.low, first.elo.high), abs=0.1)
        assert second.openskill.high - second.openskill.low > 25


def test_a_bot_gains_no_elo_by_varying_its_wins_and_repeating_its_losses():
    board = run_tournament([Bidder(0, 10**4), Bidder(0, 10**4)], rounds=50, db="run.db", seed=1, **QUICK)
    with Store("run.db", write=True) as store:
        store.connection.execute(
            "UPDATE matches SET fingerprint = 1 "
            "WHERE number IN (SELECT match FROM seats WHERE entrant = 0 AND rank = 2)"
        )
    again = run_tournament([Bidder(0, 10**4), Bidder(0, 10**4)], rounds=50, db="run.db", **QUICK)
    assert again.repeats > 30 and again.ratings[0].elo.high > board.ratings[0].elo.high
    assert again.ratings[0].elo.value == pytest.approx(board.ratings[0].elo.value, abs=0.5)


def test_a_comparison_of_two_distinct_games_stops_undecided():
    found = compare(Bidder(5), Bidder(1), **QUICK)
    assert (found.verdict, found.wins, found.repeats) == ("undecided", 52, 50)
    assert "52 matches held only 2 distinct games" in found.explanation and found.strength.superiority < 0.8
    assert compare(Bidder(5), Bidder(1), games=200, play_on=True, **QUICK).wins == 200


@pytest.mark.parametrize(
    ("bot", "keywords"),
    [
        (Bidder(5), QUICK),
        (Bidder(0, 50), QUICK),
        ("@random", {"game": "catan", "jobs": 1, "seed": 1}),  # its moves are not seen
    ],
)
def test_the_same_moves_are_noticed_within_sixty_matches(bot, keywords):
    found = compare(bot, bot, **keywords)
    assert (found.verdict, found.exit_status, sum(found.pairs)) == ("identical", 3, 25)
    assert "the same moves in all 25 pairs" in found.explanation


def test_a_test_for_no_worse_goes_on_despite_the_same_moves():
    found = compare(Bidder(0, 50), Bidder(0, 50), sprt=Sprt(-100, 0), **QUICK)
    assert found.verdict == "better" and "no worse" in found.explanation and "same moves" in found.explanation


def test_a_tuning_is_not_confirmed_by_repeats():
    sizes = {"trials": 2, "games": 2, "confirm": 20}
    best = tune(script("bot") + " {x}", [Bidder(1)], parameters={"x": "5:9"}, **sizes, **QUICK).best
    assert (best.repeats, best.share.value, best.share.low) == (18, 1, None)
