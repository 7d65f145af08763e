"""Graphwar: an artillery game in which a shot is a formula.

`Formula(text)(x)` evaluates one, and `trace(game, reply)` follows a shot with the referee's own code.
"""

from pkgutil import resolve_name
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from arena.games.graphwar.formula import Formula
    from arena.games.graphwar.path import path_of
    from arena.games.graphwar.views import trace

__all__ = ["Formula", "path_of", "trace"]
_MODULES = {"Formula": "formula", "path_of": "path", "trace": "views"}


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return resolve_name(f"{__name__}.{_MODULES[name]}:{name}")
