"""Where `arena` and `halite` begin and end. The rest is imported inside, where Ctrl-C is caught."""

import gc
import io
import os
import signal
import sys
from importlib import import_module

_FAILED, _INTERRUPTED = 1, 130


def main() -> None:
    start("arena.cli.app")


def start(module: str) -> None:
    """Call the module's `run` with the arguments, and exit with the status that it returns."""
    status: str | int | None
    try:
        signal.signal(signal.SIGTERM, signal.default_int_handler)
        _leave_ascii()
        _prepare_streams()
        gc.set_threshold(50_000)  # imports and matches make many objects and almost no cycles
        status = import_module(module).run(sys.argv[1:])
    except SystemExit as ending:
        status = ending.code
    except KeyboardInterrupt:
        status = _INTERRUPTED
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: os._exit(_INTERRUPTED))
    try:
        sys.stdout.flush()
    except OSError as error:  # left to the interpreter, this is an "ignored exception" and status 120
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        silent = status == _FAILED or isinstance(error, BrokenPipeError)
        status = _FAILED if silent else f"error: cannot write to stdout: {error.strerror}"
    sys.exit(status)


def _leave_ascii() -> None:
    """In an ASCII locale no accent fits a name, a path or a command, so start again in UTF-8 mode."""
    if sys.getfilesystemencoding() == "ascii":
        os.execve(
            sys.executable, [sys.executable, "-Xutf8", *sys.orig_argv[1:]], {**os.environ, "PYTHONUTF8": "1"}
        )


def _prepare_streams() -> None:
    """With `>&-`, Python has no stdout, and the next file that is opened would take its number."""
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        if getattr(sys, name) is None:
            setattr(sys, name, open(os.devnull, mode))  # noqa: SIM115
    if isinstance(sys.stdout, io.TextIOWrapper):  # a bot's name need not fit the locale
        sys.stdout.reconfigure(errors="backslashreplace")
