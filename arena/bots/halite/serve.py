"""Plays a built-in over the wire, on a state rebuilt from the frames."""

from contextlib import suppress
from typing import BinaryIO

from arena.games.halite import wire
from arena.games.halite.forward import state_from_wire
from arena.games.halite.player import Player
from arena.games.halite.proximity import Proximity
from arena.games.halite.state import Ship, State
from arena.games.serving import send_line
from arena_protocol.halite import Frame, Opening


def serve(player: Player, name: str, stdin: BinaryIO, stdout: BinaryIO) -> None:
    with suppress(EOFError):
        opening = Opening(stdin.readline)
        state = state_from_wire(opening.constants, opening.width, opening.halite, opening.shipyards)
        proximity = Proximity(state)
        player.start(state, opening.seat)
        send_line(stdout, name.encode())
        while True:
            _update(state, Frame(stdin.readline, len(state.seats)))
            proximity.refresh()
            proximity.inspire()
            send_line(stdout, wire.spell(player.choose(state, opening.seat)))


def _update(state: State, frame: Frame) -> None:
    state.turn = frame.turn - 1
    ships = []
    for own in frame.players:
        seat = state.seats[own.seat]
        seat.bank = own.bank
        ships += [Ship(id, own.seat, state.cell(x, y), cargo) for id, x, y, cargo in own.ships]
        for _, x, y in own.dropoffs[len(seat.structures) - 1 :]:
            state.add_structure(seat, state.cell(x, y))
    state.replace_ships(ships)
    for x, y, halite in frame.cells:
        state.set_halite(state.cell(x, y), halite)
