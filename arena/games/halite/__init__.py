"""Halite III, as the official engine 1.2.2 plays it. spec/halite.md has the rules."""
