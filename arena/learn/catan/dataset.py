"""A row for each ply of Catan."""

from collections.abc import Iterator

import msgspec
import numpy as np
from librt.vecs import vec
from mypy_extensions import i64
from numpy.typing import NDArray

from arena.games.catan.engine.codes import ACTIONS, OFFER, action_of
from arena.games.catan.engine.state import NOBODY, new_state
from arena.games.catan.features import names
from arena.games.catan.features.stepping import PLY_FIELDS, PlyReader
from arena.games.catan.hosting.match import CatanMatch
from arena.games.catan.options import Options
from arena.games.interface import Match
from arena.games.record import Record
from arena.learn.catan.observations import layout_of
from arena.learn.datasets.rows import CHUNK_BYTES, Chunk, Column, Episode, Rows, Texts, discounted, returns

_KINDS = [*(action.kind for action in ACTIONS), "OFFER"]
_TEXTS = [str(action) for action in ACTIONS]


class CatanRows(Rows):
    """Catan's rows. An episode's moves are the game's log, and last whether the turn limit ended it."""

    needs_record = False

    def columns(self, seats: int) -> list[Column]:
        features = tuple(f"F_{name}" for name in names.vector_features(seats))
        tensor = Column("BT", "board_tensors", "uint8", "array", shape=names.tensor_shape(seats))
        return [
            Column("features", "samples", "uint8", "spread", features),
            *([tensor] if self.board_tensor else []),
            Column("ACTION", "actions", "int32"),
            Column("ACTION_TYPE", "actions", "str"),
            Column("ACTION_TEXT", "actions", "str"),
            Column("FORCED", "actions", "bool"),
            Column("LEGAL", "actions", "uint8", "array", shape=(len(names.ACTION_NAMES),)),
            Column("DISCOUNTED_RETURN", "rewards", "float32"),
            Column("VICTORY_POINTS_RETURN", "rewards", "float32"),
            Column("DISCOUNTED_VICTORY_POINTS_RETURN", "rewards", "float32"),
            Column("TRUNCATED", "rewards", "bool"),
            Column("TURN", "rewards", "int32"),
            Column("PLY", "rewards", "int32"),
        ]

    def played(self, match: Match, record: Record | None) -> bytes:
        assert isinstance(match, CatanMatch)
        state = match.game.state
        truncated = state.winner == NOBODY and state.turn >= state.rules.turn_limit
        return np.append(np.frombuffer(memoryview(state.log), np.int64, state.logged), truncated).tobytes()

    def chunks(self, episode: Episode) -> Iterator[Chunk]:
        result, moves = episode.result, np.frombuffer(episode.moves, np.int64)
        layout = layout_of(len(result.players), self.board_tensor)
        state = new_state(layout.players, msgspec.convert(episode.options, Options), result.seed)
        replay = PlyReader(layout, state, vec[i64](moves[:-1]))
        wins, points = (
            returns(player.rank for player in result.players),
            np.array([player.score for player in result.players], np.float32),
        )
        while replay.plies_left:
            observations, plies = replay.take(CHUNK_BYTES // layout.size)
            seen = np.frombuffer(memoryview(observations), np.uint8).reshape(-1, layout.size)
            fields = np.frombuffer(memoryview(plies), np.int64).reshape(-1, len(PLY_FIELDS))
            seat, turn, ply, code, action, forced, left = fields.T
            kinds, texts = _described(code)
            yield {
                "features": seen[:, : layout.tensor],
                "BT": seen[:, layout.tensor : layout.mask],
                "ACTION": action.astype(np.int32),
                "ACTION_TYPE": kinds,
                "ACTION_TEXT": texts,
                "FORCED": forced.astype(bool),
                "LEGAL": seen[:, layout.mask :],
                "DISCOUNTED_RETURN": discounted(wins[seat], left),
                "VICTORY_POINTS_RETURN": points[seat],
                "DISCOUNTED_VICTORY_POINTS_RETURN": discounted(points[seat], left),
                "TRUNCATED": np.full(len(seen), bool(moves[-1])),
                "TURN": turn.astype(np.int32),
                "PLY": ply.astype(np.int32),
                "SEAT": seat.astype(np.int32),
            }


def _described(codes: NDArray[np.int64]) -> tuple[Texts, Texts]:
    """The kind and the text of each action. Offers are too many for a table."""
    offered = codes >= OFFER
    offers = [str(action_of(code)) for code in codes[offered].tolist()]
    picks = np.where(offered, OFFER + offered.cumsum() - 1, codes)
    return Texts(_KINDS, np.minimum(codes, OFFER)), Texts(_TEXTS + offers, picks)
