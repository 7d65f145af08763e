"""The conditions of a match. Commands, the library, environments and the daemon all check theirs here."""

import os
from collections.abc import Mapping, Sequence
from typing import Any, Self

import msgspec

from arena.errors import UsageError
from arena.games.interface import Clock, Game, Match, Setup, load
from arena.games.record import Record
from arena.games.registry import DEFAULT_GAME, open_game, parse_options, plain
from arena.games.seeds import derive_seed
from arena.match.bots import BotLike, BotSpec, specs_of
from arena.match.code import Code, read_code
from arena.match.manifest import FILE_NAME, read_manifest
from arena.process.limits import Limits

DEFAULT_CLOCK, DEFAULT_LIMITS = Clock(), Limits()
MAX_MEMORY_MB = 1 << 30
REFEREE_TIMEOUT = 600.0

PathLike = str | os.PathLike[str]


class _NoOptions(msgspec.Struct, frozen=True):
    pass


def _no_match(setup: Setup) -> Match:
    raise UsageError("under --referee, Arena sees no position of a match: only its result")


OUTSIDE_GAME = Game(
    name="referee",
    summary="Whatever an outside referee plays",
    rules_version=1,
    seats=range(1, 65),
    options=_NoOptions,
    start=_no_match,
    seed_bits=31,  # the most that every engine takes
    chance=True,
)


class StartingPosition(msgspec.Struct, frozen=True):
    """A recorded match just before `turn`. `record` keeps only what is needed to play it up to there."""

    path: str
    turn: int
    record: Record

    @property
    def seats(self) -> int:
        return len(self.record.result.players)


class MatchConfig(msgspec.Struct, frozen=True):
    """Everything about a match but its bots and its seed. Make one with `of`, which checks it.

    `options` is an instance of `game.options`. `code` is the user's file whose players `game` includes.
    `referee` is the command of an outside program that plays the match, within `referee_timeout` seconds.
    A match with a `position` starts there, and so takes its seed from it.
    """

    game: Game
    options: Any
    clock: Clock = DEFAULT_CLOCK
    limits: Limits = DEFAULT_LIMITS
    code: Code | None = None
    referee: BotSpec | None = None
    referee_timeout: float | None = None
    position: StartingPosition | None = None

    @classmethod
    def of(
        cls,
        game: PathLike | Game | type | None = None,
        *,
        options: Mapping[str, Any] | None = None,
        turn_timeout: float | None = DEFAULT_CLOCK.turn_timeout,
        init_timeout: float | None = DEFAULT_CLOCK.init_timeout,
        time_bank: float = DEFAULT_CLOCK.time_bank,
        memory: float | None = DEFAULT_LIMITS.memory_mb,
        sandbox: bool = DEFAULT_LIMITS.sandbox,
        runtimes: PathLike | Sequence[PathLike] = (),
        code: PathLike | None = None,
        referee: str | None = None,
        referee_timeout: float | None = REFEREE_TIMEOUT,
        **more_options: Any,
    ) -> Self:
        """From the keywords that the library's functions share. Any other keyword is a game option."""
        if referee is not None:
            given = {
                "--game": game,
                "a game option": options or more_options,
                "a clock flag": Clock(turn_timeout, init_timeout, time_bank) != DEFAULT_CLOCK,
                "--memory": memory != DEFAULT_LIMITS.memory_mb,
                "--sandbox": sandbox or runtimes,
                "--code": code,
            }
            return cls._refereed(referee, _number("referee_timeout", referee_timeout), given)
        if referee_timeout != REFEREE_TIMEOUT:
            raise UsageError("--referee-timeout goes with --referee")
        rules = open_game(game or DEFAULT_GAME)
        source = None if code is None else read_code(code)
        return cls(
            source.extend(rules) if source else rules,
            parse_options(rules, {**(options or {}), **more_options}),
            Clock(
                _number("turn_timeout", turn_timeout),
                _number("init_timeout", init_timeout),
                _number("time_bank", time_bank) or 0.0,
            ),
            Limits(_megabytes(memory), bool(sandbox), _folders(runtimes)),
            source,
        )

    @classmethod
    def _refereed(cls, command: str, timeout: float | None, given: Mapping[str, object]) -> Self:
        for flag in filter(given.get, given):
            raise UsageError(
                f"{flag} cannot apply under --referee: the rules, the clock and the limits are the "
                "referee's. Put its settings in its command"
            )
        if timeout is not None and not timeout > 0:
            raise UsageError(f"the referee's time limit must be a number of seconds above 0, not {timeout:g}")
        referee = BotSpec(command, "the referee", shell=True)
        return cls(OUTSIDE_GAME, _NoOptions(), Clock(None, None), Limits(None), None, referee, timeout)

    @classmethod
    def for_bots(cls, bots: Sequence[BotLike], /, game: str | None = None, **keywords: Any) -> Self:
        """As `of`. Where no game is given, it is the one that the bots' `bot.toml` files name."""
        if not game and keywords.get("referee") is None:
            game = declared_game(specs_of(bots), bool(keywords.get("sandbox")))
        return cls.of(game, **keywords)

    def with_options(self, changes: Mapping[str, Any]) -> Self:
        """The same conditions, with some of the game's options changed."""
        if self.referee and changes:
            raise UsageError("game options cannot apply under --referee: put its settings in its command")
        options = parse_options(self.game, {**msgspec.to_builtins(self.options), **changes})
        return msgspec.structs.replace(self, options=options)

    def at(self, position: StartingPosition) -> Self:
        """The same conditions, from a position and with its options."""
        options = parse_options(self.game, position.record.options)
        return msgspec.structs.replace(self, options=options, position=position)

    def seed_for(self, run_seed: int, sample: int) -> int:
        """The seed of a run's matches, where `sample` counts the seeds that it has used before."""
        if self.position:
            return self.position.record.result.seed
        return derive_seed(run_seed, f"match {sample}", self.game.seed_bits)

    def options_on(self, seed: int) -> dict[str, Any]:
        """The options as JSON's types, with those that were left to the seed filled in."""
        drawn = load(self.game.drawn_options)(self.options, seed) if self.game.drawn_options else {}
        return {**msgspec.to_builtins(self.options), **drawn}

    def start(self, seats: int, seed: int) -> Match:
        """A match with nobody seated, as it is before the first reply."""
        check_seats_and_seed(self.game, seats, seed)
        return self.game.starter()(Setup(seats, seed, self.options, self.clock))

    def thinkers(self, seats: int) -> int:
        """How many seats may think at once. Raises `UsageError` where no such match can be played."""
        if self.referee is None:
            return len(self.start(seats, 0).to_move())
        from arena.match.outside.command import check_template

        check_seats_and_seed(self.game, seats, 0)
        check_template(self.referee.command, seats)
        return seats


def check_seats_and_seed(game: Game, seats: int, seed: int) -> None:
    if seats not in game.seats:
        least, most = game.seats[0], game.seats[-1]
        wanted = least if least == most else f"{least} to {most}"
        raise UsageError(f"{game.name} takes {wanted} bots, and {seats} were given")
    if not (isinstance(seed, int) and 0 <= seed < 1 << game.seed_bits):
        raise UsageError(f"a {game.name} seed is from 0 to {(1 << game.seed_bits) - 1}, not {seed!r}")


def declared_game(bots: Sequence[BotSpec], sandbox: bool) -> str | None:
    named: dict[str, BotSpec] = {}
    for bot in bots:
        source = bot.bot_folder()
        game = source and os.path.isfile(f"{source.path}/{FILE_NAME}") and read_manifest(source.path).game
        if not (source and game):
            continue
        if game.strip().lower().endswith(".py"):
            if sandbox or bot.confined:  # a game's file runs with the user's rights
                raise UsageError(
                    f"{bot.text} names the game file {game}: if you trust that file, give it as --game"
                )
            named[os.path.normpath(os.path.join(source.path, game.strip()))] = bot
        else:
            named[game.strip() if ":" in game else game.strip().lower()] = bot
    if len(named) > 1:
        players = " and ".join(f"{bot.text} plays {game}" for game, bot in named.items())
        raise UsageError(f"{players}: choose a game with --game")
    return next(iter(named), None)


def _number(keyword: str, value: Any) -> float | None:
    number = plain(value)
    if isinstance(number, bool) or not isinstance(number, int | float | None):
        raise UsageError(f"{keyword} must be a number, or None for no limit, not {value!r}")
    return number


def _megabytes(memory: Any) -> int | None:
    size = _number("memory", memory)
    if size is not None and not 1 <= size <= MAX_MEMORY_MB:
        raise UsageError(f"the memory limit must be from 1 to {MAX_MEMORY_MB} megabytes, not {size:g}")
    return None if size is None else round(size)


def _folders(runtimes: PathLike | Sequence[PathLike]) -> tuple[str, ...]:
    paths = [runtimes] if isinstance(runtimes, str | os.PathLike) else runtimes
    for path in paths:
        if not os.path.exists(path):
            raise UsageError(f"the runtime {path} was not found")
    return tuple(map(os.path.abspath, paths))
