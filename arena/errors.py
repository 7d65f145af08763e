"""Errors whose message is all that a user needs: the commands print them without a traceback."""

import errno
import importlib.util


class ArenaError(Exception):
    """The arena could not do what was asked."""

    exit_status = 1


class UsageError(ArenaError, ValueError):
    """A wrong call: a bad option, an unreadable file, a bot that cannot be started."""

    exit_status = 2


class IllegalAction(UsageError):
    """The rules do not allow the action, or the outcome, in this position."""


def describe(error: ArenaError | OSError) -> str:
    if isinstance(error, ArenaError) or not error.strerror:
        return str(error)
    hint = " (see ulimit -n)" if error.errno == errno.EMFILE else ""
    return f"{error.filename}: {error.strerror}{hint}" if error.filename else error.strerror + hint


def exit_status(error: ArenaError | OSError) -> int:
    return error.exit_status if isinstance(error, ArenaError) else ArenaError.exit_status


def require_extra(extra: str, *modules: str) -> None:
    """Say which extra to install, where one of its modules is missing."""
    for module in modules:
        if importlib.util.find_spec(module) is None:
            raise UsageError(
                f"this needs {module}, from the '{extra}' extra: "
                f"run pip install '.[{extra}]' in Arena's source folder"
            )
