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
    """The bots that wait between matches. Without `keeps_bots`, each is stopped as its match ends."""

    def __init__(self, launcher: Launcher, keeps_bots: bool) -> None:
        self._launcher = launcher
        self._keeps_bots = keeps_bots
        self._waiting: list[IdleBot] = []
        self._stayed: dict[tuple[str, ...], bool] = {}

    def take(self, launch: Launch, seed: int) -> IdleBot | None:
        for bot in reversed(self._waiting):
            if bot.launch == launch and seed not in bot.seeds:
                self._waiting.remove(bot)
                bot.child.listen(0)
                if not bot.child.has_news:
                    bot.child.begin_match()
                    return bot
                self._launcher.stop([bot.child])
                return self.take(launch, seed)
        return None

    def release(self, endings: Sequence[tuple[IdleBot, bytes]]) -> None:
        """Send each its last frame, if it gets one, and stop all but those that ask to stay."""
        invited, leaving = [], []
        for bot, closing in endings:
            bot.child.end_match()
            if closing and self._may_stay(bot):
                invited.append((bot, closing))
                continue
            if closing:
                bot.child.send(closing)
            bot.child.hang_up()
            leaving.append(bot)
        answers = ask_all([(bot.child, closing, ANSWER_SECONDS) for bot, closing in invited])
        for (bot, _), answer in zip(invited, answers, strict=True):
            stays = isinstance(answer.line, bytes) and answer.line.strip() == AGAIN
            self._stayed[_kind(bot)] = stays or self._stayed.get(_kind(bot), False)
            (self._waiting if stays else leaving).append(bot)
        leaving += self._waiting[:-MAX_WAITING]
        del self._waiting[:-MAX_WAITING]
        self._launcher.stop([bot.child for bot in leaving])

    def _may_stay(self, bot: IdleBot) -> bool:
        """A bot that let its first chance pass is not waited for again."""
        return (
            self._keeps_bots
            and not bot.launch.confined
            and len(bot.seeds) < MAX_MATCHES_A_PROCESS
            and self._stayed.get(_kind(bot), True)
        )


def _kind(bot: IdleBot) -> tuple[str, ...]:
    return (bot.launch.cwd, *bot.launch.argv)
