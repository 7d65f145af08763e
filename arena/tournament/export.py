"""Reports and stored matches as JSON and CSV."""

import csv
import io
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import msgspec
from msgspec.structs import astuple

from arena.errors import UsageError
from arena.files import write_atomic
from arena.store.database import Store
from arena.store.selection import Selection

if TYPE_CHECKING:
    from arena.tournament.leaderboard import Leaderboard

Rows = Iterable[Sequence[object]]


def check_suffix(path: Path, suffixes: Sequence[str] = (".json", ".csv")) -> None:
    if path.suffix.lower() not in suffixes:
        raise UsageError(f"cannot export to {path}: its name must end in {' or '.join(suffixes)}")


def to_csv(rows: Rows) -> bytes:
    """Text that a spreadsheet would take for a formula gets an apostrophe in front."""
    text = io.StringIO()
    csv.writer(text).writerows(
        [inert(cell) if isinstance(cell, str) else cell for cell in row] for row in rows
    )
    return text.getvalue().encode()


def inert(text: str) -> str:
    is_formula = text.lstrip().startswith(("=", "+", "-", "@")) or text.startswith(("\t", "\r"))
    return f"'{text}" if is_formula else text


def leaderboard_rows(board: "Leaderboard") -> Iterator[Sequence[object]]:
    estimates = [f"{name}{end}" for name in ("elo", "openskill") for end in ("", "_low", "_high")]
    totals = ["matches", "wins", "draws", "mean_rank", "mean_score"]
    metrics = sorted({name for rating in board.ratings for name in rating.metrics})
    yield ["place", "name", "command", *estimates, *totals, "faults", "repeats", *_metric_header(metrics)]
    for place, rating in enumerate(board.ratings, 1):
        figures = [
            round(x, 3) for part in (rating.elo, rating.openskill, rating.total) for x in astuple(part)
        ]
        figures += [sum(rating.faults.values()), rating.repeats, *_metric_cells(metrics, rating.metrics)]
        yield [place, rating.name, rating.command, *figures]


def match_rows(store: Store, selection: Selection) -> Iterator[Sequence[object]]:
    """A row a seat. The figures of a match that went unscored are empty."""
    query = "SELECT DISTINCT key FROM seats, json_each(metrics) ORDER BY key"
    metrics = [name for (name,) in store.connection.execute(query)]
    header = [
        "match",
        "seed",
        "options",
        "turns",
        "replay",
        "unscored",
        "seat",
        "bot",
        "rank",
        "score",
        "fault",
    ]
    header += ["mean_ms", "max_ms", "slowest_turn", "cpu_seconds", "peak_memory_mb", *_metric_header(metrics)]
    yield header
    names = {entrant.id: entrant.name for entrant in store.entrants()}
    label = store.option_label()
    for entry in store.walk(selection):
        result = entry.result
        common = [
            entry.number,
            result.seed,
            label(entry.options),
            result.turns,
            result.replay,
            entry.unscored,
        ]
        for seat, id in enumerate(entry.lineup):
            row = [*common, seat, names[id]]
            if result.players:
                player = result.players[seat]
                row += [player.rank, player.score, player.fault and player.fault.kind]
                row += astuple(player.time_ms) if player.time_ms else [None] * 3
                row += [player.cpu_seconds, player.peak_memory_mb, *_metric_cells(metrics, player.metrics)]
            yield row + [None] * (len(header) - len(row))


def _metric_header(names: list[str]) -> list[str]:
    return [f"{name}.{part}" for name in names for part in ("mean", "last")]


def _metric_cells(names: list[str], metrics: Mapping[str, object]) -> list[float | None]:
    return [getattr(metrics.get(name), part, None) for name in names for part in ("mean", "last")]


def export(path: Path, value: object, rows: Rows = ()) -> None:
    """Write `rows` to a name that ends in .csv, and `value` to one that ends in .json."""
    check_suffix(path)
    is_csv = path.suffix.lower() == ".csv"
    write_atomic(path, to_csv(rows) if is_csv else msgspec.json.format(msgspec.json.encode(value)) + b"\n")


def export_matches(path: Path, store: Store, selection: Selection) -> None:
    entries = list(store.walk(selection)) if path.suffix.lower() == ".json" else None
    export(path, entries, match_rows(store, selection))
