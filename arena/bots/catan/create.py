"""The built-ins, from their arguments as typed after the name."""

from collections.abc import Sequence
from typing import Any

from arena.bots import catan
from arena.bots.arguments import at_most, without_arguments
from arena.errors import UsageError
from arena.games.catan.library.player import Player

_MOST_GAMES = 1_000_000
_SWITCHES = {"true": True, "1": True, "prune": True, "false": False, "0": False}


random = without_arguments("random", catan.Random)
weighted = without_arguments("weighted", catan.Weighted)
points = without_arguments("points", catan.Points)
human = without_arguments("human", catan.Human)


def playouts(arguments: Sequence[str]) -> Player:
    at_most(1, "playouts", arguments)
    return catan.Playouts(*(_count("playouts", text) for text in arguments))


def mcts(arguments: Sequence[str]) -> Player:
    at_most(2, "mcts", arguments)
    simulations, prune = [*arguments, *("100", "false")[len(arguments) :]]
    return catan.MonteCarlo(_count("simulations", simulations), _switch(prune))


def value(arguments: Sequence[str]) -> Player:
    plain, weights = _split(arguments)
    if plain:
        raise UsageError(f"@value takes weights, as in @value:points=12, not {plain[0]!r}")
    return catan.Value(weights)


def alphabeta(arguments: Sequence[str]) -> Player:
    return catan.AlphaBeta(**_search("alphabeta", arguments))


def own_turn(arguments: Sequence[str]) -> Player:
    return catan.OwnTurn(**_search("own-turn", arguments))


def _search(name: str, arguments: Sequence[str]) -> dict[str, Any]:
    plain, named = _split(arguments)
    at_most(2, name, plain)
    named.update(zip(("depth", "prune"), plain, strict=False))
    depth, prune = _count("depth", named.pop("depth", "2")), named.pop("prune", "false")
    return {"depth": depth, "prune": _switch(prune), "weights": named}


def _switch(prune: str) -> bool:
    if prune.strip().lower() not in _SWITCHES:
        raise UsageError(f"prune is true or false, not {prune!r}")
    return _SWITCHES[prune.strip().lower()]


def _split(arguments: Sequence[str]) -> tuple[list[str], dict[str, Any]]:
    """The plain arguments, and those of the form NAME=VALUE."""
    parts = [[part.strip() for part in argument.lower().partition("=")] for argument in arguments]
    return [name for name, sign, _ in parts if not sign], {name: text for name, sign, text in parts if sign}


def _count(what: str, text: str) -> int:
    digits = text.strip()
    if not (digits.isdecimal() and len(digits) < 10 and 1 <= int(digits) <= _MOST_GAMES):
        raise UsageError(f"{what} must be a whole number from 1 to {_MOST_GAMES:,}, not {text!r}")
    return int(digits)
