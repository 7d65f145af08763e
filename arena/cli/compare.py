"""`arena compare`."""

from dataclasses import dataclass
from typing import Annotated, Any

import typer
from typer import Argument, Option

from arena.cli.batch import fault_tally, interval
from arena.cli.options import BOT_HELP, MatchOptions
from arena.cli.output import repeats_note
from arena.cli.progress import Progress
from arena.cli.stored import JsonReport, StoredOptions, report_stream, stored_run
from arena.stats.sprt import Sprt
from arena.text import printable
from arena.tournament.comparison import DEFAULT_SPRT, MAX_GAMES, Comparison, compare
from arena.tournament.export import check_suffix, export


@dataclass(frozen=True)
class SprtOptions:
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
    match: MatchOptions,
    stored: StoredOptions,
    games: Annotated[int, Option(metavar="N", help="The most matches to play.")] = MAX_GAMES,
    seats: Annotated[int, Option(metavar="N", help="4 plays two against two.")] = 2,
    play_on: Annotated[
        bool, Option("--play-on", help="Go on though the bots make the same moves, or games repeat.")
    ] = False,
    report: JsonReport = None,
) -> None:
    """Is NEW better than OLD? Exit status: 0 better, 3 not better, 4 undecided.

    Example: arena compare ./new ./old --width 32 --height 32
    """
    if report:
        check_suffix(report, [".json"])
    sprt, progress = test.sprt(), Progress()

    def show(llr: float) -> None:
        progress.note = f"at most; LLR {llr:.2f} (stops at {sprt.lower:.2f} or {sprt.upper:.2f})"

    with stored_run("compare", match, stored, progress) as keywords:
        comparison = compare(
            new, old, seats=seats, games=games, sprt=sprt, play_on=play_on, on_llr=show, **keywords
        )
    with report_stream(match):
        _print_comparison(comparison)
    if report:
        export(report, comparison)
    raise typer.Exit(comparison.exit_status)


def _print_comparison(found: Comparison) -> None:
    sprt, strength = found.sprt, found.strength
    facts = {
        "Games": f"{found.wins} won, {found.draws} drawn, {found.losses} lost ({strength.score:.1%})",
        "Pairs": f"{', '.join(map(str, found.pairs))} with 0, 1/2, 1, 3/2, 2 points",
        "Elo": interval(strength.elo, ".1f"),
        "Normalised Elo": interval(strength.normalised_elo, ".1f"),
        "Superiority": f"{strength.superiority:.1%} likely",
        "LLR": f"{found.llr:.2f} (stops at {sprt.lower:.2f} or {sprt.upper:.2f}; "
        f"{sprt.model} Elo {sprt.elo0:g} against {sprt.elo1:g})",
        "Faults of NEW": fault_tally(found.new.faults),
        "Faults of OLD": fault_tally(found.old.faults),
    }
    if found.repeats:
        facts["Repeats"] = repeats_note(found.wins + found.draws + found.losses, found.repeats)
    if found.unscored_pairs:
        facts["Unscored pairs"] = str(found.unscored_pairs)
    print(
        printable(f"{found.new.name} against {found.old.name}, seed {found.seed}. Intervals are 95%."),
        end="\n\n",
    )
    for label, fact in facts.items():
        print(f"{label:<16}{fact}")
    colour = {"better": "green", "not better": "red"}.get(found.verdict, "yellow")
    typer.secho("\n" + printable(found.explanation), fg=colour, bold=True)
    if found.verdict == "undecided" and found.repeats < sum(found.pairs):
        print(printable(f"To go on, run it again with --db {found.db} and a larger --games."))
