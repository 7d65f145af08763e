"""The flags that commands share. A command takes a whole group by naming its class as a parameter's type."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from arena.errors import UsageError
from arena.games.interface import Clock, Game
from arena.games.registry import DEFAULT_GAME, find_game, game_names, parse_options
from arena.process.limits import Limits

BOT_HELP = "A BOT is a built-in (@NAME), an executable, a folder with a bot.toml, or a shell command."

Bots = Annotated[list[str], Argument(metavar="BOT...", help=BOT_HELP, show_default=False)]
GameName = Annotated[
    str, Option("--game", metavar="NAME", help="See `arena games`.", autocompletion=game_names)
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


@dataclass(frozen=True)
class ProcessOptions:
    """What a bot's processes may use."""

    memory: Annotated[int, Option(metavar="MB", min=1, max=1 << 30, help="Resident memory for each bot.")] = (
        4096
    )
    sandbox: Annotated[bool, Option("--sandbox", help="Confine every bot; see `arena doctor`.")] = False
    runtime: Annotated[
        list[Path] | None,
        Option(metavar="DIR", exists=True, help="A further folder that confined bots may read. Repeatable."),
    ] = None

    @cached_property
    def limits(self) -> Limits:
        return Limits(self.memory, self.sandbox, tuple(str(path.absolute()) for path in self.runtime or ()))


@dataclass(frozen=True)
class ClockOptions:
    turn_timeout: Annotated[float, Option(metavar="S", help="Seconds for a turn.")] = 2.0
    init_timeout: Annotated[float, Option(metavar="S", help="Seconds to start and send a name.")] = 30.0
    time_bank: Annotated[float, Option(metavar="S", help="Seconds a match for turns that run over.")] = 0.0
    no_timeout: Annotated[bool, Option("--no-timeout", help="Switch the clocks off.")] = False

    @cached_property
    def clock(self) -> Clock:
        return (
            Clock(None, None)
            if self.no_timeout
            else Clock(self.turn_timeout, self.init_timeout, self.time_bank)
        )


@dataclass(frozen=True)
class GameOptions:
    game: GameName = DEFAULT_GAME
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
    def rules(self) -> Game:
        return find_game(self.game)

    @cached_property
    def option_values(self) -> dict[str, Any]:
        """The game options that were given, as they were typed."""
        shorthands = {"width": self.width, "height": self.height, "turn_limit": self.turn_limit}
        return {**key_values(self.settings), **{key: n for key, n in shorthands.items() if n is not None}}

    @cached_property
    def options(self) -> Any:
        return parse_options(self.rules, self.option_values)


@dataclass(frozen=True)
class MatchOptions(ProcessOptions, ClockOptions, GameOptions):
    replay_directory: Annotated[
        Path, Option("--replay-directory", "-i", metavar="DIR", help="Where records and fault logs go.")
    ] = Path("replays")
    no_replay: Annotated[bool, Option("--no-replay", help="Keep no record.")] = False
    json: Json = False
