"""A state as plain values, because vectors and generators cannot be pickled."""

from typing import Any

from librt.random import Random
from librt.vecs import vec
from mypy_extensions import i64

from arena.games.catan.engine.board import Board
from arena.games.catan.engine.state import Rules, State


def flatten(state: State) -> dict[str, Any]:
    board = state.board
    return {
        "options": state.rules.options,
        "board": [list(part) for part in (board.terrain, board.numbers, board.harbors)],
        "seed": state.copy_rng.randrange(1 << 53),
        "numbers": [_numbers(part) for part in (state, *state.seats)],
        "claims": list(state.claims),
        "log": list(state.log[: state.logged]),
    }


def restore(flat: dict[str, Any], players: int) -> State:
    """Like a copy, it has luck of its own."""
    board = Board(*(vec[i64](part) for part in flat["board"]))
    state = State(Rules(players, flat["options"]), board, Random(flat["seed"]))
    for part, numbers in zip((state, *state.seats), flat["numbers"], strict=True):
        for name, value in numbers.items():
            setattr(part, name, value)
    state.claims, state.log = vec[i64](flat["claims"]), vec[i64](flat["log"])
    return state


def _numbers(part: Any) -> dict[str, int]:
    return {name: value for name, value in part.__getstate__().items() if isinstance(value, int)}
