"""The process that forks the supervisors, so that Python starts once and not once for each bot.

It also clears away what a dead supervisor or a dead arena leaves behind. It runs without site-packages and
starts for every `arena run`, so it imports little.
"""

import os
import signal
import socket

from arena.process import tree
from arena.process.supervisor import GOODBYE, GRACE_SECONDS, NUMBER, Reaper, Supervisor, adopt_orphans, kill

PARENT_CHECK_SECONDS = 0.25


class ForkServer(Reaper):
    """For each socket that the arena sends, it forks a supervisor and answers with that one's id."""

    def serve(self, arena: int) -> None:
        adopt_orphans()
        supervisors: set[int] = set()
        request = b""
        try:
            # A fork of the arena may hold the link open after the arena has died.
            while os.getppid() == arena:
                if self.wait(PARENT_CHECK_SECONDS):
                    request, links, _, _ = socket.recv_fds(self.link, 1, 1)
                    if not links:
                        break
                    supervisors.add(pid := self._fork(links[0]))
                    self.link.sendall(NUMBER.pack(pid))
                self.reap()
                if self.statuses:
                    supervisors -= self.statuses.keys()
                    kill(tree.descendants(os.getpid(), but=supervisors))
        finally:
            self.end_children(GRACE_SECONDS + 0.2)
            if request != GOODBYE:  # the arena was killed, so it cannot do this itself
                from arena.process import tree_clock

                if tree_clock.has_groups():
                    tree_clock.remove_unused_groups()

    def _fork(self, link: int) -> int:
        if pid := os.fork():
            os.close(link)
            return pid
        try:
            self.close()
            os.set_inheritable(link, False)
            Supervisor(socket.socket(fileno=link)).serve()
        finally:
            os._exit(0)


def main(arena: int) -> None:
    """Be the fork server. Its link to the arena is stdin."""
    # Handled, not ignored: a bot would inherit that. A signal to every process must not stop the clean-up.
    for number in (signal.SIGCHLD, signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        signal.signal(number, lambda *_: None)
    link = socket.socket(fileno=os.dup(0))
    os.dup2(1, 0)
    try:
        ForkServer(link).serve(arena)
    except Exception as error:
        os.write(2, f"{error}\n".encode(errors="replace"))
    finally:
        os._exit(0)
