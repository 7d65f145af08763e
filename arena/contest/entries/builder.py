"""Builds each upload in the sandbox, and tries it in a short match before it may play."""

import json
import shutil
from pathlib import Path
from typing import NoReturn

import trio

from arena.contest.entries import bots, uploads
from arena.contest.state.contest import Contest
from arena.contest.state.database import Row
from arena.contest.state.health import RETRY_SECONDS
from arena.errors import ArenaError, UsageError
from arena.files import write_atomic
from arena.games.seeds import draw_seed
from arena.match.bots import BotSpec, build
from arena.match.manifest import FILE_NAME, read_manifest
from arena.process.sandbox.building import MACHINE_TROUBLE
from arena.runner.single import play_one
from arena.runner.tasks import MatchRequest

TRIAL_TURNS = 10
_LOOK_SECONDS = 0.1


async def run_builder(reader: Contest, writer: Contest) -> NoReturn:
    """A build that is cut short stays pending, and starts afresh from its upload."""
    while True:
        version = reader.db.row("SELECT * FROM roster WHERE status = 'pending' ORDER BY id LIMIT 1")
        if version is None:
            await trio.sleep(_LOOK_SECONDS)
            continue
        with writer.shared.health.watching("building"):
            passed, log = await trio.to_thread.run_sync(inspect, writer, version, abandon_on_cancel=True)
            await trio.to_thread.run_sync(bots.conclude_build, writer, version["id"], passed, log)
            continue
        await trio.sleep(RETRY_SECONDS)


def inspect(contest: Contest, version: Row) -> tuple[bool, str]:
    """Whether the version may play, and the log for its author."""
    bot, build_folder = bots.as_bot(contest, version), contest.shared.build_folder(version["id"])
    folder, log = build_folder / bot.command, []
    shutil.rmtree(build_folder, ignore_errors=True)
    try:
        uploads.unpack(contest.shared.upload(version["id"]).read_bytes(), folder)
        if command := read_manifest(folder).build:
            log.append(f"$ {command}")
            log.append(build(bot, contest.config.limits))
        _freeze(folder)
        log.append(_trial(contest, bot))
        passed = True
    except Exception as error:  # whatever else an upload provokes must not hold up those behind it
        if type(error) is ArenaError or getattr(error, "errno", None) in MACHINE_TROUBLE:
            raise
        log.append(str(error))
        passed = False
    return passed, "\n".join(filter(None, log))


def _freeze(folder: Path) -> None:
    """A cluster's workers get the built files, all of them and no others, and do not build again."""
    run = json.dumps(read_manifest(folder).run, ensure_ascii=False)
    write_atomic(folder / FILE_NAME, f'run = {run}\nfiles = ["*"]\n'.encode())


def _trial(contest: Contest, bot: BotSpec) -> str:
    config, game = contest.config, contest.game
    short = {"turn_limit": TRIAL_TURNS} if "turn_limit" in game.options.__struct_fields__ else {}
    opponents = [BotSpec("@random") if game.builtin("random") else bot] * (contest.settings.seats - 1)
    request = MatchRequest(0, config.with_options(short), [bot, *opponents], draw_seed(game.seed_bits))
    played = play_one(request, record=False, must_start=False)
    if played.result.players[0].fault:
        raise UsageError(
            f"It failed in a trial match. `arena check --sandbox` may say why.\n\n{played.logs[0]}"
        )
    return f"It played a trial match of {played.result.turns} turns without a fault."
