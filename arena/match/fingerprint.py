"""A number that tells whether two matches were the same game, so that statistics can count it once."""

from collections.abc import Mapping
from hashlib import blake2b

from arena.games.interface import Fault, Game, Match, Setup


class MoveHash:
    """A running hash of every reply in one match."""

    def __init__(self) -> None:
        self._hash = blake2b(digest_size=6)

    def add(self, replies: Mapping[int, bytes]) -> None:
        self._hash.update(b"\n".join(replies.values()) + b"\n")

    def play_out(self, match: Match) -> dict[int, Fault]:
        """Do what `match.play_out` does, but see the moves."""
        faults: dict[int, Fault] = {}
        while seats := match.to_move():
            replies = {seat: match.choose(seat) for seat in seats}
            self.add(replies)
            faults |= match.advance(replies)
        return faults

    def fingerprint(self, game: Game, setup: Setup, match: Match) -> int:
        """Of the finished match. The same moves are a new game on another seed, if the game has chance.

        If not, the last scene tells apart the games that began from different random openings.
        """
        self._hash.update(
            repr((setup.seed if game.chance else match.scene(), setup.options, match.standings())).encode()
        )
        return int.from_bytes(self._hash.digest())
