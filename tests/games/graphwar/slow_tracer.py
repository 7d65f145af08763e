"""The rules of a shot, read straight off the spec: sample the curve very finely and test every point."""

import numpy as np

from tests.games.graphwar.formulas import values

SAMPLES = 100_000


def first_contact(board, source, height, span, grow):
    """The distance of the first sample that is undefined or in something, and that thing or None.

    Everything is taken as `grow` larger. Also returns the largest rise between samples up to there.
    """
    me = board.team[0]
    x = np.linspace(0, 25 - me.x, SAMPLES)
    f = values(source, x)
    with np.errstate(all="ignore"):
        y = me.y + f - f[0]
        outside = ~(np.abs(y) <= 15 - grow)
    end = int(outside.argmax()) if outside.any() else SAMPLES - 1
    struck = None

    def inside(circle, radius, part):
        return np.hypot(me.x + x[part] - circle.x, y[part] - circle.y) < radius

    for solid in board.solids:
        low, high = np.searchsorted(
            x, [solid.x - me.x - solid.radius - 0.1, solid.x - me.x + solid.radius + 0.1]
        )
        part = slice(low, min(high, end))
        z = np.where(x[part] < span, height * np.sin(np.pi * x[part] / span), 0)
        touching = inside(solid, solid.radius + grow, part) & (z <= solid.height + grow)
        for hole in board.craters if solid.id < 0 else ():
            touching &= ~inside(hole, hole.radius - grow, part)
        if touching.any():
            end, struck = low + int(touching.argmax()), solid
    with np.errstate(all="ignore"):
        return x[end], struck, np.abs(np.diff(y[: end + 1])).max(initial=0)
