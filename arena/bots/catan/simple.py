# compiled: catan
"""Players that look no further than the move itself."""

from mypy_extensions import i64, mypyc_attr

from arena.games.catan.engine.codes import BUY_DEV, CITY, SETTLEMENT, kind_of, offer_code
from arena.games.catan.engine.piles import KINDS, draw, one
from arena.games.catan.engine.rules import BY_CHANCE, apply
from arena.games.catan.library.game import View
from arena.games.catan.library.player import Strategy


@mypyc_attr(allow_interpreted_subclasses=True)
class Random(Strategy):
    """Plays any legal move. Offering a random card for another is one more choice beside those listed."""

    def pick(self, view: View) -> i64:
        if view.offers_left and view.rng.randrange(view.moves.count + 1) == 0:
            give = draw(view.pile(), view.rng)
            return offer_code(one(give), one((give + 1 + view.rng.randrange(KINDS - 1)) % KINDS))
        return view.moves.at_random(view.rng)


@mypyc_attr(allow_interpreted_subclasses=True)
class Weighted(Strategy):
    """Plays at random, but strongly favours cities, then settlements, then development cards."""

    def pick(self, view: View) -> i64:
        moves = view.moves
        total: i64 = 0
        for index in range(moves.count):
            total += _weight(moves.codes[index])
        left = view.rng.randrange(total)
        index = 0
        while left >= _weight(moves.codes[index]):
            left -= _weight(moves.codes[index])
            index += 1
        return moves.codes[index]


def _weight(code: i64) -> i64:
    kind = kind_of(code)
    if kind == CITY:
        return 10_000
    if kind == SETTLEMENT:
        return 1000
    return 100 if kind == BUY_DEV else 1


@mypyc_attr(allow_interpreted_subclasses=True)
class Points(Strategy):
    """Tries each move once, and picks at random among those that leave it the most points."""

    def pick(self, view: View) -> i64:
        start, after = view.deal(), view.blank()
        best: i64 = 0
        most: i64 = -1
        ties: i64 = 0
        for index in range(view.moves.count):
            after.copy_from(start)
            apply(after, view.moves.codes[index], BY_CHANCE)
            points = after.seats[view.seat].score()
            if points >= most:
                ties = ties + 1 if points == most else 1
                most = points
                if view.rng.randrange(ties) == 0:
                    best = view.moves.codes[index]
        return best
