"""The six bots that learn. Each shot is one pass through the network: nothing is traced or tried again."""

import re
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any

from librt.vecs import vec

from arena.bots.graphwar import writing
from arena.bots.graphwar.families import FAMILIES, Array, Family
from arena.bots.graphwar.network import Network, lines_of, read_network
from arena.bots.graphwar.shot_builder import ShotBuilder
from arena.games.graphwar.board import Board
from arena.games.graphwar.features import Features
from arena.games.graphwar.player import Player

SHIPPED = Path(__file__).with_name("weights")


class ReplyWriter:
    """Writes a family's outputs as a reply."""

    def __init__(self, family: Family, aid: bool) -> None:
        self._family = family
        self._builder = ShotBuilder(family.terms, aid)
        self._template = re.sub(r"#(\d+)", r"{\1:.6g}", self._builder.shot.formula.text)

    def __reduce__(self) -> tuple[Any, ...]:
        return ReplyWriter, (self._family, self._builder.aid)

    def reply(self, sight: Features, outputs: Array) -> str:
        numbers = self._family.numbers(lines_of([sight]), outputs[None, None])
        self._builder.take_shots(vec[float](numbers.ravel()))
        shot = self._builder.load(sight, 0)
        function = self._template.format(*(parameter.value for parameter in shot.formula.parameters))
        jump = (round(shot.height, 3), round(shot.span, 3)) if shot.height else None
        return writing.curve(sight.board, function, jump)


class Learned(Player):
    def __init__(self, network: Network) -> None:
        self.name = network.family.name
        self._network = network
        self._writer = ReplyWriter(network.family, network.aid)

    def choose(self, board: Board) -> str:
        sight = Features(board)
        return self._writer.reply(sight, self._network.outputs(self._network.inputs([sight]))[0])


def load(name: str, arguments: Sequence[str] = ()) -> Player:
    """The shipped weights, or those at the path in the arguments, which may itself hold colons."""
    path = Path(":".join(arguments)).expanduser() if arguments else SHIPPED
    return Learned(read_network(FAMILIES[name], path)[0])


load_evolution = partial(load, "evolution")
load_pole_zero = partial(load, "pole-zero")
load_fly = partial(load, "fly")
load_irrational = partial(load, "irrational")
load_peace = partial(load, "peace")
load_3d = partial(load, "3d")
