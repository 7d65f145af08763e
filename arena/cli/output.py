"""Printing: results to stdout, everything else to stderr, and colour only on a terminal."""

import sys
from collections.abc import Collection, Mapping, Sequence

import msgspec
import typer

from arena.games.interface import Fault
from arena.games.record import Result
from arena.text import counted, printable

_STDERR_LINES, _STDERR_COLUMNS = 6, 200


def complain(message: str) -> None:
    """Print an error."""
    typer.echo(typer.style("error: ", fg="red", bold=True) + printable(message, keep="\n\t"), err=True)


def remark(message: str) -> None:
    """Print a line that is not a result."""
    typer.echo(printable(message, keep="\n\t"), err=True)


def print_json(value: object) -> None:
    sys.stdout.buffer.write(msgspec.json.encode(value) + b"\n")
    sys.stdout.buffer.flush()


def print_table(header: Sequence[str], rows: Sequence[Sequence[object]], right: Collection[int] = ()) -> None:
    """Print rows in aligned columns.

    `right` lists the columns that are aligned to the right. Cells may hold text from a bot.
    """
    cells = [list(header), *([printable(str(cell)) for cell in row] for row in rows)]
    widths = [max(map(_width, column)) for column in zip(*cells, strict=True)]
    for index, row in enumerate(cells):
        gaps = [" " * (width - _width(cell)) for width, cell in zip(widths, row, strict=True)]
        padded = (gaps[n] + cell if n in right else cell + gaps[n] for n, cell in enumerate(row))
        typer.secho("  ".join(padded).rstrip(), bold=True if index == 0 else None)


def _width(text: str) -> int:
    """The columns that it takes in a terminal."""
    if text.isascii():
        return len(text)
    from rich.cells import cell_len

    return cell_len(text)


def describe_fault(fault: Fault) -> str:
    # Turn 0 is no turn: the bot had not started, or an outside referee did not say when it failed.
    when = f" on turn {fault.turn}" if fault.turn else ""
    return f"{fault.kind}{when}: {fault.detail}"


def repeats_note(matches: int, repeats: int) -> str:
    return f"The {matches:,} matches held {matches - repeats:,} distinct games. Intervals count each once."


def print_result(result: Result, stderr: Mapping[int, Sequence[str]]) -> None:
    """Print a match's result as a table, and its faults. `stderr` has the lines of each seat with a fault."""
    length = f", {counted(result.turns, 'turn')}" if result.turns else ""  # an outside referee need not say
    typer.echo(f"{result.game}, seed {result.seed}{length}\n")
    rows = [
        (
            p.rank,
            p.seat,
            p.name,
            round(p.score, 4),
            *(f"{ms:.2f}" for ms in (p.time_ms.mean, p.time_ms.max)),
            p.command,
        )
        if p.time_ms
        else (p.rank, p.seat, p.name, round(p.score, 4), "", "", p.command)
        for p in sorted(result.players, key=lambda player: player.rank)
    ]
    print_table(
        ("Rank", "Seat", "Name", "Score", "Mean ms", "Max ms", "Command"), rows, right=(0, 1, 3, 4, 5)
    )
    for player in result.players:
        if player.fault:
            typer.secho(printable(f"Seat {player.seat}: {describe_fault(player.fault)}"), fg="red")
        for line in stderr.get(player.seat, ())[-_STDERR_LINES:]:
            typer.echo(f"  stderr | {printable(line.expandtabs()[:_STDERR_COLUMNS])}")
        if player.log:
            typer.echo(printable(f"  log: {player.log}"))
    if result.replay:
        typer.echo(printable(f"Record: {result.replay}"))
