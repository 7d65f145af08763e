"""What a run was played to find out, ready for its template: standings, a verdict or the best values."""

from typing import Any, NamedTuple

from arena.stats.intervals import Estimate
from arena.store.database import Store
from arena.tournament.comparison import stored_comparison
from arena.tournament.leaderboard import Leaderboard, Rating
from arena.tournament.parameters import Parameter, Range, Value, parse_parameter
from arena.tournament.tuning import Trial, stored_tuning
from arena.viewer.results.query import Query
from arena.web.charts import Chart, Point, chart, short
from arena.web.rows import BotRow, Link, Meeting

# More lines than this cannot be told apart, and more columns do not fit a page.
CHARTED_BOTS, COMPARED_BOTS = 8, 24


class TrialRow(NamedTuple):
    link: Link
    trial: Trial
    merit: Estimate


def standings(board: Leaderboard, query: Query) -> dict[str, Any]:
    """For a tournament or a league. A Swiss or a knockout that is over stands in its final order."""
    places = dict(board.places)
    order = {name: place for place, name in enumerate(places)}
    ratings = sorted(board.ratings, key=lambda rating: order.get(rating.name, len(order)))
    rows = [
        BotRow(
            place=place,
            bot=query.bot_link(rating.id),
            rating=rating.elo,
            matches=rating.total.matches,
            wins=rating.total.wins,
            faults=sum(rating.faults.values()),
            note="retired" if rating.retired else places.get(rating.name, ""),
        )
        for place, rating in enumerate(ratings, 1)
    ]
    compared = ratings[:COMPARED_BOTS]
    histories = {
        query.names[rating.id]: [Point(matches, skill.value) for matches, skill in rating.history]
        for rating in ratings[:CHARTED_BOTS]
    }
    return {
        "board": board,
        "rows": rows,
        "compared": [row.bot for row in rows[:COMPARED_BOTS]],
        "meetings": [[_meeting(query, own, rival) for rival in compared] for own in compared],
        "history": chart(histories),
    }


def _meeting(query: Query, own: Rating, rival: Rating) -> Meeting | None:
    if own is rival or not (met := own.against.get(rival.name)):
        return None
    return Meeting(met.ahead, met.level, met.behind, query.bot(own.id, opponent=query.names[rival.id]))


def comparison(store: Store) -> dict[str, Any]:
    found = stored_comparison(store)
    sprt = found.sprt
    levels = {f"better, at {sprt.upper:.2f}": sprt.upper, f"not better, at {sprt.lower:.2f}": sprt.lower}
    points = [Point(matches, llr) for matches, llr in [(0, 0.0), *found.llr_history]]
    return {"found": found, "llr": chart({"": points}, levels=levels)}


def tuning(store: Store, query: Query) -> dict[str, Any]:
    """Trials are ranked and charted by what the search went by: opponents beaten, or the margin in score."""
    found = stored_tuning(store)
    links = [query.bot_link(trial.id) for trial in found.trials]
    merits = [trial.margin if found.by == "score" else _in_percent(trial.share) for trial in found.trials]
    rows = list(map(TrialRow, links, found.trials, merits))

    def by_parameter(name: str, text: str) -> Chart | None:
        parameter = parse_parameter(name, text)
        dots = [
            Point(
                _place(parameter, trial.values[name]),
                merit.value,
                title=f"{link.text}: {name}={trial.values[name]}, {short(merit.value)}",
                href=link.href,
            )
            for link, trial, merit in rows
        ]
        marks = (
            (parameter.low, parameter.middle(), parameter.high) if isinstance(parameter, Range) else parameter
        )
        return chart(
            {"": dots},
            joined=False,
            span=(0, 100) if found.by == "wins" else (),
            x_labels={_place(parameter, mark): str(mark) for mark in marks},
        )

    return {
        "found": found,
        "best_link": found.best and query.bot_link(found.best.id),
        "measure": "Score margin" if found.by == "score" else "Opponents beaten, %",
        "rows": sorted(rows, key=lambda row: -row.merit.value),
        "charts": {name: by_parameter(name, text) for name, text in found.parameters.items()},
    }


def _in_percent(share: Estimate) -> Estimate:
    return Estimate(100 * share.value, share.low and 100 * share.low, share.high and 100 * share.high)


def _place(parameter: Parameter, value: Value) -> float:
    return parameter.place_of(float(value)) if isinstance(parameter, Range) else parameter.index(str(value))
