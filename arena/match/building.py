"""Building folder bots, which is done once, before any match."""

import os
import signal
import subprocess
from collections.abc import Sequence
from pathlib import Path

from msgspec import structs

from arena.errors import UsageError
from arena.match.bots import BotLike, BotSpec
from arena.match.manifest import read_manifest
from arena.process import supervisor, tree
from arena.process.limits import Limits
from arena.text import printable

MAX_BUILD_OUTPUT = 8000


def built(given: BotLike, limits: Limits = Limits()) -> BotSpec:
    """The bot, ready to be started. One that names a git revision stays at it, wherever that name moves."""
    bot = BotSpec.of(given)
    source = bot.bot_folder()
    if source is None:
        return bot
    if source.revision is None:
        run_build(bot, source.path, limits)
        return bot
    from arena.match.revisions import built_revision

    confined = bot.confined or limits.sandbox
    path = built_revision(
        Path(source.path), source.revision, lambda path: run_build(bot, path, limits), bot.env, confined
    )
    return structs.replace(bot, source=structs.replace(source, path=path, revision=None))


def all_built(bots: Sequence[BotSpec], limits: Limits) -> list[BotSpec]:
    ready = {bot: built(bot, limits) for bot in dict.fromkeys(bots) if bot.is_program}
    return [ready[bot] if bot.is_program else bot for bot in bots]


def run_build(bot: BotSpec, folder: str, limits: Limits) -> str:
    """Run the `build` command of a folder, if it has one, and return its output."""
    command = read_manifest(folder).build
    if not command:
        return ""
    if bot.confined or limits.sandbox:
        from arena.process.sandbox.building import build_confined

        status, output = build_confined(command, folder, bot.env, limits)
    else:
        status, output = _build_unconfined(command, folder, bot.env)
    output = printable(output[-MAX_BUILD_OUTPUT:].rstrip(), keep="\n\t")
    if status != 0:
        how = "ran out of time" if status is None else f"failed with status {status}"
        raise UsageError(f"the build of {bot.text} {how}:\n{output}")
    return output


def _build_unconfined(command: str, folder: str, env: dict[str, str]) -> tuple[int | None, str]:
    # A file, since a build daemon such as Gradle's would hold a pipe open for good.
    import tempfile

    with tempfile.TemporaryFile() as output:
        shell = subprocess.Popen(
            command,
            shell=True,
            cwd=folder,
            env={**os.environ, **env},
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=output,
        )
        try:
            status = shell.wait()
        except BaseException:
            # Unlike Ctrl-C, SIGTERM reaches only the arena. Passed on, it lets make delete a partial file.
            supervisor.kill(tree.descendants(shell.pid), signal.SIGTERM)
            shell.kill()
            shell.wait()
            raise
        output.seek(max(0, output.tell() - MAX_BUILD_OUTPUT))
        return status, output.read(MAX_BUILD_OUTPUT).decode(errors="replace")
