"""What `tournament`, `league`, `compare` and `tune` share: the database, and the way back into it."""

import shlex
import sys
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, redirect_stdout
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Option

from arena.cli.batch import WorkOptions, keywords, match_lines
from arena.cli.flag_group import FlagGroup
from arena.cli.options import MatchOptions, key_values
from arena.cli.output import remark
from arena.cli.progress import Progress
from arena.errors import UsageError

if TYPE_CHECKING:
    from arena.store.database import Entry


class StoredOptions(WorkOptions):
    db: Annotated[
        Path | None, Option(metavar="FILE", help="The SQLite file to begin or resume. Default: a new one.")
    ] = None


CycleOption = Annotated[
    list[str] | None,
    Option(metavar="KEY=VALUE,...", help="An option set; the tables go through the sets. Repeatable."),
]


def option_sets(cycle: list[str] | None) -> list[dict[str, str]]:
    return [key_values(list(filter(str.strip, each.split(","))), "--cycle") for each in cycle or ()]


class TableOptions(FlagGroup):
    seats: Annotated[str, Option(metavar="N,...", help="Bots at a table; 2,4 mixes two sizes.")] = "2"
    cycle: CycleOption = None

    def keywords(self, listed_sets: Sequence[dict[str, Any]] = ()) -> dict[str, Any]:
        """As the library takes them. `--cycle` replaces the option sets of a file of bots."""
        return {"seats": self.seats, "option_sets": option_sets(self.cycle) or listed_sets}


MeasureOption = Annotated[
    str, Option("--by", metavar="NAME", help="What counts: wins, or the margin in score.")
]
ReportFile = Annotated[
    Path | None,
    Option("--export", metavar="FILE", help="Write the report to a .json, or its pages to an .html."),
]


@contextmanager
def stored_run(
    kind: str, match: MatchOptions, stored: StoredOptions, progress: Progress | None = None
) -> Iterator[dict[str, Any]]:
    """The library's keywords for a run that shows its progress and says how to resume it."""
    from arena.tournament.run import new_database

    db = stored.db or new_database(kind)
    arguments = sys.argv[1:] if stored.db else [sys.argv[1], "--db", str(db), *sys.argv[2:]]
    resume = f"To resume: arena {shlex.join(arguments)}"
    bar = progress or Progress()
    announced = False

    def on_progress(done: int, total: int) -> None:
        nonlocal announced
        if not announced:
            announced = True
            remark(f"Resuming {db} after {done:,} matches." if done else f"Results go to {db}. {resume}")
        bar(done, total)

    with match_lines(match.json, bar) as print_line:

        def on_result(entry: "Entry") -> None:
            assert print_line is not None
            print_line(entry.result)

        callbacks = {"on_progress": on_progress, "on_result": on_result if print_line else None}
        try:
            with bar:
                yield {**keywords(match, stored), "db": db, **callbacks}
        except BaseException as error:
            if announced and not isinstance(error, UsageError):
                remark(f"Stopped; every finished match is in {db}. {resume}")
            raise


def report_stream(match: MatchOptions) -> AbstractContextManager[object]:
    """With --json, stdout holds a line a match and nothing else, so a report goes to stderr."""
    return redirect_stdout(sys.stderr if match.json else sys.stdout)
