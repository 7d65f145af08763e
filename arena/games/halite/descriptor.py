"""The `arena.games` entry."""

from arena.games.halite.options import MAX_SEATS, Options
from arena.games.interface import Builtin, Game, Probe

GAME = Game(
    name="halite",
    summary="Halite III: fleets mine a wrapping map, all moving at once",
    rules_version=1,
    seats=range(1, MAX_SEATS + 1),
    options=Options,
    start="arena.games.halite.match:HaliteMatch",
    serve="arena.bots.halite.serve:serve",
    seed_bits=32,
    builtins=(
        Builtin("idle", "Passes every turn", "arena.bots.halite.simple:idle"),
        Builtin("random", "Buys ships and moves them at random", "arena.bots.halite.simple:random"),
        Builtin("miner", "Mines, avoids collisions and builds dropoffs", "arena.bots.halite.miner:miner"),
    ),
    probes=(
        Probe("two players on 32x32", 2, 0, {"width": 32, "height": 32, "turn_limit": 40}),
        Probe("the last of four seats on 64x64", 4, 3, {"width": 64, "height": 64, "turn_limit": 40}),
        Probe("a map that is not square", 2, 1, {"width": 48, "height": 24, "turn_limit": 30}),
        Probe(
            "a crowded 8x8 map, where ships wrap and collide",
            4,
            1,
            {"width": 8, "height": 8, "turn_limit": 60},
        ),
        Probe("alone on the map", 1, 0, {"width": 32, "height": 32, "turn_limit": 20}),
    ),
    renderer="arena.games.halite:renderer.js",
    starters="arena.kits:starter_bots/halite",
    exporters={"hlt": "arena.games.halite.hlt_export:export"},
    importers={".hlt": "arena.games.halite.hlt_import:read"},
    extensions={
        "canonical_reply": "arena.games.halite.wire:canonical",
        "dataset": "arena.learn.halite.dataset:HaliteRows",
        "player": "arena.games.halite.player:Player",
    },
)
