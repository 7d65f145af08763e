"""`arena tune`."""

from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from arena.cli.batch import fault_tally, interval, score_interval
from arena.cli.flag_group import FlagGroup
from arena.cli.options import BOT_HELP, MatchOptions
from arena.cli.output import print_table, repeats_note
from arena.cli.reports import export_report
from arena.cli.stored import (
    CycleOption,
    MeasureOption,
    ReportFile,
    StoredOptions,
    option_sets,
    report_stream,
    stored_run,
)
from arena.errors import UsageError
from arena.text import printable

if TYPE_CHECKING:
    from arena.tournament.tuning import Tuning


class SearchOptions(FlagGroup):
    param: Annotated[
        list[str] | None,
        Option(metavar="NAME=RANGE", help="0.1:2, 1:8 (whole numbers), 0.001:1:log or a,b,c. Repeatable."),
    ] = None
    by: MeasureOption = "wins"
    trials: Annotated[
        int | None,
        Option(metavar="N", help="Choices of values to try. Default: 20 a parameter, at least 200."),
    ] = None
    games: Annotated[int | None, Option(metavar="N", help="Matches for each trial.  [default: 4]")] = None
    confirm: Annotated[int, Option(metavar="N", help="Matches for the answer, on fresh seeds.")] = 200
    seats: Annotated[int, Option(metavar="N", help="Bots at a table; opponents take turns to fill it.")] = 2
    cycle: CycleOption = None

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
    report: ReportFile = None,
) -> None:
    """Find the parameters with which a bot does best against its opponents.

    Example: arena tune "./bot --greed {greed}" @miner --param greed=0.1:2
    """
    from arena.tournament.bot_file import read_bots
    from arena.tournament.export import check_suffix
    from arena.tournament.tuning import tune

    if report:
        check_suffix(report, [".json", ".html"])
    ranges = search.parameters()
    if stray := [word for word in opponents or () if any(f"{{{name}}}" in word for name in ranges)]:
        raise UsageError(
            f"{stray[0]} stands among the opponents: put the whole command to tune in quotes, first"
        )
    listed = read_bots(opponents or ())
    with stored_run("tune", match, stored) as keywords:
        keywords |= {name: getattr(search, name) for name in ("by", "seats", "trials", "games", "confirm")}
        keywords["option_sets"] = option_sets(search.cycle) or listed.option_sets
        tuning = tune(template, listed.bots, parameters=ranges, **keywords)
    with report_stream(match):
        _print_tuning(tuning)
    if report:
        export_report(report, tuning, tuning.db)


def _print_tuning(tuning: "Tuning") -> None:
    best, matches = tuning.best, sum(trial.matches for trial in tuning.trials)
    assert best is not None
    print(f"Seed {tuning.seed}. By {tuning.by}, from {len(tuning.trials)} trials and {matches:,} matches:\n")
    rows = [(name, text, best.values[name]) for name, text in tuning.parameters.items()]
    print_table(("Parameter", "Range", "Best"), rows, right=(2,))
    print(f"\nBest: {printable(best.command)}")
    print(
        f"Confirmed in {best.matches} matches on fresh seeds: it beat {interval(best.share, '.1%')} of its "
        f"opponents, by a margin of {score_interval(best.margin)} in score. "
        f"Faults: {fault_tally(best.faults)}."
    )
    if best.share.high is not None and best.share.high < 0.5:
        print("Even with these values, the bot is weaker than its opponents.")
    if best.repeats:
        print(repeats_note(best.matches, best.repeats))
