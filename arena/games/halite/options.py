"""A match's options: the map, and the official constants in lower case.

The bounds keep every sum within 64 bits, and a turn's work in proportion to its ships.
"""

from collections.abc import Mapping
from typing import Annotated, Any, Literal

from msgspec import Meta, Struct

MapType = Literal["fractal", "blur_tile", "basic"]
MAX_SEATS = 16
MAX_SIDE = 1024
LONGEST_GAME = 100_000

_Side = Annotated[int, Meta(ge=2, le=MAX_SIDE)]
_Seats = Annotated[int, Meta(ge=1, le=MAX_SEATS)]
_Turns = Annotated[int, Meta(ge=1, le=LONGEST_GAME)]
_Count = Annotated[int, Meta(ge=0, le=10**6)]
_Amount = Annotated[int, Meta(ge=0, le=10**7)]
_Price = Annotated[int, Meta(ge=0, le=10**9)]
_Ratio = Annotated[int, Meta(ge=1, le=10**9)]
_Radius = Annotated[int, Meta(ge=0, le=32)]
_Exponent = Annotated[float, Meta(ge=0, le=16)]


class Options(Struct, frozen=True):
    """What `--set` can change in a game of Halite."""

    width: Annotated[_Side | None, Meta(description="Cells across; the seed picks 32 to 64")] = None
    height: Annotated[_Side | None, Meta(description="Cells down; the seed picks 32 to 64")] = None
    turn_limit: Annotated[_Turns | None, Meta(description="The game's length, whatever the map")] = None
    map_type: Annotated[MapType, Meta(description="The map generator")] = "fractal"
    map_players: Annotated[_Seats, Meta(description="Make the map for at least this many players")] = 1
    snapshot: Annotated[str, Meta(description="Start from this official snapshot, on its map")] = ""
    ship_ids: Annotated[tuple[int, ...], Meta(description="The first ships' ids; for imported replays")] = ()

    initial_energy: Annotated[_Price, Meta(description="The bank at the start")] = 5000
    new_entity_energy_cost: Annotated[_Price, Meta(description="The price of a ship")] = 1000
    dropoff_cost: Annotated[_Price, Meta(description="The price of a dropoff")] = 4000
    max_energy: Annotated[_Amount, Meta(description="A full ship's cargo")] = 1000
    extract_ratio: Annotated[_Ratio, Meta(description="Mining takes a cell divided by this")] = 4
    move_cost_ratio: Annotated[_Ratio, Meta(description="A move costs the cell divided by this")] = 10
    strict_errors: Annotated[bool, Meta(description="A warning ends the game")] = False
    inspiration_enabled: Annotated[bool, Meta(description="Ships near enemies mine more")] = True
    inspiration_radius: Annotated[_Radius, Meta(description="How far enemies inspire")] = 4
    inspiration_ship_count: Annotated[_Count, Meta(description="How many enemies it takes")] = 2
    inspired_bonus_multiplier: Annotated[
        float, Meta(ge=0, le=1000, description="The bonus for each unit mined while inspired")
    ] = 2.0
    inspired_extract_ratio: Annotated[_Ratio, Meta(description="extract_ratio while inspired")] = 4
    inspired_move_cost_ratio: Annotated[_Ratio, Meta(description="move_cost_ratio while inspired")] = 10
    capture_enabled: Annotated[bool, Meta(description="Outnumbered ships change sides")] = False
    capture_radius: Annotated[_Radius, Meta(description="How far ships count for a capture")] = 3
    ships_above_for_capture: Annotated[_Count, Meta(description="The lead in ships that captures")] = 3
    min_turns: Annotated[_Turns, Meta(description="The length on sides up to min_turn_threshold")] = 400
    max_turns: Annotated[_Turns, Meta(description="The length on a side of max_turn_threshold")] = 500
    min_turn_threshold: Annotated[_Count, Meta(description="See min_turns")] = 32
    max_turn_threshold: Annotated[_Count, Meta(description="See max_turns")] = 64
    min_cell_production: Annotated[_Amount, Meta(description="The richest cell's least halite")] = 900
    max_cell_production: Annotated[_Amount, Meta(description="The richest cell's most halite")] = 1000
    factor_exp_1: Annotated[_Exponent, Meta(description="Higher gives more small spikes")] = 2.0
    factor_exp_2: Annotated[_Exponent, Meta(description="Higher gives steeper regions")] = 2.0
    persistence: Annotated[float, Meta(ge=0, le=4, description="The weight of fine detail in the map")] = 0.7
    max_players: Annotated[_Seats, Meta(description="More players than this are refused")] = MAX_SEATS
    dropoff_penalty_ratio: Annotated[_Price, Meta(description="Sent to the bots; no rule uses it")] = 4

    def __post_init__(self) -> None:
        if self.min_cell_production > self.max_cell_production:
            raise ValueError("min_cell_production is above max_cell_production")
        if self.min_turn_threshold >= self.max_turn_threshold:
            raise ValueError("min_turn_threshold must be below max_turn_threshold")
        if sorted(self.ship_ids) != list(range(len(self.ship_ids))):
            raise ValueError("ship_ids must hold 0, 1, 2, ... in some order")

    def length(self, width: int, height: int) -> int:
        """The turns of a game on a map of this size."""
        if self.turn_limit is not None:
            return self.turn_limit
        excess = max(0, width - self.min_turn_threshold, height - self.min_turn_threshold)
        share = excess / (self.max_turn_threshold - self.min_turn_threshold)
        return self.min_turns + int(share * (self.max_turns - self.min_turns))


_CONSTANTS = Options.__struct_fields__[Options.__struct_fields__.index("initial_energy") :]


def official_constants(options: Options, default_side: int = 48, length: int | None = None) -> dict[str, Any]:
    """The constants under their official names. In a game, `MAX_TURNS` is its `length`."""
    constants = {name.upper(): getattr(options, name) for name in _CONSTANTS}
    constants["DEFAULT_MAP_WIDTH"] = constants["DEFAULT_MAP_HEIGHT"] = default_side
    constants["MIN_TURNS"] = options.turn_limit or options.min_turns
    constants["MAX_TURNS"] = length or options.turn_limit or options.max_turns
    return dict(sorted(constants.items()))


def constants_as_options(constants: Mapping[str, Any]) -> dict[str, Any]:
    """The options among a bot's or a replay's constants."""
    return {name: constants[name.upper()] for name in _CONSTANTS if name.upper() in constants}
