"""The trainer of Graphwar's six learning bots. It keeps the weights that did best on the selection maps."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from pkgutil import resolve_name
from time import monotonic
from typing import Any, Self

import msgspec

from arena.bots.graphwar.families import FAMILIES, Array
from arena.bots.graphwar.network import Network, read_network, weights_format
from arena.errors import UsageError, require_extra
from arena.games.graphwar.descriptor import GAME
from arena.learn.graphwar.method import SELECTION_MAPS, Method, ShotLogRow, random_network, score_selection
from arena.learn.graphwar.volley import OTHER_ENEMY_REWARD
from arena.learn.training.trainer import RunLog, Trainer
from arena.learn.training.workers import Workers

METHODS = {
    "genetic algorithm": "evolutionary:GeneticAlgorithm",
    "evolution strategies": "evolutionary:EvolutionStrategies",
    "cross-entropy method": "evolutionary:CrossEntropyMethod",
    "PPO": "ppo:ProximalPolicy",
}
MEASURE_EVERY = 5
_SWITCH = {"on": "on", "true": "on", "1": "on", "off": "off", "false": "off", "0": "off"}


class ShotLog(RunLog[ShotLogRow]):
    """Only a measurement adds a line, so `now` has the counts since the last."""

    now: ShotLogRow = msgspec.field(default_factory=ShotLogRow)

    def best(self) -> ShotLogRow:
        return max(self.log, key=lambda row: row.reward)


def _aid(text: str) -> str:
    if text.lower() not in _SWITCH:
        raise UsageError(f"aid is on or off, not {text!r}")
    return _SWITCH[text.lower()]


class GraphwarTrainer(Trainer):
    setting_readers = {"aid": _aid}
    history: ShotLog

    def __init__(self, start: Network, history: ShotLog) -> None:
        if start.family.method == "PPO":
            require_extra("train", "torch")
        self._method: Method = resolve_name(f"{__package__}.{METHODS[start.family.method]}")(
            start, history.seed
        )
        self._best = start.weights
        self.bot, self.history, self.budget = start.family.name, history, self._method.iterations
        self.settings = {"aid": "on" if start.aid else "off"}

    @classmethod
    def start(cls, bot: str, seed: int, settings: Mapping[str, str]) -> Self:
        network = random_network(FAMILIES[bot], settings.get("aid") != "off", seed)
        return cls(network, ShotLog(seed=seed, rules_version=GAME.rules_version))

    @classmethod
    def resume(cls, bot: str, checkpoint: Path) -> Self:
        network, metadata = read_network(FAMILIES[bot], checkpoint)
        trainer = cls(network, ShotLog.read(checkpoint, metadata, GAME.rules_version))
        shapes = {name: tensor.shape for name, tensor in trainer._state().items()}
        tensors, _ = weights_format(network.family).read(checkpoint, shapes)
        trainer._best = tensors.pop("best")
        trainer._method.state = {name.removeprefix("learner."): each for name, each in tensors.items()}
        return trainer

    @staticmethod
    def plot(trainers: Sequence[Trainer]) -> bytes:
        from arena.learn.graphwar.plots import plot_curves

        return plot_curves({trainer.bot: trainer.history.log for trainer in trainers})

    @property
    def iteration(self) -> int:
        return self.history.now.iteration

    def iterate(self, workers: Workers) -> None:
        if not self.history.log:
            self._measure()
        now, started, cpu = self.history.now, monotonic(), workers.cpu_seconds()
        rewards = self._method.iterate(now.iteration + 1, workers)
        now.iteration += 1
        now.shots += rewards.size
        now.training_reward = round(float(rewards.mean()), 5)
        if now.iteration % MEASURE_EVERY == 0:
            self._measure()
        now.seconds = round(now.seconds + monotonic() - started, 3)
        now.cpu_seconds = round(now.cpu_seconds + workers.cpu_seconds() - cpu, 3)
        if (row := self.history.log[-1]).iteration == now.iteration:
            row.seconds, row.cpu_seconds = now.seconds, now.cpu_seconds

    def checkpoint(self) -> bytes:
        return self._method.network().encode(self.history, self._state())

    def weights(self) -> bytes:
        history = self.history
        origin = {"seed": history.seed, "rules_version": history.rules_version, "best": history.best()}
        return self._method.network().with_weights(self._best).encode(origin, {})

    def progress(self) -> str:
        now, latest, best = self.history.now, self.history.log[-1], self.history.best()
        return (
            f"{now.seconds:.0f} s, {now.shots:,} shots; "
            f"hits {latest.hit_rate:.1%} (best {best.hit_rate:.1%}), allies {latest.ally_rate:.1%}"
        )

    def summary(self) -> dict[str, Any]:
        now, best = self.history.now, self.history.best()
        spent = {"shots": now.shots, "seconds": now.seconds, "cpu_seconds": now.cpu_seconds}
        return spent | {"selection_hit_rate": best.hit_rate, "selection_ally_rate": best.ally_rate}

    def _state(self) -> dict[str, Array]:
        return {f"learner.{name}": each for name, each in self._method.state.items()} | {"best": self._best}

    def _measure(self) -> None:
        network = self._method.network()
        rewards = score_selection(network, range(SELECTION_MAPS))
        row = msgspec.structs.replace(
            self.history.now,
            reward=round(float(rewards.mean()), 5),
            hit_rate=float((rewards >= OTHER_ENEMY_REWARD).mean()),
            ally_rate=float((rewards < 0).mean()),
        )
        self.history.log.append(row)
        if self.history.best() is row:
            self._best = network.weights
