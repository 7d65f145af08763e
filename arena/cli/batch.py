"""`arena run --games N`, and the flags of every command that plays many matches.

Every `arena run` imports this, so what only a batch needs is imported inside the functions.
"""

import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, redirect_stdout
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import msgspec
from typer import Option

from arena.cli.flag_group import FlagGroup
from arena.cli.options import MatchOptions
from arena.cli.output import print_table, remark, repeats_note
from arena.cli.progress import Progress
from arena.games.record import Result, Timing
from arena.text import counted

if TYPE_CHECKING:
    from arena.stats.intervals import Estimate
    from arena.tournament.batch import Extractor
    from arena.tournament.summary import SlowTurn, Summary


class WorkOptions(FlagGroup):
    jobs: Annotated[
        int | None,
        Option("--jobs", "-j", metavar="J", help="Matches at once. Default: a core for each thinking bot."),
    ] = None
    pin: Annotated[bool, Option("--pin", help="Give each job, with its bots, cores of its own.")] = False
    cluster: Annotated[
        str | None, Option(metavar="ADDRESS", help="Play on the workers of this Dask scheduler.")
    ] = None
    disk_budget: Annotated[
        float | None, Option(metavar="MB", help="Room for a run's records, faults first.  [default: 1024]")
    ] = None
    code: Annotated[Path | None, Option(metavar="FILE", help="A Python file of hooks and players.")] = None
    book: Annotated[
        list[Path] | None,
        Option(
            "--from", metavar="RECORDS", help="Start from a record, or each in a folder or glob. Repeatable."
        ),
    ] = None
    turn: Annotated[
        int | None, Option(metavar="T", min=1, help="With --from: the first turn that the bots play.")
    ] = None


class BatchOptions(WorkOptions):
    games: Annotated[
        int | None, Option(metavar="N", help="Play N matches, seats rotated, and print a summary.")
    ] = None


def keywords(match: MatchOptions, work: WorkOptions) -> dict[str, Any]:
    """The flags, as the library's functions take them."""
    return {
        **match.config_keywords,
        "seed": match.seed,
        "replay_directory": match.replay_directory,
        "keep_records": not match.no_replay,
        **{name: value for name in WorkOptions.__annotations__ if (value := getattr(work, name)) is not None},
    }


@contextmanager
def match_lines(wanted: bool, progress: Progress) -> Iterator[Callable[[Result], None] | None]:
    """For --json: a function that prints a match's line. Whatever else is printed goes to stderr."""
    if not wanted:
        yield None
        return
    stdout, encode = sys.stdout.buffer, msgspec.json.Encoder().encode

    def print_line(result: Result) -> None:
        progress.clear()
        stdout.write(
            encode(result if result.players else {**msgspec.to_builtins(result), "unscored": True}) + b"\n"
        )
        stdout.flush()

    with redirect_stdout(sys.stderr):
        yield print_line


def play_batch(
    bots: Sequence[str], match: MatchOptions, batch: BatchOptions, extractors: Sequence["Extractor"] = ()
) -> None:
    from arena.tournament.batch import Interrupted, run_batch

    assert batch.games is not None
    progress = Progress()
    with match_lines(match.json, progress) as print_line:
        try:
            with progress:
                summary = run_batch(
                    bots,
                    games=batch.games,
                    extractors=extractors,
                    on_result=print_line,
                    on_progress=progress,
                    **keywords(match, batch),
                )
        except Interrupted as interrupted:
            if interrupted.summary.matches:
                _print_summary(interrupted.summary)
            raise
        _print_summary(summary)


def interval(estimate: "Estimate | None", style: str) -> str:
    """Such as `1.52 (1.40 to 1.64)`."""
    if estimate is None:
        return "no finite estimate"
    if estimate.low is None and estimate.high is None:
        return f"{estimate.value:z{style}}"
    low, high = ("?" if end is None else f"{end:z{style}}" for end in (estimate.low, estimate.high))
    return f"{estimate.value:z{style}} ({low} to {high})"


def score_interval(estimate: "Estimate") -> str:
    return interval(estimate, f",.{estimate.decimals}f")


def fault_tally(faults: Mapping[str, int]) -> str:
    return ", ".join(f"{count} {kind}" for kind, count in sorted(faults.items())) or "none"


def print_slowest_turns(by_bot: Mapping[str, "SlowTurn | None"]) -> None:
    rows = [
        (bot, f"{slow.ms:.2f}", slow.match, slow.seed, slow.seat, slow.turn or "", slow.replay or "")
        for bot, slow in by_bot.items()
        if slow and slow.ms >= 1
    ]
    if rows:
        print("\nSlowest turns")
        print_table(("Bot", "ms", "Match", "Seed", "Seat", "Turn", "Record"), rows, right=range(1, 6))


def _timing(timing: Timing) -> str:
    return f"{f'{timing.mean:.3f}' if timing.mean >= 0.001 else '<0.001'} (max {timing.max:.2f})"


def _print_summary(summary: "Summary") -> None:
    played = f"{counted(summary.matches, 'match', 'matches')} on {counted(summary.seeds, 'seed')}"
    length = f"{summary.mean_turns:.0f} turns on average, " if summary.mean_turns else ""
    rate = f"{summary.matches / summary.seconds:,.1f} a second"
    print(f"{summary.game}, seed {summary.seed}: {played}, {length}{rate}\n")
    rows = [
        (
            *(bot.name, bot.wins, bot.draws, interval(bot.win_rate, ".1%"), interval(bot.rank, ".2f")),
            score_interval(bot.score),
            _timing(bot.time_ms) if bot.time_ms else "",
            fault_tally(bot.faults),
        )
        for bot in summary.bots
    ]
    header = ("Bot", "Wins", "Draws", "Win rate", "Mean rank", "Mean score", "ms a turn", "Faults")
    print_table(header, rows, right=range(1, 7))
    if metrics := [
        (bot.name, name, f"{mean:.6g}", f"{bot.last_metrics[name]:.6g}")
        for bot in summary.bots
        for name, mean in bot.metrics.items()
    ]:
        print()
        print_table(("Bot", "Metric", "Mean", "At the end"), metrics, right=(2, 3))
    print_slowest_turns({bot.name: bot.slowest_turn for bot in summary.bots})
    print(
        "\nIntervals are 95%, with the seed as the sample."
        if summary.seeds > 1
        else "\nOne seed gives no interval."
    )
    if summary.repeats:
        print(repeats_note(summary.matches, summary.repeats))
    if summary.unscored:
        print(f"Unscored: {summary.unscored}. Three times over, a worker died or the machine was overloaded.")
    if summary.records_left_out:
        remark(f"The records of {summary.records_left_out:,} matches were not kept: see --disk-budget.")
