"""A gzip file for each part of the columns, and `main.csv.gz` with them all. Line N of each is the same row.

A commit appends gzip members to every file. It first notes their sizes in a journal, so that a commit
which did not finish is cut off again.
"""

import shutil
from math import prod
from pathlib import Path
from typing import Any, get_args

import msgspec
import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from arena.errors import UsageError
from arena.files import read_text
from arena.learn.datasets.arrow import arrays_of
from arena.learn.datasets.manifest import Manifest
from arena.learn.datasets.rows import Chunk, Column, Part
from arena.learn.datasets.sink import Sink, sync
from arena.tournament.export import inert

JOURNAL = ".journal"
MAIN = "main.csv.gz"
_IDS_FILE = "rewards.csv.gz"
_GZIP = pa.Codec("gzip", compression_level=1)
# Each byte as text with its comma, padded with zeros.
_BYTE_TEXTS = np.array([b"%d," % value for value in range(256)], "S4").view(np.uint32)


class CsvSink(Sink):
    def __init__(self, folder: Path, manifest: Manifest) -> None:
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
            self._append([[",".join(_headings(columns)).encode()] for columns in self._parts.values()])
        self._append([_lines(columns, chunk) for columns in self._parts.values()])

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

    def _append(self, parts: list[list[bytes]]) -> None:
        main = [b",".join(row) for row in zip(*parts, strict=True)]
        for name, lines in zip(self._names, [*parts, main], strict=True):
            self.draft(name).write(_GZIP.compress(b"\n".join([*lines, b""])))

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


def _headings(columns: list[Column]) -> list[str]:
    names: list[str] = []
    for column in columns:
        if column.kind == "array" and not column.ragged:
            names += [f"{column.name}_{index}" for index in range(prod(map(int, column.shape)))]
        else:
            names += column.names or (column.name,)
    return names


def _lines(columns: list[Column], chunk: Chunk) -> list[bytes]:
    cells = [_cells(column, chunk[column.name]) for column in columns]
    return cells[0] if len(cells) == 1 else [b",".join(row) for row in zip(*cells, strict=True)]


def _cells(column: Column, values: Any) -> list[bytes]:
    """The column's text in each row."""
    if column.ragged:
        lists = arrays_of(msgspec.structs.replace(column, kind="list"), [values])[0]
        cells: list[bytes] = (
            pc.binary_join(lists.cast(pa.list_(pa.string())), " ").cast(pa.binary()).to_pylist()
        )
        return cells
    if column.dtype == "uint8" and values.ndim == 2:
        return _byte_cells(values)
    if column.dtype == "str":
        safe = {text: inert(text) for text in set(values)}
        values = np.array([safe[text] for text in values], object)
    arrays = arrays_of(column, [values])
    if column.dtype == "bool":
        arrays = [array.cast(pa.uint8()) for array in arrays]
    text = pa.BufferOutputStream()
    pa.csv.write_csv(pa.table(arrays, [""] * len(arrays)), text, pa.csv.WriteOptions(include_header=False))
    return bytes(text.getvalue()).split(b"\n")[:-1]


def _byte_cells(values: Any) -> list[bytes]:
    """Five times as fast as pyarrow, which goes column by column through thousands of them."""
    texts = np.full((len(values), values.shape[1] + 1), ord("\n"), np.uint32)
    texts[:, :-1] = _BYTE_TEXTS[values]
    return texts.tobytes().translate(None, b"\0").split(b",\n")[:-1]
