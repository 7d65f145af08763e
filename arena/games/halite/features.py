"""What a learner sees of Halite, in environments and in datasets alike. All rivals count as one enemy."""

import numpy as np
from numpy.typing import NDArray

from arena.games.halite.state import State

PLANES = (
    "HALITE",
    "OWN_SHIPS",
    "OWN_CARGO",
    "OWN_STRUCTURES",
    "ENEMY_SHIPS",
    "ENEMY_CARGO",
    "ENEMY_STRUCTURES",
    "INSPIRED",
)
NUMBERS = ("TURNS_LEFT", "PLAYERS", "BANK", "SHIPS", "DROPOFFS", "BEST_ENEMY_BANK", "ENEMY_SHIPS")
MOVES = ("STILL", "NORTH", "SOUTH", "EAST", "WEST", "BUILD")

_OWN, _ENEMY = PLANES.index("OWN_SHIPS"), PLANES.index("ENEMY_SHIPS")


class Encoder:
    """Turns a position into arrays, as any seat sees it.

    `ships` has the rows id, cell, cargo, owner and inspired.
    """

    def __init__(self, state: State) -> None:
        self._state = state
        ships = [(s.id, s.cell, s.cargo, s.owner, s.inspired) for seat in state.seats for s in seat.ships]
        self.ships = np.array(ships, np.int64).reshape(-1, 5).T
        self._structures = np.array([(s.cell, s.owner) for seat in state.seats for s in seat.structures]).T

    def planes(self, seat: int) -> NDArray[np.int32]:
        """By plane, y and x."""
        state, (_, cells, cargo, owners, inspired) = self._state, self.ships
        planes = np.zeros((len(PLANES), len(state.halite)), np.int32)
        planes[0] = np.minimum(np.frombuffer(memoryview(state.halite), np.int64), np.iinfo(np.int32).max)
        side = np.where(owners == seat, _OWN, _ENEMY)
        planes[side, cells] = 1
        planes[side + 1, cells] = cargo
        planes[np.where(self._structures[1] == seat, _OWN, _ENEMY) + 2, self._structures[0]] = 1
        planes[-1, cells] = inspired
        return planes.reshape(-1, state.height, state.width)

    def numbers(self, seat: int) -> list[int]:
        state, own = self._state, self._state.seats[seat]
        best = max((other.bank for other in state.seats if other is not own), default=0)
        fleet = [len(own.ships), len(own.structures) - 1]
        return [
            state.max_turns - state.turn,
            len(state.seats),
            own.bank,
            *fleet,
            best,
            len(state.ships) - fleet[0],
        ]
