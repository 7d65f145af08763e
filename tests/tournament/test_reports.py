"""Filters, metrics and slowest turns, from a bot's stderr to the reports and exports."""

import csv
import json
from pathlib import Path

import pytest

from arena.errors import UsageError
from arena.match.records import load
from arena.store.database import Store
from arena.store.selection import EVERY_MATCH, Selection
from arena.tournament import bot_report
from arena.tournament.batch import run_batch
from arena.tournament.export import export_matches, leaderboard_rows
from arena.tournament.leaderboard import leaderboard
from arena.tournament.tournament import run_tournament
from arena.viewer.redaction import redacted
from tests.tournament.bots import QUICK, Bidder, script

# Reports the turn times its bid, and is slow on turn 2 of its first match.
REPORTER = {
    "opening": "turn=0",
    "turn": """turn=$((turn + 1)); echo "@arena {\\"metric\\": \\"Gold\\", \\"value\\": $((turn * $1))}" >&2
        if [ $turn = 2 ] && [ ! -e slept.log ]; then sleep 0.5; touch slept.log; fi""",
}


@pytest.fixture(scope="module")
def store(tmp_path_factory, bids_is_installed):
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder := tmp_path_factory.mktemp("run"))
        bots = [script("bot/run", **REPORTER) + " 10", Bidder(20), Bidder(1), script("bad/run", "nonsense")]
        sets = [{"turn_limit": 3}, {"turn_limit": 5}]
        run_tournament(bots, seats="2,3", rounds=4, option_sets=sets, db="run.db", seed=1, **QUICK)
    with Store(folder / "run.db") as opened:
        yield opened


@pytest.mark.parametrize(
    ("selection", "count"),
    [
        (EVERY_MATCH, 48),
        (Selection(where="seats=3"), 24),
        (Selection(where=" Turn-Limit == 5 , seats<3,"), 12),
        (Selection(where=["turn_limit!=5", "turns>=3"]), 24),
        (Selection(where="Gold>20"), 15),
        (Selection(where="Gold.last=30"), 15),
        (Selection(where="Gold>0", bot=1), 0),
        (Selection(bot=0, opponent=1, result="lost"), 16),
        (Selection(bot=0, result="won"), 14),
        (Selection(bot=0, result="drew"), 0),
        (Selection(range(12), result="fault"), 6),
    ],
)
def test_a_selection_chooses_the_same_matches_everywhere(store, selection, count):
    board = leaderboard(store, selection)
    assert (store.count(selection), len(list(store.walk(selection))), board.matches) == (count,) * 3
    faults = sum(bool(player.fault) for entry in store.walk(selection) for player in entry.result.players)
    assert sum(sum(rating.faults.values()) for rating in board.ratings) == faults


@pytest.mark.parametrize(
    ("where", "message"),
    [("width", "such as width=32"), ("gold>1", "can name Gold, seats, "), ("seats=two", "takes a number")],
)
def test_a_bad_condition_is_named(store, where, message):
    with pytest.raises(UsageError, match=message):
        store.count(Selection(where=where))


def test_a_size_that_the_seed_chose_can_be_filtered_by():
    board = run_tournament(["@idle"] * 2, rounds=6, turn_limit=1, seed=1, jobs=1, replay_directory="out")
    with Store(board.db) as opened:
        widths = [json.loads(bytes(load(entry.result.replay).scene))["width"] for entry in opened]
        assert opened.count(Selection(where="width>=48")) == sum(width >= 48 for width in widths)
    assert len(set(widths)) == len(board.ratings[0].by_options) > 1


def test_a_leaderboard_has_metrics_table_sizes_history_and_the_slowest_turn(store):
    board = leaderboard(store, Selection(where="turn_limit=3"), history=True)
    rating = next(each for each in board.ratings if each.id == 0)
    assert rating.metrics == {"Gold": bot_report.MetricMeans(20, 30, 20, 20)}
    assert {size: totals.matches for size, totals in rating.by_table_size.items()} == {2: 6, 3: 9}
    assert rating.history[-1] == (24, rating.openskill)
    (slowest,) = bot_report.slowest_turns(store, Selection(bot=0), 1)
    assert slowest.turn == 2 and slowest.ms > 400
    assert slowest in [each.slowest_turn for each in leaderboard(store).ratings]


def test_a_bots_report_agrees_with_the_leaderboard(store):
    for rating in leaderboard(store).ratings:
        assert bot_report.worst_losses(store, Selection(bot=rating.id)) == rating.worst_losses
    assert [each.fault.kind for each in bot_report.faults(store, Selection(bot=3), 2)] == ["protocol"] * 2
    curves = bot_report.metric_curves(store, Selection(bot=0))["Gold"]
    assert curves.mean == curves.when_beaten == [(turn, 10 * turn) for turn in range(1, 6)]


def test_both_exports_have_the_metrics(store):
    chosen = Selection(where="turn_limit=3")
    for name in ("matches.csv", "matches.json"):
        export_matches(Path(name), store, chosen)
    rows = [row for row in csv.DictReader(Path("matches.csv").read_text().splitlines()) if row["Gold.mean"]]
    assert {(row["bot"], row["Gold.mean"], row["Gold.last"]) for row in rows} == {
        ("./bot/run 10", "20.0", "30.0")
    }
    players = [p for each in json.loads(Path("matches.json").read_text()) for p in each["result"]["players"]]
    gold = {"Gold": {"mean": 20, "last": 30, "curve": [[1, 10], [2, 20], [3, 30]]}}
    assert [player["metrics"] for player in players if player["metrics"]] == [gold] * 15
    header, _, second, *_ = leaderboard_rows(leaderboard(store, chosen))
    assert (header[-2:], second[-2:]) == (["Gold.mean", "Gold.last"], [20, 30])


def test_a_batch_has_last_values_thins_a_long_curve_and_names_the_slowest_turn():
    results, keywords = [], {**QUICK, "turn_limit": 250}
    bots = [script("bot/run", **REPORTER) + " 1", "@random"]
    bot = run_batch(bots, games=2, on_result=results.append, **keywords).bots[0]
    assert (bot.metrics, bot.last_metrics) == ({"Gold": 125.5}, {"Gold": 250})
    assert (bot.slowest_turn.match, bot.slowest_turn.turn, bot.slowest_turn.seed) == (0, 2, results[0].seed)
    assert results[0].players[0].metrics["Gold"].curve == [(turn, turn) for turn in range(1, 251, 3)]


def test_a_redacted_record_has_only_its_owners_metrics():
    bots = [script("bot/run", **REPORTER) + " 1"] * 2
    Path("slept.log").touch()
    run_batch(bots, games=1, replay_directory="out", **QUICK)
    shown = redacted(load(next(Path("out").iterdir())), [1], revealed=True)
    assert [list(player.metrics) for player in shown.result.players] == [[], ["Gold"]]


@pytest.mark.parametrize("format", ["round-robin", "gauntlet", "swiss", "ladder"])
def test_table_sizes_are_mixed(format):
    entries, totals = [], set()
    keywords = {**QUICK, "on_result": entries.append, "on_progress": lambda _, total: totals.add(total)}
    run_tournament([Bidder(bid) for bid in range(5)], format=format, seats=[2, 4], rounds=3, **keywords)
    assert ({len(entry.lineup) for entry in entries}, totals) == ({2, 4}, {len(entries)})


@pytest.mark.parametrize(
    ("keywords", "message"),
    [
        ({"seats": "2,4", "format": "knockout"}, "one size"),
        ({"seats": "2,x"}, "such as 2 or 2,4"),
        ({"seats": "2,9"}, "takes 2 to 8 bots"),
        ({"seats": "2,6"}, "at least 6 bots, not 5"),
    ],
)
def test_wrong_table_sizes_are_refused(keywords, message):
    with pytest.raises(UsageError, match=message):
        run_tournament([Bidder(bid) for bid in range(5)], **keywords, **QUICK)
