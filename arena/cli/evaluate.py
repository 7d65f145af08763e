"""`arena evaluate`."""

from typing import Annotated

from typer import Argument, Option

from arena.cli.listing import OneGame, name_broken_games
from arena.cli.options import BOT_HELP, ClockOptions, Json, ProcessOptions, key_values
from arena.cli.output import print_json
from arena.cli.train import print_summary
from arena.games.interface import load
from arena.games.seeds import draw_seed
from arena.match.bots import BotSpec, lacks_its_at_sign
from arena.match.config import MatchConfig


def command(
    bot: Annotated[str, Argument(metavar="BOT", help=BOT_HELP)],
    clock: ClockOptions,
    process: ProcessOptions,
    game: OneGame = None,
    maps: Annotated[int, Option(metavar="N", min=1, help="How many situations.")] = 1000,
    seed: Annotated[
        int | None,
        Option("--seed", "-s", metavar="N", min=0, max=(1 << 53) - 1, help="Drawn at random if left out."),
    ] = None,
    settings: Annotated[
        list[str] | None,
        Option("--set", metavar="KEY=VALUE", help="A game option; see `arena games`. Repeatable."),
    ] = None,
    json: Json = False,
) -> None:
    """Measure a bot on fresh situations, with 95% intervals.

    Example: arena evaluate @fly --game graphwar --maps 1000 --seed 1
    """
    from arena.learn.lookup import evaluated_game

    if game is None:
        name_broken_games()
    rules = evaluated_game(bot, game)
    # `arena train` takes a built-in without its @, so that is how it will be typed here too.
    bare = lacks_its_at_sign(rules, BotSpec(bot))
    config = MatchConfig.of(rules, **clock.clock_keywords, **process.limit_keywords)
    seed = draw_seed() if seed is None else seed
    summary = load(rules.evaluate)(config, key_values(settings), f"@{bot}" if bare else bot, maps, seed)
    (print_json if json else print_summary)(summary)
