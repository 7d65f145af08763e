"""Bids: a small game in which all move at once, and each purse is a secret."""

from typing import Annotated

import arena
from arena.games.small import Player


class Bids(arena.State):
    """Outbid the others, round after round, from one purse.

    Each round, every player spends some of its coins, and the highest bids share a point.
    """

    seats = range(2, 9)
    rules_version = 2

    def __init__(
        self,
        seats,
        coins: Annotated[int, "Each player's purse"] = 100,
        turn_limit: Annotated[int, "The number of rounds"] = 10,
    ):
        if coins < 1 or turn_limit < 1:
            raise ValueError("coins and turn_limit must be at least 1")
        self.coins, self.points, self.rounds_left = [coins] * seats, [0] * seats, turn_limit

    def to_move(self):
        return list(range(len(self.coins))) if self.rounds_left else None

    def legal_moves(self, seat):
        return range(self.coins[seat] + 1)

    def apply(self, bids):
        winners = [seat for seat, bid in bids.items() if bid == max(bids.values())]
        for seat, bid in bids.items():
            self.coins[seat] -= bid
            self.points[seat] += (seat in winners) / len(winners)
        self.rounds_left -= 1

    def board(self):
        return f"rounds left: {self.rounds_left}\npoints: {' '.join(f'{p:g}' for p in self.points)}"

    def private(self, seat):
        return f"coins: {self.coins[seat]}"

    def scores(self):
        return self.points


class Thrifty(Player):
    """Bids a fifth of its purse."""

    def choose(self, view):
        return view.moves[(len(view.moves) - 1) // 5]
