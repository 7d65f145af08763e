"""Lets a debugger into a bot that is being fed a record."""

import os
import shutil
import signal
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from msgspec import structs

from arena.match import debugger_hook
from arena.process import tree
from arena.process.blocking import blocked_on_stdin
from arena.process.child import Child, wait_for
from arena.process.launch import Launch

# For the bot to finish its last turn and wait for input. Only Linux tells sooner that it has.
_SETTLE_SECONDS = 3


class DebugSession:
    """`launch` starts the bot so that pdb works in it. With a `turn`, `before_frame` stops the bot there."""

    def __init__(self, launch: Launch, folder: str, turn: int | None, say: Callable[[str], None]) -> None:
        self._folder, self._turn, self._say = folder, turn, say
        if launch.confined:  # nothing may lead from the sandbox to the terminal
            self.launch = structs.replace(launch, env={**launch.env, "PYTHONBREAKPOINT": "0"})
            return
        shutil.copy(debugger_hook.__file__, Path(folder, "sitecustomize.py"))
        search_path = launch.env.get("PYTHONPATH") or os.environ.get("PYTHONPATH")
        env = {
            "PYTHONPATH": os.pathsep.join(filter(None, [folder, search_path])),
            debugger_hook.ARENA_VARIABLE: str(os.getpid()),
            **({} if turn is None else {debugger_hook.WAIT_VARIABLE: "1"}),
        }
        self.launch = structs.replace(launch, env={**launch.env, **env}, debugged=True)

    def before_frame(self, turn: int, child: Child) -> None:
        if self._turn is None or turn < self._turn:
            return
        self._turn = None
        wait_for([child], lambda _: blocked_on_stdin(child.supervisor.pid), _SETTLE_SECONDS)
        processes = list(tree.descendants(child.supervisor.pid))
        python = [pid for pid in processes if Path(self._folder, str(pid)).exists()]
        if python:
            self._say(f"Stopping on turn {turn} in pdb: n steps, p X prints, c plays on and q quits.")
            os.kill(python[0], signal.SIGUSR1)
        elif processes:
            pid = processes[-1]  # those before it are shells and other wrappers
            self._say(f"Stopped before turn {turn}. The bot is process {pid}.")
            self._say(f"Attach a debugger, as with gdb -p {pid}, and let it continue. Then press Enter here.")
            while os.read(0, 1) not in (b"\n", b""):
                pass


@contextmanager
def debugging(launch: Launch, turn: int | None, say: Callable[[str], None]) -> Iterator[DebugSession]:
    with tempfile.TemporaryDirectory(prefix="arena-debug-") as folder:
        yield DebugSession(launch, folder, turn, say)
