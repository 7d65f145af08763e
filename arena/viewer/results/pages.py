"""The pages of one database."""

import os
import threading
from collections.abc import Mapping
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import Any

from msgspec import structs

from arena.errors import ArenaError, UsageError
from arena.store.database import Store
from arena.store.selection import Selection
from arena.tournament.leaderboard import Leaderboard, leaderboard
from arena.viewer.feed import Feed, shown_name
from arena.viewer.results import TEMPLATES, answers, bot
from arena.viewer.results.matches import PAGE_ROWS, match_row
from arena.viewer.results.query import Query, bot_names
from arena.web.responses import number_in

_KINDS = {"tournament": "Tournament", "league": "League", "compare": "Comparison", "tune": "Tuning"}


class ResultPages:
    """Makes each page from the database as it is now, and keeps it until the run next writes."""

    def __init__(self, path: Path, *, exported: bool = False) -> None:
        self.path = path
        self.title = shown_name(path.name)
        self._exported = exported
        self._making = threading.Lock()
        self._page = lru_cache(maxsize=32)(self._render)
        self._boards: dict[tuple[object, Selection], Leaderboard] = {}
        Store(path).close()

    def page(self, parameters: Mapping[str, str]) -> str:
        with self._making:  # a second request for a page waits for the first, and does not make it again
            return self._page(self._edition(), tuple(parameters.items()))

    def prepare(self) -> None:
        """Begin on the first page, so that a large database is read while the browser starts."""

        def make() -> None:
            with suppress(ArenaError):  # the request for it will say why
                self.page({})

        threading.Thread(target=make, daemon=True).start()

    def _edition(self) -> object:
        """Changes with every write, which goes to the database or to its write-ahead log."""
        found = []
        for path in (self.path.resolve(), f"{self.path.resolve()}-wal"):
            try:
                status = os.stat(path)
            except FileNotFoundError:
                continue
            found += [status.st_mtime_ns, status.st_size] if status.st_size else []
        return tuple(found)

    def _render(self, edition: object, parameters: tuple[tuple[str, str], ...]) -> str:
        with Store(self.path) as store, store.transaction(write=False):
            query, settings = Query(store, dict(parameters)), store.settings()
            kind, id = settings.get("command"), query.selection.bot
            if id is not None:
                # A rating is among all the bots. Without one, the bot's own matches are enough.
                is_ranked = kind not in ("compare", "tune")
                counted = structs.replace(query.conditions, bot=None if is_ranked else id)
                board = self._board(store, edition, counted)
                template, values = "bot.html", bot.report(store, query)
                values["rating"] = next((rating for rating in board.ratings if rating.id == id), None)
                values["is_ranked"] = is_ranked
                values["version"] = next(version for version in store.entrants() if version.id == id)
            elif kind == "compare":
                template, values = "comparison.html", answers.comparison(store)
            elif kind == "tune":
                template, values = "tuning.html", answers.tuning(store, query)
            else:
                board = self._board(store, edition, query.selection)
                template, values = "standings.html", answers.standings(board, query)
            return TEMPLATES.get_template(template).render(
                title=self.title,
                about=" · ".join(filter(None, [_KINDS.get(kind or ""), settings.get("game")])),
                exported=self._exported,
                query=query,
                **self._matches(store, query),
                **values,
            )

    def _board(self, store: Store, edition: object, selection: Selection) -> Leaderboard:
        """The slowest part of a page, and the same for every bot's."""
        board = self._boards.get((edition, selection))
        if board is None:
            board = leaderboard(store, selection, history=True, metrics=False)
            self._boards = {(edition, selection): board}
        return board

    def _matches(self, store: Store, query: Query) -> dict[str, Any]:
        before, label = number_in(query.parameters, "before"), store.option_label()
        entries = store.entries(after=before, limit=PAGE_ROWS + 1, newest=True, selection=query.selection)
        older = entries[PAGE_ROWS - 1].number if len(entries) > PAGE_ROWS else None
        return {
            "matches": [match_row(query, entry, label(entry.options)) for entry in entries[:PAGE_ROWS]],
            "total": store.count(query.selection),
            "newest": before is not None and f"{query.page(before=None)}#matches",
            "older": older is not None and f"{query.page(before=older)}#matches",
        }

    def record_path(self, key: str) -> Path | None:
        if not (key.isdecimal() and len(key) < 19):
            return None
        with Store(self.path) as store:
            entry = store.entry(int(key))
        return Path(entry.result.replay) if entry and entry.result.replay else None

    def name(self, key: str, feed: Feed) -> Feed:
        """The feed of a match, with its title and with its bots named as the run names them."""
        with Store(self.path) as store:
            names, lineup = bot_names(store), store.existing_entry(int(key)).lineup
        result = feed.record.result
        if len(lineup) != len(result.players):
            raise UsageError(f"the record of match {key} has been replaced by that of another match")
        players = [structs.replace(player, name=names[lineup[player.seat]]) for player in result.players]
        record = structs.replace(feed.record, result=structs.replace(result, players=players))
        return structs.replace(feed, record=record, title=f"Match {key}")
