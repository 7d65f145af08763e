"""Plays an in-process bot over the wire, for `arena bot`."""

from contextlib import suppress
from typing import BinaryIO

from arena.games.graphwar.player import Player
from arena.games.graphwar.views import board_of
from arena_protocol import framing
from arena_protocol.graphwar import View


def serve(player: Player, name: str, stdin: BinaryIO, stdout: BinaryIO) -> None:
    def send(line: bytes) -> None:
        stdout.write(line + b"\n")
        stdout.flush()

    view = View()
    with suppress(EOFError, BrokenPipeError):
        while True:
            config, _, _, setup = framing.read_opening(stdin.readline)
            view.read_setup(setup)
            player.start(config["seed"])
            send(name.encode())
            while (lines := framing.read_block(stdin.readline))[0] != framing.END:
                view.read_frame(lines)
                send(player.choose(board_of(view)).encode())
            send(framing.AGAIN)
