"""What a run was played to find out, ready for its template: standings, a verdict or the best values."""

from typing import Any

from arena.store.database import Store
from arena.tournament.comparison import stored_comparison
from arena.tournament.leaderboard import Leaderboard, Rating
from arena.viewer.results.query import Query
from arena.web.charts import Point, chart
from arena.web.rows import BotRow, Meeting

# More lines than this cannot be told apart, and more columns do not fit a page.
CHARTED_BOTS, COMPARED_BOTS = 8, 24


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
