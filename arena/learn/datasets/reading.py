"""Getting arrays back out of a Parquet dataset."""

from typing import Any

import msgspec
import numpy as np

from arena.errors import UsageError
from arena.learn.datasets.rows import Column


def arrays(table: Any, name: str) -> Any:
    """An array column of a pyarrow table or batch, as NumPy: one array with the rows first.

    Where the shape depends on the row, as Halite's does on the map, it is a list of arrays.
    """
    from arena.learn.datasets.arrow import METADATA_KEY

    metadata = table.schema.field(name).metadata if name in table.schema.names else None
    if METADATA_KEY not in (metadata or {}):
        raise UsageError(f"the table has no array column {name}")
    assert metadata is not None
    column = msgspec.json.decode(metadata[METADATA_KEY], type=Column)
    cells = table[name].to_pylist()
    if not column.ragged:
        return np.frombuffer(bytearray().join(cells), column.dtype).reshape(-1, *map(int, column.shape))
    sides = [
        table[side].to_pylist() if isinstance(side, str) else [side] * len(cells) for side in column.shape
    ]
    return [
        np.frombuffer(bytearray(cell), column.dtype).reshape(shape)
        for cell, *shape in zip(cells, *sides, strict=True)
    ]
