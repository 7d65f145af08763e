"""A game of Graphwar, as the referee drives it."""

from collections.abc import Mapping, Sequence

import msgspec

from arena.errors import UsageError
from arena.games.graphwar import maps, scene, views
from arena.games.graphwar.board import Board, rounded
from arena.games.graphwar.descriptor import Options
from arena.games.graphwar.player import Player
from arena.games.graphwar.tracer import Flight, Shot, fire
from arena.games.graphwar.version1 import respell
from arena.games.graphwar.views import IllegalShotError, read_shot
from arena.games.interface import Fault, FaultKind, Setup, Standing
from arena.games.opening import bot_seed, framed_opening
from arena.games.record import Version1Setup
from arena.games.scene import difference
from arena.text import excerpt
from arena_protocol import framing
from arena_protocol.graphwar import PastShot


def first_board(seed: int, options: Options) -> Board:
    soldiers = 0 if options.situation else options.soldiers
    return maps.generate(maps.map_key(seed, maps.PLAY), soldiers, options.mode, options.jumps)


class GraphwarMatch:
    """A game in progress. `board` is always the view of the seat that fires next."""

    def __init__(self, setup: Setup) -> None:
        self._setup = setup
        self._options: Options = setup.options
        self._first = self.board = first_board(setup.seed, self._options)
        self._flights: list[Flight] = []
        self._fired: str | None = None
        self._ejected: set[int] = set()
        self._shown: scene.Scene = {}
        for seat, player in setup.players.items():
            if not isinstance(player, Player):
                raise UsageError(f"a {type(player).__name__} is not a Graphwar player")
            player.start(bot_seed(setup, seat))

    def _seat(self) -> int:
        return len(self._flights) % 2

    def _over(self) -> bool:
        spent = len(self._flights) >= self._options.turn_limit
        return spent or bool(self._ejected) or not (self.board.team and self.board.enemies)

    def turn(self) -> int:
        return len(self._flights) + (not self._over())

    def to_move(self) -> Sequence[int]:
        return () if self._over() else (self._seat(),)

    def opening(self, seat: int) -> bytes:
        board = self._first.after(None, 0, 0) if seat else self._first
        lines = views.setup_lines(board, self._options.turn_limit)
        return framed_opening("graphwar", self._setup, seat, lines)

    def frame(self, seat: int) -> bytes:
        shots = [
            PastShot(mine, flight.end, rounded(flight.x if mine else -flight.x), rounded(flight.y))
            for mine, flight in zip((False, True), reversed(self._flights), strict=False)
        ]
        return framing.block(views.frame_lines(self.board, self.turn(), shots[::-1]))

    def choose(self, seat: int) -> bytes:
        player: Player = self._setup.players[seat]
        return player.choose(self.board).encode()

    def _read(self, text: str) -> Shot:
        return read_shot(respell(text) if isinstance(self._setup, Version1Setup) else text, self.board)

    def objection(self, seat: int, reply: bytes) -> str | None:
        try:
            self._read(reply.decode(errors="replace"))
        except ValueError as error:
            return str(error)
        return None

    def advance(self, replies: Mapping[int, bytes]) -> Mapping[int, Fault]:
        seat, self._fired = self._seat(), None
        if seat not in replies:
            return {}
        text = replies[seat].decode(errors="replace")
        try:
            shot = self._read(text)
        except ValueError as error:
            kind: FaultKind = "illegal" if isinstance(error, IllegalShotError) else "protocol"
            fault = Fault(kind, self.turn(), f"{error}, in {excerpt(text)}")
            self.eject(seat)
            return {seat: fault}
        flight = fire(self.board, shot)
        self._flights.append(flight)
        self.board, self._fired = flight.next_board(), text
        return {}

    def eject(self, seat: int) -> None:
        self._ejected.add(seat)

    def play_out(self) -> Mapping[int, Fault]:
        faults: Mapping[int, Fault] = {}
        while not self._over():
            faults = self.advance({self._seat(): self.choose(self._seat())})
        return faults

    def closing(self, seat: int) -> bytes:
        standings = self.standings()
        return framing.closing((each.rank for each in standings), (each.score for each in standings))

    def standings(self) -> Sequence[Standing]:
        scores = [len(self.board.team), len(self.board.enemies)][:: -1 if self._seat() else 1]
        standing = [scores[seat] > 0 and seat not in self._ejected for seat in (0, 1)]
        return [Standing(1 + (standing[1 - seat] > standing[seat]), scores[seat]) for seat in (0, 1)]

    def counts(self) -> list[dict[str, float]]:
        return [{"team_kills": sum(each.end == "ally" for each in self._flights[seat::2])} for seat in (0, 1)]

    def _moving_parts(self) -> scene.Scene:
        parts = scene.position(self._first, self.board, self._seat(), self._over())
        parts["turn"], parts["scores"] = len(self._flights), [each.score for each in self.standings()]
        if self._fired is not None:
            parts |= scene.last_shot(self._flights[-1], self._fired, 1 - self._seat())
        return parts

    def scene(self) -> bytes:
        self._shown = self._moving_parts()
        return msgspec.json.encode(scene.terrain(self._first, self._options.turn_limit) | self._shown)

    def changes(self) -> bytes:
        before, self._shown = self._shown, self._moving_parts()
        # Sent whole, so that a viewer can tell a shot from a repeat of it.
        whole = {key: self._shown[key] for key in ("shot", "events", "next") if key in self._shown}
        return msgspec.json.encode(difference(before, self._shown) | whole)
