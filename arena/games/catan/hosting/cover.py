"""Hides from the other bots' clocks that a `Player` had no choice.

`decide` is not called for a forced move, so the move would come at once. A bot that timed its own offers
would then learn which of them its opponent could have paid.
"""

from collections import defaultdict, deque
from math import inf
from random import Random
from time import perf_counter, sleep

from arena.games.catan.library.game import Loop

_REMEMBERED = 32
_SHORTEST_SLEEP = 0.001  # sleeping is too coarse for less


class Cover:
    """Gets one player's moves, and delays a forced one by about the time of one of its recent choices.

    No delay is over `longest` seconds.
    """

    def __init__(self, longest: float = inf) -> None:
        self._longest = longest
        self._by_prompt: dict[int, deque[float]] = defaultdict(lambda: deque(maxlen=_REMEMBERED))
        self._recent: deque[float] = deque(maxlen=_REMEMBERED)  # at any prompt
        self._rng = Random()  # not the game's: a bot must not be able to foresee the delay

    def next_move(self, loop: Loop) -> int:
        times = self._by_prompt[loop.state.phase]
        delay = min(self._draw(sorted(times or self._recent)), self._longest)
        started = perf_counter()
        code = loop.next_move(0)
        if loop.moves.count > 1:
            times.append(perf_counter() - started)
            self._recent.append(times[-1])
            return code
        while (left := started + delay - perf_counter()) > 0:
            if left > _SHORTEST_SLEEP:
                sleep(left - _SHORTEST_SLEEP / 2)
        return code

    def _draw(self, times: list[float]) -> float:
        """A time between two neighbours in the sorted list, as an exact repeat could be recognised."""
        if not times:
            return 0.0
        index = self._rng.randrange(len(times))
        return self._rng.uniform(times[index], times[min(index + 1, len(times) - 1)])
