"""The contest's SQLite file: a tournament store, with the daemon's own tables beside the results."""

import sqlite3
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from importlib.resources import files
from pathlib import Path
from typing import Any

from arena.errors import ArenaError, UsageError
from arena.store.database import Store

FORMAT_VERSION = 2
OLDEST_SQLITE = (3, 35)  # the first with RETURNING and DROP COLUMN

Row = Any
"""A `sqlite3.Row`, whose cells can be taken by name."""


def require_sqlite() -> None:
    if sqlite3.sqlite_version_info < OLDEST_SQLITE:
        raise ArenaError(
            f"a contest needs SQLite {'.'.join(map(str, OLDEST_SQLITE))} or later, and this Python has "
            f"{sqlite3.sqlite_version}: use a Python with a newer one, such as conda-forge's"
        )


class Database:
    """A connection to the contest's database, which threads take in turns.

    Use `store` only inside a transaction.
    """

    def __init__(self, path: Path, *, write: bool) -> None:
        self.store = Store(path, write=write)
        self._write = write
        self._turn = threading.RLock()
        self._afterwards: list[Callable[[], object]] = []
        if write:
            try:
                self._prepare()
            except BaseException:
                self.store.close()
                raise

    def _prepare(self) -> None:
        if not self.value("SELECT count(*) FROM sqlite_schema WHERE name = 'contest'"):
            if self.store.entrants():
                raise UsageError(f"{self.store.path} holds a tournament, not a contest")
            self._run_script(
                "schema.sql", "INSERT INTO contest (format, settings, flags) VALUES (2, '{}', '{}')"
            )
        if (version := self.value("SELECT format FROM contest")) > FORMAT_VERSION:
            raise UsageError(
                f"{self.store.path} has format {version}, from a newer Arena: upgrade to open it"
            )
        if version == 1:
            self._run_script("upgrade-1.sql", "UPDATE contest SET format = 2")

    def _run_script(self, name: str, last: str) -> None:
        self.store.connection.executescript(
            f"BEGIN; {files(__package__).joinpath(name).read_text()} {last}; COMMIT;"
        )

    def close(self) -> None:
        with self._turn:
            self.store.close()

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """All of the block or none of it. A block inside another joins it."""
        with self._turn:
            if self.store.connection.in_transaction:
                yield
                return
            self._afterwards = []
            with self.store.transaction(write=self._write):
                yield
            for action in self._afterwards:
                action()

    def after_commit(self, action: Callable[[], object]) -> None:
        self._afterwards.append(action)

    def rows(self, query: str, *values: object) -> list[Row]:
        with self.transaction():
            cursor = self.store.connection.cursor()
            cursor.row_factory = sqlite3.Row
            return cursor.execute(query, values).fetchall()

    execute = rows

    def row(self, query: str, *values: object) -> Row | None:
        return next(iter(self.rows(query, *values)), None)

    def value(self, query: str, *values: object) -> Any:
        row = self.row(query, *values)
        return row and row[0]

    def column(self, query: str, *values: object) -> list[Any]:
        return [row[0] for row in self.rows(query, *values)]
