"""Small games: those whose author writes only a `State`. One adapter gives each all that a game can have.

state.py       what the author writes, and the base class of players
match.py       the adapter, which makes a `Match` of a state
descriptor.py  makes a `Game` of a state's class
file.py        reads the class from a Python file
openspiel.py   the state of any OpenSpiel game
"""

from arena.games.small.state import Player, State

__all__ = ["Player", "State"]
