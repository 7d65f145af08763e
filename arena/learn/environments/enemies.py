"""Who a learner plays, and where each sits."""

import copy
import inspect
from collections.abc import Iterable, Sequence
from math import inf
from typing import Any

from msgspec import structs
from numpy.random import Generator

from arena.errors import UsageError
from arena.games.interface import Game
from arena.learn.environments.encoding import PolicyBot
from arena.learn.environments.session import Seated, Session, play_with_policies, waiting_for_policies
from arena.match.bots import BotLike, BotSpec, resolve
from arena.match.building import built
from arena.match.config import MatchConfig

_MOST_ATTEMPTS = 100


class EnemyPool:
    """Stands for an enemy in `enemies`: one of its bots is drawn for each episode. It may grow meanwhile.

    `bots` and `weights` are lists that can be edited. A bot's chance is in proportion to its weight.
    """

    def __init__(self, bots: Iterable[BotLike] = ()) -> None:
        if isinstance(bots, str):
            raise UsageError(f"a pool takes a list of bots, such as [{bots!r}]")
        self.bots = list(bots)
        self.weights = [1.0] * len(self.bots)

    def add(self, bot: BotLike, weight: float = 1.0) -> None:
        self.bots.append(bot)
        self.weights.append(weight)

    def draw(self, rng: Generator) -> BotLike:
        total = sum(self.weights)
        if len(self.weights) != len(self.bots) or not 0 < total < inf or min(self.weights) < 0:
            raise UsageError("a pool needs a weight of 0 or more for each bot, and some above 0")
        return self.bots[rng.choice(len(self.bots), p=[weight / total for weight in self.weights])]


def count_seats(game: Game, enemies: Any) -> int:
    if not isinstance(enemies, list | tuple) or len(enemies) + 1 not in game.seats:
        least, most = game.seats[0] - 1, game.seats[-1] - 1
        counts = least if least == most else f"{least} to {most}"
        raise UsageError(f"`enemies` is a list of {counts} bots for {game.name}, not {enemies!r}")
    return len(enemies) + 1


class Enemies:
    """Seats a learner and its enemies for each episode. They sit after it, in the order given.

    With `copies`, each episode gets a fresh copy of a player object, which may remember its game.
    """

    def __init__(self, config: MatchConfig, enemies: Sequence[Any], seat: int | None, copies: bool) -> None:
        self._config, self._seats, self._seat, self._copies = config, len(enemies) + 1, seat, copies
        if seat is not None and seat not in range(self._seats):
            raise UsageError(f"`seat` is None for a random one, or from 0 to {len(enemies)}, not {seat!r}")
        self._checked: dict[BotSpec, BotSpec] = {}
        self.replace(enemies)

    def replace(self, enemies: Sequence[Any]) -> None:
        if count_seats(self._config.game, enemies) != self._seats:
            raise UsageError(f"this environment has {self._seats - 1} enemies, not {len(enemies)}")
        for enemy in enemies:
            for bot in enemy.bots if isinstance(enemy, EnemyPool) else ():
                self._ready(bot)
        self._enemies = [each if isinstance(each, EnemyPool) else self._ready(each) for each in enemies]

    def begin(self, starts: Sequence[tuple[Session, Generator]], position: Any = None) -> None:
        """Bring each session to its learner's first move. A match that ends before that is drawn again."""
        for _ in range(_MOST_ATTEMPTS):
            for session, rng in starts:
                seed, seat = divmod(
                    int(rng.integers(self._seats << self._config.game.seed_bits)), self._seats
                )
                if self._seat is not None or position is not None:
                    seat = session.seat_to_move(position) if self._seat is None else int(self._seat)
                bots, behind = [self._draw(enemy, rng) for enemy in self._enemies], self._seats - 1 - seat
                session.begin(seed, [*bots[behind:], None, *bots[:behind]], position)
            play_with_policies(waiting_for_policies([session for session, _ in starts if session.policies]))
            if not (starts := [start for start in starts if start[0].is_done(start[0].seat)]):
                return
        raise UsageError(f"{_MOST_ATTEMPTS} matches in a row ended before the learner's first move")

    def _draw(self, enemy: BotSpec | PolicyBot | EnemyPool, rng: Generator) -> Seated:
        bot = self._ready(enemy.draw(rng)) if isinstance(enemy, EnemyPool) else enemy
        if self._copies and isinstance(bot, BotSpec) and bot.player is not None:
            return structs.replace(bot, player=copy.deepcopy(bot.player))
        return bot

    def _ready(self, bot: BotLike) -> BotSpec | PolicyBot:
        game = self._config.game
        if isinstance(bot, PolicyBot):
            if (theirs := bot.encoding.config.game.name) != game.name:
                raise UsageError(f"{bot.name} is a policy for {theirs}, not for {game.name}")
            return bot
        if inspect.isroutine(bot):
            raise UsageError(f"a function is not yet a bot: pass arena.policy_bot(function, {game.name!r})")
        spec = BotSpec.of(bot)
        if spec.player is not None:
            return spec
        if spec not in self._checked:
            ready = built(spec, self._config.limits)
            resolve(game, ready)
            self._checked[spec] = ready
        return self._checked[spec]
