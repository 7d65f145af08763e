"""`arena debug`."""

import shlex
import sys
from pathlib import Path
from typing import Annotated

import typer
from msgspec import structs

from arena.cli.options import ProcessOptions
from arena.cli.output import describe_fault, remark
from arena.cli.records import GameFile
from arena.errors import UsageError
from arena.files import write_atomic
from arena.games.interface import Fault, Game
from arena.games.record import game_of
from arena.games.registry import is_at_hand, open_game
from arena.match.bots import BotSpec
from arena.match.building import built
from arena.match.config import MatchConfig, declared_game
from arena.match.debugger import debugging
from arena.match.records import load
from arena.match.transcript import Transcript, feed, same_move, subprocess_of, transcript_of
from arena.process.launcher import Launcher
from arena.process.limits import Limits
from arena.text import excerpt, printable


def command(
    record: Annotated[
        Path, typer.Argument(metavar="RECORD", help="A .arena record or an official .hlt replay.")
    ],
    process: ProcessOptions,
    words: Annotated[list[str] | None, typer.Argument(metavar="[-- COMMAND]", help="The bot.")] = None,
    seat: Annotated[int, typer.Option(metavar="N", help="The seat whose input is replayed.")] = 0,
    turn: Annotated[
        int | None,
        typer.Option(metavar="T", min=1, help="Stop on this turn, in pdb or for another debugger."),
    ] = None,
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", metavar="FILE", help="Write that input to a file, or - for stdout."),
    ] = None,
    game: GameFile = None,
) -> None:
    """Feed a bot what a seat received, with no clock.

    Shows the first turn on which it replies differently; the exit status is then 1.

    Example: arena debug replays/match.arena --seat 1 -- python bot.py
    """
    if not words and output is None:
        raise UsageError("give the bot's command after --, or --output FILE to write the seat's input")
    if words and record.suffix and words[0].endswith(record.suffix) and Path(words[0]).is_file():
        raise UsageError(f"give one record, not several: {record} is followed by {words[0]}")
    bot = words and (words[0] if len(words) == 1 else shlex.join(words))
    if game:
        open_game(game)
    loaded = load(record)
    if (
        bot
        and not is_at_hand(loaded.result.game)
        and (file := declared_game([BotSpec(bot)], process.sandbox))
    ):
        open_game(file)
    transcript = transcript_of(loaded, seat)
    if turn is not None and not words:
        raise UsageError("--turn stops a bot: give its command after --")
    if turn is not None and turn > (last_turn := transcript.exchanges[-1].turn):
        raise UsageError(f"seat {seat} was last asked on turn {last_turn}, so it never reaches turn {turn}")
    if str(output) == "-":
        sys.stdout.buffer.write(transcript.input())
    elif output:
        if output.exists() and output.samefile(record):
            raise UsageError(f"--output {output} is the record itself")
        write_atomic(output, transcript.input())
        remark(f"Wrote the input of seat {seat}. Run the bot alone with: BOT < {shlex.quote(str(output))}")
    if bot:
        config = MatchConfig.of(game_of(loaded), **process.limit_keywords)
        raise typer.Exit(0 if _replies_match(config.game, bot, transcript, config.limits, turn) else 1)


def _replies_match(game: Game, bot: str, transcript: Transcript, limits: Limits, turn: int | None) -> bool:
    launch = subprocess_of(game, built(bot, limits))
    launch = structs.replace(launch, confined=limits.sandbox)
    matching = True
    with debugging(launch, turn, remark) as session, Launcher(limits) as launcher:
        replies = feed(launcher, session.launch, transcript, _show_stderr, before_frame=session.before_frame)
        for exchange, reply in replies:
            if isinstance(reply, Fault):
                if reply.kind == "launch":
                    raise UsageError(f"cannot start {bot}: {reply.detail}")
                also = " The record has no reply there either." if exchange.reply is None else ""
                when = "" if reply.turn else " before it sent its name"
                typer.echo(printable(f"The bot failed{when}: {describe_fault(reply)}.{also}"))
                return False
            if matching and exchange.turn and not _same(game, exchange.reply, reply):
                matching = False
                recorded = "no reply" if exchange.reply is None else excerpt(exchange.reply, 2000)
                typer.echo(f"First difference on turn {exchange.turn}:")
                typer.echo(f"  recorded: {recorded}\n  now:      {excerpt(reply, 2000)}")
    if matching:
        typer.echo(f"All {len(transcript.exchanges) - 1} replies are the same as in the record.")
    return matching


def _same(game: Game, recorded: str | None, reply: str) -> bool:
    return recorded is not None and same_move(game, recorded, reply)


def _show_stderr(chunk: bytes) -> None:
    typer.echo(printable(chunk.decode(errors="replace"), keep="\n\t"), err=True, nl=False)
