"""Errors whose message is all that a user needs: the commands print them without a traceback."""

import importlib.util


class ArenaError(Exception):
    """The arena could not do what was asked."""

    exit_status = 1


class UsageError(ArenaError, ValueError):
    """A wrong call: a bad option, an unreadable file, a bot that cannot be started."""

    exit_status = 2


def require_extra(extra: str, *modules: str) -> None:
    """Say which extra to install, where one of its modules is missing."""
    for module in modules:
        if importlib.util.find_spec(module) is None:
            raise UsageError(
                f"this needs {module}, from the '{extra}' extra: "
                f"run pip install '.[{extra}]' in Arena's source folder"
            )
