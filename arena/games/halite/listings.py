# compiled: halite
"""The long parts of scenes and `.hlt` frames as JSON: an item for each ship, order or cell."""

from typing import Final

from arena.games.halite.state import BUILD, SPAWN, State
from arena.games.halite.writer import Writer

_MOVES: Final = [b'{"direction":"%c","id":' % letter for letter in b"onsew"]


def scene_ships(state: State, as_patch: bool) -> bytes:
    out = Writer(b"{")
    for seat in state.seats:
        for ship in seat.ships:
            out.text(b'"')
            out.number(ship.id, b'":[')
            out.number(ship.owner, b",")
            out.number(ship.cell % state.width, b",")
            out.number(ship.cell // state.width, b",")
            out.number(ship.cargo, b",1]," if ship.inspired else b",0],")
    if as_patch:
        for id in sorted(state.lost):
            out.text(b'"')
            out.number(id, b'":null,')
    out.close(b"}")
    return out.value()


def scene_cells(state: State) -> bytes:
    out = Writer(b"{")
    for cell in state.touched:
        out.text(b'"')
        out.number(cell, b'":')
        out.number(state.halite[cell], b",")
    out.close(b"}")
    return out.value()


def hlt_grid(state: State, halite: list[int]) -> bytes:
    out = Writer(b"[")
    for y in range(state.height):
        out.text(b"[")
        for x in range(state.width):
            out.text(b'{"energy":')
            out.number(halite[y * state.width + x], b"},")
        out.close(b"],")
    out.close(b"]")
    return out.value()


def hlt_cells(state: State) -> bytes:
    out = Writer(b"[")
    for cell in state.touched:
        out.text(b'{"production":')
        out.number(state.halite[cell], b',"x":')
        out.number(cell % state.width, b',"y":')
        out.number(cell // state.width, b"},")
    out.close(b"]")
    return out.value()


def hlt_entities(state: State) -> bytes:
    out = Writer(b"{")
    for seat in state.seats:
        out.text(b'"')
        out.number(seat.number, b'":{')
        for ship in seat.ships:
            out.text(b'"')
            out.number(ship.id, b'":{"energy":')
            out.number(
                ship.cargo, b',"is_inspired":true,"x":' if ship.inspired else b',"is_inspired":false,"x":'
            )
            out.number(ship.cell % state.width, b',"y":')
            out.number(ship.cell // state.width, b"},")
        out.close(b"},")
    out.close(b"}")
    return out.value()


def hlt_moves(state: State) -> bytes:
    out = Writer(b"{")
    for seat in state.seats:
        if seat.ejected:
            continue
        out.text(b'"')
        out.number(seat.number, b'":[')
        orders = seat.obeyed
        for index in range(len(orders.actions)):
            action = orders.actions[index]
            if action == SPAWN:
                out.text(b'{"type":"g"},')
            else:
                out.text(b'{"id":' if action == BUILD else _MOVES[action])
                out.number(orders.ships[index], b',"type":"c"},' if action == BUILD else b',"type":"m"},')
        out.close(b"],")
    out.close(b"}")
    return out.value()
