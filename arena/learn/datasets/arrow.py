"""Columns as pyarrow holds them."""

from typing import Any

import msgspec
import numpy as np
import pyarrow as pa

from arena.learn.datasets.rows import Column

METADATA_KEY = b"arena"
# Transposing this many rows at a time stays within the processor's cache.
_BLOCK = 64


def fields_of(column: Column) -> list[pa.Field]:
    """An array is stored as its bytes: as a list, it would take ten times as long to write and to read."""
    metadata = None
    kind = pa.string() if column.dtype == "str" else pa.from_numpy_dtype(column.dtype)
    if column.kind == "list":
        kind = pa.list_(kind)
    elif column.kind == "array":
        kind, metadata = pa.binary(), {METADATA_KEY: msgspec.json.encode(column)}
    return [pa.field(name, kind, False, metadata) for name in column.names or (column.name,)]


def lists(rows: list[Any]) -> pa.Array:
    return pa.ListArray.from_arrays(np.cumsum([0, *map(len, rows)], dtype=np.int32), np.concatenate(rows))


def binary(data: Any, offsets: Any) -> pa.Array:
    """The bytes between each two offsets."""
    buffers = [None, pa.py_buffer(offsets.astype(np.int32)), pa.py_buffer(data)]
    return pa.Array.from_buffers(pa.binary(), len(offsets) - 1, buffers)


class Gatherer:
    """Collects one column over many chunks. This one is for numbers."""

    def __init__(self, column: Column) -> None:
        self.column = column
        self.pieces: list[Any] = []

    def add(self, values: Any) -> int:
        """Returns the bytes that they take."""
        self.pieces.append(values)
        return int(values.nbytes)

    def take(self) -> list[Any]:
        """An array for each of `fields_of`. They hold until the next `add`."""
        pieces, self.pieces = self.pieces, []
        return [self.joined(pieces)]

    def joined(self, pieces: list[Any]) -> Any:
        return pa.array(np.concatenate(pieces))


class _Texts(Gatherer):
    def add(self, values: Any) -> int:
        self.pieces.append(values)
        return len(values.picks) * 16

    def joined(self, pieces: list[Any]) -> Any:
        firsts = np.cumsum([0, *(len(piece.choices) for piece in pieces)])
        picks = np.concatenate([piece.picks + first for piece, first in zip(pieces, firsts, strict=False)])
        return pa.array([text for piece in pieces for text in piece.choices], pa.string()).take(picks)


class _Arrays(Gatherer):
    def add(self, values: Any) -> int:
        if self.column.kind == "list":
            return super().add(lists(values))
        if self.column.ragged:
            data, offsets = np.concatenate(values), np.cumsum([0, *(row.nbytes for row in values)])
        else:
            data, offsets = np.ascontiguousarray(values), np.arange(len(values) + 1) * values[0].nbytes
        self.pieces.append(binary(data, offsets))
        return int(data.nbytes)

    def joined(self, pieces: list[Any]) -> Any:
        return pa.chunked_array(pieces)


class _Spread(Gatherer):
    """Transposes rows as they come, into memory that is used again and again."""

    def __init__(self, column: Column) -> None:
        self._columns = np.empty((len(column.names), 0), column.dtype)
        self._rows = 0

    def add(self, values: Any) -> int:
        if self._rows + len(values) > self._columns.shape[1]:
            larger = np.empty((len(self._columns), 2 * (self._rows + len(values)) + 1), values.dtype)
            larger[:, : self._rows] = self._columns[:, : self._rows]
            self._columns = larger
        for start in range(0, len(values), _BLOCK):
            block = values[start : start + _BLOCK]
            self._columns[:, self._rows : self._rows + len(block)] = block.T
            self._rows += len(block)
        return int(values.nbytes)

    def take(self) -> list[Any]:
        rows, self._rows = self._rows, 0
        return [pa.array(values) for values in self._columns[:, :rows]]


def gatherer(column: Column) -> Gatherer:
    kinds = {"spread": _Spread, "array": _Arrays, "list": _Arrays}
    return kinds.get(column.kind, _Texts if column.dtype == "str" else Gatherer)(column)
