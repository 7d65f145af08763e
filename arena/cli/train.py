"""`arena train`."""

import os
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from arena.cli.listing import OneGame
from arena.cli.options import Json, key_values
from arena.cli.output import print_json, print_table, remark
from arena.errors import UsageError


def print_summary(summary: dict[str, object]) -> None:
    def shown(key: str, value: object) -> str:
        if isinstance(value, list):
            return " to ".join(shown(key, each) for each in value)
        return f"{value:.1%}" if "rate" in key.split("_") and isinstance(value, float) else str(value)

    rows = [
        (key.replace("_", " ").capitalize().replace("Cpu", "CPU"), shown(key, value))
        for key, value in summary.items()
    ]
    print_table(rows[0], rows[1:])


def command(
    bot: Annotated[str, Argument(metavar="BOT|all", help="A built-in that learns; see `arena bots`.")],
    game: OneGame = None,
    output: Annotated[
        Path, Option("--output", "-o", metavar="DIR", help="Where weights, logs and plots go.")
    ] = Path("training"),
    seed: Annotated[
        int | None, Option("--seed", "-s", metavar="N", min=0, max=(1 << 53) - 1, help="[default: 0]")
    ] = None,
    iterations: Annotated[
        int | None,
        Option(metavar="N", min=1, help="Stop at this iteration. The default made the shipped weights."),
    ] = None,
    seconds: Annotated[float | None, Option(metavar="S", help="Stop each bot after this long.")] = None,
    forever: Annotated[bool, Option("--forever", help="Run until Ctrl-C, which loses nothing.")] = False,
    resume: Annotated[bool, Option("--resume", help="Go on with the run in DIR.")] = False,
    jobs: Annotated[
        int | None, Option("--jobs", "-j", metavar="J", min=1, max=256, help="[default: every core]")
    ] = None,
    aid: Annotated[bool | None, Option("--aid/--no-aid", help="Short for --set aid=on or aid=off.")] = None,
    settings: Annotated[
        list[str] | None, Option("--set", metavar="KEY=VALUE", help="A setting of the trainer. Repeatable.")
    ] = None,
    json: Json = False,
) -> None:
    """Train a built-in bot from random weights.

    Play the result as @BOT:DIR. The same seed and iterations give the same weights on any number of cores.

    Example: arena train fly --seconds 20
    """
    # The workers fill the cores, so NumPy must not add threads of its own. It reads this when imported.
    os.environ["OPENBLAS_NUM_THREADS"] = "1"
    from arena.learn.lookup import trainers_of
    from arena.learn.training.driver import Training, train
    from arena.runner.machine import cores

    if forever and (iterations or seconds is not None):
        raise UsageError("--forever cannot go with --iterations or --seconds")
    if seconds is not None and not seconds > 0:
        raise UsageError(f"--seconds must be above 0, not {seconds}")
    if output.is_file():
        raise UsageError(f"--output {output} is a file, and training writes to a folder")
    request = Training(
        directory=output,
        seed=seed,
        iterations=iterations,
        seconds=seconds,
        forever=forever,
        jobs=jobs or cores(),
        resume=resume,
        settings=key_values(settings) | ({} if aid is None else {"aid": "on" if aid else "off"}),
        report=remark,
    )
    for summary in train(trainers_of(bot, game), request):
        (print_json if json else print_summary)(summary)
