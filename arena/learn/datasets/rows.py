"""What a game supplies to a dataset. `Game.dataset` names a subclass of `Rows`."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, ClassVar, Literal

import msgspec
import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from arena.errors import UsageError
from arena.games.interface import Match
from arena.games.record import Record, Result, resimulate, restart
from arena.match.config import MatchConfig

DISCOUNT = 0.99
# Under this key, the field of an array column in a Parquet file has its `Column`.
METADATA_KEY = b"arena"
# A chunk of rows should take about this much memory at most, however long its game is.
CHUNK_BYTES = 8 << 20

Part = Literal["samples", "board_tensors", "actions", "rewards"]
Chunk = dict[str, Any]
"""Some rows of one game, by column name. Each value has an entry for each row."""


class Column(Struct, frozen=True, omit_defaults=True):
    """One column of a dataset, or a group of them. `part` is the CSV file that it goes into.

    What a `Chunk` holds for it depends on `kind`:

    value   a 1-D array, or `Texts` where `dtype` is "str"
    spread  a 2-D array, which is stored as one column for each of `names`
    array   a 2-D array whose rows are flattened arrays of `shape`; or, where `shape` names other columns
            in place of numbers, a list of flat arrays
    list    a list of 1-D arrays
    """

    name: str
    part: Part
    dtype: str
    kind: Literal["value", "spread", "array", "list"] = "value"
    names: tuple[str, ...] = ()
    shape: tuple[int | str, ...] = ()

    @property
    def ragged(self) -> bool:
        return self.kind == "list" or any(isinstance(side, str) for side in self.shape)


class Texts(Struct):
    """A column of text: row N has `choices[picks[N]]`. No text has a line break in it."""

    choices: Sequence[str]
    picks: NDArray[np.integer]

    def __getitem__(self, row: int) -> str:
        return self.choices[int(self.picks[row])]


class Episode(Struct):
    """A finished game, in little room. `moves` is in a form of the game's choosing."""

    result: Result
    options: dict[str, Any]
    moves: bytes


class Rows(ABC):
    """Turns the finished matches of one game into rows.

    Every chunk also has the column SEAT. `own_options` may differ between the games of one dataset.
    """

    needs_record: ClassVar[bool] = True
    own_options: ClassVar[tuple[str, ...]] = ()
    score_type: ClassVar[str] = "int64"

    def __init__(self, board_tensor: bool) -> None:
        self.board_tensor = board_tensor

    @abstractmethod
    def columns(self, seats: int) -> list[Column]: ...

    def columns_under(self, config: MatchConfig, seats: int) -> list[Column]:
        """For a game whose columns depend on its options."""
        return self.columns(seats)

    @abstractmethod
    def played(self, match: Match, record: Record | None) -> bytes:
        """The `moves` of a match that has just ended. There is a record if `needs_record`."""

    def stored(self, record: Record) -> bytes:
        """The `moves` of a record from a file. Raises `UsageError` unless `chunks` can read them."""
        match = restart(record)
        asked_in_turn = all(
            [reply.seat for reply in step.replies] == list(match.to_move())
            for step in resimulate(match, record)
        )
        ending = [(standing.rank, standing.score) for standing in match.standings()]
        if (
            not asked_in_turn
            or match.to_move()
            or ending != [(p.rank, p.score) for p in record.result.players]
        ):
            raise UsageError("the record does not follow the rules: see `arena verify`")
        return self.played(match, record)

    @abstractmethod
    def chunks(self, episode: Episode) -> Iterator[Chunk]: ...


def returns(ranks: Iterable[int]) -> NDArray[np.float32]:
    """By seat: 1 for a win, 0 for a shared first place, and -1 for any other."""
    first = np.array([rank == 1 for rank in ranks])
    return np.where(first, first.sum() == 1, -1).astype(np.float32)


def discounted(values: NDArray[np.float32], decisions_left: NDArray[np.integer]) -> NDArray[np.float32]:
    return (values * DISCOUNT**decisions_left).astype(np.float32)


def arrays(table: Any, name: str) -> Any:
    """An array column of a pyarrow table or batch, as NumPy: one array with the rows first.

    Where the shape depends on the row, as Halite's does on the map, it is a list of arrays.
    """
    metadata = table.schema.field(name).metadata if name in table.schema.names else None
    if metadata is None or METADATA_KEY not in metadata:
        raise UsageError(f"the table has no array column {name}")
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
