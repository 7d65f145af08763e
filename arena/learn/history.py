"""What every training run keeps beside its weights: a history to resume from, and a CSV log."""

import csv
import io
from collections.abc import Sequence
from pathlib import Path
from typing import Protocol, TypeVar

import msgspec

from arena.errors import UsageError
from arena.files import write_atomic


class RunLog(Protocol):
    rules_version: int

    @property
    def log(self) -> Sequence[msgspec.Struct]: ...


Kept = TypeVar("Kept", bound=RunLog)


def read_run_log(path: Path, text: str, kind: type[Kept], rules_version: int) -> Kept:
    """`text` is the JSON that the state file at `path` holds."""
    try:
        history = msgspec.json.decode(text, type=kind)
    except msgspec.DecodeError as error:
        raise UsageError(f"cannot resume from {path}: {error}") from None
    if history.rules_version != rules_version or not history.log:
        raise UsageError(f"cannot resume from {path}: it is not a run under these rules")
    return history


def write_log(path: Path, row: type[msgspec.Struct], history: RunLog) -> None:
    table = io.StringIO()
    csv.writer(table).writerows([row.__struct_fields__, *map(msgspec.structs.astuple, history.log)])
    write_atomic(path, table.getvalue().encode())
