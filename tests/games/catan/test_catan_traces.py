"""Replays games recorded from Catanatron. CATAN_TRACES names another file of them."""

import gzip
import json
import os
from pathlib import Path

import pytest

from arena.games.catan import RESOURCES, Game, lay_out


@pytest.fixture
def traces(request):
    named = os.environ.get("CATAN_TRACES")
    if not named:
        request.node.fixturenames.append("shared")  # its skip is allowed in CI
    path = Path(named) if named else request.getfixturevalue("shared") / "catan" / "games.jsonl.gz"
    with (gzip.open if path.suffix == ".gz" else open)(path, "rt") as lines:
        return [json.loads(line) for line in lines if line.strip()]


def text(action):
    return " ".join(str(word) for word in action if word is not None)


def start(trace):
    tiles, ports = (sorted(trace["board"][part], key=lambda item: item["id"]) for part in ("tiles", "ports"))
    board = lay_out(
        [tile["resource"] or "DESERT" for tile in tiles],
        [tile["number"] or 0 for tile in tiles],
        [port["resource"] or "ANY" for port in ports],
    )
    assert [(list(tile.cube), list(tile.nodes)) for tile in board.tiles] == [
        (t["cube"], t["nodes"]) for t in tiles
    ]
    assert [sorted(port.nodes) for port in board.ports] == [sorted(port["nodes"]) for port in ports]
    options = {**trace["config"], "turn_limit": 100_000}  # the trace counts turns another way
    game = Game([None] * len(trace["seats"]), 0, board=board, player_trades=False, **options)
    assert game.robber == trace["board"]["robber"]
    return game


def observed(game):
    return {
        "hands": [[game.hand(seat)[resource] for resource in RESOURCES] for seat in game.seats],
        "public_vp": [game.public_points(seat) for seat in game.seats],
        "actual_vp": [game.points(seat) for seat in game.seats],
        "road_holder": game.longest_road,
        "army_holder": game.largest_army,
    }


def replay(trace):
    """Returns the number of plies compared."""
    game, marks = start(trace), trace["rulebook"]
    plies = trace["plies"][: marks["first_difference"]]
    lengths_until = marks["first_road_len_difference"]
    for index, ply in enumerate(plies):
        where = f"{trace['id']}, ply {index}: {ply['action']}"
        legal = game.actions()
        assert (game.actor, len(legal)) == (ply["actor"], ply["n_legal"]), where
        if "legal" in ply:
            assert sorted(legal) == sorted(map(text, ply["legal"])), where
        game.apply(text(ply["action"]), ply.get("outcome"))
        seen = observed(game)
        assert seen == {key: ply[key] for key in seen}, where
        # The traces have no lengths until the first piece after the setup.
        if any(ply["road_len"]) and (lengths_until is None or index < lengths_until):
            assert [game.road_length(seat) for seat in game.seats] == ply["road_len"], where
    if marks["first_difference"] is None:
        assert game.winner == trace["winner"], trace["id"]
        # Its count leaves out two turns of the setup, and the last.
        assert game.winner is None or game.turn == trace["turns"] + 3, trace["id"]
    return len(plies)


def test_catan_traces(traces):
    assert sum(replay(trace) for trace in traces) > 0
