"""Catan for a bot.

game = Game.init("my bot")
while game.next_turn():
    game.end_turn(game.legal[-1])
"""

from __future__ import annotations

import io
import re
import sys

from arena_protocol.catan import (
    CARDS,
    LEGAL,
    RESOURCES,
    Action,
    Event,
    Frame,
    Port,
    Seat,
    Tile,
    read_legal,
    read_setup,
)
from arena_sdk.framed import FramedGame

TYPE_CHECKING = False  # importing typing would double a bot's start-up time
if TYPE_CHECKING:
    from collections.abc import Mapping, Sequence

__all__ = ["CARDS", "RESOURCES", "Action", "Board", "Event", "Game", "Port", "Seat", "Tile"]

_PIECE = re.compile(rb"\n(\d) ((?:ROAD|SETTLEMENT|CITY) .*)")


class Board:
    """The map and the pieces on it. Nodes and edges map to the seat that owns them."""

    def __init__(self, setup: Sequence[bytes]) -> None:
        self.tiles, self.ports = read_setup(setup)
        self.settlements: dict[int, int] = {}
        self.cities: dict[int, int] = {}
        self.roads: dict[tuple[int, int], int] = {}
        self.tiles_at: dict[int, list[Tile]] = {}
        self.neighbors: dict[int, set[int]] = {}
        self.port_at = {node: port for port in self.ports for node in port.nodes}
        for tile in self.tiles:
            for corner, node in enumerate(tile.nodes):
                self.tiles_at.setdefault(node, []).append(tile)
                self.neighbors.setdefault(node, set()).update(
                    (tile.nodes[corner - 1], tile.nodes[corner - 5])
                )

    def owner(self, node: int) -> int | None:
        """The seat with a settlement or a city there."""
        return self.settlements.get(node, self.cities.get(node))

    def pips(self, node: int) -> int:
        """The cards that a settlement there collects in 36 rolls."""
        return sum(tile.pips for tile in self.tiles_at[node])

    def place(self, seat: int, action: Action) -> None:
        if action.edge is not None:
            self.roads[action.edge] = seat
        elif action.node is not None and action.kind == "CITY":
            self.cities[action.node] = self.settlements.pop(action.node)
        elif action.node is not None:
            self.settlements[action.node] = seat


class Game(FramedGame, Frame):
    """A match as one seat sees it. After `next_turn`, its properties are those of the latest `Frame`."""

    GAME = "catan"

    _input: io.BufferedReader
    _board: Board | None
    _unplaced: list[bytes]

    @property
    def board(self) -> Board:
        if self._board is None:
            self._board = Board(self._setup)
        for text in self._unplaced:
            for seat, action in _PIECE.findall(text):
                self._board.place(int(seat), Action(action.decode()))
        self._unplaced.clear()
        return self._board

    def next_turn(self) -> bool:
        """Wait until this seat is asked. At the end this exits or, under `matches`, returns False."""
        # A frame nearly always arrives whole, and taking it so is several times quicker than by lines.
        waiting = self._input.peek()
        if not read_legal(waiting.partition(LEGAL)[2]):
            return super().next_turn()
        self._text = text = self._input.read(len(waiting)).partition(b"\n")[2]
        self._unplaced.append(text)
        return True

    def end_turn(self, action: str) -> None:
        """Answer the prompt with one of `legal`, or with its text. Only `END_TURN` passes the dice on."""
        self._link.send(action.encode())

    def offer(self, give: Mapping[str, int], get: Mapping[str, int]) -> None:
        """Answer with an offer, while `offers_left` is above 0: `offer({"WOOD": 2}, {"ORE": 1})`."""
        self.end_turn(Action.offer(give, get))

    def _read_setup(self, lines: Sequence[bytes]) -> None:
        assert isinstance(sys.stdin.buffer, io.BufferedReader)
        self._input = sys.stdin.buffer
        self._setup = lines
        self._board = None
        self._unplaced = []

    def _read_frame(self, lines: Sequence[bytes]) -> None:
        self._text = b"".join(lines)
        self._unplaced.append(self._text)

    def _read_ending(self, lines: Sequence[bytes]) -> None:
        self._read_frame(lines)
