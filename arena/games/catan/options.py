"""What can be set for a game of Catan."""

from typing import Annotated, Literal

from msgspec import Meta, Struct


class Options(Struct, frozen=True):
    """The variant that is played. Each field can be given with `--set`."""

    map: Annotated[
        Literal["BASE", "MINI", "TOURNAMENT"],
        Meta(description="BASE is shuffled, MINI has 7 tiles and no ports, TOURNAMENT is one fixed board"),
    ] = "BASE"
    number_placement: Annotated[
        Literal["official_spiral", "random"],
        Meta(description="How the numbers are laid; either way no 6 or 8 touches another"),
    ] = "official_spiral"
    vps_to_win: Annotated[int, Meta(ge=3, le=99, description="The points that win")] = 10
    discard_limit: Annotated[
        int, Meta(ge=0, le=1_000_000, description="A hand larger than this loses half on a 7")
    ] = 7
    friendly_robber: Annotated[
        bool, Meta(description="The robber spares opponents with fewer than 3 public points")
    ] = False
    player_trades: Annotated[bool, Meta(description="Players may trade with one another")] = True
    offers_per_turn: Annotated[int, Meta(ge=1, le=20, description="Offers that a player may make a turn")] = 3
    turn_limit: Annotated[
        int, Meta(ge=1, le=100_000, description="The game is drawn after this many turns, setup included")
    ] = 1000
