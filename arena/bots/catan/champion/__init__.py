"""@champion: a search over sampled hidden cards, on a value that was learned by self-play."""

from arena.bots.catan.champion.player import Champion

__all__ = ["Champion"]
