"""Columns as pyarrow holds them."""

from collections.abc import Sequence
from typing import Any

import msgspec
import numpy as np
import pyarrow as pa

from arena.learn.datasets.rows import Column

METADATA_KEY = b"arena"
# Transposing this many rows at a time stays within the processor's cache.
_BLOCK = 512


def fields_of(column: Column) -> list[pa.Field]:
    """An array is stored as its bytes: as a list, it would take ten times as long to write and to read."""
    metadata = None
    kind = pa.string() if column.dtype == "str" else pa.from_numpy_dtype(column.dtype)
    if column.kind == "list":
        kind = pa.list_(kind)
    elif column.kind == "array":
        kind, metadata = pa.binary(), {METADATA_KEY: msgspec.json.encode(column)}
    return [pa.field(name, kind, False, metadata) for name in column.names or (column.name,)]


def arrays_of(column: Column, pieces: Sequence[Any]) -> list[pa.Array]:
    """An array for each of `fields_of`, from the values of several chunks."""
    if column.kind == "spread":
        return [pa.array(values) for values in _transposed(pieces)]
    if column.kind == "value":
        return [pa.array(np.concatenate(pieces), fields_of(column)[0].type)]
    if column.ragged:
        rows = [row for piece in pieces for row in piece]
        values, ends = np.concatenate(rows), np.cumsum([0, *map(len, rows)])
    else:
        values = np.concatenate(pieces)
        ends = np.arange(len(values) + 1) * values.shape[1]
    if column.kind == "list":
        return [pa.ListArray.from_arrays(ends.astype(np.int32), values)]
    offsets = pa.py_buffer((ends * values.itemsize).astype(np.int32))
    return [pa.Array.from_buffers(pa.binary(), len(ends) - 1, [None, offsets, pa.py_buffer(values)])]


def _transposed(pieces: Sequence[Any]) -> Any:
    columns = np.empty((pieces[0].shape[1], sum(map(len, pieces))), pieces[0].dtype)
    done = 0
    for piece in pieces:
        for start in range(0, len(piece), _BLOCK):
            block = piece[start : start + _BLOCK]
            columns[:, done : done + len(block)] = block.T
            done += len(block)
    return columns
