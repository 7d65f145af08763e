# compiled: halite_champion
"""Every tuned number of `@champion`: first for one or two seats, then for more.

These commands tune them by self-play, from the values here, and write the results back:

    python -m bench.tune_halite_champion --seats 2
    python -m bench.tune_halite_champion --seats 4

The values come from a few thousand games of that method for two seats, and a few hundred for four, so the
small differences between the columns are mostly chance. Those that the command holds were set by judgement,
as were the last changes to `ship_yield`, `dropoff_ships`, `dropoff_turns` and three of the `sinking` values.
"""

from typing import Final, final

from mypy_extensions import i64


@final
class Parameters:
    """The values for one size of table. A hold is the cargo of a full ship."""

    def __init__(self, seats: i64) -> None:
        def pick(two: float, more: float) -> float:
            return two if seats <= 2 else more

        # Inspiration (survey.py)
        self.bonus_weight = pick(1.18, 1.29)  # how much of the bonus a ship reckons with
        self.drift = pick(5.94, 5.8)  # how far enemies may move before a ship arrives
        self.drift_load = pick(0.141, 0.272)  # how much less a full enemy counts, since it will leave
        self.inspiring_crowd = pick(1.66, 2.12)  # the crowd of enemies that makes inspiration half as likely
        self.inspired_later = pick(0.779, 0.531)  # the chance of it among very many
        self.inspired_now = pick(0.629, 0.82)  # how far to trust that a cell stays as it is now
        self.inspired_decay = pick(0.876, 0.856)  # and what is left of that trust for each step

        # What a cell is worth (survey.py)
        self.region_decay = pick(0.746, 0.725)  # how a near region's cells count, for each step
        self.region_weight = pick(0.676, 0.686)  # how much of that region's average a cell gains
        self.district_decay = pick(0.757, 0.758)  # the same two, for a wide district
        self.district_weight = pick(0.0758, 0.168)
        self.region_cap = pick(2.32, 1.4)  # the most that both add, as a multiple of the cell
        self.crowding = pick(0.0957, 0.126)  # how much own ships nearby take from that
        self.contested = pick(0.453, 0.157)  # the extra worth of halite near enemies
        self.opening_turns = pick(59.8, 63.1)  # how long the opening lasts
        self.opening_region = pick(0.543, 0.363)  # more or less `region_weight` in the opening

        # Choosing a target (targets.py)
        self.first_step = pick(1.06, 1.06)  # the turns that a neighbour's yield is spread over
        self.further_step = pick(0.525, 0.313)  # and that each further step adds
        self.travel = pick(0.502, 0.395)  # turns charged once for each step there
        self.way_back = pick(0.724, 0.87)  # and for each step from there to home
        self.opening_travel = pick(0.378, 0.651)  # more or less of those two in the opening
        self.opening_way_back = pick(-0.0139, -0.579)
        self.loaded_travel = pick(-0.98, -0.828)  # and for a loaded ship
        self.loaded_way_back = pick(-0.388, -0.605)
        self.least_step = pick(1.19, 1.24)  # the least turns for each step, however little room is left
        self.first_fuel = pick(0.521, 0.579)  # how much of the fuel to leave this cell counts
        self.fuel = pick(0.39, 0.486)  # and of the average fuel for each further step
        self.claim = pick(0.41, 0.352)  # the share of a ship's room that it claims of a cell
        self.enemy_cell = pick(0.393, 0.195)  # what is left of a cell under an enemy
        self.target_risk = pick(6.25, 4.64)  # turns charged to a full ship for a threatened cell
        self.waste = pick(3.94, 4.07)  # turns charged for a hold's worth of bonus that does not fit

        # Going home (strategy.py, homeward.py)
        self.full = pick(0.951, 0.941)  # the load at which a ship always returns
        self.least_load = pick(0.593, 0.619)  # the load from which it may return early
        self.early_return = pick(2.23, 2.41)  # how readily it does
        self.opening_haste = pick(0.00207, 0.37)  # more or less readily in the opening
        self.last_trip = pick(28.3, 52.2)  # the spare turns that another trip needs
        self.last_call = pick(2.23, 3.05)  # spare turns for the last way home
        self.last_queue = pick(0.114, 0.113)  # and more for each ship that shares a home
        self.worthless = pick(0.00944, 0.00589)  # a load that is not worth bringing home
        self.homeward_turn = pick(3.19, 1.74)  # the price of a step, in turns
        self.homeward_risk = pick(0.0368, 0.0375)  # the price of a threatened cell, in holds
        self.poor_home = pick(2.61, 2.36)  # the steps that a ship adds to avoid a home in a bare district

        # Pricing moves (steering.py), in turns unless it says otherwise
        self.pause = pick(2.71, 1.94)  # waiting on the way to a target
        self.least_pause = pick(0.843, 0.339)  # the least that it costs, however rich the cell
        self.homeward_pause = pick(1.09, 0.902)  # waiting on the way home
        self.detour = pick(3.66, 1.5)  # a step away from the target
        self.leaving = pick(2.36, 2.2)  # being pushed off the target
        self.long_axis = pick(0.238, 0.19)  # using up the shorter axis first
        self.spawn_priority = pick(0.678, 0.54)  # blocking the shipyard
        self.impatience = pick(0.293, 0.191)  # how fast a blocked ship's turns grow dearer
        self.eagerness = pick(0.196, 0.148)  # the share of a target's yield that a turn's delay loses
        self.path_fuel = pick(0.307, 0.185)  # the share of the next cell's fuel that counts
        self.lateness = pick(0.234, 0.22)  # the share of the cargo at risk with no turn to spare
        self.gift = pick(0.301, 0.158)  # the share of an enemy's bonus that counts against causing it

        # Collisions (combat.py, forecast.py)
        self.control_decay = pick(0.765, 0.758)  # how a ship counts toward control of a cell, for each step
        self.control_load = pick(0.759, 0.605)  # how much less a full one counts
        self.control_power = pick(1.7, 1.43)  # how sharply the stronger side gets the spill
        self.spill_worth = pick(1.9, 1.8)  # what spilt halite is worth
        self.cargo_loss = pick(1.11, 1.01)  # what cargo is worth
        self.ship_loss = pick(1.0, 0.9)  # what a ship is worth, in `ship_value`s
        self.scarce_loss = pick(0.63, -0.187)  # more for the side that has fewer
        self.rivalry = pick(1.0, 0.45)  # what an enemy's loss is worth
        self.collision_margin = pick(0.2, 0.15)  # what a collision must gain at least, in holds
        self.aggression = pick(0.528, 0.533)  # the weight of a welcome collision
        self.caution = pick(3.0, 3.0)  # and of an unwelcome one
        self.chase = pick(0.0728, 0.0224)  # the pull toward an enemy that is worth ramming
        self.flight = pick(0.0365, 0.0123)  # the push away from one that would ram
        self.learning_rate = pick(0.0412, 0.0382)  # how fast an opponent's habits are learned

        # Sinking own ships (spills.py)
        self.sinking_yield = pick(0.8, 0.538)  # the share of a pile that is mined and not burnt
        self.sinking_now = pick(0.6, 0.558)  # how far to trust the present inspiration
        self.sinking_control = pick(1.03, 0.711)  # how own ships count against enemies for the pile
        self.sinking_room = pick(0.831, 1.48)  # how much of their room will be filled from it
        self.sinking_turns = pick(8.6, 8.39)  # the spare turns needed to collect it all
        self.sinking_carriage = pick(0.855, 0.992)  # turns of carrying for each step from home
        self.sinking_rivalry = pick(0.831, 0.253)  # the weight of what enemies get
        self.sinking_loss = pick(2.5, 2.88)  # what both ships are worth, in `ship_value`s
        self.sinking_margin = pick(0.466, 0.166)  # what it must gain at least, in holds
        self.sinking_delay = pick(0.117, 0.0927)  # holds charged for each turn until the ships meet

        # Buying ships (survey.py, strategy.py)
        self.mining_pace = pick(0.511, 0.665)  # the share of its time for which a ship mines an average cell
        self.idle_turns = pick(27.1, 33.6)  # the turns of a new ship's life that earn nothing
        self.ship_yield = pick(1.45, 1.19)  # what a ship brings in, for its share of the mining
        self.large_map_yield = pick(-0.263, -0.281)  # more or less on a large map
        self.scarce_spawn = pick(-0.0327, -0.437)  # more for the side that has fewer

        # Dropoffs (dropoffs.py)
        self.first_dropoff_ships = pick(7.71, 4.57)  # the fleet that the first one needs
        self.dropoff_ships = pick(20.0, 12.0)  # and that each further one adds
        self.dropoff_turns = pick(55.0, 90.3)  # the turns that must be left
        self.site_spacing = pick(10.0, 9.77)  # the least distance from a home
        self.served_distance = pick(14.5, 14.1)  # within this of a home, halite counts for less
        self.site_decay = pick(0.712, 0.752)  # how halite counts for a site, for each step
        self.site_cell = pick(0.0356, 0.0249)  # the weight of the site's own cell
        self.site_alone = pick(0.348, 0.418)  # what a site loses far from the fleet
        self.site_company = pick(0.267, 0.287)  # what it gains from enemies that inspire
        self.site_lost = pick(0.422, 0.259)  # what it loses where they are the majority
        self.site_remote = pick(0.463, 0.0591)  # what it gains by distance from a home
        self.site_far = pick(0.00739, 0.0165)  # and loses for each step past `served_distance`
        self.site_loyalty = pick(1.06, 1.16)  # the favour shown to the site already planned
        self.site_least = pick(0.0227, 0.0263)  # the least score, for each halite of the price
        self.site_late = pick(53.6, 58.5)  # the turns left at which that has doubled
        self.site_fleet = pick(0.804, 0.787)  # how it falls as the homes grow crowded
        self.saving_turns = pick(39.9, 63.6)  # how long before building the saving starts
        self.site_wait = pick(1.59, 2.28)  # how long a ship will wait there for the money


# Every parameter is a positive amount, but for the shares, from 0 to 1, and the slopes, of either sign.
SHARES: Final = (
    "control_decay", "control_load", "district_decay", "drift_load", "full", "inspired_decay",
    "inspired_later", "inspired_now", "least_load", "region_decay", "sinking_now", "site_alone", "site_decay",
    "site_lost",
)  # fmt: skip
SLOPES: Final = (
    "contested", "large_map_yield", "loaded_travel", "loaded_way_back", "opening_haste", "opening_region",
    "opening_travel", "opening_way_back", "scarce_loss", "scarce_spawn", "site_fleet", "site_remote",
)  # fmt: skip

# An opponent's habits before any are seen, in the order of forecast.py's features. They are a rounded
# average of what the forecast had learned by the end of games against several bots.
FIRST_HABITS: Final = (
    *(1.0, 0.8, -0.9, 0.45, -2.0),
    *(0.7, 2.1, 2.0, 0.55, -0.85, -0.6, -2.0),
    *(-0.4, -0.2, 0.4, -0.45, 0.2),
    *(-1.0, -0.9, 0.4, -0.5, -0.15),
    *(-1.8, -1.25, 0.85, -0.85, 0.0),
)


def names() -> list[str]:
    return [name for name in dir(Parameters(2)) if not name.startswith("_")]


def limits(name: str) -> tuple[float, float]:
    """The least and the most that a parameter may be set to."""
    if name in SHARES:
        return 0.001, 0.999
    if name in SLOPES:
        return -5.0, 5.0
    return 0.001, 20.0 if name == "control_power" else 1000.0
