"""The `arena.games` entry."""

from arena.games.halite.options import MAX_SEATS, Options
from arena.games.interface import Builtin, Game, Probe

_DROPOFFS = (
    f"1.2.2.finals;fractal,32,32,2,1;{'0,120,300,80,20,200,60,500,' * 128};"
    "0;5000;8-16,0-8-4,1-0-28,;;1;5000;24-16,;;"
)


def _map(width: int, height: int, turns: int) -> dict[str, int]:
    return {"width": width, "height": height, "turn_limit": turns}


GAME = Game(
    name="halite",
    summary="Halite III: fleets mine a wrapping map, all moving at once",
    rules_version=1,
    seats=range(1, MAX_SEATS + 1),
    options=Options,
    start="arena.games.halite.match:HaliteMatch",
    serve="arena.bots.halite.serve:serve",
    seed_bits=32,
    chance=True,
    drawn_options="arena.games.halite.maps:drawn_size",
    builtins=(
        Builtin("idle", "Passes every turn", "arena.bots.halite.simple:idle"),
        Builtin("random", "Buys ships and moves them at random", "arena.bots.halite.simple:random"),
        Builtin("miner", "Mines, avoids collisions and builds dropoffs", "arena.bots.halite.miner:miner"),
        Builtin(
            "champion",
            "The strongest: plans trips, dropoffs and collisions for the whole fleet",
            "arena.bots.halite.champion.player:create",
            arguments="[BUDGET=2000][:NAME=VALUE...]",
        ),
    ),
    probes=(
        Probe("two players on 32x32", 2, 0, _map(32, 32, 40)),
        Probe("the second seat, against dropoffs", 2, 1, {"snapshot": _DROPOFFS, "turn_limit": 20}),
        Probe("the third of four seats on 40x40", 4, 2, _map(40, 40, 20)),
        Probe("the last of four seats on 64x64", 4, 3, _map(64, 64, 40)),
        # The 2018 contest had only 2 or 4 players, on square maps of 32 to 64.
        Probe("a map that is not square", 2, 1, _map(48, 24, 30), unusual=True),
        Probe("a crowded 8x8 map, where ships wrap and collide", 4, 1, _map(8, 8, 60), unusual=True),
        Probe("alone on the map", 1, 0, _map(32, 32, 20), unusual=True),
    ),
    renderer="arena.games.halite:renderer.js",
    starters="arena.kits:starter_bots/halite",
    exporters={"hlt": "arena.games.halite.hlt_export:export"},
    importers={".hlt": "arena.games.halite.hlt_import:read"},
    canonical_reply="arena.games.halite.wire:canonical",
    dataset="arena.learn.halite.dataset:HaliteRows",
    encoding="arena.learn.halite.encoding:HaliteEncoding",
    player="arena.games.halite.player:Player",
)
