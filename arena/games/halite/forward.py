# compiled: halite
"""Looking ahead in Halite, with the engine's own rules."""

import operator
from collections.abc import Mapping, Sequence
from typing import Any, Final, SupportsIndex, final

from librt.vecs import vec
from mypy_extensions import i64

from arena.errors import UsageError
from arena.games.halite import statistics
from arena.games.halite.options import Options, constants_as_options
from arena.games.halite.player import Player
from arena.games.halite.rules import Rules, retire_players
from arena.games.halite.snapshot import Holdings, Snapshot
from arena.games.halite.state import BUILD, LETTERS, SPAWN, Orders, Ship, State, new_state

_DIRECTIONS: Final[dict[object, int]] = {chr(LETTERS[n]): n for n in range(BUILD)}
_DIRECTIONS.update({n: n for n in range(BUILD)})


@final
class ForwardModel:
    """A position of Halite to try moves on: copy it, give orders, and step it.

    It is made from the SDK's `Game`, or from the `State` that a `Player` is shown. Neither is changed, and
    it starts without orders. `state` has the position.
    """

    def __init__(self, position: Any) -> None:
        rules: Rules
        if isinstance(position, Rules):
            rules = position
        elif isinstance(position, State):
            rules = Rules(position.copy())
            for seat in rules.state.seats:
                seat.orders = Orders()
        else:
            rules = _rules_of_frame(position)
        self._rules = rules
        self.state = rules.state

    def copy(self) -> "ForwardModel":
        """The same position, with the orders given so far."""
        return ForwardModel(self._rules.copy())

    def move(self, ship: SupportsIndex, direction: object) -> None:
        """Order any seat's ship, by its id. A later order for a ship replaces an earlier one."""
        action = _DIRECTIONS.get(direction)
        if action is None:
            raise UsageError(f"{direction!r} is not a direction: use NORTH, SOUTH, EAST, WEST or STILL")
        self._order(ship, action)

    def build(self, ship: SupportsIndex) -> None:
        self._order(ship, BUILD)

    def spawn(self, seat: i64) -> None:
        if not 0 <= seat < len(self.state.seats):
            raise UsageError(f"there is no seat {seat}")
        orders = self.state.seats[seat].orders
        if SPAWN not in orders.actions:
            orders.spawn()

    def step(self, players: Mapping[int, Player] | None = None) -> dict[int, str]:
        """Play a turn. A ship without an order stays. `players` give the orders of their seats.

        Returns the seats that were ejected for illegal orders, with the reasons.
        """
        state = self.state
        if state.over:
            raise UsageError("the game is over")
        if players is not None:
            chosen = [(seat, player.choose(state, seat)) for seat, player in players.items()]
            for seat, orders in chosen:
                state.seats[seat].orders = orders
        return self._rules.play_turn()

    def ranks(self) -> list[int]:
        """By seat, as if the game ended here. 1 is best."""
        return statistics.ranks(self.state)

    def __copy__(self) -> "ForwardModel":
        return self.copy()

    def __reduce__(self) -> tuple[Any, ...]:
        return ForwardModel, (self._rules,)

    def _order(self, given: SupportsIndex, action: i64) -> None:
        try:
            id: i64 = given if isinstance(given, int) else operator.index(given)
        except TypeError:
            raise UsageError(f"a ship is named by its id, as in ship.id, not by {given!r}") from None
        ship = self.state.ships.get(id)
        if ship is None:
            raise UsageError(f"there is no ship {id}")
        orders = self.state.seats[ship.owner].orders
        for index in range(len(orders.ships)):
            if orders.ships[index] == id:
                orders.actions[index] = action
                return
        orders.give(id, action)


def state_from_wire(
    constants: Mapping[str, Any], width: int, halite: list[int], shipyards: Sequence[tuple[int, int]]
) -> State:
    """A state before any turn, from what a bot is told at the start."""
    options = Options(**constants_as_options(constants))
    holdings = [Holdings(options.initial_energy, shipyard) for shipyard in shipyards]
    height, seed = len(halite) // width, constants["game_seed"]
    start = Snapshot("fractal", width, height, len(holdings), seed, halite, holdings)
    return new_state(options, start, constants["MAX_TURNS"])


def _rules_of_frame(game: Any) -> Rules:
    if not hasattr(game, "map"):
        raise UsageError(f"a ForwardModel is made from the SDK's Game or from a State, not {game!r}")
    halite: list[int] = []
    for row in game.map.rows:
        halite += row
    state = state_from_wire(game.constants, game.map.width, halite, [each.shipyard for each in game.players])
    turn: int = game.turn
    state.turn = max(0, turn - 1)
    for seat in state.seats:
        player = game.players[seat.number]
        seat.bank = player.bank
        # Ties are broken by the banks of earlier turns, which a frame does not tell.
        seat.stats.banks = vec[i64]([0 for _ in range(state.turn)])
        for x, y in player.dropoffs:
            state.add_structure(seat, state.cell(x, y))
        for ship in player.ships:
            state.add_ship(
                Ship(ship.id, seat.number, state.cell(ship.position[0], ship.position[1]), ship.cargo)
            )
    state.ships_made = max(state.ships, default=-1) + 1
    rules = Rules(state)
    rules.survey()
    retire_players(state)
    return rules
