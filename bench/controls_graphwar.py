"""Each Graphwar learner's hit rate, beside that of the best constant output of its own family of formulas.

A constant looks at nothing: it has only the aiming aid. It is searched for on other maps than those reported.
"""

import argparse

import numpy as np
from librt.vecs import vec

from arena.bots.graphwar.families import FAMILIES
from arena.bots.graphwar.learned import ReplyWriter
from arena.bots.graphwar.network import lines_of
from arena.bots.graphwar.shot_builder import ShotBuilder
from arena.games.builtins import choose_builtin
from arena.games.graphwar import trace
from arena.games.graphwar.descriptor import GAME, Options
from arena.games.graphwar.features import Features
from arena.games.graphwar.match import first_board
from arena.games.seeds import derive_seed
from arena.learn.graphwar.volley import OTHER_ENEMY_REWARD, volley
from arena.stats.intervals import wilson

ROUNDS, CANDIDATES, KEPT, SEARCH_MAPS = 20, 60, 10, 600


def situations(seed, count):
    """The maps of `arena evaluate --seed SEED --maps COUNT`."""
    return [first_board(derive_seed(seed, f"situation {n}"), Options(situation=True)) for n in range(count)]


def best_constant(family, sights):
    """By the cross-entropy method."""
    builder, lines, dice = ShotBuilder(family.terms, True), lines_of(sights), np.random.default_rng(0)
    middle, spread = np.zeros(family.outputs), np.full(family.outputs, 0.5)
    for _ in range(ROUNDS):
        tried = np.clip(dice.normal(middle, spread, (CANDIDATES, family.outputs)), -1, 1)
        outputs = np.broadcast_to(tried, (len(sights), *tried.shape))
        builder.take_shots(vec[float](family.numbers(lines, outputs).ravel()))
        hits = np.asarray(volley(builder, sights, 1.0)).reshape(len(sights), -1) >= OTHER_ENEMY_REWARD
        best = tried[np.argsort(hits.mean(axis=0))[-KEPT:]]
        middle, spread = best.mean(axis=0), best.std(axis=0) + 0.02
    return best[-1].round(2)


def rates(choose, boards):
    ends = [trace(board, choose(board)).end for board in boards]
    hit = wilson(ends.count("enemy") / len(ends), len(ends))
    return (
        f"{hit.value:.1%} ({100 * hit.low:.1f} to {100 * hit.high:.1f})",
        f"{ends.count('ally') / len(ends):.2%}",
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--maps", type=int, default=5000)
    boards = situations(2, parser.parse_args().maps)
    sights = [Features(board) for board in situations(3, SEARCH_MAPS)]
    print("| Bot | Hits an enemy | Hits an ally | Its best constant hits an enemy | That constant |")
    for name in ("oracle", "locus", *reversed(FAMILIES), "dot"):
        player = choose_builtin(GAME, name).create()
        player.start(0)
        control = ["", ""]
        if family := FAMILIES.get(name):
            constant, writer = best_constant(family, sights), ReplyWriter(family, True)
            hit, _ = rates(lambda board, c=constant, w=writer: w.reply(Features(board), c), boards)
            control = [hit, " ".join(f"{number:g}" for number in constant)]
        print("|", " | ".join([f"`@{name}`", *rates(player.choose, boards), *control]), "|", flush=True)


if __name__ == "__main__":
    main()
