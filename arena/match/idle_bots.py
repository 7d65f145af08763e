"""Bots that answered `again` to their last frame, kept for a later match."""

from collections.abc import Sequence

from msgspec import Struct

from arena.process.child import Child
from arena.process.exchange import ask_all
from arena.process.launch import Launch
from arena.process.launcher import Launcher
from arena_protocol.framing import AGAIN

ANSWER_SECONDS = 0.25
# Four bots, each on a seed in four rotations, need sixteen processes.
MAX_WAITING = 32
MAX_MATCHES_A_PROCESS = 10_000


class IdleBot(Struct):
    """A bot's process, and the seeds that it has seen and so must not be given again."""

    launch: Launch
    child: Child
    seeds: set[int]


class IdleBots:
    def __init__(self, launcher: Launcher, keeps_bots: bool) -> None:
        self._launcher = launcher
        self._keeps_bots = keeps_bots
        self._waiting: list[IdleBot] = []
        self._stayed: dict[tuple[str, ...], bool] = {}

    def take(self, launch: Launch, seed: int) -> IdleBot | None:
        for guest in reversed(self._waiting):
            if guest.launch == launch and seed not in guest.seeds:
                self._waiting.remove(guest)
                guest.child.listen(0)
                if not guest.child.has_news:
                    return guest
                self._launcher.stop([guest.child])
                return self.take(launch, seed)
        return None

    def release(self, endings: Sequence[tuple[IdleBot, bytes]]) -> None:
        """Send each its last frame, if it gets one, and stop all but those that ask to stay."""
        invited, leaving = [], []
        for guest, closing in endings:
            if closing and self._may_stay(guest):
                invited.append((guest, closing))
                continue
            if closing:
                guest.child.send(closing)
            guest.child.hang_up()
            leaving.append(guest)
        answers = ask_all([(guest.child, closing, ANSWER_SECONDS) for guest, closing in invited])
        for (guest, _), answer in zip(invited, answers, strict=True):
            stays = isinstance(answer.line, bytes) and answer.line.strip() == AGAIN
            self._stayed[_kind(guest)] = stays or self._stayed.get(_kind(guest), False)
            (self._waiting if stays else leaving).append(guest)
        leaving += self._waiting[:-MAX_WAITING]
        del self._waiting[:-MAX_WAITING]
        self._launcher.stop([guest.child for guest in leaving])

    def _may_stay(self, guest: IdleBot) -> bool:
        """A bot that let its first chance pass is not waited for again."""
        return (
            self._keeps_bots
            and not guest.launch.confined
            and len(guest.seeds) < MAX_MATCHES_A_PROCESS
            and self._stayed.get(_kind(guest), True)
        )


def _kind(guest: IdleBot) -> tuple[str, ...]:
    return (guest.launch.cwd, *guest.launch.argv)
