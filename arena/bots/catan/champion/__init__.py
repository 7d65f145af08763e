"""@champion: a search over sampled hidden cards, on a value that was learned by self-play."""
