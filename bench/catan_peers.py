"""Times the peers, in a Python that has them, and prints each rate a CPU second as JSON."""

import importlib.util
import json
import random
from collections.abc import Callable
from time import process_time


def rate(work: Callable[[], object], seconds: float) -> float:
    started, done = process_time(), 0
    while (spent := process_time() - started) < seconds:
        work()
        done += 1
    return done / spent


def catanatron() -> dict[str, float]:
    from catanatron import Color, Game, RandomPlayer
    from catanatron.players.minimax import AlphaBetaPlayer
    from catanatron.players.value import ValueFunctionPlayer

    colors = list(Color)[:4]
    random.seed(1)
    halfway = Game([RandomPlayer(color) for color in colors], seed=1)
    for _ in range(500):
        halfway.play_tick()
    return {
        "random": rate(lambda: Game([RandomPlayer(color) for color in colors]).play(), 5),
        "copy": rate(halfway.copy, 1),
        "value": rate(lambda: Game([ValueFunctionPlayer(color) for color in colors[:2]]).play(), 3),
        "alphabeta": rate(lambda: Game([AlphaBetaPlayer(color, 2) for color in colors[:2]]).play(), 12),
    }


def fastcatan(tables: int = 256, steps: int = 6000) -> dict[str, float]:
    """Only the time inside its C++ `step` counts: reading the masks and picking the moves are free."""
    import fastcatan as peer
    import numpy as np

    ids, rng = peer.action, np.random.default_rng(1)
    trades = [ids.TRADE_ADD_GIVE_BASE + kind for kind in range(5)]
    trades += [ids.TRADE_ADD_WANT_BASE + kind for kind in range(5)] + [ids.TRADE_OPEN]
    games = peer.BatchedEnv(tables, 1)
    games.reset()
    masks = np.zeros((tables, peer.MASK_WORDS), np.uint64)
    rewards, ended = np.zeros(tables, np.float32), np.zeros(tables, np.uint8)
    spent, finished = 0.0, 0
    for step in range(steps):
        games.write_masks(masks)
        legal = np.unpackbits(masks.view(np.uint8), axis=1, bitorder="little")
        legal[:, trades] = 0
        counts = legal.sum(axis=1, dtype=np.int64)
        chosen = counts.cumsum() - counts + rng.integers(counts)
        actions = (np.flatnonzero(legal)[chosen] % legal.shape[1]).astype(np.uint32)
        started = process_time()
        games.step(actions, rewards, ended)
        if step >= steps // 3:  # by now the tables are at every stage of a game
            spent += process_time() - started
            finished += int(ended.sum())
    return {"fastcatan": finished / spent}


if __name__ == "__main__":
    rates: dict[str, float] = {}
    for measure in (catanatron, fastcatan):
        if importlib.util.find_spec(measure.__name__):
            rates |= measure()
    print(json.dumps(rates))
