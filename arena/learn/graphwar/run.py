"""One bot's training run, and the files that it keeps.

BOT.safetensors        the best weights so far on the selection maps
BOT.state.safetensors  all that `--resume` needs, the log included
BOT.csv, BOT.png       the log, and its curves
"""

from pathlib import Path
from time import monotonic

import msgspec
from msgspec import Struct

from arena.bots.graphwar.families import Array, Family
from arena.bots.graphwar.network import Network, read_file
from arena.errors import UsageError
from arena.files import write_atomic
from arena.games.graphwar.descriptor import GAME
from arena.learn.graphwar.method import Method
from arena.learn.graphwar.scoring import SELECTION_MAPS, score_selection
from arena.learn.graphwar.volley import OTHER_ENEMY_REWARD
from arena.learn.history import read_run_log, write_log
from arena.learn.training.workers import Workers

MEASURE_EVERY = 5
_LEARNER = "learner."
_BEST = "best"


class ShotLogRow(Struct):
    """A line of the log. The rates and the reward are on the selection maps."""

    iteration: int = 0
    shots: int = 0
    seconds: float = 0.0
    cpu_seconds: float = 0.0
    training_reward: float = 0.0
    reward: float = 0.0
    hit_rate: float = 0.0
    ally_rate: float = 0.0


class ShotLog(Struct):
    seed: int
    rules_version: int = GAME.rules_version
    now: ShotLogRow = msgspec.field(default_factory=ShotLogRow)
    log: list[ShotLogRow] = []

    def best(self) -> ShotLogRow:
        return max(self.log, key=lambda row: row.reward)


def weights_path(directory: Path, family: Family) -> Path:
    return directory / f"{family.name}.safetensors"


def state_path(directory: Path, family: Family) -> Path:
    return directory / f"{family.name}.state.safetensors"


def read_state(directory: Path, family: Family) -> tuple[Network, ShotLog, dict[str, Array]]:
    path = state_path(directory, family)
    network, tensors, metadata = read_file(family, path)
    history = read_run_log(path, metadata.get("history", ""), ShotLog, GAME.rules_version)
    return network, history, tensors


class Run:
    def __init__(self, directory: Path, learner: Method, history: ShotLog) -> None:
        self.directory = directory
        self.learner = learner
        self.history = history
        self.family = learner.start.family
        self._best = learner.start.weights

    def restore(self, tensors: dict[str, Array]) -> None:
        wanted = {_LEARNER + name: array for name, array in self.learner.state.items()} | {_BEST: self._best}
        if any(name not in tensors or tensors[name].shape != array.shape for name, array in wanted.items()):
            raise UsageError(
                f"cannot resume from {state_path(self.directory, self.family)}: it is incomplete"
            )
        self.learner.state = {name: tensors[_LEARNER + name].copy() for name in self.learner.state}
        self._best = tensors[_BEST]

    def iterate(self, workers: Workers) -> None:
        now, started, cpu = self.history.now, monotonic(), workers.cpu_seconds()
        rewards = self.learner.iterate(now.iteration + 1, workers)
        now.iteration += 1
        now.shots += rewards.size
        now.training_reward = round(float(rewards.mean()), 5)
        if now.iteration % MEASURE_EVERY == 0:
            self.measure()
        now.seconds = round(now.seconds + monotonic() - started, 3)
        now.cpu_seconds = round(now.cpu_seconds + workers.cpu_seconds() - cpu, 3)
        if (row := self.history.log[-1]).iteration == now.iteration:
            row.seconds, row.cpu_seconds = now.seconds, now.cpu_seconds

    def measure(self) -> None:
        network, history = self.learner.network(), self.history
        rewards = score_selection(network, range(SELECTION_MAPS))
        row = msgspec.structs.replace(
            history.now,
            reward=round(float(rewards.mean()), 5),
            hit_rate=float((rewards >= OTHER_ENEMY_REWARD).mean()),
            ally_rate=float((rewards < 0).mean()),
        )
        history.log.append(row)
        if history.best() is row:
            self._best = network.weights

    def save(self) -> None:
        """The state goes first: the other files can be made again from it."""
        network, history = self.learner.network(), self.history
        state = {_LEARNER + name: array for name, array in self.learner.state.items()} | {_BEST: self._best}
        write_atomic(state_path(self.directory, self.family), network.encode(history, state))
        path = weights_path(self.directory, self.family)
        origin = {"seed": history.seed, "rules_version": history.rules_version, "best": history.best()}
        write_atomic(path, network.with_weights(self._best).encode(origin))
        write_log(path.with_suffix(".csv"), ShotLogRow, history)
