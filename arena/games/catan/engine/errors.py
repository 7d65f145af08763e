"""Why an action is refused."""

from arena.errors import UsageError


class UnreadableAction(UsageError):
    """The text is no action at all."""


class IllegalAction(UsageError):
    """The rules do not allow the action, or the outcome, in this position."""


class BadDecision(IllegalAction):
    """A player's `decide` returned something that cannot be played. `reply` is that, as text."""

    reply = ""
