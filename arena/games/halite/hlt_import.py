"""Turns an official replay into a record.

The scenes come from the replay's own frames, not from our rules. So a replay of any released engine can be
viewed, and `arena verify` holds the rules against it.
"""

from typing import Annotated, Any, Literal

import msgspec
from msgspec import Meta, Raw, Struct

from arena.bounded import MemoryBudget, TooLarge
from arena.errors import UsageError
from arena.games.halite import scene, wire
from arena.games.halite.descriptor import GAME
from arena.games.halite.match import HaliteMatch
from arena.games.halite.options import LONGEST_GAME, MAX_SEATS, MAX_SIDE, Options, constants_as_options
from arena.games.halite.rules import retire_players
from arena.games.halite.snapshot import Holdings, Snapshot
from arena.games.halite.state import (
    BUILD,
    BUILT,
    CAPTURED,
    COLLIDED,
    LETTERS,
    SPAWN,
    SPAWNED,
    Event,
    Orders,
    Ship,
    State,
)
from arena.games.interface import Clock, Fault, Setup
from arena.games.record import PlayerResult, Record, Reply, Result, Step
from arena.games.registry import parse_options
from arena.text import excerpt

MAX_EVENTS = 200_000
MAX_DROPOFFS = 2_000  # each new one makes a scene list them all again
MAX_SHIPS_A_SEAT = 50_000
_MAX_CONSTANTS_BYTES = 64 << 10
# In memory. The types below hold a value in less than a dict or a list would.
_VALUE_BYTES, _REPLY_BYTES = 32, 400

_Number = Annotated[int, Meta(ge=0, lt=10**12)]
_Seat = Annotated[int, Meta(ge=0, lt=MAX_SEATS)]


class _Location(Struct, gc=False):
    x: _Number
    y: _Number


class _Cell(_Location, gc=False):
    production: _Number


class _Entity(_Location, gc=False):
    energy: _Number
    is_inspired: bool = False


class _Move(Struct, gc=False):
    type: Literal["g", "m", "c"]
    id: _Number = 0
    direction: Literal["o", "n", "s", "e", "w"] = "o"


class _Event(Struct):
    type: Literal["spawn", "construct", "shipwreck", "capture"]
    location: _Location
    id: _Number = 0
    owner_id: _Seat = 0
    energy: _Number = 0
    ships: Annotated[list[_Number], Meta(max_length=64)] = []
    old_id: _Number = 0
    new_id: _Number = 0
    new_owner: _Seat = 0


class _Frame(Struct):
    cells: list[_Cell]
    energy: dict[_Seat, _Number]
    entities: dict[_Seat, Annotated[dict[_Number, _Entity], Meta(max_length=MAX_SHIPS_A_SEAT)]]
    events: list[_Event]
    moves: dict[_Seat, list[_Move]]
    deposited: dict[_Seat, _Number] = {}


class _Player(Struct):
    player_id: _Seat
    name: str
    factory_location: _Location


class _Outcome(Struct):
    player_id: _Seat
    rank: int
    final_production: int


class _Statistics(Struct):
    player_statistics: list[_Outcome]


class _Square(Struct, gc=False):
    energy: _Number


class _Map(Struct):
    width: int
    height: int
    grid: Annotated[list[Annotated[list[_Square], Meta(max_length=MAX_SIDE)]], Meta(max_length=MAX_SIDE)]


class _Replay(Struct):
    GAME_CONSTANTS: Raw
    full_frames: Annotated[list[_Frame], Meta(min_length=2, max_length=LONGEST_GAME + 2)]
    game_statistics: _Statistics
    map_generator_seed: _Number
    players: Annotated[list[_Player], Meta(max_length=MAX_SEATS)]
    production_map: _Map


class _Constants(Struct):
    DROPOFF_COST: int
    INSPIRATION_ENABLED: bool | None = None


class _Origin(Struct):
    ENGINE_VERSION: str
    GAME_CONSTANTS: _Constants


def read(data: bytes) -> Record:
    """The record for a replay's JSON."""
    budget = MemoryBudget(data)
    try:
        replay = budget.decode(data, _Replay, _VALUE_BYTES)
        _check_limits(replay)
        return _record(replay, budget)
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
        problem = f"not a Halite III replay: {error}"
    except LookupError as error:
        problem = f"the replay is damaged: it names a player, ship or cell that is not there ({error})"
    if engine := _unreleased_engine(data):
        problem = (
            f"the replay is from engine {excerpt(engine, 40)}, which came before Halite III's release and "
            "played by other rules, with no inspiration. Replays of the released engines can be read"
        )
    raise UsageError(problem)


def _unreleased_engine(data: bytes) -> str | None:
    """The version of the engine, if it came before the release. Its number does not tell: one is 1.5."""
    try:
        origin = msgspec.json.decode(data, type=_Origin)
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError):
        return None
    return origin.ENGINE_VERSION if origin.GAME_CONSTANTS.INSPIRATION_ENABLED is None else None


def _check_limits(replay: _Replay) -> None:
    first, *later = [frame.events for frame in replay.full_frames]
    dropoffs = sum(event.type != "spawn" for event in first)
    dropoffs += sum(event.type == "construct" for events in later for event in events)
    for found, limit, what in (
        (len(first) + sum(map(len, later)), MAX_EVENTS, "events"),
        (dropoffs, MAX_DROPOFFS, "dropoffs"),
        (len(replay.GAME_CONSTANTS), _MAX_CONSTANTS_BYTES, "bytes of constants"),
    ):
        if found > limit:
            raise TooLarge(f"has more than the limit of {limit:,} {what}")


def _record(replay: _Replay, budget: MemoryBudget) -> Record:
    replay.players.sort(key=lambda player: player.player_id)
    _name_stillborn_ships(replay)
    options = _options(replay)
    state = HaliteMatch(Setup(len(replay.players), replay.map_generator_seed, options)).state
    first_scene = scene.whole(state)
    steps = []
    for frame, following in zip(replay.full_frames[1:], replay.full_frames[2:], strict=False):
        replies = _replies(state, frame, following)
        _follow(state, frame, following)
        steps.append(Step(state.turn, replies, Raw(scene.changes(state))))
        budget.keep_text(len(steps[-1].changes))
        budget.keep(_REPLY_BYTES * len(replies))

    faults = {reply.seat: reply.fault for step in steps for reply in step.replies if reply.fault}
    outcomes = {outcome.player_id: outcome for outcome in replay.game_statistics.player_statistics}
    players = [
        PlayerResult(
            seat, player.name, "", outcomes[seat].rank, outcomes[seat].final_production, faults.get(seat)
        )
        for seat, player in enumerate(replay.players)
    ]
    return Record(
        rules_version=GAME.rules_version,
        options=msgspec.to_builtins(options),
        clock=Clock(),
        result=Result(GAME.name, replay.map_generator_seed, state.turn, None, players),
        greetings=[Reply(player.seat, player.name, 0.0) for player in players],
        scene=Raw(first_scene),
        steps=steps,
    )


def _name_stillborn_ships(replay: _Replay) -> None:
    """Engine 1.0 gave no id or event to a ship that was spawned onto another. Each gets an unused id."""
    made = sum(event.type in ("spawn", "capture") for frame in replay.full_frames for event in frame.events)
    owners = {(p.factory_location.x, p.factory_location.y): p.player_id for p in replay.players}
    for frame in replay.full_frames:
        spawns = []
        for wreck in [event for event in frame.events if event.type == "shipwreck" and len(event.ships) < 2]:
            owner = owners[wreck.location.x, wreck.location.y]
            spawns.append(_Event("spawn", wreck.location, made, owner))
            wreck.ships.append(made)
            made += 1
        frame.events[:0] = reversed(spawns)


def _options(replay: _Replay) -> Options:
    values = constants_as_options(msgspec.json.decode(replay.GAME_CONSTANTS, type=dict[str, Any]))
    start = _start(replay)
    values |= {"snapshot": start.text(), "ship_ids": _ship_ids(replay)}
    # MAX_TURNS is this game's length. Where the usual constant gives that, MIN_TURNS can stay as it was sent.
    length = values.pop("max_turns", None)
    options: Options = parse_options(GAME, values)
    if options.length(start.width, start.height) != length:
        options = parse_options(GAME, {**values, "turn_limit": length})
    return options


def _start(replay: _Replay) -> Snapshot:
    """The starting position. A game that began from a snapshot has that position in its first frame."""
    grid, first = replay.production_map, replay.full_frames[0]
    halite = [square.energy for row in grid.grid for square in row]
    for cell in first.cells:
        halite[cell.y * grid.width + cell.x] = cell.production
    yards = [(player.factory_location.x, player.factory_location.y) for player in replay.players]
    holdings = [Holdings(first.energy[seat], shipyard) for seat, shipyard in enumerate(yards)]
    for event in first.events:
        own, x, y = holdings[event.owner_id], event.location.x, event.location.y
        if event.type == "spawn":
            own.ships.append((event.id, x, y, event.energy))
        else:
            own.dropoffs.append((event.id, x, y))
    return Snapshot(
        "fractal", grid.width, grid.height, len(holdings), replay.map_generator_seed, halite, holdings
    )


def _ship_ids(replay: _Replay) -> list[int]:
    """The ids in the order in which our rules make the ships: each build of the engine had its own."""
    ids = [event.id for event in replay.full_frames[0].events if event.type == "spawn"]
    for frame in replay.full_frames[1:]:
        spawns = [(-event.owner_id, event.id) for event in frame.events if event.type == "spawn"]
        captures = [(e.location.y, e.location.x, e.new_id) for e in frame.events if e.type == "capture"]
        ids += [made[-1] for made in (*sorted(spawns), *sorted(captures))]
    return [] if ids == sorted(ids) else ids


def _replies(state: State, frame: _Frame, following: _Frame) -> list[Reply]:
    """Each seat's moves in one frame, as replies.

    A replay has no word of an ejection: the player's moves are just missing.
    """
    # A turn that strict mode cut short lists nobody's moves, though the players are still there.
    anyone_left = frame.events or any(frame.energy.values()) or any(following.entities.values())
    cut_short = anyone_left and not frame.moves
    replies = []
    for seat in state.seats:
        if seat.ejected:
            continue
        if seat.number in frame.moves or cut_short:
            replies.append(Reply(seat.number, _spelled(frame.moves.get(seat.number, [])), 0.0))
        else:
            seat.ejected = True
            fault = Fault("ejected", state.turn + 1, "the replay does not say why")
            replies.append(Reply(seat.number, None, 0.0, fault))
    return replies


def _spelled(moves: list[_Move]) -> str:
    orders = Orders()
    for move in moves:
        action = (
            SPAWN if move.type == "g" else BUILD if move.type == "c" else LETTERS.index(ord(move.direction))
        )
        orders.give(move.id, action)
    return wire.spell(orders).decode()


def _follow(state: State, frame: _Frame, following: _Frame) -> None:
    """The change of scene in one turn.

    A frame has a turn's events, cells and banks; the ships after the turn are in the next.
    """
    state.begin_turn()
    owners = {id: ship.owner for id, ship in state.ships.items()}
    state.events = [_event(state, event, owners) for event in frame.events]
    for event in state.events:
        if event.kind == BUILT:
            state.add_structure(state.seats[event.seats[0]], event.cell)
    for changed in frame.cells:
        cell = state.cell(changed.x, changed.y)
        state.set_halite(cell, changed.production)
        state.touch(cell)
    state.end_turn()
    for seat in state.seats:
        seat.bank, seat.deposited = frame.energy[seat.number], frame.deposited.get(seat.number, 0)
    fleets = following.entities.items()
    state.replace_ships([_ship(state, seat, *item) for seat, fleet in fleets for item in fleet.items()])
    state.lost = list(owners.keys() - state.ships.keys())
    retire_players(state)


def _ship(state: State, seat: int, id: int, entity: _Entity) -> Ship:
    ship = Ship(id, seat, state.cell(entity.x, entity.y), entity.energy)
    ship.inspired = entity.is_inspired
    return ship


def _event(state: State, event: _Event, owners: dict[int, int]) -> Event:
    """An official event as a scene's. Notes each new ship in `owners`."""
    if event.type == "spawn":
        kind, ships = SPAWNED, [event.id]
        owners[event.id] = event.owner_id
    elif event.type == "capture":
        kind, ships = CAPTURED, [event.old_id, event.new_id]
        owners[event.new_id] = event.new_owner
    elif event.type == "construct":
        kind, ships = BUILT, [event.id]
    else:
        kind, ships = COLLIDED, event.ships
    cell = state.cell(event.location.x, event.location.y)
    return Event(kind, state.turn, cell, ships, [owners[id] for id in ships])
