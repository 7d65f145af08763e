"""Parquet files of whole games. A file for each game would spend most of its time on column headers."""

from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from arena.errors import UsageError
from arena.learn.datasets.arrow import Transposer, array_of, fields_of, joined
from arena.learn.datasets.manifest import DatasetManifest
from arena.learn.datasets.rows import Chunk, Episode
from arena.learn.datasets.sink import Sink

ROW_GROUP_BYTES = 64 << 20
# The writer keeps each row group's description in memory until the file is closed.
MAX_ROW_GROUPS = 16
_BATCH_ROWS = 1 << 16
_GAMES_KEY = b"arena.games"


class ParquetSink(Sink):
    def __init__(self, folder: Path, manifest: DatasetManifest) -> None:
        super().__init__(folder, manifest)
        self._schema = pa.schema([field for column in self.columns for field in fields_of(column)])
        self._spread = {column.name: Transposer(column) for column in self.columns if column.names}
        self._pieces: dict[str, list[Any]] = defaultdict(list)
        self._start_file()

    def _start_file(self) -> None:
        self._writer: pq.ParquetWriter | None = None
        self._ids: list[str] = []
        self._bytes = self._row_groups = 0
        self.full = False

    def game_ids(self) -> set[str]:
        ids: set[str] = set()
        paths = sorted(self.folder.glob("part-*.parquet"))
        for path in paths:
            try:
                ids.update((pq.read_metadata(path).metadata or {}).get(_GAMES_KEY, b"").decode().split())
            except (pa.ArrowException, OSError) as error:
                raise UsageError(f"{path} is damaged: {error}") from None
        self._number = len(paths)
        return ids

    def add(self, game_id: str, episode: Episode, chunks: Iterable[Chunk]) -> int:
        self._ids.append(game_id)
        return super().add(game_id, episode, chunks)

    def write(self, chunk: Chunk) -> None:
        for column in self.columns:
            values = chunk[column.name]
            if column.names:
                self._spread[column.name].add(values)
                self._bytes += values.nbytes
            elif column.kind == "value":
                self._pieces[column.name].append(values)
                self._bytes += 8 * len(chunk["SEAT"])
            else:
                self._pieces[column.name].append(piece := array_of(column, values))
                self._bytes += piece.get_total_buffer_size()
        if self._bytes >= ROW_GROUP_BYTES:
            self._write_row_group()

    def commit(self) -> None:
        if self._bytes:
            self._write_row_group()
        if self._writer:
            self._writer.add_key_value_metadata({_GAMES_KEY: " ".join(self._ids)})
            self._writer.close()
            self.publish(self._name)
            self._number += 1
        self._start_file()

    def abandon(self) -> None:
        if self._writer:
            with suppress(OSError, pa.ArrowException):
                self._writer.close()
        super().abandon()

    @property
    def _name(self) -> str:
        return f"part-{self._number:05}-{self._ids[0]}.parquet"

    def _write_row_group(self) -> None:
        arrays = []
        for c in self.columns:
            arrays += self._spread[c.name].take() if c.names else [joined(c, self._pieces.pop(c.name))]
        self._writer = self._writer or self._open()
        self._writer.write_table(pa.Table.from_arrays(arrays, schema=self._schema))
        self._bytes, self._row_groups = 0, self._row_groups + 1
        self.full = self._row_groups >= MAX_ROW_GROUPS

    def _open(self) -> pq.ParquetWriter:
        """The hundreds of feature columns get no dictionary, no statistics and the quickest codec."""
        codecs = {name: "lz4" for column in self.columns for name in column.names}
        codecs |= {c.name + ".list.element" * (c.kind == "list"): "zstd" for c in self.columns if not c.names}
        return pq.ParquetWriter(
            self.draft(self._name),
            self._schema,
            compression=codecs,
            use_dictionary=[column.name for column in self.columns if column.dtype == "str"],
            write_statistics=[column.name for column in self.columns if column.kind == "value"],
            write_batch_size=_BATCH_ROWS,
        )
