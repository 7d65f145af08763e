"""Counting a repeated game once.

Two deterministic bots in a game without chance play the same game again and again, which proves nothing
new. Means are still taken over all matches, since leaving the repeats out would favour the bot whose wins
vary more. But every interval and test takes its sample to be only as large as the number of distinct games.
"""

from collections.abc import Hashable


class Repeats:
    """Counts the matches in which the same players played the same game as before."""

    def __init__(self) -> None:
        self.matches = self.count = 0
        self._seen: set[int] = set()

    def add(self, players: Hashable, fingerprint: int | None) -> bool:
        """Take in a match, and say whether it is a repeat. One without a fingerprint never is."""
        self.matches += 1
        if fingerprint is None:
            return False
        game = hash((players, fingerprint))
        repeated = game in self._seen
        self._seen.add(game)
        self.count += repeated
        return repeated

    @property
    def weight(self) -> float:
        """How much of a game each match is worth: 1 where none repeats."""
        return 1 - self.count / max(1, self.matches)
