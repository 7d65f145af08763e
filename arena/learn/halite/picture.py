"""Rendering a position of Halite."""

from string import ascii_lowercase, ascii_uppercase
from typing import Any

import numpy as np

from arena.games.halite.state import State
from arena.learn.painting import canvas, rendered, seat_color

_PICTURE_SIDE = 512
_SHADES = " .:+*#"


def render(state: State, mode: str | None) -> Any:
    return rendered(mode, lambda: _text(state), lambda: _picture(state))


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
    return np.array(image)
