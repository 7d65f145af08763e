"""Catan as Python objects: a game, one seat's view of it, and the players that choose its moves."""
