"""Builds one upload in the sandbox, and tries it in a short match.

This runs as a process of its own, which the builder kills to stop a build. It reads a pickled `UploadTrial`
from stdin and writes a `TrialResult` to stdout. Where the failure is not the bot's, it writes the cause.
"""

import json
import os
import pickle
import shutil
import sys
import threading
from pathlib import Path

import msgspec

from arena.contest.entries import uploads
from arena.errors import ArenaError, UsageError, describe
from arena.files import write_atomic
from arena.games.seeds import draw_seed
from arena.match.bots import BotSpec
from arena.match.building import run_build
from arena.match.config import MatchConfig
from arena.match.manifest import FILE_NAME, read_manifest
from arena.process.launcher import Launcher
from arena.runner.single import play_one
from arena.runner.tasks import MatchRequest

TRIAL_TURNS = 10


class TrialResult(msgspec.Struct):
    """Whether a version may play, and the log for its author."""

    passed: bool
    log: str


class UploadTrial(msgspec.Struct):
    """The zip file `upload` is unpacked into `folder`, where it is `bot`."""

    upload: Path
    folder: Path
    bot: BotSpec
    config: MatchConfig
    seats: int

    def run(self) -> TrialResult:
        with Launcher(self.config.limits) as launcher:
            launcher.mechanism()  # a sandbox that has stopped working must not look like a failed build
        shutil.rmtree(self.folder, ignore_errors=True)
        self.folder.mkdir(parents=True)
        log = []
        try:
            uploads.unpack(self.upload.read_bytes(), self.folder)
            if command := read_manifest(self.folder).build:
                log.append(f"$ {command}")
                log.append(run_build(self.bot, str(self.folder), self.config.limits))
        except UsageError as error:
            verdict = TrialResult(False, str(error))
        else:
            self._freeze()
            verdict = self._play()
        return TrialResult(verdict.passed, "\n".join(filter(None, [*log, verdict.log])))

    def _freeze(self) -> None:
        """A cluster's workers get the built files, all of them and no others, and do not build again."""
        run = json.dumps(read_manifest(self.folder).run, ensure_ascii=False)
        write_atomic(self.folder / FILE_NAME, f'run = {run}\nfiles = ["*"]\n'.encode())

    def _play(self) -> TrialResult:
        game = self.config.game
        short = {"turn_limit": TRIAL_TURNS} if "turn_limit" in game.options.__struct_fields__ else {}
        table = [self.bot, *[BotSpec("@random") if game.builtin("random") else self.bot] * (self.seats - 1)]
        request = MatchRequest(0, self.config.with_options(short), table, draw_seed(game.seed_bits))
        played = play_one(request, record=False, must_start=False)
        if played.result.players[0].fault:
            advice = "It failed in a trial match. `arena check --sandbox` may say why."
            return TrialResult(False, f"{advice}\n\n{played.logs[0]}")
        return TrialResult(True, f"It played a trial match of {played.result.turns} turns without a fault.")


def _die_with_parent() -> None:
    """Stdin is a pipe that only the daemon holds. The supervisors then kill the build or the bots."""
    os.read(0, 1)
    os._exit(1)


def main() -> None:
    with open(os.dup(1), "wb") as answer:
        os.dup2(2, 1)  # what a game prints must not land in the verdict
        trial: UploadTrial = pickle.load(sys.stdin.buffer)
        threading.Thread(target=_die_with_parent, daemon=True).start()
        try:
            answer.write(msgspec.json.encode(trial.run()))
        except (ArenaError, OSError) as error:
            answer.write(msgspec.json.encode(describe(error)))


if __name__ == "__main__":
    main()
