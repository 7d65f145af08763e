"""Halite III behind the `Match` interface."""

from collections.abc import Mapping, Sequence
from typing import Any

import msgspec

from arena.errors import UsageError
from arena.games.halite import maps, scene, snapshot, statistics, wire
from arena.games.halite.options import LONGEST_GAME, Options, official_constants
from arena.games.halite.player import Player
from arena.games.halite.rules import Rules, objection
from arena.games.halite.snapshot import Snapshot
from arena.games.halite.state import UNPAID, new_state
from arena.games.interface import Fault, Setup, Standing
from arena.text import excerpt


def _starting_position(options: Options, seats: int, seed: int) -> Snapshot:
    if not 1 <= seats <= options.max_players:
        raise UsageError(f"halite takes 1 to {options.max_players} players, not {seats}")
    if not 0 <= seed < 2**32:
        raise UsageError(f"a halite seed is 0 to {2**32 - 1}, not {seed}")
    if not options.snapshot:
        return maps.generate(options, seats, seed)
    start = snapshot.parse(options.snapshot)
    if len(start.holdings) < seats:
        raise UsageError(f"the snapshot has {len(start.holdings)} players, and there are {seats} bots")
    del start.holdings[seats:]
    return start


class HaliteMatch:
    """A game of Halite, as the referee drives it.

    For typed play, fill each `state.seats[n].orders` and call `advance({})`.
    """

    def __init__(self, setup: Setup) -> None:
        options: Options = setup.options
        self.start = start = _starting_position(options, setup.seats, setup.seed)
        length = options.length(start.width, start.height)
        if not 1 <= length <= LONGEST_GAME:
            raise UsageError(f"min_turns and max_turns give {length} turns; a game has 1 to {LONGEST_GAME}")
        self.constants: dict[str, Any] = official_constants(options, maps.default_side(start.seed), length)
        self.state = new_state(options, start, length)
        self._rules = Rules(self.state)
        self._rules.survey()
        self._frame = b""
        self._players: Mapping[int, Player] = setup.players
        for seat, player in self._players.items():
            if not isinstance(player, Player):
                raise UsageError(f"{player!r} is not a bot command or an arena.games.halite.player.Player")
            player.start(self.state, seat)

    def turn(self) -> int:
        return self.state.turn if self.state.over else self.state.turn + 1

    def opening(self, seat: int) -> bytes:
        state = self.state
        config = {
            **self.constants,
            "game_seed": state.seed,
            "map_height": state.height,
            "map_width": state.width,
        }
        return msgspec.json.encode(config) + b"\n" + wire.setup(state, seat)

    def to_move(self) -> Sequence[int]:
        return [] if self.state.over else [seat.number for seat in self.state.seats if not seat.ejected]

    def frame(self, seat: int) -> bytes:
        self._frame = self._frame or wire.frame(self.state)
        return self._frame

    def choose(self, seat: int) -> bytes:
        return wire.spell(self._players[seat].choose(self.state, seat))

    def objection(self, seat: int, reply: bytes) -> str | None:
        try:
            return objection(self.state, self.state.seats[seat], wire.parse(reply))
        except wire.Unreadable as error:
            return str(error)

    def advance(self, replies: Mapping[int, bytes]) -> Mapping[int, Fault]:
        turn, seats = self.turn(), self.state.seats
        faults = {}
        for seat, reply in replies.items():
            try:
                seats[seat].orders = wire.parse(reply)
            except wire.Unreadable as error:
                near = reply[max(0, error.position - 20) :]
                faults[seat] = Fault("protocol", turn, f"{error}: {excerpt(near)}")
                self.eject(seat)
        given = [seat.orders for seat in seats]
        for seat, reason in self._rules.play_turn().items():
            faults[seat] = Fault("illegal", turn, f"{reason}: {excerpt(wire.spell(given[seat]))}")
        self._frame = b""
        return faults

    def eject(self, seat: int) -> None:
        self.state.eject(self.state.seats[seat])
        self._frame = b""

    def play_out(self) -> Mapping[int, Fault]:
        faults: dict[int, Fault] = {}
        while movers := self.to_move():
            # All choose before any orders are entered, or a later seat could read an earlier one's.
            chosen = [(seat, self._players[seat].choose(self.state, seat)) for seat in movers]
            for seat, orders in chosen:
                self.state.seats[seat].orders = orders
            faults.update(self.advance({}))
        return faults

    def closing(self, seat: int) -> bytes:
        return b""

    def scene(self) -> bytes:
        return scene.whole(self.state)

    def changes(self) -> bytes:
        return scene.changes(self.state)

    def standings(self) -> Sequence[Standing]:
        ranked = zip(statistics.ranks(self.state), self.state.seats, strict=True)
        return [Standing(rank, statistics.score(seat)) for rank, seat in ranked]

    def snapshot(self) -> Snapshot:
        state = self.state
        holdings = [state.holdings(seat) for seat in state.seats]
        return msgspec.structs.replace(self.start, halite=list(state.halite), holdings=holdings)

    def warnings(self, seat: int) -> list[tuple[int, str]]:
        """A seat's first unpaid moves and collisions of its own ships, each with its turn."""
        own = self.state.seats[seat]
        found: list[tuple[int, str]] = []
        for event in own.warnings:
            place = f"({event.cell % self.state.width}, {event.cell // self.state.width})"
            ships = ", ".join(map(str, event.ships))
            unpaid = f"ship {ships} cannot pay to leave {place}"
            found.append(
                (event.turn, unpaid if event.kind == UNPAID else f"own ships {ships} collided at {place}")
            )
        if own.warning_count > len(found):
            found.append((found[-1][0], f"{own.warning_count - len(found)} more warnings are left out"))
        return found
