"""Where a tournament stands. It keeps no state but its results, so that a restart cannot lose its place."""

import json
from collections.abc import Sequence
from typing import Any

from msgspec import structs

from arena.contest.models import MatchKind
from arena.contest.play import match_queue
from arena.contest.state.contest import Contest
from arena.contest.state.database import Row
from arena.games.record import PlayerResult, Result
from arena.store.database import Entry
from arena.tournament.formats import Field, Places

Lineup = Sequence[int]


class _NotPlayedYet(Exception):
    pass


class TournamentDriver:
    """Takes a format through its tournament from the start, and queues what it asks for the first time.

    The format knows a bot by its index in `field`. One that forfeits keeps its place in the pairings, but
    never plays, and the format is told that it came last.
    """

    def __init__(self, contest: Contest, row: Row) -> None:
        self.seed: int = row["draw"]
        self.field: list[int] = json.loads(row["field"])
        self.forfeits = {int(index): first for index, first in json.loads(row["forfeits"]).items()}
        self.asked = 0
        self.stage_start: int = row["first_match"]
        """The first match whose result the format has not yet acted on."""
        self._contest = contest
        self._row = row
        self._walkovers: dict[int, tuple[Lineup, set[int]]] = {}

    def follow(self) -> Places:
        """Go as far as the results allow. Returns the format's places if that is the end."""
        row = self._row
        seats, options = tuple(json.loads(row["seats"])), json.loads(row["options"])
        try:
            return Field(row["format"], len(self.field), seats, row["rounds"], [options]).play(self)
        except _NotPlayedYet:
            return []

    def play(self, lineups: Sequence[Lineup], options: Any) -> range:
        first, is_new = self._row["first_match"] + self.asked, self.asked >= self._row["issued"]
        numbers = range(first, first + len(lineups))
        self.asked += len(lineups)
        if out := {index for index in lineups[0] if first >= self.forfeits.get(index, numbers.stop)}:
            self._walkovers |= dict.fromkeys(numbers, (lineups[0], out))
            is_new, lineups = not match_queue.is_known(self._contest, numbers), _without(out, lineups[0])
        if is_new and lineups:
            self._enqueue(first, lineups, options)
        return numbers

    def _enqueue(self, first: int, lineups: Sequence[Lineup], options: Any) -> None:
        row, seated = self._row, [[self.field[index] for index in lineup] for lineup in lineups]
        kind: MatchKind = "final" if row["final"] else "tournament"
        match_queue.enqueue(
            self._contest, kind, first, seated, options, tournament=row["id"], match_limits=row["limits"]
        )

    def results(self, numbers: Sequence[int]) -> list[Entry]:
        entries = list(map(self._result, numbers))
        self.stage_start = self._row["first_match"] + self.asked
        return entries

    def _result(self, number: int) -> Entry:
        table, out = self._walkovers.get(number, ((), set()))
        if entry := self._contest.db.store.entry(number):
            entry = structs.replace(entry, lineup=tuple(map(self.field.index, entry.lineup)))
        elif out and match_queue.is_withdrawn(self._contest, number):
            level = [PlayerResult(seat, "", "", 1, 0) for seat in range(len(table))]
            entry = Entry(number, tuple(table), {}, Result("", 0, 0, None, level))
        else:
            raise _NotPlayedYet
        for index, player in zip(entry.lineup, entry.result.players, strict=False):
            if index in out:
                player.rank = len(table) + 1
        return entry


def _without(out: set[int], table: Lineup) -> list[Lineup]:
    """The matches of a table that some have left. Copies of the others fill it, each in every seat once."""
    rest = [index for index in table if index not in out]
    shifts = range(len(rest)) if len(rest) > 1 else ()
    return [[rest[(shift + seat) % len(rest)] for seat in range(len(table))] for shift in shifts]
