"""The row that every benchmark yields."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Row:
    """One measurement, beside the peer's from the same run. `target` is the ratio to reach."""

    title: str
    unit: str
    ours: float
    peer: float | None = None
    peer_name: str = ""
    target: float | None = None
    lower_is_better: bool = False

    @property
    def ratio(self) -> float | None:
        if self.peer is None:
            return None
        return self.peer / self.ours if self.lower_is_better else self.ours / self.peer
