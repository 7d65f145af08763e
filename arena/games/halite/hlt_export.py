"""Writes the official replay format: JSON in one zstd frame that declares its size."""

from collections.abc import Mapping, Sequence
from typing import Any

import msgspec
import zstandard
from msgspec import Raw

from arena.errors import UsageError
from arena.games.halite import listings, statistics
from arena.games.halite.descriptor import GAME
from arena.games.halite.match import HaliteMatch
from arena.games.halite.snapshot import ENGINE_VERSION
from arena.games.halite.state import BUILT, CAPTURED, COLLIDED, SPAWNED, Event
from arena.games.interface import Fault, Setup
from arena.games.record import Record, resimulate
from arena.games.registry import parse_options

REPLAY_VERSION = 3


class HltMatch(HaliteMatch):
    """A match that keeps an official frame for each turn."""

    def __init__(self, setup: Setup) -> None:
        super().__init__(setup)
        state = self.state
        self._players_at_start = [self._player(seat.number) for seat in state.seats]
        events = [
            Event(BUILT, 0, p.cell, [0], [p.owner]) for seat in state.seats for p in seat.structures[1:]
        ]
        events += [Event(SPAWNED, 0, ship.cell, [ship.id], [ship.owner]) for ship in state.ships.values()]
        self._frames = [self._frame_of(b"{}", b"{}", b"[]", events)]
        self._entities = listings.hlt_entities(state)

    def advance(self, replies: Mapping[int, bytes]) -> Mapping[int, Fault]:
        faults = super().advance(replies)
        state = self.state
        moves, cells = listings.hlt_moves(state), listings.hlt_cells(state)
        self._frames.append(self._frame_of(self._entities, moves, cells, state.events))
        self._entities = listings.hlt_entities(state)
        return faults

    def replay(self, names: Sequence[str], milliseconds: int, compressed: bool = True) -> bytes:
        state = self.state
        around = {
            "ENGINE_VERSION": ENGINE_VERSION,
            "GAME_CONSTANTS": self.constants,
            "REPLAY_FILE_VERSION": REPLAY_VERSION,
            "full_frames": [],
            "game_statistics": {
                "execution_time": milliseconds,
                "map_total_halite": sum(self.start.halite),
                "number_turns": state.turn + 1,
                "player_statistics": statistics.official(state),
            },
            "map_generator_seed": state.seed,
            "number_of_players": self.start.players,
            "players": [
                {**player, "name": name} for player, name in zip(self._players_at_start, names, strict=True)
            ],
            "production_map": {
                "grid": Raw(listings.hlt_grid(state, self.start.halite)),
                "height": state.height,
                "width": state.width,
            },
        }
        # The frames are nearly all of the file, so they go to the compressor without being copied.
        head, key, tail = msgspec.json.encode(around).partition(b'"full_frames":[')
        last = self._frame_of(self._entities, b"{}", b"[]", []).removesuffix(b",")
        parts = [head, key, *self._frames, last, tail]
        if not compressed:
            return b"".join(parts)
        stream = zstandard.ZstdCompressor(level=1).compressobj(size=sum(map(len, parts)))
        return b"".join([*map(stream.compress, parts), stream.flush()])

    def _frame_of(self, entities: bytes, moves: bytes, cells: bytes, events: list[Event]) -> bytes:
        seats = self.state.seats
        frame = {
            "cells": Raw(cells),
            "deposited": {seat.number: seat.deposited for seat in seats},
            "energy": {seat.number: seat.bank for seat in seats},
            "entities": Raw(entities),
            "events": [self._event(event) for event in events],
            "moves": Raw(moves),
        }
        return msgspec.json.encode(frame) + b","

    def _player(self, number: int) -> dict[str, Any]:
        seat = self.state.seats[number]
        return {
            "energy": seat.bank,
            "entities": [(ship.id, self._location(ship.cell)) for ship in seat.ships],
            "factory_location": self._location(seat.structures[0].cell),
            "player_id": number,
        }

    def _event(self, event: Event) -> dict[str, Any]:
        location, ships, seats = self._location(event.cell), event.ships, event.seats
        if event.kind == COLLIDED:
            return {"location": location, "ships": ships, "type": "shipwreck"}
        if event.kind == CAPTURED:
            change = {"new_id": ships[1], "new_owner": seats[1], "old_id": ships[0], "old_owner": seats[0]}
            return {"location": location, **change, "type": "capture"}
        made = {"id": ships[0], "location": location, "owner_id": seats[0]}
        if event.kind == BUILT:
            return {**made, "type": "construct"}
        cargo = self.state.ships[ships[0]].cargo if event.turn == 0 else 0
        return {"energy": cargo, **made, "type": "spawn"}

    def _location(self, cell: int) -> dict[str, int]:
        y, x = divmod(cell, self.state.width)
        return {"x": x, "y": y}


def export(record: Record) -> bytes:
    """A record as the bytes of a `.hlt` file."""
    players = record.result.players
    if record.rules_version != GAME.rules_version:
        raise UsageError(
            f"a .hlt is made by playing the record again, and it has rules version {record.rules_version}, "
            f"not {GAME.rules_version}"
        )
    match = HltMatch(Setup(len(players), record.result.seed, parse_options(GAME, record.options)))
    milliseconds = sum(
        max((reply.ms for reply in step.replies), default=0) for step in resimulate(match, record)
    )
    return match.replay([player.name for player in players], round(milliseconds))
