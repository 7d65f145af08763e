"""The opening of every game that uses `arena_protocol.framing`."""

from collections.abc import Sequence

import msgspec

from arena.games.interface import Setup
from arena.games.seeds import derive_seed
from arena_protocol import framing


def bot_seed(setup: Setup, seat: int) -> int:
    """The seed for a bot's own use, whether it runs in this process or in its own."""
    return derive_seed(setup.seed, f"bot {seat}")


def framed_opening(game: str, setup: Setup, seat: int, lines: Sequence[str], **more: str) -> bytes:
    """The config line with any `more` keys, the seats, and the game's setup `lines` as a block."""
    config = {
        "game": game,
        **more,
        "protocol": framing.VERSION,
        **msgspec.structs.asdict(setup.own_clocks.get(seat, setup.clock)),
        "seed": bot_seed(setup, seat),
        "options": msgspec.to_builtins(setup.options),
    }
    return framing.opening(config, setup.seats, seat, lines)
