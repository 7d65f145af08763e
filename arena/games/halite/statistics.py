# compiled: halite
"""Scores, ranks and the official `player_statistics`."""

from typing import Any

from librt.vecs import append
from mypy_extensions import i64

from arena.games.halite.maps import twister
from arena.games.halite.radar import Radar
from arena.games.halite.state import Seat, State


def sample(state: State, radar: Radar, turn: i64) -> None:
    """At the start, after every turn and once more at the end. An out or ejected seat's figures freeze."""
    for seat in state.seats:
        tally = seat.tally
        if seat.ejected or seat.out:
            tally.banks = append(tally.banks, 0)
            continue
        tally.banks = append(tally.banks, seat.bank)
        tally.deposits = [structure.deposited for structure in seat.structures]
        tally.peak = max(tally.peak, i64(len(seat.ships)))
        tally.samples += len(seat.ships)
        shipyard = seat.structures[0].cell
        carried: i64 = 0
        for ship in seat.ships:
            carried += ship.cargo
            distance = state.distance(ship.cell, shipyard)
            tally.total_distance += distance
            tally.max_distance = max(tally.max_distance, distance)
            if radar.meets_enemy(ship):
                tally.interactions += 1
        if state.can_play(seat):
            tally.last_turn_alive = turn
            tally.carried = carried


def score(seat: Seat) -> int:
    return 0 if seat.ejected or seat.out else seat.bank


def random_ids(state: State) -> list[int]:
    generator = twister(state.seed)
    return [generator.getrandbits(32) for _ in state.seats]


def ranks(state: State) -> list[int]:
    """The later last turn alive wins, then the bank on that turn and on each earlier one, then chance."""
    merits = [
        (seat.tally.last_turn_alive, list(seat.tally.banks[: seat.tally.last_turn_alive + 1])[::-1], luck)
        for seat, luck in zip(state.seats, random_ids(state), strict=True)
    ]
    best_first = sorted(range(len(merits)), key=merits.__getitem__)[::-1]
    return [best_first.index(seat) + 1 for seat in range(len(merits))]


def official(state: State) -> list[dict[str, Any]]:
    by_seat = zip(state.seats, ranks(state), random_ids(state), strict=True)
    return [_official(state, seat, rank, random_id) for seat, rank, random_id in by_seat]


def _official(state: State, seat: Seat, rank: int, random_id: int) -> dict[str, Any]:
    tally = seat.tally
    production = sum(tally.deposits)
    places = [{"x": place.cell % state.width, "y": place.cell // state.width} for place in seat.structures]
    return {
        "all_collisions": tally.collisions,
        "average_entity_distance": tally.total_distance // tally.samples if tally.samples else 0,
        "carried_at_end": tally.carried,
        "dropoff_collisions": tally.dropoff_collisions,
        "final_production": score(seat),
        "halite_per_dropoff": list(zip(places, tally.deposits, strict=False)),
        "interaction_opportunities": tally.interactions,
        "last_turn_alive": tally.last_turn_alive,
        "last_turn_ship_spawn": tally.last_spawn,
        "max_entity_distance": tally.max_distance,
        "mining_efficiency": production / int(tally.mined) if tally.mined else 0.0,
        "number_dropoffs": len(tally.deposits) - 1,
        "player_id": seat.number,
        "random_id": random_id,
        "rank": rank,
        "self_collisions": tally.self_collisions,
        "ships_peak": tally.peak,
        "ships_spawned": tally.spawned,
        "total_bonus": tally.bonus,
        "total_dropped": tally.dropped,
        "total_mined": tally.mined,
        "total_production": production,
    }
