"""The flags that commands share. A command takes a whole group by naming its class as a parameter's type."""

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from arena.cli.flag_group import FlagGroup
from arena.errors import UsageError
from arena.games.registry import DEFAULT_GAME, game_names
from arena.match.config import DEFAULT_CLOCK, DEFAULT_LIMITS, REFEREE_TIMEOUT, MatchConfig

BOT_HELP = (
    "A BOT is a built-in (@NAME), an executable, a folder with a bot.toml (./bot, or ./bot@HEAD for a git "
    "revision), or a shell command."
)

Bots = Annotated[list[str], Argument(metavar="BOT...", help=BOT_HELP, show_default=False)]
GameName = Annotated[
    str | None,
    Option(
        "--game",
        metavar="NAME",
        help="One of `arena games`, a game's Python file, or openspiel:NAME.  "
        f"[default: the bots' own, or {DEFAULT_GAME}]",
        autocompletion=game_names,
    ),
]
Json = Annotated[bool, Option("--json", help="Print JSON, and nothing else, on stdout.")]


def key_values(pairs: list[str] | None, flag: str = "--set") -> dict[str, str]:
    values = {}
    for pair in pairs or ():
        key, equals, value = pair.partition("=")
        if not equals:
            raise UsageError(f"{flag} takes KEY=VALUE, not {pair!r}")
        values[key.strip()] = value
    return values


class ProcessOptions(FlagGroup):
    """What a bot's processes may use."""

    memory: Annotated[int | None, Option(metavar="MB", help="Resident memory for each bot.")] = (
        DEFAULT_LIMITS.memory_mb
    )
    sandbox: Annotated[bool, Option("--sandbox", help="Confine every bot; see `arena doctor`.")] = False
    runtime: Annotated[
        list[Path] | None,
        Option(metavar="DIR", help="A further folder that confined bots may read. Repeatable."),
    ] = None

    @property
    def limit_keywords(self) -> dict[str, Any]:
        return {"memory": self.memory, "sandbox": self.sandbox, "runtimes": self.runtime or ()}


class ClockOptions(FlagGroup):
    turn_timeout: Annotated[float | None, Option(metavar="S", help="Seconds for a turn.")] = (
        DEFAULT_CLOCK.turn_timeout
    )
    init_timeout: Annotated[float | None, Option(metavar="S", help="Seconds to start and send a name.")] = (
        DEFAULT_CLOCK.init_timeout
    )
    time_bank: Annotated[float, Option(metavar="S", help="Seconds a match for turns that run over.")] = (
        DEFAULT_CLOCK.time_bank
    )
    no_timeout: Annotated[bool, Option("--no-timeout", help="Switch the clocks off.")] = False

    @property
    def clock_keywords(self) -> dict[str, Any]:
        if self.no_timeout:
            return {"turn_timeout": None, "init_timeout": None}
        return {
            "turn_timeout": self.turn_timeout,
            "init_timeout": self.init_timeout,
            "time_bank": self.time_bank,
        }


class GameOptions(FlagGroup):
    game: GameName = None
    seed: Annotated[int | None, Option("--seed", "-s", metavar="N", help="Drawn at random if left out.")] = (
        None
    )
    settings: Annotated[
        list[str] | None,
        Option("--set", metavar="KEY=VALUE", help="A game option; see `arena games`. Repeatable."),
    ] = None
    width: Annotated[int | None, Option(metavar="N", help="Short for --set width=N.")] = None
    height: Annotated[int | None, Option(metavar="N", help="Short for --set height=N.")] = None
    turn_limit: Annotated[int | None, Option(metavar="N", help="Short for --set turn_limit=N.")] = None

    @cached_property
    def option_values(self) -> dict[str, Any]:
        """The game options that were given, as they were typed."""
        shorthands = {"width": self.width, "height": self.height, "turn_limit": self.turn_limit}
        return {**key_values(self.settings), **{key: n for key, n in shorthands.items() if n is not None}}


class MatchOptions(ProcessOptions, ClockOptions, GameOptions):
    replay_directory: Annotated[
        Path, Option("--replay-directory", "-i", metavar="DIR", help="Where records and fault logs go.")
    ] = Path("replays")
    no_replay: Annotated[bool, Option("--no-replay", help="Keep no record.")] = False
    json: Json = False
    referee: Annotated[
        str | None,
        Option(metavar="COMMAND", help='An outside program that plays each match: "./engine {seed} {bots}".'),
    ] = None
    referee_timeout: Annotated[float, Option(metavar="S", help="Seconds that it may take for a match.")] = (
        REFEREE_TIMEOUT
    )

    @property
    def config_keywords(self) -> dict[str, Any]:
        """The flags, as `MatchConfig.of` takes them."""
        return {
            "game": self.game,
            "options": self.option_values,
            "referee": self.referee,
            "referee_timeout": self.referee_timeout,
            **self.clock_keywords,
            **self.limit_keywords,
        }

    def config(self, bots: Sequence[str]) -> MatchConfig:
        return MatchConfig.for_bots(bots, **self.config_keywords)
