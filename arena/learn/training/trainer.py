"""What a built-in that learns gives the training driver."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any, ClassVar, Generic, Self, TypeVar

import msgspec

from arena.errors import UsageError
from arena.learn.training.workers import Workers

Row = TypeVar("Row", bound=msgspec.Struct)


class RunLog(msgspec.Struct, Generic[Row], kw_only=True):
    """The part of a checkpoint that is not tensors. `log` has the lines of the run's CSV file."""

    seed: int
    rules_version: int
    log: list[Row] = []

    @classmethod
    def read(cls, path: Path, metadata: Mapping[str, str], rules_version: int) -> Self:
        """From the metadata of the checkpoint at `path`."""
        try:
            history = msgspec.json.decode(metadata.get("history", ""), type=cls)
        except msgspec.DecodeError as error:
            raise UsageError(f"cannot resume from {path}: {error}") from None
        if history.rules_version != rules_version or not history.log:
            raise UsageError(f"cannot resume from {path}: it is not a run under these rules")
        return history


class Trainer(ABC):
    """One bot's training run, in memory. The driver steps it, and keeps its files.

    Each iteration must seed itself from the run's seed and its own number, so that a resumed run is the
    same run. `budget` is the number of iterations that made the shipped weights. `settings` are the run's
    own values for `--set`, spelled as `setting_readers` return them.
    """

    setting_readers: ClassVar[Mapping[str, Callable[[str], str]]] = {}
    most_jobs: ClassVar[int] = 256

    bot: str
    budget: int
    settings: Mapping[str, str]
    history: RunLog[Any]

    @classmethod
    @abstractmethod
    def start(cls, bot: str, seed: int, settings: Mapping[str, str]) -> Self:
        """A run from random weights. `settings` has only those that were given."""

    @classmethod
    @abstractmethod
    def resume(cls, bot: str, checkpoint: Path) -> Self: ...

    @property
    @abstractmethod
    def iteration(self) -> int:
        """How many iterations are done."""

    @abstractmethod
    def iterate(self, workers: Workers) -> None: ...

    @abstractmethod
    def checkpoint(self) -> bytes:
        """A weights file with all that `resume` needs."""

    @abstractmethod
    def weights(self) -> bytes:
        """The weights file to play with."""

    @abstractmethod
    def progress(self) -> str:
        """How the run is going, in part of a line."""

    @abstractmethod
    def summary(self) -> dict[str, Any]:
        """The run's figures so far, for its JSON object."""

    @staticmethod
    def plot(trainers: Sequence["Trainer"]) -> bytes | None:
        """The curves of some trainers of this class as a PNG, if it draws any. It may import matplotlib."""
        return None
