"""Halite's matches for the environments, and their pictures."""

from string import ascii_lowercase, ascii_uppercase
from typing import Any

from arena.games.halite.state import State
from arena.learn.environments.painting import canvas, seat_color
from arena.learn.environments.session import Session

_PICTURE_SIDE = 512
_SHADES = " .:+*#"


class HaliteSession(Session):
    """A seat is done once it is out: it has no ship, and cannot buy one."""

    render_fps = 10

    def view(self, seat: int) -> tuple[State, int]:
        return self.match.state, seat

    def position(self) -> Any:
        return self.match.state

    def picture(self, seat: int) -> Any:
        return _picture(self.match.state)

    def text(self, seat: int) -> str:
        return _text(self.match.state)

    def is_done(self, seat: int) -> bool:
        return bool(not self._movers or self.match.state.seats[seat].out)

    def ending(self, seat: int) -> tuple[float, bool]:
        """A game that goes on without a seat has at least two that outlast it."""
        return (-1.0, True) if self._movers else super().ending(seat)

    def forced_reply(self, seat: int) -> bytes | None:
        return b"" if self.match.state.seats[seat].out else None


def _text(state: State) -> str:
    """Seat 0's ships are `a` and its structures `A`. A denser sign is more halite."""
    signs = [_SHADES[min(halite // 150, len(_SHADES) - 1)] for halite in state.halite]
    for seat in state.seats:
        for structure in seat.structures:
            signs[structure.cell] = ascii_uppercase[seat.number]
    for ship in state.ships.values():
        signs[ship.cell] = ascii_lowercase[ship.owner]
    rows = [" ".join(signs[start : start + state.width]) for start in range(0, len(signs), state.width)]
    banks = ", ".join(f"{ascii_uppercase[seat.number]} {seat.bank}" for seat in state.seats)
    return "\n".join([*rows, f"Turn {state.turn}: {banks}"])


def _picture(state: State) -> Any:
    scale = max(1, _PICTURE_SIDE // max(state.width, state.height))
    image, pen = canvas(state.width * scale, state.height * scale)

    def box(cell: int, inset: int = 0) -> tuple[int, int, int, int]:
        left, top = cell % state.width * scale, cell // state.width * scale
        return left + inset, top + inset, left + scale - 1 - inset, top + scale - 1 - inset

    for cell, halite in enumerate(state.halite):
        glow = min(1.0, halite / 1000) ** 0.6
        pen.rectangle(box(cell), (int(20 + 170 * glow), int(24 + 185 * glow), int(31 + 190 * glow)))
    for seat in state.seats:
        for structure in seat.structures:
            pen.rectangle(box(structure.cell), seat_color(seat.number), "white")
    for ship in state.ships.values():
        pen.ellipse(box(ship.cell, scale // 8), seat_color(ship.owner), "black")
    return image
