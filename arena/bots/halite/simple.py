# compiled: halite
"""The two weakest built-ins: `@idle`, which passes, and `@random`."""

from collections.abc import Sequence
from typing import final

from librt.random import Random
from mypy_extensions import i64

from arena.bots.arguments import at_most
from arena.games.halite.player import Player
from arena.games.halite.state import BUILD, Orders, State


@final
class RandomPlayer(Player):
    """Buys a ship whenever its shipyard is clear, and gives each ship that can move a random order."""

    def __init__(self) -> None:
        self._random = Random(0)

    def start(self, state: State, seat: i64) -> None:
        self._random = Random(state.seed * 16 + seat)

    def choose(self, state: State, seat: i64) -> Orders:
        me = state.seats[seat]
        orders = Orders()
        for ship in me.ships:
            if ship.cargo >= state.move_cost(ship):
                orders.give(ship.id, self._random.randrange(BUILD))
        if me.bank >= state.constants.ship_cost and state.ship_on[me.structures[0].cell] is None:
            orders.spawn()
        return orders


def idle(arguments: Sequence[str]) -> Player:
    at_most(0, "idle", arguments)
    return Player()


def random(arguments: Sequence[str]) -> Player:
    at_most(0, "random", arguments)
    return RandomPlayer()
