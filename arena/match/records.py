"""Records on disk: JSON in one zstd frame."""

import os
import time
from collections.abc import Mapping
from pathlib import Path

import msgspec
import zstandard

from arena.errors import ArenaError, UsageError
from arena.files import read_bytes, write_new
from arena.games import interface
from arena.games.record import FORMAT_VERSION, Record, Result
from arena.games.registry import installed_games
from arena.match.referee import Played

SUFFIX = ".arena"
MAX_BYTES = 256 << 20
_ZSTD_MAGIC = b"\x28\xb5\x2f\xfd"
_INPUT_STEP = 1024  # zstd expands at most about 32,000 times, so a step unpacks to 32 MiB at most


class _Header(msgspec.Struct):
    format: str = ""
    version: int = 0


def encode(record: Record) -> bytes:
    return zstandard.ZstdCompressor(level=3, write_checksum=True).compress(msgspec.json.encode(record))


def unpack(data: bytes, source: str) -> bytes:
    """The content of a zstd frame. Anything else, such as exported JSON, is returned as it is."""
    if not data.startswith(_ZSTD_MAGIC):
        return data
    stream = zstandard.ZstdDecompressor().decompressobj()
    parts, size = [], 0
    try:
        for start in range(0, len(data), _INPUT_STEP):
            parts.append(stream.decompress(data[start : start + _INPUT_STEP]))
            size += len(parts[-1])
            if size > MAX_BYTES:
                raise UsageError(f"{source} unpacks to more than the limit of {MAX_BYTES >> 20} MiB")
            if stream.eof:
                return b"".join(parts)
    except zstandard.ZstdError as error:
        raise UsageError(f"{source} is damaged: {error}") from None
    raise UsageError(f"{source} is truncated")


def decode(data: bytes, source: str = "the record") -> Record:
    text = unpack(data, source)
    try:
        header = msgspec.json.decode(text, type=_Header)
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
        raise UsageError(f"{source} is not an Arena record: {error}") from None
    if header.format != "arena-record":
        raise UsageError(f"{source} is not an Arena record")
    if not 1 <= header.version <= FORMAT_VERSION:
        raise UsageError(
            f"{source} has format version {header.version}, "
            f"and this Arena reads up to {FORMAT_VERSION}: upgrade it"
        )
    try:
        record = msgspec.json.decode(text, type=Record)
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
        raise UsageError(f"{source} is damaged: {error}") from None
    _check_seats(record, source)
    return record


def _check_seats(record: Record, source: str) -> None:
    seats = range(len(record.result.players))
    listed = [[each.seat for each in listing] for listing in (record.result.players, record.greetings)]
    if listed != [list(seats)] * 2 or any(r.seat not in seats for step in record.steps for r in step.replies):
        raise UsageError(f"{source} is damaged: it names seats that are not at the table")


def load(path: str | os.PathLike[str]) -> Record:
    """Read a record, or a replay in a format that some game imports."""
    data, suffix = read_bytes(path, MAX_BYTES), Path(path).suffix.lower()
    if suffix != SUFFIX:
        for game in installed_games():
            if importer := game.importers.get(suffix):
                text = unpack(data, str(path))
                try:
                    record: Record = interface.load(importer)(text)
                except UsageError as error:
                    raise UsageError(f"{path}: {error}") from None
                return record
    return decode(data, str(path))


def save(played: Played, directory: str | os.PathLike[str]) -> None:
    """Write the record, if there is one, and a log for each fault, and note their paths in the result."""
    data = None if played.record is None else encode(played.record)
    save_encoded(played.result, data, played.logs, directory)


def save_encoded(
    result: Result, data: bytes | None, logs: Mapping[int, str], directory: str | os.PathLike[str]
) -> None:
    stem = f"{result.game}-{time.strftime('%Y%m%d-%H%M%S')}-{result.seed}"
    try:
        if data is not None:
            path = write_new(Path(directory, stem + SUFFIX), data)
            result.replay, stem = str(path), path.stem
        for seat, log in logs.items():
            result.players[seat].log = str(write_new(Path(directory, f"{stem}-seat{seat}.log"), log.encode()))
    except OSError as error:
        cause = "it is a file" if isinstance(error, FileExistsError) else error.strerror
        raise ArenaError(f"cannot write to the folder {directory}: {cause}") from None
