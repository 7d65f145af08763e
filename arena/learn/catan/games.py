"""One learner's run of Catan games, for the plain environment and for each slot of the vector one."""

from collections.abc import Callable, Sequence
from typing import Any, cast

import msgspec
from numpy.random import Generator

from arena.games.catan.engine.codes import action_of
from arena.games.catan.features.encoder import Encoder
from arena.games.catan.features.stepping import LearnerSeat
from arena.games.catan.hosting.match import CatanMatch
from arena.games.catan.library.game import Game
from arena.learn.enemies import Enemies, seated
from arena.match.bots import BotLike
from arena.match.config import MatchConfig

RewardFunction = Callable[[Game, int], float]
DEFAULT_OPTIONS: dict[str, Any] = {"player_trades": False}


def outcome(game: Game, seat: int) -> float:
    """The default reward: 1 for a win, -1 for a loss, and 0 before the end or at the turn limit."""
    return 0.0 if game.winner is None else 1.0 if game.winner == seat else -1.0


class Games:
    """`game`, `seat` and `learner` are those of the latest `begin`."""

    def __init__(self, enemies: Sequence[BotLike], seat: int | None, keywords: dict[str, Any]) -> None:
        self.host = Enemies(MatchConfig.of("catan", **(DEFAULT_OPTIONS | keywords)), enemies, seat)
        self._options = msgspec.structs.asdict(self.host.options)

    def begin(self, encoder: Encoder, rng: Generator) -> None:
        seed, self.seat = self.host.draw(rng)
        if self.host.players is None:
            self.game = cast(CatanMatch, self.host.begin(seed, self.seat)).game
        else:
            self.game = Game(seated(None, self.host.players, self.seat), seed, **self._options)
        self.learner = LearnerSeat(encoder, self.game.loop(), self.seat)
        self._wait()

    def play(self, action: int) -> bool:
        """True once the game is over."""
        if self.host.players is not None:
            return self.learner.play(action)
        self.host.play(action_of(self.learner.check(action)))
        return self._wait()

    def _wait(self) -> bool:
        """A hosted match may ask for a forced move, which is no step of the learner's."""
        view = self.game.view(self.seat)
        while self.host.players is None and len(actions := view.actions()) == 1 and not view.offers_left:
            self.host.play(actions[0])
        return self.learner.wait()
