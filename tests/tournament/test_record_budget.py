from pathlib import Path

from arena.games.record import PlayerResult, Result
from arena.match.records import load
from arena.runner.run_files import RunFiles
from arena.runner.tasks import Outcome
from arena.store.database import Store
from arena.tournament.tournament import run_tournament
from tests.tournament.bots import QUICK, script

KB = 1 / 1024


def keep(files, number, *, fault=False, deficit=0):
    """A match with 1 KiB of files."""
    players = [PlayerResult(0, "a", "a", 1, deficit), PlayerResult(1, "b", "b", 2 if deficit else 1, 0)]
    outcome = Outcome(number, Result("bids", number, 1, None, players), record=b"x" * (1024 - fault))
    outcome.logs = {1: "x"} if fault else {}
    files.keep(outcome, [0, 1])
    return outcome.result.replay


def on_disk():
    return sorted(int(path.stem.rpartition("-")[2]) for path in Path("out").glob("*.arena"))


def test_faults_displace_other_records_and_bad_losses_go_last():
    forgotten = []
    files = RunFiles("out", 10 * KB, forget=forgotten.append)
    assert [bool(keep(files, number)) for number in range(9)] == [True] * 8 + [False]
    assert keep(files, 9, deficit=500)
    for number in range(20, 29):
        keep(files, number, fault=True)
    assert (on_disk(), forgotten) == ([9, *range(20, 29)], list(range(8)))
    assert keep(files, 29, fault=True) and not keep(files, 30, fault=True)
    assert sum(path.stat().st_size for path in Path("out").iterdir()) == 10 * 1024


def test_nothing_from_an_earlier_run_is_deleted():
    earlier = RunFiles("out", 10 * KB)
    for number in range(8):
        keep(earlier, number)
    resumed = RunFiles("out", 10 * KB, used=8 * 1024)
    for number in range(20, 25):
        keep(resumed, number, fault=True)
    assert on_disk() == [*range(8), 20, 21]


def test_the_store_names_exactly_the_files_that_were_kept():
    bots = ["@thrifty", "@random", script("bot", "nonsense")]
    run_tournament(bots, rounds=10, db="run.db", replay_directory="out", disk_budget=8 * KB, seed=1, **QUICK)
    with Store("run.db") as store:
        results = [entry.result for entry in store if entry.result.replay]
        assert 6 * 1024 < store.bytes_kept() <= 8 * 1024 and store.count() == 60
    named = [path for result in results for path in (result.replay, *(p.log for p in result.players)) if path]
    assert sorted(named) == sorted(map(str, Path("out").iterdir()))
    faulty = [result for result in results if any(p.fault for p in load(result.replay).result.players)]
    assert len(faulty) >= len(results) - 1
