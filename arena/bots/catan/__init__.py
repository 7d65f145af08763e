"""Catan's built-in players, to seat in a game or to subclass."""

from arena.bots.catan.human import Human
from arena.bots.catan.playouts import MonteCarlo, Playouts
from arena.bots.catan.search import AlphaBeta, OwnTurn, Value
from arena.bots.catan.simple import Points, Random, Weighted
from arena.bots.catan.weights import Weights

__all__ = [
    "AlphaBeta",
    "Human",
    "MonteCarlo",
    "OwnTurn",
    "Playouts",
    "Points",
    "Random",
    "Value",
    "Weighted",
    "Weights",
]
