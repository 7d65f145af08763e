import random

import msgspec
import pytest

from arena.errors import UsageError
from arena.games.record import PlayerResult, Result
from arena.stats.sprt import Sprt
from arena.store.database import Entry
from arena.tournament.comparison import Evidence, compare
from tests.tournament.bots import QUICK, Bidder, essence, script

WIDE = Sprt(0, 150)


def play(new, old, **keywords):
    entries = []
    return compare(new, old, on_result=entries.append, **{**QUICK, "seed": 1, **keywords}), entries


@pytest.mark.parametrize(
    ("new", "old", "status", "words"),
    [
        (Bidder(20, 50), Bidder(0, 50), 0, "bids 20 is better than bids 0."),
        (Bidder(0, 50), Bidder(20, 50), 3, "it is worse"),
        (Bidder(5, 50), Bidder(1), 0, "is better"),
        (Bidder(0, 1000), Bidder(1, 998), 3, "any gain is under 30 normalised Elo"),
    ],
)
def test_the_verdict_comes_early_and_in_plain_words(new, old, status, words):
    found, entries = play(new, old)
    assert (found.exit_status, words in found.explanation) == (status, True)
    assert len(entries) == found.wins + found.draws + found.losses == 2 * sum(found.pairs) < 500
    assert b"null" not in msgspec.json.encode([found.llr, found.strength.superiority])


def test_too_few_games_says_so_and_more_can_be_added():
    found, _ = play(Bidder(5, 500), Bidder(1), games=7, db="run.db", sprt=WIDE)
    assert (found.exit_status, found.pairs) == (4, [0, 0, 0, 0, 3])
    assert "6 games are far too few" in found.explanation
    assert play(Bidder(5, 500), Bidder(1), db="run.db", sprt=WIDE)[0].pairs == [0, 0, 0, 0, 10]


def test_it_stops_at_the_same_pair_for_any_number_of_jobs():
    (one, first), (two, second) = (play(Bidder(15, 50), Bidder(0, 50), jobs=jobs) for jobs in (1, 2))
    assert (one.llr, list(map(essence, first))) == (two.llr, list(map(essence, second)))


def test_a_table_of_four_is_two_against_two_and_then_the_mirror_image():
    found, entries = play("@thrifty", "@random", seats=4, games=6)
    assert [entry.lineup for entry in entries[::2]] == [(0, 0, 1, 1), (0, 1, 0, 1), (0, 1, 1, 0)]
    for game, mirror in zip(entries[::2], entries[1::2], strict=True):
        assert (mirror.result.seed, mirror.lineup) == (game.result.seed, tuple(1 - id for id in game.lineup))
    with pytest.raises(UsageError, match="must be even"):
        play("@thrifty", "@random", seats=3)


def test_the_verdict_is_withheld_where_faults_decide_it():
    found, _ = play(Bidder(1), script("old", "nonsense"), sprt=WIDE)
    assert (found.verdict, found.exit_status) == ("withheld", 4)
    assert (found.new.faults, found.old.faults) == ({}, {"protocol": 52})
    assert "Mend those of ./old" in found.explanation


def test_one_fault_does_not_withhold_a_clear_verdict():
    old = script("old", turn="if [ ! -e crashed ]; then touch crashed; exit 1; fi")
    found, _ = play(Bidder(5, 500), old, sprt=WIDE)
    assert (found.verdict, found.old.faults) == ("better", {"crash": 1})


def game(lineup, winner):
    players = [PlayerResult(seat, "", "", 1 if side == winner else 2, 0) for seat, side in enumerate(lineup)]
    return Entry(0, lineup, {}, Result("bids", 0, 1, None, players))


@pytest.mark.slow
def test_equal_bots_are_seldom_called_better_though_each_seed_favours_a_seat():
    rng, runs, mistakes = random.Random(1), 600, 0
    for _ in range(runs):
        evidence = Evidence(WIDE)
        while evidence.verdict() == "undecided":
            bias = rng.random()
            evidence.add([game(seated, seated[rng.random() < bias]) for seated in ((0, 1), (1, 0))])
        mistakes += evidence.verdict() == "better"
    assert 0.01 < mistakes / runs < 0.068  # 5%, and two standard errors
