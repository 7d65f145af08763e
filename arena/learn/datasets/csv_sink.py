"""A gzip file for each part of the columns, and `main.csv.gz` with them all. Line N of each is the same row.

A commit appends gzip members to every file. It first notes their sizes in a journal, so that a commit
which did not finish is cut off again.
"""

import shutil
from functools import lru_cache
from itertools import pairwise
from math import prod
from pathlib import Path
from typing import Any, get_args

import msgspec
import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv
from isal import igzip

from arena.errors import UsageError
from arena.files import read_text
from arena.learn.datasets.arrow import binary, lists
from arena.learn.datasets.manifest import DatasetManifest
from arena.learn.datasets.rows import Chunk, Column, Part
from arena.learn.datasets.sink import Sink, sync
from arena.tournament.export import inert

JOURNAL = ".journal"
MAIN = "main.csv.gz"
_IDS_FILE = "rewards.csv.gz"


class CsvSink(Sink):
    def __init__(self, folder: Path, manifest: DatasetManifest) -> None:
        super().__init__(folder, manifest)
        parts = {f"{part}.csv.gz": [c for c in self.columns if c.part == part] for part in get_args(Part)}
        self._parts = {name: columns for name, columns in parts.items() if columns}
        self._names = [*self._parts, MAIN]

    def game_ids(self) -> set[str]:
        self._roll_back()
        missing = [name for name in self._names if not (self.folder / name).exists()]
        if missing == self._names:
            return set()
        if missing:
            raise UsageError(f"cannot add to the dataset in {self.folder}: its {missing[0]} is missing")
        only_ids = pa.csv.ConvertOptions(include_columns=["GAME_ID"], column_types={"GAME_ID": pa.string()})
        try:
            with pa.csv.open_csv(self.folder / _IDS_FILE, convert_options=only_ids) as batches:
                return {game_id for batch in batches for game_id in batch["GAME_ID"].unique().to_pylist()}
        except (pa.ArrowException, OSError) as error:
            raise UsageError(f"{self.folder / _IDS_FILE} is damaged: {error}") from None

    def write(self, chunk: Chunk) -> None:
        if not self._drafts and not (self.folder / MAIN).exists():
            self._append([_heading(columns) for columns in self._parts.values()])
        self._append(
            [
                _joined([cell for c in columns for cell in _cells(c, chunk[c.name])])
                for columns in self._parts.values()
            ]
        )

    def commit(self) -> None:
        if not self._drafts:
            return
        paths = [self.folder / name for name in self._names]
        sizes = {path.name: path.stat().st_size if path.exists() else 0 for path in paths}
        self.draft(JOURNAL).write(msgspec.json.encode(sizes))
        self.publish(JOURNAL)
        for path in paths:
            if sizes[path.name]:
                with path.open("ab") as file:
                    self.draft(path.name).seek(0)
                    shutil.copyfileobj(self.draft(path.name), file)
                    sync(file)
            else:
                self.publish(path.name)
        (self.folder / JOURNAL).unlink()
        super().abandon()

    def abandon(self) -> None:
        super().abandon()
        self._roll_back()

    def _append(self, parts: list[pa.Array]) -> None:
        for name, lines in zip(self._names, [*parts, _joined(parts)], strict=True):
            text = pc.binary_join_element_wise(lines, "", "\n").buffers()[2]
            self.draft(name).write(igzip.compress(text, 1, mtime=0))

    def _roll_back(self) -> None:
        journal = self.folder / JOURNAL
        if not journal.exists():
            return
        try:
            sizes = msgspec.json.decode(read_text(journal), type=dict[str, int])
        except msgspec.DecodeError as error:
            raise UsageError(f"{journal} is damaged: {error}") from None
        for name in self._names:
            path = self.folder / name
            if sizes.get(name) == 0:
                path.unlink(missing_ok=True)
            elif name in sizes and path.exists():
                with path.open("r+b") as file:
                    file.truncate(sizes[name])
        journal.unlink()


# From here on, some cells are an array of strings with an entry for each row.


def _joined(cells: list[pa.Array]) -> pa.Array:
    return pc.binary_join_element_wise(*cells, ",")


def _heading(columns: list[Column]) -> pa.Array:
    names: list[str] = []
    for column in columns:
        if column.kind == "array" and not column.ragged:
            names += [f"{column.name}_{index}" for index in range(prod(map(int, column.shape)))]
        else:
            names += column.names or (column.name,)
    return pa.array([",".join(names)])


def _cells(column: Column, values: Any) -> list[pa.Array]:
    if column.ragged:
        return [_listed(lists(values), " ")]
    if column.dtype == "str":
        return [_quoted(tuple(values.choices)).take(values.picks)]
    if values.ndim == 1:
        return [pa.array(values.view(np.uint8) if column.dtype == "bool" else values).cast(pa.string())]
    # Runs of neighbouring columns that hold only single digits, and of those that do not.
    one_digit = (values.max(axis=0) <= 9) & (column.dtype == "uint8")
    edges = [0, *(np.flatnonzero(np.diff(one_digit)) + 1), len(one_digit)]
    return [
        (_digits if one_digit[start] else _numbers)(values[:, start:end]) for start, end in pairwise(edges)
    ]


@lru_cache(8)
def _quoted(texts: tuple[str, ...]) -> pa.Array:
    return pa.array(['"' + inert(text).replace('"', '""') + '"' for text in texts], pa.string())


def _listed(rows: pa.Array, separator: str) -> pa.Array:
    return pc.binary_join(rows.cast(pa.list_(pa.string())), separator)


def _numbers(values: Any) -> pa.Array:
    return _listed(pa.FixedSizeListArray.from_arrays(values.ravel(), values.shape[1]), ",")


def _digits(values: Any) -> pa.Array:
    """Nearly all of Catan's cells. The CSV writers of pyarrow and Polars take over 20 times as long."""
    pairs = values.astype("<u2") + int.from_bytes(b"0,", "little")
    text = pairs.view(np.uint8)[:, :-1].copy()
    return binary(text, np.arange(len(text) + 1) * text.shape[1]).view(pa.string())
