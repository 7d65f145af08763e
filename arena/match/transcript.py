"""The bytes that one seat of a record received, and feeding them to a bot again."""

import os
import sys
from collections.abc import Callable, Iterator
from math import inf

from msgspec import Struct

from arena.errors import UsageError
from arena.games.interface import Fault, Game, load
from arena.games.record import Record, resimulate, restart
from arena.games.registry import game_names
from arena.match.bots import BotLike, BotSpec, resolve
from arena.match.stderr_log import StderrLog
from arena.process.child import Child, Failure
from arena.process.exchange import ask
from arena.process.launch import Launch, failure_to_start
from arena.process.launcher import Launcher


class Exchange(Struct, frozen=True):
    """A message to a bot and its reply, None if none came. Turn 0 is the opening."""

    turn: int
    sent: bytes
    reply: str | None


class Transcript(Struct, frozen=True):
    exchanges: list[Exchange]
    closing: bytes

    def input(self) -> bytes:
        return b"".join([*(exchange.sent for exchange in self.exchanges), self.closing])


def transcript_of(record: Record, seat: int) -> Transcript:
    players = record.result.players
    if not 0 <= seat < len(players):
        raise UsageError(f"the record has seats 0 to {len(players) - 1}, and no seat {seat}")
    match = restart(record)
    exchanges = [Exchange(0, match.opening(seat), record.greetings[seat].text)]
    for step in resimulate(match, record):
        exchanges += [Exchange(step.turn, match.frame(seat), r.text) for r in step.replies if r.seat == seat]
    return Transcript(exchanges, b"" if players[seat].fault else match.closing(seat))


def subprocess_of(game: Game, bot: BotLike) -> Launch:
    """A built-in runs as `arena bot`."""
    spec = BotSpec.of(bot)
    if launch := resolve(game, spec).launch:
        return launch
    if not (spec.is_builtin and game.serve):
        raise UsageError(f"{spec.text} plays only inside the arena's process, and this takes a program")
    # A game that is not installed is a small one, whose wire a built-in can play without its rules.
    named = ("--game", game.name) if game.name in game_names() else ()
    return Launch((sys.executable, "-P", "-m", "arena", "bot", spec.command, *named), os.getcwd())


def feed(
    launcher: Launcher,
    launch: Launch,
    transcript: Transcript,
    on_stderr: Callable[[bytes], None],
    limit: float = inf,
    before_frame: Callable[[int, Child], None] = lambda turn, child: None,
) -> Iterator[tuple[Exchange, str | Fault]]:
    """Send a new process each message in turn. Yields its replies, up to and with its first fault.

    `on_stderr` gets what it writes there, without the annotations.
    """
    stderr = StderrLog()
    child = launcher.start(launch, lambda chunk: on_stderr(stderr.feed(chunk)))
    try:
        for exchange in transcript.exchanges:
            stderr.start_turn()
            before_frame(exchange.turn, child)
            line = ask(child, exchange.sent, limit).line
            if isinstance(line, Failure):
                cause = None if exchange.turn else failure_to_start(launch, line, child.status, stderr.text())
                yield exchange, Fault("launch" if cause else line.kind, exchange.turn, cause or line.detail)
                return
            yield exchange, line.decode(errors="replace")
        child.send(transcript.closing)
    finally:
        launcher.stop([child])


def same_move(game: Game, first: str, second: str) -> bool:
    """Spacing never matters. A game's `canonical_reply` says what else does not."""
    if first.split() == second.split():
        return True
    canonical = load(game.canonical_reply) if game.canonical_reply else None
    return canonical is not None and canonical(first) == canonical(second)
