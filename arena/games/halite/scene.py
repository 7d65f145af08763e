"""What a viewer draws. Beside `turn` (0 at the start), `scores` (the banks) and `events`, a scene has:

width, height  the map's size; it wraps, and the cell (x, y) has the index `y * width + x`
max_turns      the game's length
max_cargo      a full ship's cargo
cells          {"INDEX": halite}
ships          {"ID": [seat, x, y, cargo, inspired]}; `inspired` is 0 or 1, and holds for the next turn
structures     {"INDEX": {"seat": N, "kind": "shipyard" or "dropoff"}}
deposited      by seat, all the halite that it has banked
status         by seat, "playing", "out" or "ejected"
halite         all that is left on the map

An event has `text`, `kind`, `at` ([x, y]) and `ships` (ids). A `spawn` or `build` has `seat`. A `collision`
has `seats`, one for each ship. A `capture` has the new owner's `seat`, and the old and the new id as `ships`.
"""

from typing import Any

import msgspec

from arena.games.halite import listings
from arena.games.halite.state import BUILT, CAPTURED, COLLIDED, SPAWNED, Event, Seat, State, Structure

_KINDS = {SPAWNED: "spawn", BUILT: "build", COLLIDED: "collision", CAPTURED: "capture"}


def whole(state: State) -> bytes:
    """The scene of a position, as JSON."""
    return msgspec.json.encode(
        {
            "width": state.width,
            "height": state.height,
            "max_turns": state.max_turns,
            "max_cargo": state.constants.max_cargo,
            **_summary(state),
            "cells": dict(enumerate(state.halite)),
            "ships": msgspec.Raw(listings.scene_ships(state, False)),
            "structures": _structures(state),
        }
    )


def changes(state: State) -> bytes:
    """The merge patch for the last turn, as JSON."""
    patch = _summary(state)
    patch["cells"] = msgspec.Raw(listings.scene_cells(state))
    patch["ships"] = msgspec.Raw(listings.scene_ships(state, True))
    if any(event.kind == BUILT for event in state.events):
        patch["structures"] = _structures(state)
    return msgspec.json.encode(patch)


def _summary(state: State) -> dict[str, Any]:
    events = sorted(state.events, key=lambda event: (event.kind, event.cell, sorted(event.ships)))
    return {
        "turn": state.turn,
        "scores": [seat.bank for seat in state.seats],
        "deposited": [seat.deposited for seat in state.seats],
        "status": [_status(seat) for seat in state.seats],
        "halite": state.halite_left,
        "events": [_event(state, event) for event in events],
    }


def _status(seat: Seat) -> str:
    return "ejected" if seat.ejected else "out" if seat.out else "playing"


def _structures(state: State) -> dict[int, dict[str, Any]]:
    def drawn(structure: Structure) -> dict[str, Any]:
        return {"seat": structure.owner, "kind": "shipyard" if structure.id < 0 else "dropoff"}

    return {structure.cell: drawn(structure) for seat in state.seats for structure in seat.structures}


def _event(state: State, event: Event) -> dict[str, Any]:
    y, x = divmod(int(event.cell), int(state.width))
    common: dict[str, Any] = {"kind": _KINDS[event.kind], "at": (x, y), "ships": event.ships}
    if event.kind == COLLIDED:
        ships, seats = zip(*sorted(zip(event.ships, event.seats, strict=True)), strict=True)
        text = f"ships {', '.join(map(str, ships))} collided at ({x}, {y})"
        return {**common, "ships": ships, "seats": seats, "text": text, "notable": len(set(seats)) > 1}
    common["seat"] = event.seats[-1]
    if event.kind == SPAWNED:
        return {**common, "text": f"spawned ship {event.ships[0]}"}
    if event.kind == BUILT:
        return {**common, "text": f"built a dropoff at ({x}, {y})", "notable": True}
    return {**common, "text": f"captured ship {event.ships[0]} at ({x}, {y})", "notable": True}
