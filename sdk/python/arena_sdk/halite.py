"""Write a Halite III bot. It also runs under the official engine.

    game = Game.init("name")
    while game.next_turn():
        for ship in game.me.ships:
            game.move(ship, NORTH)
        game.end_turn()

A position is a tuple `(x, y)`. Every method wraps the positions that it is given.
"""

from __future__ import annotations

import sys

from arena_protocol import halite as wire
from arena_protocol.halite import EAST, NORTH, OFFSETS, SOUTH, STILL, WEST
from arena_sdk.link import Bot

__all__ = [
    "DIRECTIONS",
    "EAST",
    "NORTH",
    "SOUTH",
    "STILL",
    "WEST",
    "Game",
    "Map",
    "Player",
    "Position",
    "Ship",
]

Position = tuple[int, int]
DIRECTIONS = (NORTH, SOUTH, EAST, WEST)


class Ship:
    """A ship as this turn's frame has it. To remember a ship between turns, keep its `id`."""

    __slots__ = ("cargo", "id", "owner", "position")

    def __init__(self, id: int, owner: int, position: Position, cargo: int) -> None:
        self.id = id
        self.owner = owner
        self.position = position
        self.cargo = cargo

    def __repr__(self) -> str:
        return f"Ship(id={self.id}, owner={self.owner}, position={self.position}, cargo={self.cargo})"


class Player:
    def __init__(self, seat: int, shipyard: Position, bank: int) -> None:
        self.seat = seat
        self.shipyard = shipyard
        self.bank = bank
        self.ships: list[Ship] = []
        self.dropoffs: list[Position] = []

    @property
    def structures(self) -> list[Position]:
        """The shipyard and the dropoffs."""
        return [self.shipyard, *self.dropoffs]


class Map:
    """`map[x, y]` is a cell's halite, and `map.rows[y][x]` is the same without wrapping."""

    def __init__(self, opening: wire.Opening) -> None:
        self.width = width = opening.width
        self.height = opening.height
        self.rows = [opening.halite[y * width : (y + 1) * width] for y in range(self.height)]
        self._seat = opening.seat
        self._ships: dict[Position, Ship] = {}
        self._structures = {position: seat for seat, position in enumerate(opening.shipyards)}
        self._claims: dict[Position, int] = {}

    def __getitem__(self, position: Position) -> int:
        return self.rows[position[1] % self.height][position[0] % self.width]

    def wrap(self, position: Position) -> Position:
        return position[0] % self.width, position[1] % self.height

    def step(self, position: Position, direction: str) -> Position:
        """Where one move leads."""
        dx, dy = OFFSETS[direction]
        return (position[0] + dx) % self.width, (position[1] + dy) % self.height

    def distance(self, start: Position, end: Position) -> int:
        """Moves on the shortest way."""
        dx, dy = (end[0] - start[0]) % self.width, (end[1] - start[1]) % self.height
        return min(dx, self.width - dx) + min(dy, self.height - dy)

    def directions(self, start: Position, end: Position) -> list[str]:
        """Up to two directions that lead closer, along x first. Half way round, east and south win."""
        dx, dy = (end[0] - start[0]) % self.width, (end[1] - start[1]) % self.height
        closer = []
        if dx:
            closer.append(EAST if 2 * dx <= self.width else WEST)
        if dy:
            closer.append(SOUTH if 2 * dy <= self.height else NORTH)
        return closer

    def ship_at(self, position: Position) -> Ship | None:
        return self._ships.get(self.wrap(position))

    def structure_owner(self, position: Position) -> int | None:
        """The seat whose shipyard or dropoff is on a cell."""
        return self._structures.get(self.wrap(position))

    def is_occupied(self, position: Position) -> bool:
        """Whether anyone's ship is on a cell at the start of this turn."""
        return self.wrap(position) in self._ships

    def is_claimed(self, position: Position) -> bool:
        """Whether one of your ships ends this turn on a cell, given your commands so far."""
        return self._claims.get(self.wrap(position), 0) > 0

    def is_safe(self, position: Position) -> bool:
        """Whether a cell is neither claimed nor occupied by an opponent."""
        ship = self.ship_at(position)
        return not self.is_claimed(position) and (ship is None or ship.owner == self._seat)

    def claim(self, position: Position) -> None:
        """Keep `navigate` off a cell for this turn. Commands claim their cells themselves."""
        position = self.wrap(position)
        self._claims[position] = self._claims.get(position, 0) + 1


class Game(Bot):
    """`constants` has the official keys, such as `MAX_ENERGY` and `DROPOFF_COST`."""

    def __init__(self) -> None:
        super().__init__()
        try:
            opening = wire.Opening(self._opening("halite", marker="MAX_TURNS"))
        except EOFError:
            sys.exit()
        self.constants = opening.constants
        self.seat = self._link.log.seat = opening.seat
        self.turn = 0
        self.max_turns: int = self.constants["MAX_TURNS"]
        bank = self.constants["INITIAL_ENERGY"]
        self.players = [Player(seat, shipyard, bank) for seat, shipyard in enumerate(opening.shipyards)]
        self.me = self.players[self.seat]
        self.map = Map(opening)
        self._commands: dict[int | None, str] = {}
        self._destinations: dict[int, Position | None] = {}

    def next_turn(self) -> bool:
        """Wait for the next frame. When the game is over, this exits quietly."""
        try:
            frame = wire.Frame(self._link.readline, len(self.players))
        except EOFError:
            sys.exit()
        self.turn = frame.turn
        for holdings in frame.players:
            seat, player = holdings.seat, self.players[holdings.seat]
            player.bank = holdings.bank
            player.ships = [Ship(id, seat, (x, y), cargo) for id, x, y, cargo in holdings.ships]
            player.dropoffs = [(x, y) for _, x, y in holdings.dropoffs]
            self.map._structures.update(dict.fromkeys(player.dropoffs, seat))
        for x, y, halite in frame.cells:
            self.map.rows[y][x] = halite
        self.map._ships = {ship.position: ship for player in self.players for ship in player.ships}
        self.map._claims = {ship.position: 1 for ship in self.me.ships}
        self._commands, self._destinations = {}, {}
        return True

    def end_turn(self) -> None:
        """Send this turn's commands. A ship without one stays and mines."""
        self._link.send(" ".join(self._commands.values()).encode())

    @property
    def turns_left(self) -> int:
        """Turns after this one."""
        return self.max_turns - self.turn

    def is_inspired(self, ship: Ship) -> bool:
        """Whether enough enemy ships are near for a ship to mine with a bonus this turn."""
        radius = self.constants["INSPIRATION_RADIUS"]
        x, y = ship.position
        span = range(-radius, radius + 1)
        square = (self.map.ship_at((x + dx, y + dy)) for dx in span for dy in span)
        enemies = (other for other in square if other and other.owner != ship.owner)
        near = sum(self.map.distance(ship.position, enemy.position) <= radius for enemy in enemies)
        return bool(
            self.constants["INSPIRATION_ENABLED"] and near >= self.constants["INSPIRATION_SHIP_COUNT"]
        )

    def can_move(self, ship: Ship) -> bool:
        """Whether a ship's cargo pays for leaving its cell."""
        ratio: int = self.constants["MOVE_COST_RATIO"]
        if ratio != self.constants["INSPIRED_MOVE_COST_RATIO"] and self.is_inspired(ship):
            ratio = self.constants["INSPIRED_MOVE_COST_RATIO"]
        return ship.cargo >= self.map[ship.position] // ratio

    def dropoff_cost(self, ship: Ship) -> int:
        """What the bank must hold for `build`."""
        price: int = self.constants["DROPOFF_COST"]
        return max(0, price - ship.cargo - self.map[ship.position])

    def move(self, ship: Ship, direction: str) -> None:
        """Order a move, safe or not. A later command for a ship replaces an earlier one."""
        if direction not in OFFSETS:
            raise ValueError(f"{direction!r} is not a direction: use NORTH, SOUTH, EAST, WEST or STILL")
        destination = self.map.step(ship.position, direction if self.can_move(ship) else STILL)
        self._order(ship, wire.move(ship.id, direction), destination)

    def navigate(self, ship: Ship, target: Position) -> str:
        """Move one safe step toward a cell, or else stay. Returns the direction taken."""
        closer = self.map.directions(ship.position, target) if self.can_move(ship) else []
        safe = (
            direction for direction in closer if self.map.is_safe(self.map.step(ship.position, direction))
        )
        direction = next(safe, STILL)
        self.move(ship, direction)
        return direction

    def build(self, ship: Ship) -> None:
        """Turn a ship into a dropoff."""
        self._order(ship, wire.build(ship.id), None)

    def spawn(self) -> None:
        """Buy a ship. It appears on the shipyard after this turn's moves."""
        self._commands[None] = wire.SPAWN
        self.map.claim(self.me.shipyard)

    def _order(self, ship: Ship, command: str, destination: Position | None) -> None:
        if ship.owner != self.seat:
            raise ValueError(f"{ship} is not yours: you are seat {self.seat}")
        before = self._destinations.get(ship.id, ship.position)
        if before is not None:
            self.map._claims[before] = self.map._claims.get(before, 1) - 1
        if destination is not None:
            self.map.claim(destination)
        self._destinations[ship.id] = destination
        self._commands[ship.id] = command
