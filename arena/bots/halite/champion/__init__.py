"""`@champion`, the strongest built-in. Start at strategy.py; docs/halite-champion.md explains the parts."""
