"""What is typed after a built-in's name."""

from collections.abc import Callable, Sequence
from typing import TypeVar

from arena.errors import UsageError

Made = TypeVar("Made")


def at_most(most: int, name: str, arguments: Sequence[str]) -> None:
    if len(arguments) > most:
        raise UsageError(f"@{name} has no use for the argument {arguments[most]!r}; see `arena bots`")


def without_arguments(name: str, make: Callable[[], Made]) -> Callable[[Sequence[str]], Made]:
    """The `create` of a built-in that takes none."""

    def create(arguments: Sequence[str]) -> Made:
        at_most(0, name, arguments)
        return make()

    return create
