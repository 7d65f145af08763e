"""A row for each seat in each turn of Halite.

Positions come from the record's scenes and not from our rules, so an official replay of any version will do.
"""

from collections.abc import Iterator
from typing import Annotated, Any

import msgspec
import numpy as np
from msgspec import Meta, Struct

from arena.errors import UsageError
from arena.games.halite import wire
from arena.games.halite.descriptor import GAME
from arena.games.halite.features import NUMBERS, PLANES, numbers, planes
from arena.games.halite.match import HaliteMatch
from arena.games.halite.state import SPAWN, STILL, Ship, State
from arena.games.interface import Match, Setup
from arena.games.record import Record
from arena.games.registry import parse_options
from arena.learn.datasets.rows import CHUNK_BYTES, Chunk, Column, Episode, Rows

_Amount = Annotated[int, Meta(ge=0, lt=1 << 62)]
_SHIP_COLUMNS = ("SHIP_ID", "SHIP_X", "SHIP_Y", "SHIP_CARGO")


class _Structure(Struct):
    seat: _Amount


class _Changes(Struct):
    scores: list[_Amount]
    cells: dict[_Amount, _Amount]
    ships: dict[_Amount, tuple[_Amount, _Amount, _Amount, _Amount, _Amount] | None]
    structures: dict[_Amount, _Structure] = {}


_TURNS = msgspec.json.Decoder(list[tuple[dict[int, str], msgspec.Raw]])
_CHANGES = msgspec.json.Decoder(_Changes)


class HaliteRows(Rows):
    """Halite's rows. An episode's moves are each turn's replies by seat, and its changes to the scene."""

    own_options = ("snapshot", "ship_ids")

    def columns(self, seats: int) -> list[Column]:
        return [
            Column("features", "samples", "int64", "spread", tuple(f"F_{name}" for name in NUMBERS)),
            *(Column(name, "samples", "int32") for name in ("WIDTH", "HEIGHT")),
            Column("PLANES", "samples", "int32", "array", shape=(len(PLANES), "HEIGHT", "WIDTH")),
            *(Column(name, "samples", "int64", "list") for name in _SHIP_COLUMNS),
            Column("SHIP_MOVE", "actions", "int64", "list"),
            Column("SPAWN", "actions", "bool"),
            Column("TURN", "rewards", "int32"),
        ]

    def played(self, match: Match, record: Record | None) -> bytes:
        assert record is not None
        return _moves(record)

    def stored(self, record: Record) -> bytes:
        episode = Episode(record.result, record.options, _moves(record))
        try:
            for _, replies in _positions(episode):
                for reply in replies.values():
                    wire.parse(reply.encode())
        except (msgspec.DecodeError, RecursionError, LookupError, ValueError, wire.Unreadable) as error:
            raise UsageError(f"the record is damaged: {error}") from None
        return episode.moves

    def chunks(self, episode: Episode) -> Iterator[Chunk]:
        rows: list[dict[str, Any]] = []
        for state, replies in _positions(episode):
            rows += [_row(state, seat, reply) for seat, reply in replies.items()]
            if rows and len(rows) * rows[0]["PLANES"].nbytes >= CHUNK_BYTES:
                yield self._chunk(rows)
                rows = []
        if rows:
            yield self._chunk(rows)

    def _chunk(self, rows: list[dict[str, Any]]) -> Chunk:
        chunk: Chunk = {"SEAT": np.array([row["SEAT"] for row in rows], np.int32)}
        for column in self.columns(0):
            values = [row[column.name] for row in rows]
            chunk[column.name] = values if column.ragged else np.array(values, column.dtype)
        return chunk


def _moves(record: Record) -> bytes:
    turns = [
        (
            {reply.seat: reply.text for reply in step.replies if reply.text is not None and not reply.fault},
            step.changes,
        )
        for step in record.steps
    ]
    return msgspec.json.encode(turns)


def _positions(episode: Episode) -> Iterator[tuple[State, dict[int, str]]]:
    """The one state, before each turn, with the replies that were obeyed."""
    result = episode.result
    state = HaliteMatch(Setup(len(result.players), result.seed, parse_options(GAME, episode.options))).state
    for replies, changes in _TURNS.decode(episode.moves):
        yield state, replies
        _follow(state, _CHANGES.decode(changes))


def _follow(state: State, changes: _Changes) -> None:
    """A patch lists every ship, and every structure if one is new."""
    state.begin_turn()
    for seat, bank in zip(state.seats, changes.scores, strict=True):
        seat.bank = bank
    for cell, halite in changes.cells.items():
        state.set_halite(cell, halite)
    for cell, structure in changes.structures.items():
        if state.structure_on[cell] is None:
            state.add_structure(state.seats[structure.seat], cell)
    ships = []
    for number, listed in changes.ships.items():
        if listed is not None:
            owner, x, y, cargo, inspired = listed
            ships.append(Ship(number, owner, state.cell(x, y), cargo))
            ships[-1].inspired = bool(inspired)
    state.replace_ships(ships)


def _row(state: State, seat: int, reply: str) -> dict[str, Any]:
    orders = wire.parse(reply.encode())
    moves = dict(zip(orders.ships, orders.actions, strict=True))
    ships = [(ship.id, ship.cell, ship.cargo) for ship in state.seats[seat].ships]
    ids, cells, cargo = np.array(ships, np.int64).reshape(-1, 3).T
    return {
        "features": numbers(state, seat),
        "WIDTH": state.width,
        "HEIGHT": state.height,
        "PLANES": planes(state, seat, np.int32).ravel(),
        **dict(zip(_SHIP_COLUMNS, (ids, cells % state.width, cells // state.width, cargo), strict=True)),
        "SHIP_MOVE": np.array([moves.get(number, STILL) for number in ids.tolist()], np.int64),
        "SPAWN": SPAWN in orders.actions,
        "TURN": state.turn + 1,
        "SEAT": seat,
    }
