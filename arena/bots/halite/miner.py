# compiled: halite
"""`@miner`: each ship mines the best free cell near it until it is full, and dropoffs follow the halite."""

from collections.abc import Sequence
from typing import Final, final

from mypy_extensions import i64

from arena.bots.arguments import at_most
from arena.bots.halite.navigation import Navigator, ShipPlan
from arena.games.halite.player import Player
from arena.games.halite.state import BUILD, STILL, Orders, Seat, Ship, State

_SIGHT: Final = 32  # how far a ship looks for halite
_SHIPS_FOR_EACH_STRUCTURE: Final = 13
_DROPOFF_SPACING: Final = 11  # the least distance between own structures
_DROPOFF_REACH: Final = 5  # halite this near to a site counts for it
_TURNS_TO_PAY_OFF: Final = 110


@final
class Miner(Player):
    """A plain rule-based player. It remembers only where each of its ships is going."""

    def __init__(self) -> None:
        self._plans: dict[int, ShipPlan] = {}

    def start(self, state: State, seat: i64) -> None:
        self._plans = {}

    def choose(self, state: State, seat: i64) -> Orders:
        me = state.seats[seat]
        orders = Orders()
        budget = me.bank
        builder = _builder(state, me)
        if builder is not None:
            # Without the price in the bank, this saves up for it.
            budget -= state.dropoff_cost(builder)
            if budget >= 0:
                orders.give(builder.id, BUILD)
        plans = [self._plan(ship) for ship in me.ships if ship is not builder or budget < 0]
        self._plans = {plan.ship.id: plan for plan in plans}
        navigator = _navigate(state, me, plans)
        for plan in plans:
            blocked = plan.direction == STILL and plan.target != plan.ship.cell
            plan.waited = plan.waited + 1 if blocked else 0
            if plan.direction != STILL:
                orders.give(plan.ship.id, plan.direction)
        clear = me.structures[0].cell not in navigator.claims
        if clear and budget >= state.constants.ship_cost and _ship_pays_off(state, me):
            orders.spawn()
        return orders

    def _plan(self, ship: Ship) -> ShipPlan:
        plan = self._plans.get(ship.id) or ShipPlan(ship)
        plan.ship = ship
        return plan


def miner(arguments: Sequence[str]) -> Player:
    at_most(0, "miner", arguments)
    return Miner()


def _navigate(state: State, me: Seat, plans: list[ShipPlan]) -> Navigator:
    """Give every ship a target and a move.

    Ships that stay claim their cells first. Those on a structure come next, or they would be walled in.
    """
    turns_left = state.max_turns - state.turn
    queue = 3 + len(me.ships) // (4 * len(me.structures))
    taken = {plan.target for plan in plans}
    priorities: list[list[ShipPlan]] = [[], [], [], []]
    for plan in plans:
        ship = plan.ship
        home = _nearest_structure(state, me, ship.cell)
        distance = state.distance(ship.cell, home)
        full = 20 * ship.cargo >= 19 * state.constants.max_cargo
        plan.returning = turns_left <= distance + queue or (distance > 0 and (plan.returning or full))
        if plan.returning:
            plan.target = home
        else:
            _pick_target(state, plan, home, taken)
        stays = plan.target == ship.cell or ship.cargo < state.move_cost(ship)
        priorities[0 if stays else 1 if distance == 0 else 2 if plan.returning else 3].append(plan)
    navigator = Navigator(state, turns_left <= queue + 1)
    for group in priorities:
        for plan in group:
            navigator.steer(plan)
    return navigator


def _nearest_structure(state: State, me: Seat, cell: i64) -> i64:
    nearest = me.structures[0].cell
    for structure in me.structures:
        if state.distance(cell, structure.cell) < state.distance(cell, nearest):
            nearest = structure.cell
    return nearest


def _pick_target(state: State, plan: ShipPlan, home: i64, taken: set[int]) -> None:
    """Stay on a cell that is worth mining, and keep a target until it is mined out or occupied."""
    ship = plan.ship
    worthwhile = 4 + min(state.halite_left // len(state.halite), state.constants.max_cargo // 5) * 6 // 10
    if state.halite[ship.cell] * (2 if ship.inspired else 1) >= worthwhile:
        plan.target = ship.cell
    elif state.halite[plan.target] < worthwhile or state.ship_on[plan.target] is not None:
        plan.target = _best_cell(state, ship, home, worthwhile, taken)
        taken.add(plan.target)


def _best_cell(state: State, ship: Ship, home: i64, worthwhile: i64, taken: set[int]) -> i64:
    """Search ring after ring for the most halite a step, until a rich cell further out could not win."""
    x, y = ship.cell % state.width, ship.cell // state.width
    from_home = state.distance(ship.cell, home)
    best = state.neighbour(ship.cell, 1 + (ship.id + state.turn // 8) % 4)
    best_worth: i64 = 0
    for radius in range(1, min(i64(_SIGHT), (state.width + state.height) // 2) + 1):
        if best_worth * (2 * radius + 4) > 800 * worthwhile:
            break
        for step in range(4 * radius):
            dx = step - radius if step <= 2 * radius else 3 * radius - step
            dy = radius - dx if dx >= 0 else radius + dx
            cell = state.cell(x + dx, y + dy if step <= 2 * radius else y - dy)
            if state.halite[cell] < worthwhile or state.ship_on[cell] is not None:
                continue
            worth = 100 * state.halite[cell] // (2 * radius + 4 + state.distance(cell, home) - from_home)
            if worth > best_worth and cell not in taken:
                best, best_worth = cell, worth
    return best


def _ship_pays_off(state: State, me: Seat) -> bool:
    """Whether to buy a ship: it needs time to earn its price, and a large enough share of what is left."""
    in_time = state.max_turns - state.turn > min(state.max_turns // 2, i64(_TURNS_TO_PAY_OFF) * 3 // 2)
    share = state.halite_left // (len(state.ships) + 1)
    return in_time and (not me.ships or 2 * share > 3 * state.constants.ship_cost)


def _builder(state: State, me: Seat) -> Ship | None:
    """The ship in the richest place that is far from home, once the fleet needs another dropoff."""
    crowded = len(me.ships) >= _SHIPS_FOR_EACH_STRUCTURE * len(me.structures)
    if not crowded or state.max_turns - state.turn < _TURNS_TO_PAY_OFF:
        return None
    builder: Ship | None = None
    richest = 2 * state.constants.dropoff_cost
    for ship in me.ships:
        far = state.distance(ship.cell, _nearest_structure(state, me, ship.cell)) >= _DROPOFF_SPACING
        if far and state.structure_on[ship.cell] is None:
            around = _halite_around(state, ship.cell)
            if around > richest:
                builder, richest = ship, around
    return builder


def _halite_around(state: State, cell: i64) -> i64:
    x, y = cell % state.width, cell // state.width
    total: i64 = 0
    for dy in range(i64(-_DROPOFF_REACH), i64(_DROPOFF_REACH + 1)):
        reach = _DROPOFF_REACH - dy if dy >= 0 else _DROPOFF_REACH + dy
        for dx in range(-reach, reach + 1):
            total += state.halite[state.cell(x + dx, y + dy)]
    return total
