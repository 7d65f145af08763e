"""Records on disk: JSON, packed with zstd. docs/records.md has the format and the limits."""

import io
import os
import threading
import time
from codecs import BOM_UTF8, BOM_UTF16_BE, BOM_UTF16_LE
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

import msgspec
import zstandard
from msgspec import Raw

from arena.bounded import MemoryBudget, TooLarge, decode_list, weigh
from arena.errors import ArenaError, UsageError
from arena.files import read_bytes, write_new
from arena.games import interface
from arena.games.record import FORMAT_VERSION, CompactRecord, Record, RecordHead, Reply, Result, Step
from arena.games.registry import installed_games
from arena.match.referee import Played

SUFFIX = ".arena"
MAX_BYTES = 256 << 20
MAX_FRAMES = 10_000
MAX_STEPS = 1_000_000
MAX_OPTIONS_BYTES = 16 << 20
MAX_REPLY_LENGTH = 2_000_000
# In memory, beside their text: a step, a plain reply, and at most a value within any reply.
_STEP_BYTES, _REPLY_BYTES, _REPLY_VALUE_BYTES = 220, 400, 64
_SMALL_SCENE = 256 << 10  # too small to be worth weighing
_INPUT_STEP = 1024  # zstd expands at most about 32,000 times, so a step unpacks to 32 MiB at most
_UNREADABLE = (msgspec.DecodeError, UnicodeDecodeError, RecursionError)

# A record's keys, each with its text, which takes no memory until it is decoded.
_Outline = msgspec.defstruct(
    "_Outline", [(key, Raw, Raw()) for key in {*Record.__struct_fields__, *CompactRecord.__struct_fields__}]
)


class _StepOutline(msgspec.Struct, gc=False):
    turn: int
    replies: Raw
    changes: Raw


class _Packer(threading.local):
    """Setting up a compressor takes as long as packing a small record, and threads cannot share one."""

    def __init__(self) -> None:
        self.compress = zstandard.ZstdCompressor(level=3, write_checksum=True).compress


_PACKER = _Packer()


def encode(record: Record | CompactRecord) -> bytes:
    return _PACKER.compress(msgspec.json.encode(record))


def load(path: str | os.PathLike[str]) -> Record:
    """Read a record, or a replay in a format that some game imports."""
    suffix = Path(path).suffix.lower()
    text = unpack(read_bytes(path, MAX_BYTES), str(path))
    for game in installed_games() if suffix != SUFFIX else ():
        if importer := game.importers.get(suffix):
            try:
                record: Record = interface.load(importer)(text)
            except UsageError as error:
                raise UsageError(f"{path}{'' if isinstance(error, TooLarge) else ':'} {error}") from None
            return record
    return _read(text, str(path))


def decode(data: bytes, source: str = "the record") -> Record:
    return _read(unpack(data, source), source)


def unpack(data: bytes, source: str) -> bytes:
    """The JSON in a file, which may be packed, and may have been saved again by an editor."""
    text = _decompress(data, source) if _is_zstd(data) else data
    if text.startswith((BOM_UTF16_LE, BOM_UTF16_BE)):
        raise UsageError(f"{source} is UTF-16 text: save it as UTF-8")
    if text.startswith(b"SQLite format 3\0"):
        raise UsageError(f"{source} is a database, not a record: use `arena view`, with --export for a file")
    return text.removeprefix(BOM_UTF8)


def _is_zstd(data: bytes) -> bool:
    magic = int.from_bytes(data[:4], "little")
    return magic == zstandard.MAGIC_NUMBER or magic >> 4 == 0x184D2A5  # pzstd starts with a skippable frame


def _decompress(data: bytes, source: str) -> bytes:
    decompressor, text, at = zstandard.ZstdDecompressor(), io.BytesIO(), 0
    for _ in range(MAX_FRAMES):
        frame = decompressor.decompressobj()
        while not frame.eof:
            if not (piece := data[at : at + _INPUT_STEP]):
                raise UsageError(f"{source} is truncated")
            try:
                text.write(frame.decompress(piece))
            except zstandard.ZstdError as error:
                raise UsageError(f"{source} is damaged: {error}") from None
            if text.tell() > MAX_BYTES:
                raise UsageError(f"{source} unpacks to more than the limit of {MAX_BYTES >> 20} MiB")
            at += len(piece) - len(frame.unused_data)
        if at == len(data):
            return text.getvalue()
    raise UsageError(f"{source} has more than the limit of {MAX_FRAMES:,} zstd frames")


def _read(text: bytes, source: str) -> Record:
    with _naming(source, "is not an Arena record"):
        outline = msgspec.json.decode(text, type=_Outline)
        parts = {key: part for key, part in msgspec.structs.asdict(outline).items() if part}
        if parts.get("format") != Raw(b'"arena-record"'):
            raise UsageError("it lacks the key that says so")
        version = msgspec.json.decode(parts.get("version", b"0"), type=int)
    if not 1 <= version <= FORMAT_VERSION:
        raise UsageError(
            f"{source} has format version {version}, and this Arena reads up to {FORMAT_VERSION}: upgrade it"
        )
    with _naming(source, "is damaged"):
        record = (_from_journal if "journal" in parts else _from_steps)(parts, MemoryBudget(text))
        seats = range(len(record.result.players))
        listed = [[each.seat for each in listing] for listing in (record.result.players, record.greetings)]
        replies = [reply for step in record.steps for reply in step.replies]
        if listed != [list(seats)] * 2 or any(reply.seat not in seats for reply in replies):
            raise UsageError("it names seats that are not at the table")
        # A game reads both when it plays the record again, at many bytes a character.
        if len(parts["options"]) > MAX_OPTIONS_BYTES:
            raise TooLarge(f"has more than the limit of {MAX_OPTIONS_BYTES >> 20} MiB of options")
        if any(len(reply.text or "") > MAX_REPLY_LENGTH for reply in replies):
            raise TooLarge(f"has more than the limit of {MAX_REPLY_LENGTH:,} characters in a reply")
    return record


@contextmanager
def _naming(source: str, verdict: str) -> Iterator[None]:
    try:
        yield
    except TooLarge as error:
        raise UsageError(f"{source} {error}") from None
    except (*_UNREADABLE, UsageError) as error:
        raise UsageError(f"{source} {verdict}: {error}") from None


def _from_journal(parts: dict[str, Raw], budget: MemoryBudget) -> Record:
    given = parts.pop("replies", Raw(b"null"))
    compact = budget.decode(msgspec.json.encode(parts), CompactRecord)
    if given != Raw(b"null"):
        compact.replies = budget.decode(bytes(given), list[list[Reply]], _REPLY_VALUE_BYTES)

    def weigh_step(step: Step) -> None:
        budget.keep(_STEP_BYTES + (_REPLY_BYTES if compact.replies is None else 0))
        budget.keep_text(len(step.changes))

    return compact.expanded(weigh_step)


def _from_steps(parts: dict[str, Raw], budget: MemoryBudget) -> Record:
    """Scenes stay text. Whoever looks decodes one at a time, so the budget leaves room for the heaviest."""
    if not {"scene", "steps"} <= parts.keys():
        raise UsageError("it lacks its scene or its steps")
    scene, outlines = parts.pop("scene"), decode_list(parts.pop("steps"), _StepOutline, MAX_STEPS, "steps")
    budget.keep(_STEP_BYTES * len(outlines))
    for part in (scene, *(step.changes for step in outlines)):
        if len(part) > _SMALL_SCENE:
            budget.borrow(len(part) + weigh(part))
    head = budget.decode(msgspec.json.encode(parts), RecordHead)
    all_replies = msgspec.json.encode([step.replies for step in outlines])
    replies = budget.decode(all_replies, list[list[Reply]], _REPLY_VALUE_BYTES)
    steps = [Step(step.turn, given, step.changes) for step, given in zip(outlines, replies, strict=True)]
    return Record(**head.head(), scene=scene, steps=steps)


def save(played: Played, directory: str | os.PathLike[str]) -> None:
    """Write the record, if there is one, and a log for each fault, and note their paths in the result."""
    data = None if played.stored is None else encode(played.stored)
    save_encoded(played.result, data, played.logs, directory)


def save_encoded(
    result: Result, data: bytes | None, logs: Mapping[int, str], directory: str | os.PathLike[str]
) -> None:
    game = result.game.replace(":", "-")  # Windows' disks, which WSL mounts, take no colon
    stem = f"{game}-{time.strftime('%Y%m%d-%H%M%S')}-{result.seed}"
    try:
        if data is not None:
            path = write_new(Path(directory, stem + SUFFIX), data)
            result.replay, stem = str(path), path.stem
        for seat, log in logs.items():
            result.players[seat].log = str(write_new(Path(directory, f"{stem}-seat{seat}.log"), log.encode()))
    except OSError as error:
        cause = "it is a file" if isinstance(error, FileExistsError) else error.strerror
        raise ArenaError(f"cannot write to the folder {directory}: {cause}") from None
