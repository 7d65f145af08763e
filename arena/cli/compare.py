"""`arena compare`."""

from typing import Annotated, Any

import typer
from typer import Argument, Option

from arena.cli.batch import fault_tally, interval, print_slowest_turns, score_interval
from arena.cli.flag_group import FlagGroup
from arena.cli.options import BOT_HELP, MatchOptions
from arena.cli.output import repeats_note
from arena.cli.progress import Progress
from arena.cli.reports import export_report, print_losses, print_metrics
from arena.cli.stored import MeasureOption, ReportFile, StoredOptions, TableOptions, report_stream, stored_run
from arena.stats.sprt import Sprt
from arena.text import printable
from arena.tournament.bot_file import read_bots
from arena.tournament.comparison import DEFAULT_SPRT, MAX_GAMES, Comparison, compare
from arena.tournament.export import check_suffix


class SprtOptions(FlagGroup):
    elo0: Annotated[float, Option(metavar="ELO", help="The gain that counts as none.")] = DEFAULT_SPRT.elo0
    elo1: Annotated[float, Option(metavar="ELO", help="The gain to detect. Half takes 4x the games.")] = (
        DEFAULT_SPRT.elo1
    )
    alpha: Annotated[float, Option(metavar="P", help="The chance of a false 'better'.")] = DEFAULT_SPRT.alpha
    beta: Annotated[float, Option(metavar="P", help="The chance of missing a gain of elo1.")] = (
        DEFAULT_SPRT.beta
    )
    model: Annotated[str, Option(metavar="NAME", help="The kind of Elo: normalised or logistic.")] = (
        DEFAULT_SPRT.model
    )

    def sprt(self) -> Sprt:
        model: Any = self.model.strip().lower().replace("normalized", "normalised")
        return Sprt(self.elo0, self.elo1, self.alpha, self.beta, model)


def command(
    new: Annotated[str, Argument(metavar="NEW", help=BOT_HELP)],
    old: Annotated[str, Argument(metavar="OLD", help="The bot to beat.")],
    test: SprtOptions,
    tables: TableOptions,
    match: MatchOptions,
    stored: StoredOptions,
    against: Annotated[
        list[str] | None,
        Option(metavar="BOT...", help="Play each against these, not the other. A FILE.toml lists several."),
    ] = None,
    by: MeasureOption = "wins",
    games: Annotated[int, Option(metavar="N", help="The most matches to play.")] = MAX_GAMES,
    play_on: Annotated[
        bool, Option("--play-on", help="Go on though the bots make the same moves, or games repeat.")
    ] = False,
    report: ReportFile = None,
) -> None:
    """Is NEW better than OLD? Exit status: 0 better, 3 not better, 4 undecided.

    Example: arena compare ./new ./old --width 32 --height 32
    """
    if report:
        check_suffix(report, [".json", ".html"])
    sprt, progress, field = test.sprt(), Progress(), read_bots(against or ())

    def show(llr: float) -> None:
        progress.note = f"at most; LLR {llr:.2f} (stops at {sprt.lower:.2f} or {sprt.upper:.2f})"

    with stored_run("compare", match, stored, progress) as keywords:
        keywords |= tables.keywords(field.option_sets) | {"by": by, "games": games, "play_on": play_on}
        comparison = compare(new, old, against=field.bots, sprt=sprt, on_llr=show, **keywords)
    with report_stream(match):
        _print_comparison(comparison)
    if report:
        export_report(report, comparison, comparison.db)
    raise typer.Exit(comparison.exit_status)


def _print_comparison(found: Comparison) -> None:
    sides = found.new, found.old
    print(printable(f"{found.question} Seed {found.seed}. Intervals are 95%."), end="\n\n")
    for label, fact in _facts(found).items():
        print(f"{label:<16}{fact}")
    print_metrics({side.name: side.metrics for side in sides})
    print_slowest_turns({side.name: side.slowest_turn for side in sides})
    print_losses({found.new.name: found.worst_losses})
    colour = {"better": "green", "not better": "red"}.get(found.verdict, "yellow")
    typer.secho("\n" + printable(found.explanation), fg=colour, bold=True)
    if found.verdict == "undecided" and 2 * found.repeats < found.matches:
        print(printable(f"To go on, run it again with --db {found.db} and a larger --games."))


def _facts(found: Comparison) -> dict[str, str]:
    sprt, strength = found.sprt, found.strength
    if found.against:
        facts = {
            "Pairs": f"NEW placed better in {found.wins}, level in {found.draws}, worse in {found.losses}"
        }
    else:
        facts = {
            "Games": f"{found.wins} won, {found.draws} drawn, {found.losses} lost ({strength.score:.1%})",
            "Pairs": f"{', '.join(map(str, found.pairs))} with 0, 1/2, 1, 3/2, 2 points",
            "Elo": interval(strength.elo, ".1f"),
        }
    if found.against and found.by == "wins":
        facts["Gain"] = f"{interval(found.margin, '.1%')} of the opponents beaten"
    else:
        facts["Score margin"] = f"{score_interval(found.margin)} a game"
    facts |= {
        "Normalised Elo": f"{interval(strength.normalised_elo, '.1f')}, by {found.by}",
        "Superiority": f"{strength.superiority:.1%} likely",
        "LLR": f"{found.llr:.2f} (stops at {sprt.lower:.2f} or {sprt.upper:.2f}; "
        f"{sprt.model} Elo {sprt.elo0:g} against {sprt.elo1:g})",
        "Faults of NEW": fault_tally(found.new.faults),
        "Faults of OLD": fault_tally(found.old.faults),
    }
    if found.repeats:
        facts["Repeats"] = repeats_note(found.matches, found.repeats)
    if found.unscored_pairs:
        facts["Unscored pairs"] = str(found.unscored_pairs)
    return facts
