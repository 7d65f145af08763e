# compiled: halite
"""The engine's end of the protocol: setup and frames out, commands in."""

from typing import Final

from mypy_extensions import i64

from arena.games.halite.state import BUILD, LETTERS, SPAWN, STILL, Orders, State
from arena.games.halite.writer import Writer

_NO_SUCH_SHIP: Final = 10**17


class Unreadable(Exception):
    """A reply that is not a list of commands."""

    def __init__(self, expected: str, position: int) -> None:
        super().__init__(f"expected {expected} at column {position + 1}")
        self.position = position


def setup(state: State, me: i64) -> bytes:
    out = Writer()
    out.number(len(state.seats), b" ")
    out.number(me, b"\n")
    for seat in state.seats:
        out.number(seat.number, b" ")
        _place(out, state, seat.structures[0].cell, b"\n")
    out.number(state.width, b" ")
    out.number(state.height, b"\n")
    for cell in range(len(state.halite)):
        out.number(state.halite[cell], b" " if (cell + 1) % state.width else b" \n")
    return out.value()


def frame(state: State) -> bytes:
    out = Writer()
    out.number(state.turn + 1, b"\n")
    for seat in state.seats:
        out.number(seat.number, b" ")
        out.number(len(seat.ships), b" ")
        out.number(len(seat.structures) - 1, b" ")
        out.number(seat.bank, b"\n")
        for ship in seat.ships:
            out.number(ship.id, b" ")
            _place(out, state, ship.cell, b" ")
            out.number(ship.cargo, b"\n")
        for dropoff in seat.structures[1:]:
            out.number(dropoff.id, b" ")
            _place(out, state, dropoff.cell, b"\n")
    out.number(len(state.touched), b"\n")
    for cell in state.touched:
        _place(out, state, cell, b" ")
        out.number(state.halite[cell], b"\n")
    return out.value()


def _place(out: Writer, state: State, cell: i64, then: bytes) -> None:
    out.number(cell % state.width, b" ")
    out.number(cell // state.width, then)


def spell(orders: Orders) -> bytes:
    """Orders as the reply that gives them."""
    out = Writer()
    for index in range(len(orders.actions)):
        action = orders.actions[index]
        if index:
            out.text(b" ")
        if action == SPAWN:
            out.text(b"g")
        elif action == BUILD:
            out.text(b"c ")
            out.number(orders.ships[index], b"")
        else:
            out.text(b"m ")
            out.number(orders.ships[index], b" ")
            out.text(LETTERS[action : action + 1])
    return out.value()


def parse(line: bytes) -> Orders:
    """Read a reply into orders. Raises `Unreadable`. White space is optional everywhere."""
    orders = Orders()
    at = _skip_space(line, 0)
    while at < len(line):
        verb = _byte(line, at)
        if verb == ord("g"):
            orders.spawn()
            at += 1
        elif verb == ord("c"):
            ship, at = _ship(line, at + 1)
            orders.give(ship, BUILD)
        elif verb == ord("m"):
            ship, at = _ship(line, at + 1)
            at = _skip_space(line, at)
            orders.give(ship, _direction(line, at))
            at += 1
        else:
            raise Unreadable("g, m or c", at)
        at = _skip_space(line, at)
    return orders


def canonical(reply: str) -> object:
    """Equal for replies that differ only in spacing, order and orders to stay."""
    try:
        orders = parse(reply.encode())
    except Unreadable:
        return reply
    return sorted(order for order in zip(orders.ships, orders.actions, strict=True) if order[1] != STILL)


def _byte(line: bytes, at: i64) -> i64:
    return line[at] if at < len(line) else 0


def _skip_space(line: bytes, at: i64) -> i64:
    while _byte(line, at) == ord(" ") or ord("\t") <= _byte(line, at) <= ord("\r"):
        at += 1
    return at


def _ship(line: bytes, at: i64) -> tuple[i64, i64]:
    """An id, signed as C++ reads it, and the place after it."""
    at = _skip_space(line, at)
    sign = _byte(line, at)
    if sign == ord("-") or sign == ord("+"):
        at += 1
    first = at
    id: i64 = 0
    while ord("0") <= _byte(line, at) <= ord("9"):
        id = min(10 * id + _byte(line, at) - ord("0"), i64(_NO_SUCH_SHIP))
        at += 1
    if at == first:
        raise Unreadable("a ship id", at)
    return -id if sign == ord("-") else id, at


def _direction(line: bytes, at: i64) -> i64:
    letter = _byte(line, at)
    for direction in range(i64(BUILD)):
        if letter == _byte(LETTERS, direction):
            return direction
    raise Unreadable("n, s, e, w or o", at)
