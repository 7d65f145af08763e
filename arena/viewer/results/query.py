"""What an address asks of a database, and the addresses that lead on from it.

Every page of results is at the same path, and differs only in its query:

bot, opponent   a bot's name. With `bot`, the page is that bot's
result          won, drew, lost or fault
seats           a table size
option.NAME     a game option's value
where           conditions, as `--where` takes them
before          the list of matches starts under this number
losses, faults, slowest   how many rows that list has
"""

import json
from collections import Counter
from collections.abc import Mapping
from typing import Any, cast
from urllib.parse import urlencode

from arena.games.registry import unknown
from arena.store.database import Store
from arena.store.selection import Selection
from arena.web.rows import Filter, Link

_OPTION = "option."
_PAGING = ("before", "losses", "faults", "slowest")


def bot_names(store: Store) -> dict[int, str]:
    """By id, what the run calls each bot. Versions that share a name are told apart by their ids."""
    versions = store.entrants()
    counts = Counter(version.name for version in versions)
    return {each.id: each.name if counts[each.name] == 1 else f"{each.name} #{each.id}" for each in versions}


class Query:
    """One address, read against one database. Raises `UsageError` for a bot that the database lacks."""

    def __init__(self, store: Store, parameters: Mapping[str, str]) -> None:
        self._store = store
        self.parameters = {name: value for name, value in parameters.items() if value.strip()}
        self.names = bot_names(store)
        given = self.parameters
        where = [f"{name.removeprefix(_OPTION)}={given[name]}" for name in given if _is_condition(name)]
        self.conditions = Selection(where=(*where, *filter(None, [given.get("where")])))
        self.selection = Selection(
            where=self.conditions.where,
            bot=self._id("bot"),
            opponent=self._id("opponent"),
            result=cast(Any, given.get("result")),
        )

    def _id(self, parameter: str) -> int | None:
        ids, name = {name: id for id, name in self.names.items()}, self.parameters.get(parameter)
        if name is not None and name not in ids:
            raise unknown("bot called", name, ids)
        return None if name is None else ids[name]

    @property
    def is_filtered(self) -> bool:
        return any(name not in ("bot", *_PAGING) for name in self.parameters)

    def page(self, **changes: object) -> str:
        """This page with other parameters. None takes one away."""
        kept = {name: value for name, value in (self.parameters | changes).items() if value is not None}
        return f"./?{urlencode(kept)}" if kept else "./"

    def bot(self, id: int | None, **filters: object) -> str:
        """A bot's page, or with None the first page, under the same conditions."""
        cleared = dict.fromkeys(("opponent", "result", *_PAGING))
        return self.page(**cleared | {"bot": None if id is None else self.names[id]} | filters)

    def bot_link(self, id: int) -> Link:
        return Link(self.names[id], self.bot(id))

    def match(self, number: int, turn: int | None = None, seat: int | None = None) -> str:
        """A match, perhaps at a turn or at a seat's reply in it. It keeps the query, for the way back."""
        place = "" if turn is None else f"#turn={turn}" + ("" if seat is None else f"&seat={seat}")
        return f"matches/{number}/{self.page().removeprefix('./')}{place}"

    def filters(self) -> list[Filter]:
        """A menu for each way in which the matches differ."""
        bots = {name: name for name in self.names.values()}
        results = {"drew": "Drawn", "fault": "With a fault"}
        menus = [("bot", "Bot", bots)]
        if "bot" in self.parameters or "opponent" in self.parameters:
            menus.append(("opponent", "Opponent", bots))
            results = {"won": "Won", "lost": "Lost", **results}
        menus += [("result", "Result", results), ("seats", "Table size", self._table_sizes())]
        sets = list(self._store.option_sets().values())
        for option in sorted({name for each in sets for name in each}):
            values = [each[option] for each in sets if option in each]
            texts = [value if isinstance(value, str) else json.dumps(value) for value in values]
            menus.append((_OPTION + option, option, {text: text for text in sorted(texts, key=_by_size)}))
        return [Filter(name, label, choices, self.parameters.get(name, "")) for name, label, choices in menus]

    def _table_sizes(self) -> dict[str, str]:
        sizes = self._store.match_rows("DISTINCT json_array_length(lineup)", Selection(), "ORDER BY 1")
        return {str(size): str(size) for (size,) in sizes}


def _is_condition(parameter: str) -> bool:
    return parameter == "seats" or parameter.startswith(_OPTION)


def _by_size(text: str) -> tuple[int, str]:
    """Puts 8 before 32."""
    return (len(text) if text.isdecimal() else 0), text
