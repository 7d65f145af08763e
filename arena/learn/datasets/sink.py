"""What the formats have in common, and JSON. Games go into hidden drafts, and `commit` publishes those."""

import os
from abc import ABC, abstractmethod
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any, BinaryIO

import msgspec

from arena.learn.datasets.manifest import VERSION, DatasetManifest
from arena.learn.datasets.rows import Chunk, Episode


class Sink(ABC):
    """Writes rows to a dataset's folder, in one format."""

    def __init__(self, folder: Path, manifest: DatasetManifest) -> None:
        self.folder = folder
        self.columns = manifest.columns
        self.full = False
        """Set once it is time for a commit."""
        self._drafts: dict[str, BinaryIO] = {}

    def recover(self) -> set[str]:
        """Clear up after a writer that was killed, and return the ids of the games in the folder."""
        for draft in self.folder.glob(".*.draft"):
            draft.unlink()
        return self.game_ids()

    def add(self, game_id: str, episode: Episode, chunks: Iterable[Chunk]) -> int:
        """Returns the number of rows."""
        rows = 0
        for chunk in chunks:
            self.write(chunk)
            rows += len(chunk["SEAT"])
        return rows

    def abandon(self) -> None:
        """Drop all since the last commit."""
        while self._drafts:
            _, draft = self._drafts.popitem()
            with suppress(OSError):  # closing writes what is buffered, and the disk may be full
                draft.close()
            Path(draft.name).unlink(missing_ok=True)

    def draft(self, name: str) -> BinaryIO:
        if name not in self._drafts:
            self._drafts[name] = open(self.folder / f".{name}.draft", "w+b")  # noqa: SIM115
        return self._drafts[name]

    def publish(self, name: str) -> None:
        """Make a draft the file of that name."""
        draft = self._drafts[name]
        sync(draft)
        os.replace(draft.name, self.folder / name)
        self._drafts.pop(name).close()

    @abstractmethod
    def game_ids(self) -> set[str]: ...

    @abstractmethod
    def write(self, chunk: Chunk) -> None: ...

    @abstractmethod
    def commit(self) -> None: ...


def sync(file: BinaryIO) -> None:
    file.flush()
    os.fsync(file.fileno())


class JsonSink(Sink):
    """A file for each game: its result and options, its `columns`, and a list for each row in `data`."""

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
