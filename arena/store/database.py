"""The SQLite file that holds a run's settings, entrants and results."""

import json
import os
import sqlite3
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, closing, contextmanager
from importlib.resources import files
from pathlib import Path
from typing import Any, Self

from msgspec import Struct, structs

from arena.errors import ArenaError, UsageError
from arena.games.interface import Fault
from arena.games.record import Metric, PlayerResult, Result, Timing
from arena.store.lock import only_run
from arena.store.selection import ALL, EVERY_MATCH, Selection

APPLICATION_ID = int.from_bytes(b"Arna")
FORMAT_VERSION = 2

_MATCH_COLUMNS = "*, (SELECT options FROM option_sets WHERE id = option_set) AS options"
# The fields of a `PlayerResult` that are columns of `seats` as they are.
_PLAIN_FIELDS = ("seat", "name", "rank", "score", "cpu_seconds", "peak_memory_mb")


class BotVersion(Struct, frozen=True):
    """One version of one bot. A league keeps in `launch` how to start it, and may have `retired` it."""

    id: int
    name: str
    command: str
    identity: dict[str, str]
    retired: bool = False
    launch: dict[str, Any] | None = None


class Entry(Struct):
    """A stored match. `lineup` has the entrants' ids by seat.

    Where `unscored` gives a reason, `result.players` is empty. `size` is that of the record and logs.
    Matches that went the same way have the same `fingerprint`. `position` names the record and turn that it
    started from, if any.
    """

    number: int
    lineup: tuple[int, ...]
    options: dict[str, Any]
    result: Result
    unscored: str | None = None
    attempts: int = 1
    size: int = 0
    finished: float = 0.0
    fingerprint: int | None = None
    position: str | None = None


class Store:
    """A connection to a database of results, for one thread at a time. Any number may read during a run.

    With `write`, the file is created if need be, and a second run is refused. A file of an older format is
    upgraded by a writer, and left as it is by a reader. One that is not `exclusive` writes beside a run.
    """

    def __init__(self, path: str | os.PathLike[str], *, write: bool = False, exclusive: bool = True) -> None:
        self.path = Path(path)
        with ExitStack() as stack:
            if write and exclusive:
                stack.enter_context(only_run(self.path))
            elif not (write or self.path.is_file()):
                raise UsageError(f"there is no database {self.path}")
            try:
                self.connection = _connect(_uri(self.path, write))
                stack.callback(lambda: self.connection.close())
                self._prepare(write)
            except sqlite3.OperationalError as error:
                raise ArenaError(f"cannot open {self.path}: {error}") from None
            except sqlite3.DatabaseError as error:
                raise UsageError(f"{self.path} is not an Arena database: {error}") from None
            self._resources = stack.pop_all()

    def _prepare(self, write: bool) -> None:
        if write and not self._value("SELECT count(*) FROM sqlite_schema"):
            self.connection.execute("PRAGMA journal_mode = WAL")
            self._run_script("schema.sql")
        if self._value("PRAGMA application_id") != APPLICATION_ID:
            raise UsageError(f"{self.path} is not an Arena database")
        if (version := self._value("PRAGMA user_version")) > FORMAT_VERSION:
            raise UsageError(f"{self.path} has format {version}, from a newer Arena: upgrade to open it")
        if version < FORMAT_VERSION:
            if not write:
                with closing(self.connection) as original:
                    self.connection = _connect(":memory:")
                    original.backup(self.connection)
            self._run_script("upgrade-1.sql")
        # A commit survives the death of the process. A power cut may undo the last few, never half of one.
        self.connection.executescript("PRAGMA synchronous = NORMAL; PRAGMA foreign_keys = ON;")

    def _run_script(self, name: str) -> None:
        try:
            self.connection.executescript(
                f"BEGIN IMMEDIATE; {files(__package__).joinpath(name).read_text()}"
                f"PRAGMA application_id = {APPLICATION_ID}; PRAGMA user_version = {FORMAT_VERSION}; COMMIT;"
            )
        except sqlite3.OperationalError:
            self.connection.rollback()
            if self._value("PRAGMA user_version") != FORMAT_VERSION:  # else another process came first
                raise

    def close(self) -> None:
        self._resources.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @contextmanager
    def transaction(self, *, write: bool = True) -> Iterator[sqlite3.Connection]:
        """All of the block or none of it; reads see one moment. A block inside another joins it."""
        if self.connection.in_transaction:
            yield self.connection
            return
        try:
            with self.connection:
                self.connection.execute("BEGIN IMMEDIATE" if write else "BEGIN")
                yield self.connection
        except sqlite3.IntegrityError:
            raise
        except sqlite3.DatabaseError as error:
            raise ArenaError(f"cannot {'write to' if write else 'read'} {self.path}: {error}") from None

    def _rows(self, query: str, *values: object) -> list[Any]:
        with self.transaction(write=False) as connection:
            cursor = connection.cursor()
            cursor.row_factory = sqlite3.Row
            return cursor.execute(query, values).fetchall()

    def _value(self, query: str, *values: object) -> Any:
        return self.connection.execute(query, values).fetchone()[0]

    def _insert(self, table: str, **cells: object) -> None:
        marks = ", ".join("?" * len(cells))
        self.connection.execute(
            f"INSERT INTO {table} ({', '.join(cells)}) VALUES ({marks})", [*cells.values()]
        )

    def settings(self) -> dict[str, Any]:
        return {key: json.loads(value) for key, value in self._rows("SELECT key, value FROM settings")}

    def put_settings(self, **settings: Any) -> None:
        rows = [(key, json.dumps(value)) for key, value in settings.items()]
        with self.transaction() as connection:
            connection.executemany("REPLACE INTO settings VALUES (?, ?)", rows)

    def add_outputs(self, paths: Iterable[str]) -> None:
        """Note watched files that bots write themselves, so that a change to them is no new version."""
        with self.transaction():
            self.put_settings(outputs=sorted({*self.settings().get("outputs", ()), *paths}))

    def entrants(self) -> list[BotVersion]:
        rows = self._rows("SELECT id, name, command, identity, retired, launch FROM entrants ORDER BY id")
        return [
            BotVersion(id, name, command, json.loads(identity), bool(retired), launch and json.loads(launch))
            for id, name, command, identity, retired, launch in rows
        ]

    def add_entrant(
        self, name: str, command: str, identity: dict[str, str], launch: dict[str, Any] | None = None
    ) -> int:
        """Returns the id. Ids count from 0, in the order of entry."""
        with self.transaction():
            id: int = self._value("SELECT coalesce(max(id) + 1, 0) FROM entrants")
            texts = {"identity": json.dumps(identity), "launch": launch and json.dumps(launch)}
            self._insert("entrants", id=id, name=name, command=command, added=time.time(), **texts)
        return id

    def set_retired(self, id: int, retired: bool) -> None:
        with self.transaction() as connection:
            connection.execute("UPDATE entrants SET retired = ? WHERE id = ?", (retired, id))

    def outside_changes(self) -> int:
        """A number that changes whenever another connection has written."""
        return int(self._value("PRAGMA data_version"))

    def option_sets(self) -> dict[int, dict[str, Any]]:
        return {id: json.loads(text) for id, text in self._rows("SELECT id, options FROM option_sets")}

    def option_label(self) -> Callable[[dict[str, Any]], str]:
        """A function that names an option set by the options in which the stored sets differ."""
        sets = self.option_sets().values()
        varied = {key for each in sets for key in each if any(other.get(key) != each[key] for other in sets)}
        return lambda options: " ".join(f"{key}={options.get(key)}" for key in sorted(varied))

    def add(self, entry: Entry) -> None:
        """Store a match for good. A number that is taken raises `sqlite3.IntegrityError`."""
        result, options = entry.result, json.dumps(entry.options, sort_keys=True)
        entry.finished = entry.finished or time.time()
        with self.transaction() as connection:
            connection.execute("INSERT OR IGNORE INTO option_sets (options) VALUES (?)", (options,))
            self._insert(
                "matches",
                number=entry.number,
                game=result.game,
                seed=result.seed,
                option_set=self._value("SELECT id FROM option_sets WHERE options = ?", options),
                lineup=json.dumps(entry.lineup),
                turns=result.turns,
                unscored=entry.unscored,
                attempts=entry.attempts,
                finished=entry.finished,
                record=self._stored(result.replay),
                bytes=entry.size,
                fingerprint=entry.fingerprint,
                position=entry.position,
            )
            for player in result.players:
                self._add_seat(entry, player)

    def _add_seat(self, entry: Entry, player: PlayerResult) -> None:
        timing, fault = player.time_ms, player.fault
        means, lasts, curves = (
            json.dumps({name: getattr(metric, part) for name, metric in player.metrics.items()})
            if player.metrics
            else None
            for part in ("mean", "last", "curve")
        )
        if curves:
            self._insert("curves", match=entry.number, seat=player.seat, curves=curves)
        self._insert(
            "seats",
            match=entry.number,
            entrant=entry.lineup[player.seat],
            log=self._stored(player.log),
            metrics=means,
            last_metrics=lasts,
            **{name: getattr(player, name) for name in _PLAIN_FIELDS},
            **(
                {"mean_ms": timing.mean, "max_ms": timing.max, "slowest_turn": timing.slowest_turn}
                if timing
                else {}
            ),
            **(
                {"fault": fault.kind, "fault_turn": fault.turn, "fault_detail": fault.detail} if fault else {}
            ),
        )

    def _stored(self, path: str | None) -> str | None:
        return path and os.path.relpath(path, self.path.parent)

    def _restored(self, path: str | None) -> str | None:
        return path and os.path.normpath(self.path.parent / path)

    def forget_files(self, number: int) -> None:
        """Note that a match's record and logs are gone. Its result stays."""
        with self.transaction() as connection:
            connection.execute("UPDATE matches SET record = NULL, bytes = 0 WHERE number = ?", (number,))
            connection.execute("UPDATE seats SET log = NULL WHERE match = ?", (number,))

    def match_rows(self, columns: str, selection: Selection, rest: str = "") -> list[Any]:
        """Query the selected rows of `matches`. `rest` is SQL that follows the condition."""
        with self.transaction(write=False) as connection:
            condition, values = selection.of_matches(connection)
            return self._rows(f"SELECT {columns} FROM matches WHERE {condition} {rest}", *values)

    def seat_rows(self, columns: str, selection: Selection, rest: str = "") -> list[Any]:
        """As `match_rows`, for the selected rows of `seats`."""
        with self.transaction(write=False) as connection:
            condition, values = selection.of_seats(connection)
            return self._rows(f"SELECT {columns} FROM seats WHERE {condition} {rest}", *values)

    def count(self, selection: Selection = EVERY_MATCH) -> int:
        return int(self.match_rows("count(*)", selection)[0][0])

    def is_repeat(self, entry: Entry) -> bool:
        """Whether an earlier match was the same game."""
        query = "SELECT 1 FROM matches WHERE fingerprint = ? AND lineup = ? AND +number < ? LIMIT 1"
        return bool(self._rows(query, entry.fingerprint, json.dumps(entry.lineup), entry.number))

    def bytes_kept(self) -> int:
        return int(self._rows("SELECT total(bytes) FROM matches")[0][0])

    def entry(self, number: int) -> Entry | None:
        if not 0 <= number < ALL.stop:
            return None
        with self.transaction(write=False):
            rows = self._rows(f"SELECT {_MATCH_COLUMNS} FROM matches WHERE number = ?", number)
            return self._entry(rows[0]) if rows else None

    def existing_entry(self, number: int) -> Entry:
        entry = self.entry(number)
        assert entry is not None
        return entry

    def entries(
        self,
        *,
        after: int | None = None,
        limit: int = 100,
        newest: bool = False,
        selection: Selection = EVERY_MATCH,
    ) -> list[Entry]:
        """A page of matches by number, or with `newest` backwards. `after` is the last number seen."""
        start, stop = selection.numbers.start, selection.numbers.stop
        if after is not None:
            numbers = range(start, min(stop, after)) if newest else range(max(start, after + 1), stop)
            selection = structs.replace(selection, numbers=numbers)
        order = f"ORDER BY number {'DESC' if newest else 'ASC'} LIMIT {limit:d}"
        with self.transaction(write=False):
            return list(map(self._entry, self.match_rows(_MATCH_COLUMNS, selection, order)))

    def walk(self, selection: Selection = EVERY_MATCH) -> Iterator[Entry]:
        """All the selected matches, by number."""
        after = None
        while page := self.entries(after=after, limit=1000, selection=selection):
            yield from page
            after = page[-1].number

    def __iter__(self) -> Iterator[Entry]:
        return self.walk()

    def _entry(self, row: sqlite3.Row) -> Entry:
        query = (
            "SELECT seats.*, command, curves FROM seats JOIN entrants ON entrant = id "
            "LEFT JOIN curves USING (match, seat) WHERE match = ? ORDER BY seat"
        )
        players = list(map(self._player, self._rows(query, row["number"])))
        return Entry(
            row["number"],
            tuple(json.loads(row["lineup"])),
            json.loads(row["options"]),
            Result(row["game"], row["seed"], row["turns"], self._restored(row["record"]), players),
            size=row["bytes"],
            **{name: row[name] for name in ("unscored", "attempts", "finished", "fingerprint", "position")},
        )

    def _player(self, row: sqlite3.Row) -> PlayerResult:
        return PlayerResult(
            command=row["command"],
            fault=row["fault"] and Fault(row["fault"], row["fault_turn"], row["fault_detail"]),
            time_ms=None
            if row["mean_ms"] is None
            else Timing(row["mean_ms"], row["max_ms"], row["slowest_turn"]),
            metrics=_metrics(row) if row["metrics"] else {},
            log=self._restored(row["log"]),
            **{name: row[name] for name in _PLAIN_FIELDS},
        )


def _metrics(row: sqlite3.Row) -> dict[str, Metric]:
    """Format 1 kept only the means."""
    lasts, curves = (json.loads(row[column] or "{}") for column in ("last_metrics", "curves"))
    return {
        name: Metric(mean, lasts.get(name), [(turn, value) for turn, value in curves.get(name, ())])
        for name, mean in json.loads(row["metrics"]).items()
    }


def is_database(path: Path) -> bool:
    """Whether this is an SQLite file. Reading its first bytes instead could cancel a run's locks."""
    try:
        with closing(_connect(f"{path.resolve().as_uri()}?mode=ro&immutable=1")) as connection:
            return bool(connection.execute("PRAGMA page_count").fetchone()[0])
    except sqlite3.DatabaseError as error:
        # A checkpoint that is under way can look like damage to a reader that takes no locks.
        return error.sqlite_errorcode == sqlite3.SQLITE_CORRUPT


def _connect(uri: str) -> sqlite3.Connection:
    return sqlite3.connect(uri, uri=True, timeout=30, isolation_level=None, check_same_thread=False)


def _uri(path: Path, write: bool) -> str:
    """In WAL mode even a reader makes two files beside the database, unless it is told that nobody writes."""
    path = path.resolve()
    at_rest = not write and not os.access(path.parent, os.W_OK) and not os.path.exists(f"{path}-wal")
    return path.as_uri() + ("?immutable=1" if at_rest else "")
