"""A pool of bots, played to a leaderboard."""

from collections.abc import Mapping, Sequence
from typing import Any

from arena.match.bots import BotLike, labels
from arena.store.selection import Selection, parse_conditions
from arena.tournament.formats import FORMATS, arrange
from arena.tournament.leaderboard import Leaderboard, leaderboard
from arena.tournament.run import Database, OnResult, RunPlan, open_run, settings_for
from arena.tournament.seating import Seats, table_sizes


def run_tournament(
    bots: Sequence[BotLike],
    game: str | None = None,
    *,
    format: str = "round-robin",
    seats: Seats = 2,
    rounds: int | None = None,
    games: int | None = None,
    option_sets: Sequence[Mapping[str, Any]] = (),
    where: str | Sequence[str] = (),
    db: Database = None,
    on_result: OnResult = None,
    **keywords: Any,
) -> Leaderboard:
    """Play a tournament, or resume the one in `db`.

    Its length is `rounds`, or the fewest rounds that hold `games` matches. `where` filters the leaderboard.
    `on_result` gets every match in order, those from before a resume too. The other keywords are those of
    `RunSettings`, and game options.
    """
    settings, names = settings_for(db, game, keywords, bots), labels(bots)
    configs = settings.configs(table_sizes(seats), option_sets)
    field = arrange(format, len(bots), seats, configs, rounds, games)
    parse_conditions(where)
    extendable = FORMATS[field.format].extendable
    plan = RunPlan(
        kind="tournament",
        bots=bots,
        seats=field.seats,
        configs=field.configs,
        most_matches=field.matches,
        terms={"format": field.format} | ({} if extendable else {"rounds": field.rounds}),
        lengths={"rounds": field.rounds} if extendable else {},
    )
    with open_run(plan, settings, db, on_result) as run:
        run.store.put_settings(places=[])
        places = field.play(run)
        run.finish()
        run.store.put_settings(places=[(names[entrant], note) for entrant, note in places])
        return leaderboard(run.store, Selection(where=where))
