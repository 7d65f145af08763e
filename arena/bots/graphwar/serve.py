"""Plays an in-process bot over the wire, for `arena bot`."""

from collections.abc import Callable
from functools import partial
from typing import Any, BinaryIO

from arena.games.graphwar.player import Player
from arena.games.graphwar.views import board_of
from arena.games.serving import send_line, serve_matches
from arena_protocol.graphwar import View


def serve(player: Player, name: str, stdin: BinaryIO, stdout: BinaryIO) -> None:
    view = View()

    def reply(lines: list[bytes]) -> bytes:
        view.read_frame(lines)
        return player.choose(board_of(view)).encode()

    def begin(config: dict[str, Any], _: int, __: int, setup: list[bytes]) -> Callable[[list[bytes]], bytes]:
        view.read_setup(setup)
        player.start(config["seed"])
        return reply

    serve_matches("graphwar", name, begin, stdin.readline, partial(send_line, stdout))
