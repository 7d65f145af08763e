"""The `arena.games` entry."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

from arena.games.interface import Builtin, Game, Probe


class Options(Struct, frozen=True, forbid_unknown_fields=True):
    """What `--set` can change in a game of Graphwar."""

    soldiers: Annotated[int, Meta(ge=1, le=6, description="Soldiers a side")] = 3
    mode: Annotated[
        Literal["y", "y'", "y''"], Meta(description="What the formula gives: the curve or a derivative")
    ] = "y"
    jumps: Annotated[bool, Meta(description="Allow 3D shots")] = True
    turn_limit: Annotated[int, Meta(ge=1, le=1000, description="Shots in all before a draw")] = 100
    situation: Annotated[
        bool, Meta(description="Give each side 1 to 3 soldiers at random, as `arena evaluate` does")
    ] = False


def _learner(name: str, summary: str, *aliases: str) -> Builtin:
    create = f"arena.bots.graphwar.learned:load_{name.replace('-', '_')}"
    trainer = "arena.learn.graphwar.training:GraphwarTrainer"
    return Builtin(name, summary, create, aliases, "[:WEIGHTS]", trainer=trainer)


GAME = Game(
    name="graphwar",
    summary="Graphwar: artillery in which a shot is a formula",
    rules_version=1,
    seats=range(2, 3),
    options=Options,
    start="arena.games.graphwar.match:GraphwarMatch",
    serve="arena.games.graphwar.views:serve",
    chance=True,
    builtins=(
        Builtin("random", "Fires random waves", "arena.bots.graphwar.simple:random"),
        Builtin("dot", "Fires straight at the clearest target", "arena.bots.graphwar.simple:dot"),
        Builtin("locus", "Plans a free path of straight legs", "arena.bots.graphwar.simple:locus"),
        _learner("evolution", "Two Gaussian bumps, learnt by a genetic algorithm"),
        _learner("pole-zero", "Two rational terms, learnt by evolution strategies", "polezero", "pole_zero"),
        _learner("fly", "Two sines, learnt by the cross-entropy method"),
        _learner("irrational", "A square root and three kinks, learnt by PPO"),
        _learner("peace", "Two sigmoid steps, learnt by PPO with ally hits costing triple"),
        _learner("3d", "A bump and a jump, learnt by PPO"),
        Builtin(
            "oracle", "Plans paths, jumps and the order of its kills", "arena.bots.graphwar.oracle:oracle"
        ),
        Builtin("human", "You, at the terminal", "arena.bots.graphwar.human:human", interactive=True),
    ),
    probes=(
        Probe("three a side, firing first", 2, 0, {"turn_limit": 20}),
        Probe("the second seat, which sees the board mirrored", 2, 1, {"turn_limit": 20}, seed=2),
        Probe("a lone soldier, with no allies", 2, 0, {"soldiers": 1, "turn_limit": 12}, seed=3),
        Probe("six a side, with 3D shots off", 2, 1, {"soldiers": 6, "jumps": False, "turn_limit": 30}),
        Probe("mode y', where the formula is the slope", 2, 0, {"mode": "y'", "turn_limit": 8}),
        Probe("mode y'', with a firing angle", 2, 1, {"mode": "y''", "turn_limit": 8}),
    ),
    counts="arena.games.graphwar.match:GraphwarMatch.counts",
    renderer="arena.games.graphwar:renderer.js",
    starters="arena.kits:starter_bots/graphwar",
    dataset="arena.learn.graphwar.dataset:GraphwarRows",
    encoding="arena.learn.graphwar.encoding:GraphwarEncoding",
    player="arena.games.graphwar.player:Player",
    evaluate="arena.learn.graphwar.evaluation:evaluate",
)
