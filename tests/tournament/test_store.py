import fcntl
import os
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

from arena.errors import UsageError
from arena.games.interface import Fault
from arena.games.record import Metric, PlayerResult, Result, Timing
from arena.store import lock
from arena.store.database import Entry, Store, is_database
from arena.store.selection import Selection
from arena.tournament.leaderboard import leaderboard


def entry(number, lineup=(0, 1), unscored=None):
    metrics = {"depth": Metric(2.0, 3.0, [(1, 1.0), (2, 3.0)])}
    players = [
        PlayerResult(0, "a", f"./{lineup[0]}", 1, 9.5, None, Timing(0.5, 2.0, 3), None, 1.5, 20.0, metrics),
        PlayerResult(1, "b", f"./{lineup[1]}", 2, 3, Fault("crash", 4, "exit 1"), None, "out/1.log"),
    ]
    if unscored:
        return Entry(number, lineup, {}, Result("bids", number, 0, None, []), unscored, 3)
    result = Result("bids", 2**53 - 1 - number, 7, f"out/{number}.arena", players)
    return Entry(number, lineup, {"coins": 5}, result, size=10, fingerprint=-number)


@pytest.fixture
def store():
    with Store("runs/run.db", write=True) as store:
        assert [store.add_entrant(f"bot {id}", f"./{id}", {}) for id in range(3)] == [0, 1, 2]
        yield store


def test_a_match_comes_back_as_it_went_in(store):
    entries = [entry(0), entry(1, unscored="its worker died")]
    for each in entries:
        store.add(each)
    assert list(store) == entries
    board = leaderboard(store)
    assert (board.matches, board.unscored, board.ratings[1].faults) == (1, 1, {"crash": 1})


def test_a_record_is_found_from_any_folder(store, tmp_path, monkeypatch):
    store.add(entry(0))
    monkeypatch.chdir("/")
    with Store(tmp_path / "runs/run.db") as reader:
        assert reader.entry(0).result.replay == str(tmp_path / "out/0.arena")


def test_a_match_cannot_be_stored_twice(store):
    store.add(entry(0))
    with pytest.raises(sqlite3.IntegrityError):
        store.add(entry(0))
    assert store.count() == 1


def test_pages_and_spans_of_matches(store):
    for number in range(10):
        store.add(entry(number, (0, 1) if number % 2 else (2, 0)))
    assert [each.number for each in store.entries(after=2, limit=3)] == [3, 4, 5]
    assert [each.number for each in store.entries(newest=True, after=9, limit=2)] == [8, 7]
    span = leaderboard(store, Selection(range(3, 4)))
    assert [(rating.id, rating.faults) for rating in span.ratings] == [(0, {}), (1, {"crash": 1})]


def test_an_empty_store_has_an_empty_leaderboard(store):
    assert leaderboard(store).ratings == []


@pytest.mark.parametrize("write", [False, True])
@pytest.mark.parametrize("kind", ["text", "another database"])
def test_another_file_is_refused_and_left_alone(kind, write):
    if kind == "text":
        Path("other").write_text("my notes\n" * 100)
    else:
        with closing(sqlite3.connect("other")) as connection:
            connection.execute("CREATE TABLE mine (x)")
    before = Path("other").read_bytes()
    with pytest.raises(UsageError, match="not an Arena database"):
        Store("other", write=write)
    assert Path("other").read_bytes() == before


def released_database(path):
    with closing(sqlite3.connect(path)) as connection:
        connection.executescript(Path(__file__).with_name("format-1.sql").read_text())
    return Path(path)


def layout(store):
    names = store.connection.execute("SELECT type, name FROM sqlite_schema ORDER BY name").fetchall()
    return {name: store.connection.execute(f"PRAGMA {kind}_xinfo({name})").fetchall() for kind, name in names}


@pytest.mark.parametrize("write", [False, True])
def test_a_database_of_format_1_opens_whole_and_only_a_writer_upgrades_it(store, write):
    path = released_database("old.db")
    before = path.read_bytes()
    with Store(path, write=write) as old:
        wins = [(rating.name, rating.total.wins) for rating in leaderboard(old).ratings]
        assert wins == [("@thrifty", 2), ("@random", 0)]
        assert old.entry(1).result.players[1].command == "@thrifty"
        assert layout(old) == layout(store)
    assert (path.read_bytes() != before) == write


def test_a_later_format_is_refused(store):
    store.connection.execute("PRAGMA user_version = 3")
    with pytest.raises(UsageError, match="newer Arena"):
        Store(store.path)


def count_from_another_process(path):
    """It closes its connection, and so deletes the write-ahead log if it sees no other user."""
    code = f"import sqlite3; c = sqlite3.connect({str(path)!r}); "
    code += "print(c.execute('SELECT count(*) FROM matches').fetchone()[0]); c.close()"
    return int(subprocess.check_output([sys.executable, "-S", "-c", code]))


def test_no_commit_is_lost_after_a_refused_writer_or_a_look_at_the_file(store, monkeypatch):
    monkeypatch.setattr(lock, "PATIENCE_SECONDS", 0)
    Path("link.db").symlink_to(store.path)
    store.add(entry(0))
    for name in (store.path, "link.db"):
        with pytest.raises(UsageError, match="another run is writing"):
            Store(name, write=True)
    assert is_database(store.path)
    assert count_from_another_process(store.path) == 1
    store.add(entry(1))
    assert count_from_another_process(store.path) == 2


def test_the_lock_is_not_on_the_database_and_leaves_no_file():
    with Store("run.db", write=True), open("run.db") as file:
        fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
    assert os.listdir() == ["run.db"]


@pytest.mark.parametrize("content", [b"", b"x", b"my notes\n" * 100])
def test_other_files_are_not_databases(content):
    Path("other").write_bytes(content)
    assert not is_database(Path("other")) and not is_database(Path("absent"))
    assert os.listdir() == ["other"]
