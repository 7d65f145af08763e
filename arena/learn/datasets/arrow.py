"""Columns as pyarrow holds them."""

from typing import Any

import msgspec
import numpy as np
import pyarrow as pa

from arena.learn.datasets.rows import METADATA_KEY, Column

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


def array_of(column: Column, values: Any) -> pa.Array:
    """A chunk's arrays or lists."""
    if column.kind == "list":
        return lists(values)
    if column.ragged:
        return binary(np.concatenate(values), np.cumsum([0, *(row.nbytes for row in values)]))
    return binary(np.ascontiguousarray(values), np.arange(len(values) + 1) * values[0].nbytes)


def joined(column: Column, pieces: list[Any]) -> Any:
    """Many chunks of a column. Single values are converted only now, since each call of pyarrow is slow."""
    if column.kind != "value":
        return pa.chunked_array(pieces)
    if column.dtype != "str":
        return pa.array(np.concatenate(pieces))
    firsts = np.cumsum([0, *(len(piece.choices) for piece in pieces)])
    picks = np.concatenate([piece.picks + first for piece, first in zip(pieces, firsts, strict=False)])
    return pa.array([text for piece in pieces for text in piece.choices], pa.string()).take(picks)


class Transposer:
    """Collects a spread column. It transposes rows as they come, into memory that is used again and again."""

    def __init__(self, column: Column) -> None:
        self._columns = np.empty((len(column.names), 0), column.dtype)
        self._rows = 0

    def add(self, values: Any) -> None:
        if self._rows + len(values) > self._columns.shape[1]:
            larger = np.empty((len(self._columns), 2 * (self._rows + len(values)) + 1), values.dtype)
            larger[:, : self._rows] = self._columns[:, : self._rows]
            self._columns = larger
        for start in range(0, len(values), _BLOCK):
            block = values[start : start + _BLOCK]
            self._columns[:, self._rows : self._rows + len(block)] = block.T
            self._rows += len(block)

    def take(self) -> list[pa.Array]:
        """An array for each of the column's names. They hold until the next `add`."""
        rows, self._rows = self._rows, 0
        return [pa.array(values) for values in self._columns[:, :rows]]
