"""One set of environments for every game. docs/environments.md shows them at work.

encoding   what a game supplies: its observations and actions as numbers
session    a match in which some seats are played from outside
single, vector, agents   the Gymnasium and PettingZoo interfaces over those two
"""
