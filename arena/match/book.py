"""Starting positions that are taken from records. Many of them make a book."""

import os
import warnings
from collections.abc import Iterable, Sequence
from contextlib import suppress
from glob import glob
from hashlib import blake2b
from pathlib import Path

import msgspec
from msgspec import Raw, structs

from arena.errors import UsageError
from arena.games.record import Reply, Step, upgraded
from arena.games.registry import replay_suffixes
from arena.match.config import StartingPosition
from arena.match.records import SUFFIX, load
from arena.match.verify import is_finished

MAX_POSITIONS = 10_000
_NO_SCENE = Raw(b"{}")

Paths = str | os.PathLike[str] | Sequence[str | os.PathLike[str]]


class EndsEarlier(UsageError):
    """A record does not reach the turn that was asked for."""


def read_position(path: str | os.PathLike[str], turn: int) -> StartingPosition:
    record = upgraded(load(path))
    last_turn = record.steps[-1].turn if record.steps else 0
    if turn > last_turn + (not is_finished(record)):
        raise EndsEarlier(f"the record ends on turn {last_turn}")
    steps = [
        Step(
            step.turn, [Reply(each.seat, each.text, each.ms, each.fault) for each in step.replies], _NO_SCENE
        )
        for step in record.steps
        if step.turn < turn
    ]
    return StartingPosition(str(path), turn, structs.replace(record, scene=_NO_SCENE, steps=steps, stderr=[]))


def record_paths(book: Paths) -> list[str]:
    """The files that these name. Each is a record, a folder of them, or a glob."""
    found = []
    for name in map(str, [book] if isinstance(book, str | os.PathLike) else book):
        if os.path.isdir(name):
            files = (path for path in Path(name).rglob("*") if path.is_file())
            paths = [str(path) for path in files if path.suffix.lower() in (SUFFIX, *replay_suffixes())]
        else:
            paths = [name] if os.path.exists(name) else glob(name, recursive=True)
        if not paths:
            raise UsageError(
                f"there is no record in {name}" if os.path.isdir(name) else f"{name} was not found"
            )
        found += sorted(paths)
    if len(found) > MAX_POSITIONS:
        raise UsageError(f"a book takes up to {MAX_POSITIONS:,} records, not {len(found):,}")
    return list(dict.fromkeys(found))


def read_book(book: Paths, turn: int) -> list[StartingPosition]:
    """Each record at this turn, if every seat is still playing by then. They must be of one game."""
    positions, paths = [], record_paths(book)
    for path in paths:
        with suppress(EndsEarlier):
            record = (position := read_position(path, turn)).record
            replies = record.greetings + [reply for step in record.steps for reply in step.replies]
            if not any(reply.fault for reply in replies):
                positions.append(position)
    cause = f"end before turn {turn}, or have a fault by then"
    if not positions:
        raise UsageError(f"the book is empty: its {len(paths)} records {cause}")
    if len(games := sorted({position.record.result.game for position in positions})) > 1:
        raise UsageError(f"a book is of one game, and this has {' and '.join(games)}")
    if len(positions) < len(paths):
        warnings.warn(f"the book leaves out {len(paths) - len(positions)} records that {cause}", stacklevel=2)
    return positions


def digest(positions: Iterable[StartingPosition]) -> str:
    """Equal for books with the same positions, wherever their files are."""
    found = blake2b(digest_size=8)
    for position in positions:
        record = position.record
        moves = [[reply.text for reply in step.replies] for step in record.steps]
        found.update(msgspec.json.encode([record.result.seed, record.options, position.turn, moves]))
    return found.hexdigest()
