"""A pool of bots, played to a leaderboard."""

import math
from collections.abc import Mapping, Sequence
from typing import Any

from arena.errors import UsageError
from arena.games.registry import unknown
from arena.match.bots import BotLike, labels
from arena.runner.settings import RunSettings
from arena.tournament.formats import FORMATS, Field
from arena.tournament.leaderboard import Leaderboard, leaderboard
from arena.tournament.run import Database, OnResult, Plan, open_run

MAX_BOTS = 1000
MAX_TABLES_A_ROUND = 1_000_000


def run_tournament(
    bots: Sequence[BotLike],
    game: str | None = None,
    *,
    format: str = "round-robin",
    seats: int = 2,
    rounds: int | None = None,
    games: int | None = None,
    option_sets: Sequence[Mapping[str, Any]] = (),
    db: Database = None,
    on_result: OnResult = None,
    **keywords: Any,
) -> Leaderboard:
    """Play a tournament, or resume the one in `db`.

    Its length is `rounds`, or the fewest rounds that hold `games` matches. `on_result` gets every match
    in order, those from before a resume too. The other keywords are those of `RunSettings`, and game options.
    """
    settings, names = RunSettings.of(game, keywords, bots), labels(bots)
    format = format.strip().lower().replace("_", "-")
    if format not in FORMATS:
        raise unknown("format", format, FORMATS)
    if seats < 2 or not seats <= len(bots) <= MAX_BOTS:
        raise UsageError(
            f"a tournament takes tables of 2 or more, and from a tableful to {MAX_BOTS} bots: "
            f"this has {len(bots)} at tables of {seats}"
        )
    rules = FORMATS[format]
    tables = rules.tables_a_round(len(bots), seats)
    if tables > MAX_TABLES_A_ROUND:
        raise UsageError(f"one round would have {tables:,} tables: use the swiss or the ladder format")
    if games is not None:
        if rounds is not None:
            raise UsageError("give the number of rounds or of games, not both")
        rounds = math.ceil(games / (tables * seats))
    rounds = rules.default_rounds(len(bots), seats) if rounds is None else rounds
    if rounds < 1:
        raise UsageError("the number of rounds or games must be at least 1")
    field = Field(
        len(bots), seats, rounds, [settings.config.with_options(each) for each in option_sets or [{}]]
    )
    plan = Plan(
        kind="tournament",
        bots=bots,
        seats=seats,
        configs=field.configs,
        most_matches=rounds * tables * seats,
        terms={"format": format} | ({} if rules.extendable else {"rounds": rounds}),
        lengths={"rounds": rounds} if rules.extendable else {},
    )
    with open_run(plan, settings, db, on_result) as run:
        run.store.put_settings(places=[])
        places = rules.play(run, field)
        run.finish()
        run.store.put_settings(places=[(names[entrant], note) for entrant, note in places])
        return leaderboard(run.store)
