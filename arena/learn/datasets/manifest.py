"""The file that says what a dataset holds. Readers of Parquet folders pass over names that start with `_`."""

from pathlib import Path
from typing import Any

import msgspec

from arena.errors import UsageError
from arena.files import read_text, write_atomic
from arena.learn.datasets.rows import Column

FILE_NAME = "_dataset.json"
VERSION = 1
_DATA_SUFFIXES = (".parquet", ".csv.gz", ".json")


class _Header(msgspec.Struct):
    version: int


class DatasetManifest(msgspec.Struct):
    """What all games of a dataset have in common."""

    format: str
    game: str
    rules_version: int
    options: dict[str, Any]
    columns: list[Column]
    version: int = VERSION


def write_manifest(folder: Path, manifest: DatasetManifest) -> None:
    write_atomic(folder / FILE_NAME, msgspec.json.format(msgspec.json.encode(manifest), indent=1) + b"\n")


def check_folder(folder: Path) -> DatasetManifest | None:
    """The manifest, or None where a dataset may be started: also after a run that failed before any row."""
    path = folder / FILE_NAME
    data = next(
        (each for each in folder.iterdir() if each != path and each.name.endswith(_DATA_SUFFIXES)), None
    )
    if not path.exists():
        if data:
            raise UsageError(f"{folder} holds {data.name}, but no Arena dataset: choose another folder")
        return None
    text = read_text(path)
    try:
        version = msgspec.json.decode(text, type=_Header).version
        if version != VERSION:
            raise UsageError(f"{path} has version {version}, and this Arena writes {VERSION}: upgrade it")
        manifest = msgspec.json.decode(text, type=DatasetManifest)
    except (msgspec.DecodeError, RecursionError) as error:
        raise UsageError(f"{path} is damaged: {error}") from None
    return manifest if data else None


def require_match(folder: Path, there: DatasetManifest, wanted: DatasetManifest) -> None:
    if difference := _difference(there, wanted):
        raise UsageError(f"cannot add to the dataset in {folder}: {difference}")


def _difference(there: DatasetManifest, wanted: DatasetManifest) -> str | None:
    if there.game == wanted.game and there.rules_version != wanted.rules_version:
        return f"{there.game} has changed since, and has another rules version: choose another folder"
    old, new = ({"format": each.format, "game": each.game, **each.options} for each in (there, wanted))
    for name in old | new:
        if old.get(name) != new.get(name):
            return f"its {name} is {old.get(name)}, not {new.get(name)}"
    if there.columns == wanted.columns:
        return None
    has, wants = ([name for c in each.columns for name in c.names or (c.name,)] for each in (there, wanted))
    odd = [f"it has {name}" for name in has if name not in wants]
    odd += [f"it lacks {name}" for name in wants if name not in has]
    hint = f" ({odd[0]})" if odd else ""
    return f"its columns differ{hint}: the number of seats and --include-board-tensor decide them"
