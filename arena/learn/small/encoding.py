"""A small game as a learner sees it: the numbers that its state gives."""

from operator import index
from typing import Any

import numpy as np

from arena.errors import ArenaError, IllegalAction, UsageError
from arena.games.small.match import SmallMatch, seats_to_move
from arena.games.small.state import Player
from arena.learn.environments.encoding import Encoding, Info, Policy, PolicyBot, not_an_action
from arena.learn.environments.painting import canvas
from arena.learn.environments.session import Session
from arena.match.config import MatchConfig
from arena_protocol.small import View

_MOST = float(np.finfo(np.float32).max)
# A letter's cell, and the fewest columns and rows of a picture.
_LETTER_WIDTH, _LETTER_HEIGHT, _COLUMNS, _ROWS = 11, 20, 48, 16


def sizes(config: MatchConfig, seats: int) -> tuple[int, int]:
    """How many numbers an observation has, and how many actions there are."""
    match: Any = config.start(seats, 0)
    if not match.action_count:
        raise UsageError(
            f"{config.game.name} gives no observation in numbers, so it has no environment or dataset. "
            "A game of your own needs observation() and all_moves"
        )
    return len(match.numbers(0)), match.action_count


def observation_of(view: View, size: int) -> Any:
    if len(view.observation) != size:
        raise ArenaError(f"observation() gave {size} numbers at the start, and now {len(view.observation)}")
    return np.array(view.observation, np.float32)


class SmallEncoding(Encoding):
    """The observation is flat, and an action is a move's place in `all_moves`."""

    session = "arena.learn.small.encoding:SmallSession"

    def __init__(self, config: MatchConfig, seats: int) -> None:
        super().__init__(config, seats)
        self._size, self._actions = sizes(config, seats)

    def spaces(self) -> tuple[Any, Any]:
        from gymnasium.spaces import Box, Discrete

        return Box(-_MOST, _MOST, (self._size,)), Discrete(self._actions)

    def observe(self, view: View) -> tuple[Any, Any]:
        mask = np.zeros(self._actions, np.int8)
        mask.put(view.actions, 1)
        return observation_of(view, self._size), mask

    def reply(self, view: View, action: Any) -> tuple[bytes, Info]:
        try:
            number = index(action)
        except TypeError:
            raise not_an_action(action, self._actions) from None
        if number not in view.actions:
            raise IllegalAction(f"{number} is not among the legal actions {view.actions!r:.200}")
        return view.moves[view.actions.index(number)].encode(), {}

    def bot(self, policy: Policy) -> PolicyBot:
        return _Bot(self, policy)


class _Bot(PolicyBot, Player):
    def choose(self, view: View) -> str:
        return self.replies([view])[0].decode()


class SmallSession(Session):
    """The default reward is the seat's score at the end."""

    match: SmallMatch
    _size: tuple[int, int] | None = None

    def view(self, seat: int) -> View:
        """Only the numbers: the board's text can take longer than the move."""
        moves = self.match.numbered_moves(seat)
        return View(moves=[*moves.values()], observation=self.match.numbers(seat), actions=[*moves])

    def reply(self, seat: int, action: Any) -> tuple[bytes, Info]:
        moves = self.match.numbered_moves(seat)
        return self.encoding.reply(View(moves=[*moves.values()], actions=[*moves]), action)

    def position(self) -> Any:
        return self.match.state

    def ending(self, seat: int) -> tuple[float, bool]:
        cut_short = bool(seats_to_move(self.match.state)[0])
        return float(self.match.standings()[seat].score), not cut_short

    def text(self, seat: int) -> str:
        return f"{self.match.state.board()}\n{self.match.state.private(seat)}".strip("\n")

    def picture(self, seat: int) -> Any:
        """The text, on a grid. A video needs one size, so the first picture sets it."""
        lines = self.text(seat).expandtabs().splitlines()
        width, height = max(_COLUMNS, *map(len, [*lines, ""])), max(_ROWS, len(lines))
        self._size = self._size or ((width + 2) * _LETTER_WIDTH, (height + 2) * _LETTER_HEIGHT)
        image, pen = canvas(*self._size)
        for y, line in enumerate(lines, 1):
            for x, letter in enumerate(line, 1):
                pen.text(((x + 0.5) * _LETTER_WIDTH, y * _LETTER_HEIGHT), letter, anchor="ma", font_size=15)
        return image
