import random
from pathlib import Path

import msgspec
import pytest

from arena.errors import UsageError
from arena.games.interface import Fault
from arena.games.record import PlayerResult, Result
from arena.stats.sprt import Sprt
from arena.store.database import Entry, Store
from arena.tournament.comparison import compare, stored_comparison
from arena.tournament.evidence import Evidence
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


def test_by_score_sees_a_margin_that_wins_do_not_and_says_what_it_asked():
    sprt, by_wins, by_score = Sprt(), Evidence(Sprt()), Evidence(Sprt(), "score")
    for number in range(60):
        # The first seat always wins, but by more where it is NEW.
        pair = [scored((0, 1), 60 + number % 7), scored((1, 0), 50 + number % 11)]
        by_wins.add(pair), by_score.add(pair)
    assert by_wins.llr < 0 < sprt.upper < by_score.llr
    assert by_score.figures()[1].value == pytest.approx(4.1, abs=0.1)
    found, _ = play(Bidder(20, 50), Bidder(0, 50), by=" Score")
    assert found.question == "Does bids 20 outscore bids 0?" and found.margin.low > 0
    assert found.explanation == "bids 20 is better than bids 0 by score."


def test_by_score_a_crash_is_a_heavy_defeat_whatever_its_score():
    evidence = Evidence(Sprt(), "score")
    for number in range(30):
        evidence.add([scored((0, 1), 10 + number % 2), scored((1, 0), 11 - number % 2)])
    before, crashed = evidence.llr, scored((0, 1), 10**9)
    crashed.result.players[0].fault = Fault("crash", 1, "")
    evidence.add([crashed, scored((1, 0), 10)])
    assert before - 0.5 < evidence.llr < before - 0.2 and evidence.figures()[1].value == 0


def test_against_a_field_both_get_the_same_seed_seat_opponents_and_options():
    field, sets = [Bidder(10, 60), Bidder(20, 60)], [{"turn_limit": 3}, {"turn_limit": 5}]
    found, entries = play(Bidder(30, 60), Bidder(0, 60), against=field, seats="2,3", option_sets=sets)
    pairs = list(zip(entries[::2], entries[1::2], strict=True))
    for new, old in pairs:
        assert (old.result.seed, old.options) == (new.result.seed, new.options)
        assert old.lineup == tuple(id or 1 for id in new.lineup) and 1 not in new.lineup
    assert len({(len(new.lineup), new.options["turn_limit"]) for new, _ in pairs}) == 4
    assert {new.lineup.index(0) for new, _ in pairs} == {0, 1, 2}
    assert (found.verdict, found.against) == ("better", ["bids 10", "bids 20"]) and found.margin.low > 0
    with pytest.raises(UsageError, match="logistic Elo is for wins"):
        play(Bidder(1), Bidder(2), against=field, sprt=Sprt(model="logistic"))


def test_the_report_lists_the_worst_losses_and_can_be_read_from_the_database():
    found, entries = play(Bidder(10, 50), Bidder(0, 50), db="run.db", replay_directory="out")
    assert [(loss.deficit, loss.winner) for loss in found.worst_losses] == [(3, "bids 0")] * 3
    assert found.llr_history[-1] == (len(entries), found.llr) and Path(found.worst_losses[0].replay).exists()
    with Store("run.db", write=True) as store:
        assert stored_comparison(store) == found
        store.connection.execute("DELETE FROM settings WHERE key = 'report'")  # as release 0.1.0 left it
        assert stored_comparison(store) == found


def scored(lineup, lead):
    players = [PlayerResult(0, "", "", 1, lead), PlayerResult(1, "", "", 2, 0)]
    return Entry(0, lineup, {}, Result("bids", 0, 1, None, players))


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
