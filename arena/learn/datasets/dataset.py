"""A folder of rows that games are added to."""

import os
import time
from collections.abc import Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager
from functools import partial
from hashlib import blake2b
from pathlib import Path
from pkgutil import resolve_name
from typing import Any

import msgspec
import numpy as np

from arena.errors import ArenaError, UsageError, require_extra
from arena.games.interface import load
from arena.games.record import Record, Result, game_of
from arena.games.registry import find_game, is_at_hand, open_game, unknown
from arena.learn.datasets.manifest import DatasetManifest, check_folder, require_match, write_manifest
from arena.learn.datasets.rows import Chunk, Column, Episode, Rows, Texts, returns
from arena.learn.datasets.sink import Sink
from arena.learn.guards import exclusive, signals_held
from arena.match.config import MatchConfig
from arena.match.referee import Played
from arena.runner.tasks import MatchRequest
from arena.text import printable
from arena.tournament.batch import Extractor

FORMATS = {"parquet": "parquet_sink:ParquetSink", "csv": "csv_sink:CsvSink", "json": "sink:JsonSink"}
# The most work that a killed process loses.
COMMIT_SECONDS = 30.0


def _common_columns(rows: Rows) -> list[Column]:
    kinds = {"RETURN": "float32", "RANK": "int32", "SCORE": rows.score_type, "EJECTED": "bool"}
    kinds |= {"GAME_ID": "str", "SEED": "int64", "SEAT": "int32", "BOT": "str"}
    return [Column(name, "rewards", dtype) for name, dtype in kinds.items()]


class Dataset(AbstractContextManager["Dataset"]):
    """A folder of rows, open for adding games. Use it in a `with` block.

    A game is in the folder whole or not at all, and never twice. `games` and `rows` count what has been
    added, and `skipped` the games that were there already.
    """

    def __init__(
        self, folder: str | os.PathLike[str], format: str = "parquet", *, board_tensor: bool = False
    ) -> None:
        self.folder, self.format, self.board_tensor = Path(folder), format.strip().lower(), board_tensor
        if self.format not in FORMATS:
            raise unknown("dataset format", format, FORMATS)
        if self.format != "json":
            require_extra("data", "pyarrow", "isal")
        self.games = self.rows = self.skipped = 0
        self._sink: Sink | None = None
        self._accepted: tuple[str, int, dict[str, Any]] | None = None
        self._known: set[str] = set()
        self._committed_at = time.monotonic()
        with ExitStack() as lock:
            try:
                self.folder.mkdir(parents=True, exist_ok=True)
                lock.enter_context(exclusive(self.folder, f"another run is writing to {self.folder}"))
            except OSError as error:
                cause = "it is a file, and a dataset is a folder" if self.folder.is_file() else error.strerror
                raise UsageError(f"cannot write to {self.folder}: {cause}") from None
            self._manifest = check_folder(self.folder)
            self._lock: ExitStack | None = lock.pop_all()

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        try:
            if self._sink:
                with self._writing():
                    self._sink.commit()
        finally:
            if self._lock is not None:
                self._lock.close()
            self._sink = self._lock = None

    def expect(self, game: str, seats: int, options: dict[str, Any]) -> None:
        """Raise `UsageError` now if such games could not be added."""
        wanted = self._manifest_for(game, seats, options)
        if self._manifest:
            require_match(self.folder, self._manifest, wanted)

    def extractor(self, game: Any) -> Extractor:
        """For `run_batch(extractors=[...])`, which then gives each game a seed of its own."""
        rows = self._rows(open_game(game).name)
        return Extractor(partial(_episode, rows), self._add, rows.needs_record, own_seeds=True)

    def add(self, record: Record) -> None:
        """Add a match from `arena.load`."""
        result = record.result
        if not is_at_hand(result.game):
            game_of(record)  # it says how to give a game's file
        self.expect(result.game, len(result.players), record.options)
        self._add(Episode(result, record.options, self._rows(result.game).stored(record)))

    def _rows(self, game: str) -> Rows:
        if not (dataset := find_game(game).dataset):
            raise UsageError(f"the game {game} has no dataset")
        rows: Rows = load(dataset)(self.board_tensor)
        return rows

    def _manifest_for(self, game: str, seats: int, options: dict[str, Any]) -> DatasetManifest:
        rules, rows = find_game(game), self._rows(game)
        if seats not in rules.seats:
            raise UsageError(f"{rules.name} takes {rules.seats[0]} to {rules.seats[-1]} bots, not {seats}")
        config = MatchConfig.of(rules, options=options)
        complete = msgspec.json.decode(msgspec.json.encode(config.options))
        shared = {name: value for name, value in complete.items() if name not in rows.own_options}
        return DatasetManifest(
            self.format,
            rules.name,
            rules.rules_version,
            shared,
            [*rows.columns_under(config, seats), *_common_columns(rows)],
        )

    def _sink_for(self, episode: Episode) -> Sink:
        if self._lock is None:
            raise UsageError(f"the dataset in {self.folder} is closed")
        table = episode.result.game, len(episode.result.players), episode.options
        if table != self._accepted:
            self.expect(*table)
            self._accepted = table
        if self._manifest is None:
            self._manifest = self._manifest_for(*table)
            write_manifest(self.folder, self._manifest)
        if self._sink is None:
            sink: Sink = resolve_name(f"{__package__}.{FORMATS[self.format]}")(self.folder, self._manifest)
            self._sink, self._known = sink, sink.recover()
        return self._sink

    def _add(self, episode: Episode) -> None:
        with self._writing():
            sink, game_id = self._sink_for(episode), _game_id(episode)
            if game_id in self._known:
                self.skipped += 1
                return
            rows = self._rows(episode.result.game)
            label = partial(_labelled, game_id, episode.result, rows.score_type)
            self.rows += sink.add(game_id, episode, map(label, rows.chunks(episode)))
            self._known.add(game_id)
            self.games += 1
            if sink.full or time.monotonic() - self._committed_at > COMMIT_SECONDS:
                sink.commit()
                self._committed_at = time.monotonic()

    @contextmanager
    def _writing(self) -> Iterator[None]:
        """A failure drops all since the last commit, as that may end in part of a game."""
        with signals_held():
            try:
                yield
            except UsageError:  # a refusal, which comes before anything is written
                raise
            except BaseException as error:
                sink, self._sink = self._sink, None
                if sink:
                    sink.abandon()
                if isinstance(error, OSError):
                    raise ArenaError(f"cannot write to {self.folder}: {error.strerror or error}") from None
                raise


def _episode(rows: Rows, request: MatchRequest, played: Played) -> Episode:
    assert played.match is not None
    return Episode(
        played.result,
        msgspec.to_builtins(request.config.options),
        rows.played(played.match, played.record if rows.needs_record else None),
    )


def _game_id(episode: Episode) -> str:
    result = episode.result
    table = msgspec.json.encode([result.game, result.seed, [player.name for player in result.players]])
    options = msgspec.json.encode(episode.options, order="sorted")
    # The letter keeps a reader of CSV from taking an id for a number.
    return "g" + blake2b(table + options + episode.moves, digest_size=12).hexdigest()


def _labelled(game_id: str, result: Result, score_type: str, chunk: Chunk) -> Chunk:
    players, seats = result.players, chunk["SEAT"]
    by_seat: Chunk = {
        "RETURN": returns(player.rank for player in result.players),
        "RANK": np.array([player.rank for player in players], np.int32),
        "SCORE": np.array([player.score for player in players], score_type),
        "EJECTED": np.array([player.fault is not None for player in players]),
        "SEED": np.full(len(players), result.seed, np.int64),
    }
    texts = {"GAME_ID": [game_id] * len(players), "BOT": [printable(player.name) for player in players]}
    chunk |= {name: Texts(choices, seats) for name, choices in texts.items()}
    return chunk | {name: values[seats] for name, values in by_seat.items()}
