# compiled: halite
"""Scores, ranks and the official `player_statistics`."""

from typing import Any

from librt.vecs import append
from mypy_extensions import i64

from arena.games.halite.maps import mersenne_twister
from arena.games.halite.proximity import Proximity
from arena.games.halite.state import Seat, State


def sample(state: State, proximity: Proximity, turn: i64) -> None:
    """Add the present position to each seat's statistics.

    It runs at the start, after every turn and once more at the end. An out or ejected seat's figures freeze.
    """
    for seat in state.seats:
        stats = seat.stats
        if seat.ejected or seat.out:
            stats.banks = append(stats.banks, 0)
            continue
        stats.banks = append(stats.banks, seat.bank)
        stats.deposits = list(seat.deposits)
        stats.peak = max(stats.peak, i64(len(seat.ships)))
        stats.samples += len(seat.ships)
        shipyard = seat.structures[0].cell
        carried: i64 = 0
        for ship in seat.ships:
            carried += ship.cargo
            distance = state.distance(ship.cell, shipyard)
            stats.total_distance += distance
            stats.max_distance = max(stats.max_distance, distance)
            if proximity.meets_enemy(ship):
                stats.interactions += 1
        if state.can_play(seat):
            stats.last_turn_alive = turn
            stats.carried = carried


def score(seat: Seat) -> int:
    return 0 if seat.ejected or seat.out else seat.bank


def random_ids(state: State) -> list[int]:
    generator = mersenne_twister(state.seed)
    return [generator.getrandbits(32) for _ in state.seats]


def ranks(state: State) -> list[int]:
    """Each seat's rank.

    The later last turn alive wins, then the bank on that turn and on each earlier one, then chance.
    """
    merits = [
        (seat.stats.last_turn_alive, list(seat.stats.banks[: seat.stats.last_turn_alive + 1])[::-1], luck)
        for seat, luck in zip(state.seats, random_ids(state), strict=True)
    ]
    best_first = sorted(range(len(merits)), key=merits.__getitem__)[::-1]
    return [best_first.index(seat) + 1 for seat in range(len(merits))]


def official(state: State) -> list[dict[str, Any]]:
    """The `player_statistics` of a replay."""
    by_seat = zip(state.seats, ranks(state), random_ids(state), strict=True)
    return [_official(state, seat, rank, random_id) for seat, rank, random_id in by_seat]


def _official(state: State, seat: Seat, rank: int, random_id: int) -> dict[str, Any]:
    stats = seat.stats
    production = sum(stats.deposits)
    places = [{"x": place.cell % state.width, "y": place.cell // state.width} for place in seat.structures]
    return {
        "all_collisions": stats.collisions,
        "average_entity_distance": stats.total_distance // stats.samples if stats.samples else 0,
        "carried_at_end": stats.carried,
        "dropoff_collisions": stats.dropoff_collisions,
        "final_production": score(seat),
        "halite_per_dropoff": list(zip(places, stats.deposits, strict=False)),
        "interaction_opportunities": stats.interactions,
        "last_turn_alive": stats.last_turn_alive,
        "last_turn_ship_spawn": stats.last_spawn,
        "max_entity_distance": stats.max_distance,
        "mining_efficiency": production / int(stats.mined) if stats.mined else 0.0,
        "number_dropoffs": len(stats.deposits) - 1,
        "player_id": seat.number,
        "random_id": random_id,
        "rank": rank,
        "self_collisions": stats.self_collisions,
        "ships_peak": stats.peak,
        "ships_spawned": stats.spawned,
        "total_bonus": stats.bonus,
        "total_dropped": stats.dropped,
        "total_mined": stats.mined,
        "total_production": production,
    }
