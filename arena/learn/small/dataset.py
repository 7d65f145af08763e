"""A row for each move of a small game."""

from collections.abc import Iterator
from itertools import islice
from typing import Any

import msgspec
import numpy as np

from arena.errors import UsageError
from arena.games.interface import Match
from arena.games.record import Record
from arena.games.registry import find_game
from arena.learn.datasets.rows import CHUNK_BYTES, Chunk, Column, Episode, Rows, Texts
from arena.learn.small.encoding import observation_of, sizes
from arena.match.config import MatchConfig
from arena_protocol.small import View

_Moves = tuple[list[int], list[dict[int, str | None]]]


class SmallRows(Rows):
    """Any small game's rows. An episode's moves are the seats that never started, and each step's replies."""

    score_type = "float64"

    def columns(self, seats: int) -> list[Column]:
        return [
            Column("ACTION", "actions", "int32"),
            Column("MOVE", "actions", "str"),
            Column("TURN", "rewards", "int32"),
        ]

    def columns_under(self, config: MatchConfig, seats: int) -> list[Column]:
        numbers, actions = sizes(config, seats)
        return [
            Column("OBSERVATION", "samples", "float32", "array", shape=(numbers,)),
            Column("LEGAL", "actions", "uint8", "array", shape=(actions,)),
            *self.columns(seats),
        ]

    def played(self, match: Match, record: Record | None) -> bytes:
        assert record is not None
        silent = [greeting.seat for greeting in record.greetings if greeting.fault]
        steps = [{reply.seat: reply.text for reply in step.replies} for step in record.steps]
        return msgspec.json.encode((silent, steps))

    def stored(self, record: Record) -> bytes:
        moves = super().stored(record)
        if record.rules_version != find_game(record.result.game).rules_version:
            raise UsageError(f"the record was played before the last change to {record.result.game}")
        return moves

    def chunks(self, episode: Episode) -> Iterator[Chunk]:
        result = episode.result
        config = MatchConfig.of(find_game(result.game), options=episode.options)
        match: Any = config.start(len(result.players), result.seed)
        size, count = len(match.numbers(0)), match.action_count
        decisions = _decisions(match, episode.moves)
        while rows := list(islice(decisions, 1 + CHUNK_BYTES // (40 * size + count))):
            seats, turns, views, texts = zip(*rows, strict=True)
            legal = np.zeros((len(rows), count), np.uint8)
            for mask, view in zip(legal, views, strict=True):
                mask.put(view.actions, 1)
            actions = [view.actions[view.moves.index(text)] for view, text in zip(views, texts, strict=True)]
            yield {
                "OBSERVATION": np.array([observation_of(view, size) for view in views]),
                "LEGAL": legal,
                "ACTION": np.array(actions, np.int32),
                "MOVE": Texts(texts, np.arange(len(rows))),
                "TURN": np.array(turns, np.int32),
                "SEAT": np.array(seats, np.int32),
            }


def _decisions(match: Any, moves: bytes) -> Iterator[tuple[int, int, View, str]]:
    """The seat, the turn, the view and the move of each legal reply."""
    silent, steps = msgspec.json.decode(moves, type=_Moves)
    for seat in silent:
        match.eject(seat)
    for step in steps:
        replies = {seat: text.encode() for seat, text in step.items() if text is not None}
        for seat, reply in replies.items():
            if (text := match.read(seat, reply)) is not None:
                yield seat, match.turn(), match.view(seat), text
        for seat in step.keys() - replies.keys():
            match.eject(seat)
        match.advance(replies)
