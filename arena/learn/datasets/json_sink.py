"""A file for each game: its result and options, its `columns`, and a list for each row in `data`."""

from collections.abc import Iterable
from typing import Any

import msgspec

from arena.learn.datasets.manifest import VERSION
from arena.learn.datasets.rows import Chunk, Episode
from arena.learn.datasets.sink import Sink


class JsonSink(Sink):
    def game_ids(self) -> set[str]:
        return {path.stem for path in self.folder.glob("g*.json")}

    def add(self, game_id: str, episode: Episode, chunks: Iterable[Chunk]) -> int:
        head = {
            "format": "arena-dataset",
            "version": VERSION,
            "game_id": game_id,
            "options": episode.options,
            "result": episode.result,
            "columns": [name for column in self.columns for name in column.names or (column.name,)],
        }
        name = f"{game_id}.json"
        self._file, self._separator = self.draft(name), b"\n"
        self._file.write(msgspec.json.encode(head)[:-1] + b',"data":[')
        rows = super().add(game_id, episode, chunks)
        self._file.write(b"\n]}\n")
        self.publish(name)
        return rows

    def write(self, chunk: Chunk) -> None:
        for index in range(len(chunk["SEAT"])):
            row: list[Any] = []
            for column in self.columns:
                value = chunk[column.name][index]
                value = value if column.dtype == "str" else value.tolist()
                row += value if column.kind == "spread" else [value]
            self._file.write(self._separator + msgspec.json.encode(row))
            self._separator = b",\n"

    def commit(self) -> None:
        """Each game was published as it came."""
