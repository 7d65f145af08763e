"""Playing a `Player` over the wire.

The events of each frame are played on a state of the seat's own, in which a card that it did not see has
the kind UNSEEN. A `View` shows none of those, so the player cannot tell this state from the true one.
"""

from collections.abc import Callable, Sequence
from functools import partial
from math import inf
from typing import Any, BinaryIO

import msgspec
from librt.random import Random

from arena.games.catan.engine.board import lay_out
from arena.games.catan.engine.codes import code_of, reply_of
from arena.games.catan.engine.piles import UNSEEN, one
from arena.games.catan.engine.rules import BY_CHANCE, apply, card_played_by, eject
from arena.games.catan.engine.state import Rules, State
from arena.games.catan.hosting.cover import Cover
from arena.games.catan.library.game import Loop, reset_players
from arena.games.catan.options import Options
from arena.games.serving import send_line, serve_matches
from arena_protocol.catan import CARDS, RESOURCES, Event, Frame, read_setup


class ServedSeat:
    """A served player's own copy of a match, built from its opening and its frames."""

    def __init__(self, player: Any, config: dict[str, Any], players: int, seat: int, setup: list[bytes]):
        tiles, ports = read_setup(setup)
        board = lay_out([t.resource for t in tiles], [t.number for t in tiles], [p.resource for p in ports])
        rules = Rules(players, msgspec.convert(config["options"], Options))
        self._seat = seat
        self._state = State(rules, board, Random(0))  # every outcome is given
        self._state.start_log()
        self._loop = Loop(self._state, [player] * players, [config["seed"]] * players)
        self._loop.views[seat].may_peek = False
        # The rest of the turn's time is room for a late wake-up: a delay must not cost the player its seat.
        self._cover = Cover(0.75 * (config["turn_timeout"] or inf))
        reset_players([player])

    def reply(self, lines: Sequence[bytes]) -> bytes:
        for event in Frame(b"".join(lines)).events:
            self._play(event)
        return reply_of(self._cover.next_move(self._loop))

    def _play(self, event: Event) -> None:
        if event.kind == "EJECTED":
            eject(self._state, event.seat)
        elif event.action is not None:  # a GAIN follows from the ply before it
            code = code_of(event.action)
            if event.seat != self._seat and (card := card_played_by(code)) >= 0:
                self._state.seats[event.seat].cards += one(card) - one(UNSEEN)
            apply(self._state, code, _outcome(event))


def _outcome(event: Event) -> int:
    outcome = event.outcome
    if isinstance(outcome, str):
        return (CARDS if event.kind == "BUY_DEV" else RESOURCES).index(outcome)
    if isinstance(outcome, tuple):
        return 8 * outcome[0] + outcome[1] if event.kind == "ROLL" else int.from_bytes(outcome, "little")
    return UNSEEN if event.kind in ("BUY_DEV", "ROBBER") else BY_CHANCE


def serve(player: Any, name: str, stdin: BinaryIO, stdout: BinaryIO) -> None:
    def begin(*opening: Any) -> Callable[[Sequence[bytes]], bytes]:
        return ServedSeat(player, *opening).reply

    serve_matches("catan", name, begin, stdin.readline, partial(send_line, stdout))
