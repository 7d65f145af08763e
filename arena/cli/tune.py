"""`arena tune`."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from arena.cli.batch import fault_tally, interval
from arena.cli.options import BOT_HELP, MatchOptions
from arena.cli.output import print_table, repeats_note
from arena.cli.stored import JsonReport, StoredOptions, report_stream, stored_run
from arena.errors import UsageError
from arena.text import printable

if TYPE_CHECKING:
    from arena.tournament.tuning import Trial, Tuning


@dataclass(frozen=True)
class SearchOptions:
    param: Annotated[
        list[str] | None,
        Option(metavar="NAME=RANGE", help="0.1:2, 1:8 (whole numbers), 0.001:1:log or a,b,c. Repeatable."),
    ] = None
    trials: Annotated[int, Option(metavar="N", help="Choices of values to try.")] = 40
    games: Annotated[int, Option(metavar="N", help="Matches for each trial.")] = 20
    confirm: Annotated[int, Option(metavar="N", help="Matches for the winner, on fresh seeds.")] = 200
    seats: Annotated[int, Option(metavar="N", help="Bots at a table; opponents take turns to fill it.")] = 2

    def parameters(self) -> dict[str, str]:
        ranges: dict[str, str] = {}
        for text in self.param or ():
            name, equals, values = text.partition("=")
            if not equals or name.strip() in ranges:
                raise UsageError(f"--param takes NAME=RANGE, once for each name, not {text!r}")
            ranges[name.strip()] = values
        return ranges


def command(
    template: Annotated[str, Argument(metavar="COMMAND", help="A BOT with a {NAME} for each parameter.")],
    search: SearchOptions,
    match: MatchOptions,
    stored: StoredOptions,
    opponents: Annotated[
        list[str] | None, Argument(metavar="OPPONENT...", help=BOT_HELP, show_default=False)
    ] = None,
    report: JsonReport = None,
) -> None:
    """Find the parameters with which a bot does best against its opponents.

    Example: arena tune "./bot --greed {greed}" @miner --param greed=0.1:2
    """
    from arena.tournament.export import check_suffix, export
    from arena.tournament.tuning import tune

    if report:
        check_suffix(report, [".json"])
    with stored_run("tune", match, stored) as keywords:
        keywords |= {name: getattr(search, name) for name in ("seats", "trials", "games", "confirm")}
        tuning = tune(template, opponents or (), parameters=search.parameters(), **keywords)
    with report_stream(match):
        _print_tuning(tuning)
    if report:
        export(report, tuning)


def _cells(trial: "Trial") -> list[object]:
    figures = interval(trial.share, ".1%"), interval(trial.score, ".1f"), fault_tally(trial.faults)
    return [*trial.values.values(), *figures]


def _print_tuning(tuning: "Tuning") -> None:
    best = tuning.best
    print(f"Seed {tuning.seed}. The play-off among the best of {len(tuning.trials)} trials:\n")
    header = (*best.values, "Opponents beaten", "Mean score", "Faults")
    print_table(header, list(map(_cells, tuning.finalists)), right=range(len(header) - 1))
    print(f"\nBest: {printable(best.command)}")
    print(
        f"Confirmed in {best.matches} matches on fresh seeds: it beat {interval(best.share, '.1%')} of its "
        f"opponents, with a mean score of {interval(best.score, '.1f')}. Faults: {fault_tally(best.faults)}."
    )
    if best.repeats:
        print(repeats_note(best.matches, best.repeats))
