"""The dataset flags of `arena run` and `arena export`. Every `arena run` imports this, so it stays light."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

from arena.cli.flag_group import FlagGroup
from arena.cli.output import complain, remark
from arena.cli.progress import Progress
from arena.errors import UsageError
from arena.match.records import load
from arena.match.verify import is_finished
from arena.text import counted

if TYPE_CHECKING:
    from arena.learn.datasets import Dataset


class RowOptions(FlagGroup):
    output_format: Annotated[
        str | None, Option(metavar="NAME", help="The dataset's format: parquet, csv or json.")
    ] = None
    include_board_tensor: Annotated[
        bool, Option("--include-board-tensor", help="Add the board as a tensor to each row of the dataset.")
    ] = False


class DatasetOptions(RowOptions):
    output: Annotated[
        Path | None,
        Option("--output", "-o", metavar="DIR", help="Add the games to a dataset; Parquet by default."),
    ] = None


@contextmanager
def open_dataset(folder: Path | None, rows: RowOptions) -> Iterator["Dataset"]:
    if folder is None or str(folder) == "-":
        raise UsageError("a dataset needs a folder: give --output DIR")
    from arena.learn.datasets import FORMATS, Dataset

    suffix = folder.suffix[1:].lower()
    name = rows.output_format or (suffix if suffix in FORMATS else "parquet")
    with Dataset(folder, name, board_tensor=rows.include_board_tensor) as dataset:
        yield dataset
    skipped = f"; {dataset.skipped:,} already there" if dataset.skipped else ""
    games = counted(dataset.games, "game")
    remark(f"Dataset {folder}: {dataset.rows:,} rows added from {games}{skipped}")


def export_rows(paths: Sequence[Path], folder: Path | None, rows: RowOptions) -> None:
    """One bad file among thousands does not hold up the rest."""
    refused = 0
    with open_dataset(folder, rows) as dataset, Progress() as progress:
        for done, path in enumerate(paths):
            progress(done, len(paths))
            try:
                if not is_finished(record := load(path)):
                    raise UsageError("the match is unfinished, so it has no result to learn from")
                dataset.add(record)
            except UsageError as error:
                refused += 1
                progress.clear()
                complain(str(error) if str(path) in str(error) else f"{path}: {error}")
    if refused:
        raise UsageError(f"{refused:,} of {len(paths):,} records were left out")
