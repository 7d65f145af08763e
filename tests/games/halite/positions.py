"""Small hand-made positions. Seat n's shipyard is at (8 * n, 0) on a 32x16 map."""

from arena.games.halite.match import HaliteMatch
from arena.games.halite.options import Options
from arena.games.halite.snapshot import Holdings, Snapshot
from arena.games.interface import Setup

WIDTH, HEIGHT = 32, 16


def position(*fleets, cells=None, bank=5000, dropoffs=None, kind=HaliteMatch, **options):
    """Each fleet lists (x, y, cargo); ids count up through the fleets. The map is never quite empty."""
    halite = [0] * (WIDTH * HEIGHT)
    for (x, y), amount in {(30, 14): 1, **(cells or {})}.items():
        halite[y * WIDTH + x] = amount
    holdings = [
        Holdings(
            bank, (8 * seat, 0), [(0, *at) for at in (dropoffs or {}).get(seat, [])], [(0, *s) for s in fleet]
        )
        for seat, fleet in enumerate(fleets)
    ]
    snapshot = Snapshot("fractal", WIDTH, HEIGHT, len(fleets), 1, halite, holdings).text()
    return kind(Setup(len(fleets), 1, Options(snapshot=snapshot, **options)))


def step(match, *replies):
    """Seats without a reply pass."""
    given = dict(enumerate(replies))
    return match.advance({seat: given.get(seat, "").encode() for seat in match.to_move()})


def ships(match, seat=0):
    """(x, y, cargo) by id."""
    return {id: tuple(rest) for id, *rest in match.snapshot().holdings[seat].ships}


def halite(match, x, y):
    return match.state.halite[match.state.cell(x, y)]


def banks(match):
    return [seat.bank for seat in match.state.seats]
