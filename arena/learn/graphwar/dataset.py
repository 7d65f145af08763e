"""A row for each shot of Graphwar."""

from collections.abc import Iterator

import msgspec
import numpy as np

from arena.games.graphwar.descriptor import Options
from arena.games.graphwar.features import COLUMNS, GRIDS, ROWS, TARGET_INPUTS, Features
from arena.games.graphwar.match import first_board
from arena.games.graphwar.views import trace
from arena.games.interface import Match
from arena.games.record import Record
from arena.learn.datasets.rows import Chunk, Column, Episode, Rows, Texts
from arena.learn.graphwar.volley import reward

FEATURE_NAMES = (
    *(name.upper() for name in TARGET_INPUTS),
    *(f"{grid.upper()}_{column}_{row}" for grid in GRIDS for column in range(COLUMNS) for row in range(ROWS)),
)

_COLUMNS = [
    Column("features", "samples", "float32", "spread", tuple(f"F_{name}" for name in FEATURE_NAMES)),
    Column("SIDE", "samples", "float32"),
    Column("FORMULA", "actions", "str"),
    Column("END", "rewards", "str"),
    Column("END_X", "rewards", "float32"),
    Column("END_Y", "rewards", "float32"),
    Column("HIT_TARGET", "rewards", "bool"),
    Column("SHOT_REWARD", "rewards", "float32"),
    Column("TRUNCATED", "rewards", "bool"),
    Column("TURN", "rewards", "int32"),
]


class GraphwarRows(Rows):
    """Graphwar's rows. An episode's moves are the replies that were fired."""

    def columns(self, seats: int) -> list[Column]:
        return _COLUMNS

    def played(self, match: Match, record: Record | None) -> bytes:
        assert record is not None
        return msgspec.json.encode([r.text for step in record.steps for r in step.replies if not r.fault])

    def chunks(self, episode: Episode) -> Iterator[Chunk]:
        board = first_board(episode.result.seed, msgspec.convert(episode.options, Options))
        truncated = all(player.score and not player.fault for player in episode.result.players)
        rows = []
        for turn, reply in enumerate(msgspec.json.decode(episode.moves, type=list[str]), 1):
            sight, flight = Features(board), trace(board, reply)
            shot = flight.end, flight.x, flight.y, flight.struck is sight.target, reward(sight, flight)
            rows.append(
                (
                    np.frombuffer(memoryview(sight.inputs)),
                    sight.side,
                    " ".join(reply.split()),
                    *shot,
                    truncated,
                    turn,
                )
            )
            board = flight.next_board()
        if rows:
            chunk: Chunk = {
                column.name: Texts(values, np.arange(len(rows)))
                if column.dtype == "str"
                else np.array(values, column.dtype)
                for column, values in zip(_COLUMNS, zip(*rows, strict=True), strict=True)
            }
            yield chunk | {"SEAT": (chunk["TURN"] - 1) % 2}
