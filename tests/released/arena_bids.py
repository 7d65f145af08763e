"""Bids, as release 0.1.0 showed how to write a game: a whole `Match`, and a descriptor.

Each round, every player spends some of its coins in secret, and the one highest bid takes a point.
A frame is one line, `ROUND COINS`, and the reply is a number of coins.
"""

import random
from collections.abc import Callable, Mapping, Sequence
from typing import Annotated

import msgspec

from arena.games.interface import Builtin, Fault, Game, Probe, Setup, Standing
from arena.games.opening import bot_seed, framed_opening
from arena.text import excerpt
from arena_protocol import framing

Player = Callable[[int, random.Random], int]


class Options(msgspec.Struct, frozen=True):
    coins: Annotated[int, msgspec.Meta(ge=1, description="Each player's purse.")] = 100
    turn_limit: Annotated[int, msgspec.Meta(ge=1, description="The number of rounds.")] = 10


class Bids:
    def __init__(self, setup: Setup) -> None:
        self.setup = setup
        self.played = 0
        self.coins = [setup.options.coins] * setup.seats
        self.points = [0] * setup.seats
        self.ejected: set[int] = set()
        self.luck = {seat: random.Random(bot_seed(setup, seat)) for seat in setup.players}

    def turn(self) -> int:
        return self.played + bool(self.to_move())

    def opening(self, seat: int) -> bytes:
        return framed_opening("bids", self.setup, seat, [])

    def to_move(self) -> Sequence[int]:
        if self.played == self.setup.options.turn_limit:
            return []
        return [seat for seat in range(self.setup.seats) if seat not in self.ejected]

    def frame(self, seat: int) -> bytes:
        return framing.block([f"{self.turn()} {self.coins[seat]}"])

    def choose(self, seat: int) -> bytes:
        return b"%d" % self.setup.players[seat](self.coins[seat], self.luck[seat])

    def objection(self, seat: int, reply: bytes) -> str | None:
        if reply.isdigit() and len(reply) < 10 and int(reply) <= self.coins[seat]:
            return None
        return f"{excerpt(reply)} is not a bid from 0 to {self.coins[seat]}"

    def advance(self, replies: Mapping[int, bytes]) -> Mapping[int, Fault]:
        faults, bids = {}, {}
        for seat, reply in replies.items():
            if objection := self.objection(seat, reply):
                faults[seat] = Fault("illegal" if reply.isdigit() else "protocol", self.played + 1, objection)
                self.eject(seat)
            else:
                bids[seat] = int(reply)
                self.coins[seat] -= bids[seat]
        highest = [seat for seat, bid in bids.items() if bid == max(bids.values())]
        if len(highest) == 1:
            self.points[highest[0]] += 1
        self.played += 1
        return faults

    def eject(self, seat: int) -> None:
        self.ejected.add(seat)

    def play_out(self) -> Mapping[int, Fault]:
        faults: dict[int, Fault] = {}
        while seats := self.to_move():
            faults |= self.advance({seat: self.choose(seat) for seat in seats})
        return faults

    def closing(self, seat: int) -> bytes:
        return framing.closing([standing.rank for standing in self.standings()], self.points)

    def scene(self) -> bytes:
        purses = {str(seat): {"coins": coins} for seat, coins in enumerate(self.coins)}
        return msgspec.json.encode(
            {"turn": self.played, "scores": self.points, "events": [], "private": purses}
        )

    def changes(self) -> bytes:
        return self.scene()  # a scene that never loses a key is its own patch

    def standings(self) -> Sequence[Standing]:
        merits = [-1 if seat in self.ejected else points for seat, points in enumerate(self.points)]
        return [
            Standing(1 + sum(other > merit for other in merits), points)
            for merit, points in zip(merits, self.points, strict=True)
        ]


def reckless(_arguments: Sequence[str]) -> Player:
    return lambda coins, luck: luck.randint(0, coins)


def thrifty(_arguments: Sequence[str]) -> Player:
    return lambda coins, luck: coins // 5


GAME = Game(
    name="bids",
    summary="Outbid the others, round after round, from one purse",
    rules_version=1,
    seats=range(2, 9),
    options=Options,
    start="arena_bids:Bids",
    builtins=(
        Builtin("random", "Bids any part of its purse", "arena_bids:reckless"),
        Builtin("thrifty", "Bids a fifth of its purse", "arena_bids:thrifty"),
    ),
    probes=(Probe("seat 0", seats=2, seat=0), Probe("the last of eight seats", seats=8, seat=7)),
)
