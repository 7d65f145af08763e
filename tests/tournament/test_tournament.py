from collections import Counter
from itertools import combinations

import numpy as np
import pytest

import arena
from arena.errors import UsageError
from arena.tournament.formats import FORMATS
from arena.tournament.tournament import run_tournament
from tests.tournament.bots import QUICK, Bidder, essence


def play(bots, **keywords):
    entries = []
    board = run_tournament(bots, on_result=entries.append, **{**QUICK, "seed": 1, **keywords})
    return board, entries


def steady(count):
    """The first is the strongest."""
    return [Bidder(100 - index) for index in range(count)]


def tables(entries):
    return Counter(tuple(sorted(entry.lineup)) for entry in entries)


@pytest.mark.parametrize("seats", [2, 3, 4, 5])
def test_a_round_robin_seats_every_table_equally(seats):
    _, entries = play(steady(5), seats=seats, rounds=2)
    assert tables(entries) == dict.fromkeys(combinations(range(5), seats), 2 * seats)
    assert len(set(Counter(seated for entry in entries for seated in enumerate(entry.lineup)).values())) == 1


def test_a_gauntlet_has_its_first_bot_at_every_table():
    _, entries = play(steady(4), format="gauntlet", seats=3, games=9)
    assert tables(entries) == {(0, 1, 2): 3, (0, 1, 3): 3, (0, 2, 3): 3}


@pytest.mark.parametrize("size", [8, 9, 16])
def test_a_swiss_repeats_no_meeting_or_bye_and_the_strongest_wins(size):
    board, entries = play(steady(size), format="swiss", rounds=4)
    assert set(tables(entries).values()) == {2}
    assert min(rating.total.matches for rating in board.ratings) == (6 if size % 2 else 8)
    assert board.places[0] == ("bids 100", "8 points")


@pytest.mark.parametrize(("size", "seats"), [(2, 2), (5, 2), (8, 2), (7, 3), (5, 4), (7, 4), (13, 4)])
def test_a_knockout_places_everyone_and_the_strongest_wins(size, seats):
    progress = []
    bots = steady(size)[::-1]
    board, _ = play(bots, format="knockout", seats=seats, rounds=1, on_progress=lambda *p: progress.append(p))
    assert board.places[0] == ("bids 100", "winner")
    assert sorted(name for name, _ in board.places) == sorted(bot.name for bot in bots)
    assert progress[-1] == (board.matches, board.matches)


def test_a_knockout_keeps_its_first_seeds_apart():
    board, entries = play(steady(8), format="knockout", rounds=1)
    assert list(tables(entries)) == [(0, 7), (1, 6), (2, 5), (3, 4), (0, 3), (1, 2), (0, 1)]
    assert [name for name, _ in board.places[:2]] == ["bids 100", "bids 99"]


def test_a_ladder_finds_the_order_and_spends_its_matches_on_neighbours():
    board, entries = play([Bidder(200 - 15 * index, 60) for index in range(8)], format="ladder", games=1000)
    assert [rating.id for rating in board.ratings] == list(range(8))
    gaps = [abs(first - second) for first, second in (entry.lineup for entry in entries)]
    assert sum(gaps) / len(gaps) < 2.3  # 3 for tables drawn at random


@pytest.mark.parametrize("format", FORMATS)
def test_the_same_seed_gives_the_same_matches_for_any_jobs_and_across_a_resume(format):
    bots, seen = [Bidder(index, 20) for index in range(6)], []
    keywords = {"format": format, "rounds": 30 if format == "ladder" else 3}
    board, entries = play(bots, **keywords)

    def interrupt(entry):
        seen.append(entry)
        if len(seen) == 9:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        run_tournament(bots, seed=1, db="run.db", on_result=interrupt, **QUICK, **keywords)
    resumed, again = play(bots, db="run.db", jobs=2, seed=None, **keywords)
    assert list(map(essence, again)) == list(map(essence, entries))
    assert [entry.finished for entry in again[:9]] == [entry.finished for entry in seen]
    for rating in resumed.ratings + board.ratings:
        rating.slowest_turn = None
    assert (resumed.ratings, resumed.places) == (board.ratings, board.places)


def test_every_table_meets_every_option_set_and_the_leaderboard_adds_up():
    board, entries = play(steady(3), rounds=2, option_sets=[{"turn_limit": 2}, {"turn_limit": "5"}])
    assert len({(frozenset(entry.lineup), entry.result.turns) for entry in entries}) == 6
    best, middle, worst = board.ratings
    assert (best.name, best.total.matches, best.total.wins, best.worst_losses) == ("bids 100", 8, 8, [])
    assert best.elo.value > middle.elo.value > worst.elo.value
    assert best.openskill.value > middle.openskill.value > worst.openskill.value
    assert {name: (met.ahead, met.behind) for name, met in middle.against.items()} == {
        "bids 100": (0, 4),
        "bids 98": (4, 0),
    }
    assert {label: tally.mean_score for label, tally in best.by_options.items()} == {
        "turn_limit=2": 2,
        "turn_limit=5": 5,
    }
    assert [(tally.wins, tally.matches) for tally in middle.by_seat.values()] == [(2, 4), (2, 4)]
    assert [(loss.deficit, loss.winner) for loss in middle.worst_losses] == [(5, "bids 100")] * 2 + [
        (2, "bids 100")
    ]


def test_copies_of_a_bot_get_names_of_their_own_and_draw():
    board, _ = play(["@thrifty", "@thrifty"], rounds=1)
    assert [(r.name, r.total.draws, r.total.wins) for r in board.ratings] == [
        ("@thrifty", 2, 0),
        ("@thrifty #2", 2, 0),
    ]


@pytest.mark.parametrize(
    ("count", "keywords", "message"),
    [
        (3, {"format": "league"}, "choose from: round-robin"),
        (3, {"seats": 4}, "at least 4 bots, not 3"),
        (9, {"seats": 9}, "takes 2 to 8 bots"),
        (3, {"rounds": 0}, "at least 1"),
        (3, {"rounds": 1, "games": 2}, "not both"),
        (100, {"seats": 8}, "swiss or the ladder"),
        (3, {"option_sets": [{}, {"coins": 0}]}, "coins"),
    ],
)
def test_a_wrong_call_is_named_and_leaves_no_database(tmp_path, count, keywords, message):
    with pytest.raises(UsageError, match=message):
        play(steady(count), **keywords)
    assert not list(tmp_path.iterdir())


def test_numpy_scalars_serve_as_seeds_and_options(tmp_path):
    given = {"seed": np.int64(3), "width": np.int32(8), "height": 8, "turn_limit": np.int64(4)}
    result = arena.run(["@idle"], replay_directory=tmp_path, **given)
    assert (arena.load(result.replay).result.seed, result.turns) == (3, 4)
    board = arena.run_tournament(["@idle", "@random"], rounds=1, jobs=1, db=tmp_path / "db", **given)
    assert board.matches == 2
