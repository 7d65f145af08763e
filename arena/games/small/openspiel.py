"""Any game of the `open_spiel` package as a `State`, with no code for a single one of them."""

import copy
import difflib
import importlib
import json
import os
import re
import subprocess
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import cache, lru_cache
from random import Random
from typing import Annotated, Any

import pyspiel
from msgspec import Meta

from arena.errors import UsageError
from arena.games.interface import Game, Setup
from arena.games.small.descriptor import MAX_SEATS, TURN_LIMIT, small_game
from arena.games.small.match import Rules
from arena.games.small.state import State

PREFIX = "openspiel:"
# Arena fills these in: from the number of bots, and from the match's seed, which no bot may learn.
_SEAT_PARAMETERS = ("players", "num_players", "numPlayers")
_SEED_PARAMETERS = ("seed", "rng_seed")

_Kind = pyspiel.GameType
_EXPLORATION = 2.0
_SEARCH_MEMORY_MB = 1000
_TRIAL = """
import json, sys, pyspiel
state = pyspiel.load_game(sys.argv[1], json.loads(sys.argv[2])).new_initial_state()
for _ in range(100):
    if state.is_simultaneous_node():  # its actions are all the seats' combinations, far too many
        break
    state.apply_action(state.legal_actions()[0])
"""


class OpenSpielState(State):
    """An OpenSpiel state with its chance nodes played, so that it always waits for seats. Moves are actions.

    In a game of imperfect information, a seat sees its information state, or else its observation. The board
    is then the public observation, if the game has one.
    """

    def __init__(self, game: Any, rng: Random) -> None:
        self.game, self.inner, self._rng = game, game.new_initial_state(), rng
        self._kind = kind = game.get_type()
        self.hidden = _hides(kind)
        self._has_secrets = kind.information == _Kind.Information.IMPERFECT_INFORMATION
        is_shown = self._has_secrets and _has_public_observation(kind.short_name)
        self._public: Any = _public_observation(game) if is_shown else None
        if kind.provides_observation_tensor or kind.provides_information_state_tensor:
            self.all_moves = range(game.num_distinct_actions())
        self._play_chance()

    def __deepcopy__(self, memo: dict[int, Any]) -> "OpenSpielState":
        twin = copy.copy(self)
        twin.inner, twin._rng = self.inner.clone(), copy.deepcopy(self._rng, memo)
        return twin

    def _play_chance(self) -> None:
        while self.inner.is_chance_node():
            outcomes, weights = zip(*self.inner.chance_outcomes(), strict=True)
            self.inner.apply_action(self._rng.choices(outcomes, weights)[0])

    def to_move(self) -> int | Sequence[int] | None:
        if self.inner.is_terminal():
            return None
        if self.inner.is_simultaneous_node():
            return [seat for seat in range(self.game.num_players()) if self.inner.legal_actions(seat)]
        return int(self.inner.current_player())

    def legal_moves(self, seat: int) -> Any:
        return self.inner.legal_actions(seat)

    def move_text(self, seat: int, move: Any) -> str:
        return str(self.inner.action_to_string(seat, move))

    def apply(self, move: Any) -> None:
        if isinstance(move, dict):
            seats = range(self.game.num_players())
            self.inner.apply_actions([move.get(seat, pyspiel.INVALID_ACTION) for seat in seats])
        else:
            self.inner.apply_action(move)
        self._play_chance()

    def board(self) -> str:
        if self._has_secrets:
            seats = range(self.game.num_players()) if self._public else ()
            texts = {self._public.string_from(self.inner, seat) for seat in seats}
            return str(texts.pop()) if len(texts) == 1 else ""  # what differs by seat is not public
        # Even here a state's own text may hold more than the players know, such as a word to guess.
        text = self.inner.observation_string(0) if self._kind.provides_observation_string else self.inner
        # Games whose observation is one line of notation draw their board with this.
        drawn = getattr(self.inner, "debug_string", None)
        return f"{text}\n{drawn()}" if drawn else str(text)

    def private(self, seat: int) -> str:
        if not self._has_secrets:
            return ""
        if self._kind.provides_information_state_string:
            return str(self.inner.information_state_string(seat))
        return str(self.inner.observation_string(seat))

    def observation(self, seat: int) -> Any:
        recall = self._has_secrets and self._kind.provides_information_state_tensor
        if recall or not self._kind.provides_observation_tensor:
            return self.inner.information_state_tensor(seat)
        return self.inner.observation_tensor(seat)

    def scores(self) -> Any:
        return self.inner.returns()

    def search(self, seat: int, simulations: int, seed: int) -> Any:
        kind = self._kind
        if kind.dynamics != _Kind.Dynamics.SEQUENTIAL or kind.reward_model != _Kind.RewardModel.TERMINAL:
            return None
        if not type(self.inner).__module__.startswith("pyspiel"):  # it crashes on games written in Python
            return None
        rollouts = pyspiel.RandomRolloutEvaluator(1, seed)
        # Its first simulation only weighs the root, and it needs a second to have a move at all.
        bot = pyspiel.MCTSBot(
            self.game, rollouts, _EXPLORATION, max(2, simulations), _SEARCH_MEMORY_MB, True, seed, False
        )
        return bot.step(self.inner)


def _hides(kind: Any) -> bool:
    """A game that samples its own chance keeps a generator, which a search would use up or read ahead."""
    samples = kind.chance_mode == _Kind.ChanceMode.SAMPLED_STOCHASTIC
    return bool(samples or kind.information == _Kind.Information.IMPERFECT_INFORMATION)


def _public_observation(game: Any) -> Any:
    """What writes the public part of a state."""
    public = pyspiel.IIGObservationType(
        public_info=True, perfect_recall=False, private_info=pyspiel.PrivateInfoType.NONE
    )
    return importlib.import_module("open_spiel.python.observation").make_observation(game, public)


@cache
def _has_public_observation(name: str) -> bool:
    """The only way to learn this is to ask for one."""
    game = _load(name, ())
    with _quietly(), suppress(Exception):
        return _public_observation(game).string_from(game.new_initial_state(), 0) is not None
    return False


@contextmanager
def _quietly() -> Iterator[None]:
    """OpenSpiel prints each error before it raises it, and warns of some games at every load."""
    with open(os.devnull, "wb") as nowhere, open(os.dup(2), "wb") as stderr:
        os.dup2(nowhere.fileno(), 2)
        try:
            yield
        finally:
            os.dup2(stderr.fileno(), 2)


@lru_cache(maxsize=32)
def _load(name: str, parameters: tuple[tuple[str, Any], ...]) -> Any:
    try:
        with _quietly():
            game = pyspiel.load_game(name, dict(parameters))
            game.new_initial_state()
    except Exception as error:  # games that are written in Python raise what they like
        raise ValueError(" ".join(str(error).split())[:300] or type(error).__name__) from None
    return game


@lru_cache(maxsize=256)
def _crashes(name: str, parameters: str) -> bool:
    """Whether loading it would kill this process, as some games do where their parameters disagree."""
    command = [sys.executable, "-P", "-c", _TRIAL, name, parameters]
    return subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True).returncode < 0


@cache
def kinds() -> dict[str, Any]:
    """Every game's type, by name."""
    importlib.import_module("open_spiel.python.games")
    return {kind.short_name: kind for kind in pyspiel.registered_games()}


def _kind_of(name: str) -> Any:
    # The games that are written in Python take a while to import, so the others are looked at first.
    found = next((kind for kind in pyspiel.registered_games() if kind.short_name == name), None)
    if found := found or kinds().get(name):
        return found
    close = difflib.get_close_matches(name, kinds(), 5, 0.5)
    hint = f"; did you mean {', '.join(close)}?" if close else "."
    raise UsageError(f"OpenSpiel has no game {name!r}{hint} `arena games --game openspiel` lists them")


def _refusal(kind: Any) -> str | None:
    if not kind.default_loadable:
        return "it is built from another game or a file, and does not load by itself"
    if kind.dynamics == _Kind.Dynamics.MEAN_FIELD:
        return "it is a mean-field game, played by a whole population and not by seats"
    says = kind.provides_information_state_string or kind.provides_observation_string
    if kind.information == _Kind.Information.IMPERFECT_INFORMATION and not says:
        return "it does not say what a seat may see"
    if kind.chance_mode == _Kind.ChanceMode.SAMPLED_STOCHASTIC and not any(
        key in kind.parameter_specification for key in _SEED_PARAMETERS
    ):
        return "its chance cannot be seeded"
    return None


def openspiel_game(name: str, origin: Callable[[], Game]) -> Game:
    """The descriptor for a game's short name. One that cannot be played is refused, with the reason."""
    kind = _kind_of(name)
    if reason := _refusal(kind):
        raise UsageError(f"{PREFIX}{name} cannot be played: {reason}")
    specification = kind.parameter_specification
    seat_key = next((key for key in _SEAT_PARAMETERS if key in specification), None)
    seed_keys = [key for key in _SEED_PARAMETERS if key in specification]
    defaults = {
        key: value
        for key, value in specification.items()
        if key not in (*_SEAT_PARAMETERS, *seed_keys) and isinstance(value, bool | int | float | str)
    }
    try:
        usual = _load(name, ())
    except ValueError as error:
        raise UsageError(f"{PREFIX}{name} cannot be played: {error}") from None
    size = usual.num_players()

    def new_state(seats: int, rng: Random, options: Any) -> State:
        # Some games work a default out from other parameters, so only what was changed is passed.
        given = {
            key: value for key in defaults if (value := getattr(options, _option_name(key))) != defaults[key]
        }
        if seat_key and seats != size:
            given[seat_key] = seats
        if given and _crashes(name, json.dumps(given)):
            raise ValueError(f"OpenSpiel crashes with {given}. Other options may have to change with these")
        given |= {key: rng.getrandbits(31) for key in seed_keys}
        game = (_load.__wrapped__ if seed_keys else _load)(name, tuple(given.items()))
        if game.num_players() != seats:
            raise ValueError(f"with these options it takes {game.num_players()} bots, not {seats}")
        if _hides(game.get_type()) and (reason := _refusal(game.get_type())):
            raise ValueError(reason)
        return OpenSpielState(game, rng)

    least, most = (max(1, kind.min_num_players), min(MAX_SEATS, kind.max_num_players))
    game = small_game(
        Rules(PREFIX + name, new_state, _hides(usual.get_type())),
        summary=kind.long_name,
        rules_version=1,
        seats=range(min(least, size), max(most, size) + 1) if seat_key else range(size, size + 1),
        options=[
            (_option_name(key), Annotated[type(value), Meta(description="OpenSpiel's parameter")], value)
            for key, value in defaults.items()
        ],
        chance=bool(seed_keys) or usual.get_type().chance_mode != _Kind.ChanceMode.DETERMINISTIC,
        origin=origin,
        turn_limit=max(TURN_LIMIT, usual.max_game_length()),
        usual_seats=[size],
    )
    _require_playable(game, size)
    return game


def _option_name(parameter: str) -> str:
    """An option's name cannot start with a digit, so `50_move_rule` is `move_rule_50`."""
    return re.sub(r"^(\d+)_(.+)", r"\2_\1", parameter)


def _require_playable(game: Game, seats: int) -> None:
    """Some games lack a part of the interface that their type does not speak of."""
    try:
        with _quietly():
            match = game.starter()(Setup(seats, 0, game.options()))
            match.scene()
            for seat in match.to_move():
                match.frame(seat)
    except Exception as error:
        raise UsageError(f"{game.name} cannot be played: {str(error).partition(': ')[2] or error}") from None
