# compiled: catan
"""Each seat's chance to win, for many positions at once: the network is far cheaper by the batch."""

import math
from typing import Final, final

from librt.vecs import extend, vec
from mypy_extensions import i64

from arena.bots.catan.champion.inputs import InputRows
from arena.bots.catan.champion.network import Network
from arena.games.catan.engine.geometry import popcount
from arena.games.catan.engine.state import NOBODY, OVER, State

# In place of a row's index.
CANNOT_WIN: Final = -1
HAS_WON: Final = -2


@final
class Evaluator:
    """A batch of positions for the network: `add` them, `weigh` them, read each `chance`, and `clear`.

    `slots` has the rows of four seats for each position. `work` counts all positions ever added.
    """

    def __init__(self, network: Network) -> None:
        self.rows = InputRows()
        self.slots = vec[i64]([0] * 256)
        self.count: i64 = 0
        self.work: i64 = 0
        self._network = network
        self._strengths = vec[float]()

    def clear(self) -> None:
        self.count = 0
        self.rows.count = 0

    def add(self, state: State) -> i64:
        """The position's index."""
        self.rows.pieces.forget()
        return self.add_sibling(state)

    def add_sibling(self, state: State) -> i64:
        """Quicker, for a position that differs from the last one added only by what one seat did."""
        first = 4 * self.count
        if first == len(self.slots):
            self.slots = extend(self.slots, self.slots[:])
        for slot in range(first, first + 4):
            self.slots[slot] = CANNOT_WIN
        if state.phase != OVER:
            self.rows.pieces.update(state)
        # The last seat left still races the ejected ones: with a sure win, it would have no reason to build.
        left = state.rules.players - popcount(state.ejected)
        for seat in state.seats:
            if state.phase == OVER:
                if state.winner in (seat.index, NOBODY):
                    self.slots[first + seat.index] = HAS_WON
            elif left == 1 or not state.ejected >> seat.index & 1:
                self.slots[first + seat.index] = self.rows.add(state, seat)
        self.count += 1
        self.work += 1
        return self.count - 1

    def weigh(self) -> None:
        strengths = self._network.logits(self.rows.words, self.rows.count)
        for row in range(len(strengths)):
            strengths[row] = math.exp(strengths[row])
        self._strengths = strengths

    def strength(self, position: i64, seat: i64) -> float:
        """A seat's chance is its share of all seats' strength."""
        row = self.slots[4 * position + seat]
        if row >= 0:
            return self._strengths[row]
        return 1.0 if row == HAS_WON else 0.0

    def chance(self, position: i64, seat: i64) -> float:
        everyone = 0.0
        for other in range(i64(4)):
            everyone += self.strength(position, other)
        return self.strength(position, seat) / everyone
