"""Why an action is refused."""

from arena.errors import IllegalAction as IllegalAction
from arena.errors import UsageError


class UnreadableAction(UsageError):
    """The text is no action at all."""


class BadDecision(IllegalAction):
    """A player's `decide` returned something that cannot be played. `reply` is that, as text."""

    reply = ""
