"""Books of starting positions, and bots with clocks of their own."""

import json
import os
from pathlib import Path

import pytest

import arena
from arena.errors import UsageError
from arena.match.transcript import transcript_of
from arena.tournament.bot_file import read_bot_file
from tests.tournament.bots import QUICK, Bidder, script

BOOK = {"book": "book", "turn": 3, "jobs": 1}


@pytest.fixture
def seeds():
    """Three records in `book`, each with its own purse, and one that is too short."""
    for seed, turns in ((11, 4), (12, 4), (13, 4), (14, 2)):
        bots = [Bidder(seed), Bidder(0)]
        arena.run(bots, "bids", seed=seed, coins=1000 * seed, turn_limit=turns, replay_directory="book")
    return [11, 12, 13]


@pytest.mark.filterwarnings("ignore:the book leaves out")
def test_a_batch_plays_each_position_from_every_seat_and_a_second_pass_repeats(seeds):
    results = []
    with pytest.warns(UserWarning, match="leaves out 1 records that end before turn 3"):
        summary = arena.run_batch([Bidder(1), Bidder(2)], games=8, on_result=results.append, **BOOK)
    assert [result.seed for result in results] == [11, 11, 12, 12, 13, 13, 11, 11]
    assert [[player.score for player in result.players] for result in results[:2]] == [[2, 2], [4, 0]]
    assert (summary.game, summary.repeats) == ("bids", 2)


@pytest.mark.filterwarnings("ignore:the book leaves out")
def test_a_stored_run_resumes_though_its_own_records_joined_the_book(seeds):
    entries, keywords = [], {**BOOK, "db": "run.db", "replay_directory": "book"}
    arena.compare("@random", "@thrifty", games=2, **keywords)
    arena.compare("@random", "@thrifty", games=6, on_result=entries.append, **keywords | {"jobs": 2})
    assert [(entry.result.seed, entry.options["coins"]) for entry in entries[::2]] == [
        (seed, 1000 * seed) for seed in seeds
    ]
    assert entries[0].position.endswith("-11.arena, turn 3")
    assert not arena.verify(arena.load(entries[-1].result.replay))
    with pytest.raises(UsageError, match="begun with"):
        arena.compare("@random", "@thrifty", games=6, **keywords | {"turn": 4})


@pytest.mark.filterwarnings("ignore:the book leaves out")
@pytest.mark.parametrize(
    ("keywords", "message"),
    [
        ({"turn": None}, "go together"),
        ({"turn": 9}, "its 4 records end before turn 9"),
        ({"book": "book/*.hlt"}, "was not found"),
        ({"seats": 3}, "the records have 2 seats"),
        ({"game": "catan"}, "records are of bids"),
        ({"game": "bids", "coins": 5}, "leave them out"),
        ({"option_sets": [{"coins": 5}]}, "give no sets"),
    ],
)
def test_a_book_that_does_not_fit_is_refused(seeds, keywords, message):
    with pytest.raises(UsageError, match=message):
        arena.run_tournament(["@random"] * 3, **BOOK | keywords)
    assert os.listdir() == ["book"]


def test_a_file_of_bots_gives_one_its_own_clock_and_tells_it_so():
    script("slow/run", turn="sleep 0.3")
    Path("bots.toml").write_text(
        '[[bot]]\ncommand = "slow/run"\n[[bot]]\ncommand = "slow/run"\nname = "rushed"\nTurn-Timeout = 0.05'
    )
    bots, keywords = read_bot_file("bots.toml").bots, {**QUICK, "turn_limit": 1, "db": "run.db", "rounds": 1}
    board = arena.run_tournament(bots, replay_directory="out", **keywords)
    assert [(rating.name, rating.faults) for rating in board.ratings] == [
        ("slow/run", {}),
        ("rushed", {"timeout": 2}),
    ]
    loss = board.ratings[1].worst_losses[0]
    openings = [transcript_of(arena.load(loss.replay), seat).input() for seat in (loss.seat, 1 - loss.seat)]
    assert [json.loads(text.splitlines()[0])["turn_timeout"] for text in openings] == [0.05, 60]
    with pytest.raises(UsageError, match="the clock of bot 2"):
        arena.run_tournament([bots[0], arena.Bot("slow/run", "rushed")], **keywords)


@pytest.mark.parametrize(
    ("entry", "message"),
    [('command = "@idle"\ntime_bank = 1', "no clock runs"), ('command = "x"\nturn_timeout = 0', "above 0")],
)
def test_a_wrong_clock_is_named(entry, message):
    Path("bots.toml").write_text(f"[[bot]]\n{entry}")
    with pytest.raises(UsageError, match=f"bots.toml: .*{message}"):
        read_bot_file("bots.toml")
