"""`@random` and `@human`, and any player as a program of its own."""

from collections.abc import Callable
from functools import partial
from random import Random
from typing import Any, BinaryIO

from arena.bots.arguments import without_arguments
from arena.bots.terminal import ask, say
from arena.errors import UsageError
from arena.games.serving import send_line, serve_matches
from arena.games.small.match import Searcher, find_move
from arena.games.small.state import Player
from arena.text import printable
from arena_protocol.small import WIRE, View

_MOVES_SHOWN = 400


class RandomPlayer(Player):
    """Plays each legal move with the same chance."""

    def start(self, seat: int, seed: int) -> None:
        self._rng = Random(seed)

    def choose(self, view: View) -> str:
        return self._rng.choice(view.moves)


class Human(Player):
    """A person at the terminal, who types one of the moves."""

    def start(self, seat: int, seed: int) -> None:
        self._seat = seat

    def choose(self, view: View) -> str:
        news = [f"Seat {seat} played {move}" for seat, move in view.played if seat != self._seat]
        unshown = len(view.moves) - _MOVES_SHOWN
        moves = " | ".join(view.moves[:_MOVES_SHOWN]) + (f" and {unshown} more" if unshown > 0 else "")
        parts = [*news, view.board, view.private, f"Moves: {moves}"]
        say(printable("\n".join(["", *filter(None, parts)]), keep="\n\t"))

        def understand(line: str) -> str:
            if (move := find_move(view.moves, line)) is None:
                raise ValueError(f"{line!r} is not one of the moves")
            return move

        return ask(f"Seat {self._seat}, your move:", understand)


random = without_arguments("random", RandomPlayer)
human = without_arguments("human", Human)


def serve(player: Player, name: str, stdin: BinaryIO, stdout: BinaryIO) -> None:
    """Play over the wire. That needs none of the game's rules."""
    if isinstance(player, Searcher):
        raise UsageError(f"@{name} needs the game's state, so it plays only inside the arena's process")

    def reply(lines: list[bytes]) -> bytes:
        view = View()
        view.read_frame(lines)
        return str(player.choose(view)).encode()

    def begin(config: dict[str, Any], _: int, seat: int, __: list[bytes]) -> Callable[[list[bytes]], bytes]:
        player.start(seat, config["seed"])
        return reply

    serve_matches(WIRE, name, begin, stdin.readline, partial(send_line, stdout))
