"""A bot's end of the wire, for a player object that is to run in a process of its own."""

import sys
from collections.abc import Callable
from contextlib import suppress
from itertools import chain
from types import SimpleNamespace
from typing import Any, BinaryIO, cast

from arena.games.interface import Game, load
from arena.games.registry import find_game
from arena_protocol import framing
from arena_sdk.link import Link

# Takes what `framing.read_opening` gives, and returns what answers each frame of that match.
Begin = Callable[[dict[str, Any], int, int, list[bytes]], Callable[[list[bytes]], bytes]]


def send_line(stdout: BinaryIO, line: bytes) -> None:
    stdout.write(line + b"\n")
    stdout.flush()


def serve_stdio(player: Any, game: str | Game) -> None:
    """Play a player over stdin and stdout. As with the SDK, what it prints goes to a log file."""
    link = Link.shared()
    wire = SimpleNamespace(write=lambda line: link.send(line[:-1]), flush=lambda: None)
    name = str(getattr(player, "name", "") or type(player).__name__)
    serve = load((find_game(game) if isinstance(game, str) else game).serve)
    serve(player, name, sys.stdin.buffer, cast(BinaryIO, wire))


def serve_matches(
    game: str, name: str, begin: Begin, readline: Callable[[], bytes], send: Callable[[bytes], None]
) -> None:
    """Play one framed match after another, until the arena hangs up."""
    with suppress(EOFError, BrokenPipeError):
        while config := readline():
            if f'"{game}"'.encode() not in config:  # another game's setup could not even be read
                raise SystemExit(f"this bot needs --game {game}")
            reply = begin(*framing.read_opening(chain([config], iter(readline, None)).__next__))
            send(name.encode())
            while (lines := framing.read_block(readline))[0] != framing.END:
                send(reply(lines))
            send(framing.AGAIN)
