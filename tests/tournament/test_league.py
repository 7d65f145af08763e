import json
import os
import random
import shutil
import subprocess
import sys
from collections import Counter
from pathlib import Path

import pytest

from arena.errors import UsageError
from arena.stats.openskill import Skills
from arena.store.database import Store
from arena.tournament.ladder import next_table
from arena.tournament.league import League
from arena.tournament.tournament import run_tournament
from tests.tournament.bots import QUICK, Bidder, script

# Every bid is a little different, so that no game repeats.
NOISE = "$(($(cat strength) + $(od -An -N1 -tu1 /dev/urandom)))"


def write_bot(strength, folder="bot"):
    script(f"{folder}/run", NOISE)
    Path(folder, "strength").write_text(str(strength))
    Path(folder, "bot.toml").write_text('run = "./run"\ngame = "bids"')
    return f"./{folder}"


@pytest.fixture
def league():
    league = League()
    assert [league.add(write_bot(strength)) for strength in (0, 1000)] == ["bot-1", "bot-2"]
    return league


def order(board):
    return [rating.name for rating in board.ratings]


def test_versions_stay_frozen_when_the_folder_is_gone_and_the_league_has_moved(league, monkeypatch):
    shutil.rmtree("bot")
    os.mkdir("moved")
    for name in ("league.sqlite", "league.sqlite-bots"):
        shutil.move(name, "moved")
    monkeypatch.chdir("moved")
    board = League().run(4, **QUICK)
    assert (order(board), board.matches, board.ratings[0].total.wins) == (["bot-2", "bot-1"], 4, 4)


def test_a_version_added_during_a_run_joins_it_and_old_results_stay(league):
    entries = []

    def on_result(entry):
        entries.append(entry)
        if len(entries) == 4:
            League().add(write_bot(2000), "late")

    board = league.run(30, on_result=on_result, seed=1, **QUICK)
    assert [entry.number for entry in entries] == list(range(30))
    assert order(board)[0] == "late" and len({entry.result.seed for entry in entries}) == 15


def test_a_newcomer_gets_most_matches_though_the_best_and_worst_bots_stay_uncertain():
    elos, skills, rng = [-2000, 0, 50, 100, 120, 1500], Skills(), random.Random(1)

    def play(tables):
        seated = Counter()
        for _ in range(tables):
            for first, second in next_table(skills, range(len(elos)), [2], rng):
                won = rng.random() < 1 / (1 + 10 ** ((elos[second] - elos[first]) / 400))
                skills.rate((first, second), (1, 2) if won else (2, 1))
                seated[first] += 1
        return seated

    play(1000)
    elos.append(150)
    assert play(100)[6] > 75


def test_keywords_are_remembered_replaced_and_forgotten(league):
    def played(**keywords):
        entries = []
        league.run(6, on_result=entries.append, **keywords)
        return {(len(entry.lineup), entry.options["coins"], entry.result.turns) for entry in entries}

    league.add("@thrifty")
    assert played(seats=3, **QUICK) == played() == {(3, 10**6, 3)}
    assert played(options={"turn_limit": 2}) == {(3, 10**6, 2)}
    with pytest.raises(UsageError, match="coins"):
        league.run(2, coins=-1)
    assert played() == {(3, 10**6, 2)}
    assert played(forget=True, coins=10**5, jobs=1) == {(2, 10**5, 10)}
    assert league.leaderboard("seats=2").matches == 6


def test_a_retired_version_keeps_its_results_and_comes_back_when_added_again(league):
    league.add("@thrifty")
    league.run(6, seats="3,4", **QUICK)
    league.retire("BOT-2 ")
    ratings = {rating.name: rating for rating in league.run(4, seats=2).ratings}
    assert (ratings["bot-2"].retired, ratings["bot-2"].total.matches) == (True, 6)
    assert league.add("./bot") == "bot-2" and league.run(3, seats=3).matches == 13


def test_a_plain_command_sits_out_once_it_is_edited(league):
    with pytest.warns(UserWarning, match="Only a folder with a bot.toml is frozen"):
        league.add(script("plain/run", "5"))
    entries = []

    def edit(entry):
        entries.append(entry)
        if len(entries) == 3:
            script("plain/run", "99999")

    with pytest.warns(UserWarning, match="./plain/run sits out: it has changed"):
        board = league.run(12, seats="3,2", on_result=edit, seed=1, **QUICK)
    assert board.matches >= 12 and {r.name: r.total.wins for r in board.ratings}["bot-2"] > 6
    assert all(e.result.players[e.lineup.index(2)].rank > 1 for e in entries if {1, 2} <= set(e.lineup))


def test_old_records_make_way_for_new_ones(league):
    keywords = {**QUICK, "replay_directory": "out", "disk_budget": 0.005}
    for _ in range(3):
        league.run(8, **keywords)
    with Store(league.db) as store:
        kept = {entry.number: entry.result.replay for entry in store if entry.result.replay}
    assert 0 not in kept and 16 in kept and len(os.listdir("out")) == len(kept)


@pytest.mark.parametrize(
    ("mistake", "message"),
    [
        (lambda league: league.add("./bot"), "already, as bot-2"),
        (lambda league: league.add("@random", "Bot-1"), "is taken"),
        (lambda league: league.add("@idle", game="halite"), "a league of bids, not halite"),
        (lambda league: league.add("./typo"), "typo"),
        (lambda league: league.add(Bidder(1)), "player object"),
        (lambda league: league.retire("bot-1", "nobody"), "choose from: bot-1, bot-2"),
        (lambda league: league.run(2, seats=3), "add more"),
        (lambda league: League("absent.sqlite").run(2), "begin one with"),
        (lambda league: run_tournament(["@random"] * 2, db=league.db, **QUICK), "results of `arena league`"),
    ],
)
def test_a_mistake_is_named_and_changes_nothing(league, mistake, message):
    with Store(league.db) as store:
        before = store.entrants(), store.settings()
        with pytest.raises(UsageError, match=message):
            mistake(league)
        assert (store.entrants(), store.settings()) == before


def test_an_outside_referee_is_remembered_and_must_not_change_during_a_run():
    Path("bot").mkdir(), Path("referee").mkdir()
    Path("bot/bot.toml").write_text('run = "echo"')
    league = League()
    Path("referee/run.sh").write_text('sh -c "$1"; sh -c "$2"')
    league.add("./bot 1", referee="sh referee/run.sh {bots}")
    league.add("./bot 2")
    assert order(league.run(2, jobs=1)) == ["bot 2-1", "bot 1-1"]
    with pytest.raises(UsageError, match="the referee has changed"):
        league.run(20, on_result=lambda entry: Path("referee/run.sh").write_text("echo 1; echo 2"))


@pytest.mark.slow
def test_the_commands(league):
    def arena(*words):
        command = [sys.executable, "-m", "arena", "league", *words]
        return subprocess.run(command, capture_output=True, text=True, check=True)

    assert arena("add", "@thrifty", "--name", "house").stdout == "Added house to league.sqlite.\n"
    arena("run", "--games", "2", "--set", "coins=99999", "--turn-limit", "2", "-j", "1", "--no-timeout")
    done = arena("run", "--games", "2", "--json", "--turn-timeout", "60")
    assert [json.loads(line)["turns"] for line in done.stdout.splitlines()] == [2, 2]
    assert [league.remembered()[key] for key in ("turn_timeout", "init_timeout")] == [60, None]
    assert json.loads(arena("show", "--json", "--where", "coins>9").stdout)["matches"] == 4


def test_a_clash_with_remembered_flags_says_how_to_drop_them():
    league = League()
    league.add("@idle", width=8, height=8, turn_limit=4)
    league.add("@random")
    league.run(2, jobs=1, replay_directory="book")
    with pytest.raises(UsageError, match="--forget drops them"):
        league.run(2, book="book", turn=2)
    with pytest.raises(UsageError, match="width") as caught:
        league.run(2, width=-1)
    assert "--forget" not in str(caught.value)
    assert league.run(2, forget=True, jobs=1, book="book", turn=2).matches == 4


def test_a_run_that_cannot_begin_leaves_the_remembered_keywords_as_they_were(league):
    league.run(2, **QUICK)
    before = league.remembered()
    with pytest.raises(UsageError, match="cannot pin"):
        league.run(2, jobs=1000, pin=True)
    assert league.remembered() == before


def test_data_that_is_not_frozen_is_named_when_its_bot_is_added(league):
    Path("weights").write_text("1")
    script("bot/run", "$(cat ../weights)")
    with pytest.warns(UserWarning, match="will sit out if .*/weights changes"):
        league.add("./bot")
    league.add("@thrifty")
    Path("weights").write_text("2")
    with pytest.warns(UserWarning, match="bot-3 sits out"):
        assert league.run(6, **QUICK).waiting == ["bot-3"]
