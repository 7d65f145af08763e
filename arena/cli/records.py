"""`arena verify` and `arena export`."""

import sys
from collections.abc import Callable
from pathlib import Path
from typing import Annotated

import typer

from arena.cli.dataset import RowOptions, export_rows
from arena.cli.output import complain
from arena.errors import ArenaError, UsageError
from arena.files import write_atomic, write_new
from arena.games import interface
from arena.games.record import Record
from arena.games.registry import find_game, is_at_hand, open_game, unknown
from arena.match.records import load
from arena.match.verify import is_finished
from arena.match.verify import verify as find_difference
from arena.text import counted, printable

_DATASET_FORMATS = ("parquet", "csv")

RecordPaths = Annotated[list[Path], typer.Argument(metavar="RECORD...", show_default=False)]
GameFile = Annotated[
    str | None,
    typer.Option("--game", metavar="FILE", help="The game's Python file, if it is not an installed game."),
]


def verify(records: RecordPaths, game: GameFile = None) -> None:
    """Play records again, and say where one differs. The exit status is then 1.

    Example: arena verify replays/*.arena
    """
    if game:
        open_game(game)
    _for_each(records, _print_verdict)


def _print_verdict(path: Path, record: Record) -> int:
    difference = find_difference(record)
    verdict = f"differs {difference}" if difference else f"verified, {counted(record.result.turns, 'turn')}"
    verdict += "" if is_finished(record) else " of an unfinished match"
    typer.echo(printable(f"{path}: {verdict}"))
    return int(difference is not None)


def _for_each(paths: list[Path], job: Callable[[Path, Record], int]) -> None:
    """Do a job with each record, and exit with the worst status. One bad file does not stop the rest."""
    status = 0
    for path in paths:
        try:
            status = max(status, job(path, load(path)))
        except UsageError as error:
            complain(str(error) if len(paths) == 1 or str(path) in str(error) else f"{path}: {error}")
            status = error.exit_status
    raise typer.Exit(status)


def _exporter(record: Record, name: str) -> Callable[[Record], bytes]:
    game = record.result.game
    formats = {
        "json": "msgspec.json:encode",
        "html": "arena.viewer:export_html",
        **(find_game(game).exporters if is_at_hand(game) else {}),
    }
    if name not in formats:
        raise unknown(f"format for a {game} record called", name, [*formats, *_DATASET_FORMATS])
    return interface.load(formats[name])


def export(
    records: RecordPaths,
    rows: RowOptions,
    format_name: Annotated[
        str | None,
        typer.Option(
            "--format",
            metavar="NAME",
            help="json, html, a game's own such as hlt, or a dataset: parquet, csv.",
        ),
    ] = None,
    target: Annotated[
        str | None,
        typer.Option("--output", "-o", metavar="PATH", help="A file, a folder, or - for stdout."),
    ] = None,
    game: GameFile = None,
) -> None:
    """Convert records. Without --output, each new file lies beside its record.

    With --format parquet or csv, or with --output-format, the games go into the dataset in --output DIR.

    Example: arena export replays/match.arena --format html
    """
    if game:
        open_game(game)
    output = None if target is None else Path(target)
    name = (format_name or (output.suffix[1:] if output else "") or "json").lower()
    if rows != RowOptions() or name in _DATASET_FORMATS:
        if format_name and rows.output_format:
            raise UsageError("give --format or --output-format, not both")
        if format_name and name not in _DATASET_FORMATS:
            raise UsageError(
                f"--include-board-tensor is for a dataset, and --format {name} converts the record"
            )
        chosen = rows.output_format or (name if name in _DATASET_FORMATS else None)
        return export_rows(records, output, rows.replace(output_format=chosen))
    folder = output if target is not None and _is_folder(target, len(records)) else None

    def convert(path: Path, record: Record) -> int:
        data = _exporter(record, name)(record)
        if target == "-":
            sys.stdout.buffer.write(data + b"\n" if name == "json" else data)
        else:
            typer.echo(printable(str(_write(data, path, name, folder, output))))
        return 0

    _for_each(records, convert)


def _is_folder(target: str, records: int) -> bool:
    """Whether --output names a folder. It must, for several records."""
    if target.endswith("/") or Path(target).is_dir():
        return True
    if records == 1 or target == "-":
        return False
    if Path(target).exists():
        raise UsageError(f"--output {target} is one file, and {records} records were given: name a folder")
    return True


def _write(data: bytes, source: Path, suffix: str, folder: Path | None, output: Path | None) -> Path:
    try:
        if folder or output is None:
            return write_new((folder or source.parent) / f"{source.stem}.{suffix}", data)
        if output.exists() and output.samefile(source):
            raise UsageError(f"--output {output} is the record itself")
        write_atomic(output, data)
    except OSError as error:
        raise ArenaError(f"cannot write to {output or source.parent}: {error.strerror}") from None
    return output
