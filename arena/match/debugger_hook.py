"""Makes pdb work in a Python bot under `arena debug`, although the bot's stdin and stdout carry the match.

`arena.match.debugger` puts a copy on the bot's PYTHONPATH as `sitecustomize`, which Python imports as it
starts. That may be any Python 3, so this uses only the standard library. The user's input is descriptor 3.
"""

from __future__ import annotations

import os
import pdb
import signal
import sys
from contextlib import suppress
from types import FrameType

ARENA_VARIABLE, WAIT_VARIABLE = "ARENA_DEBUG_PID", "ARENA_DEBUG_WAIT"
_USER_INPUT = 3
_KITS = ("arena_sdk", "arena_protocol", "hlt")


class Debugger(pdb.Pdb):
    """Talks through stderr and the user's input. While it is not `armed`, breakpoints are passed over."""

    def __init__(self) -> None:
        commands = open(_USER_INPUT, closefd=False)  # noqa: SIM115
        super().__init__(stdin=commands, stdout=sys.stderr, skip=["bdb", "pdb", __name__], nosigint=True)
        self.armed = WAIT_VARIABLE not in os.environ

    def at_breakpoint(self, *, header: str | None = None, **_: object) -> None:
        if self.armed:
            if header:
                self.message(header)
            self.set_trace(sys._getframe(1))

    def at_signal(self, _: int, frame: FrameType | None) -> None:
        """Stop at the next line of the bot's own code, which follows the read of its frame."""
        self.armed = True
        while frame and frame.f_back and _is_library(frame):
            frame = frame.f_back
        if frame:
            self.set_trace(frame)
            self.set_next(frame)
            frame.f_trace_opcodes = False  # from Python 3.13, pdb would stop in the middle of this line

    def postloop(self) -> None:
        """End the prompt's line: an annotation that followed it there would not be known for one."""
        self.message("")

    def do_quit(self, arg: str) -> bool:
        """End the bot, and `arena debug` with it."""
        os.kill(int(os.environ[ARENA_VARIABLE]), signal.SIGTERM)
        os._exit(0)

    do_q = do_exit = do_quit

    def do_EOF(self, arg: str) -> bool | None:
        """With nobody left to give commands, play on to the end."""
        self.armed = False
        self.clear_all_breaks()
        return self.do_continue("")


def _is_library(frame: FrameType) -> bool:
    package = frame.f_globals.get("__name__", "").partition(".")[0]
    return package in _KITS or frame.f_code.co_filename.startswith(("<frozen", os.path.dirname(os.__file__)))


def _install() -> None:
    folder = os.path.dirname(__file__)
    with suppress(OSError):  # a wrapper may have closed the descriptor
        debugger = Debugger()
        pdb.set_trace = debugger.at_breakpoint  # which `breakpoint()` calls
        if not debugger.armed:
            signal.signal(signal.SIGUSR1, debugger.at_signal)
            open(os.path.join(folder, str(os.getpid())), "w").close()  # so the arena knows that it may signal
    # This module has taken the place of the installation's own, if there is one.
    sys.path.remove(folder)
    ours = sys.modules.pop(__name__)
    with suppress(ImportError):
        __import__(__name__)
    sys.modules.setdefault(__name__, ours)


if __name__ == "sitecustomize":
    _install()
