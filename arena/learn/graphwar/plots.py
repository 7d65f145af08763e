"""Training curves."""

import io
from collections.abc import Mapping, Sequence

from matplotlib.figure import Figure

from arena.learn.graphwar.method import ShotLogRow

_COLUMNS = 3


def plot_curves(logs: Mapping[str, Sequence[ShotLogRow]]) -> bytes:
    """A PNG with a panel for each bot."""
    columns = min(_COLUMNS, len(logs))
    rows = -(-len(logs) // columns)
    figure = Figure(figsize=(max(6.4, 3.6 * columns), 0.8 + 3 * rows), layout="constrained")
    for index, (name, log) in enumerate(logs.items(), 1):
        axes = figure.add_subplot(rows, columns, index)
        seconds = [row.cpu_seconds for row in log]
        axes.plot(seconds, [100 * row.hit_rate for row in log], color="#0072b2", label="hits an enemy")
        axes.plot(seconds, [100 * row.ally_rate for row in log], color="#d55e00", label="hits an ally")
        axes.set(title=f"@{name}", xlabel="CPU seconds", ylabel="% of selection maps", xlim=0, ylim=(0, 100))
        axes.spines[["top", "right"]].set_visible(False)
        axes.grid(axis="y", alpha=0.25)
    figure.legend(*axes.get_legend_handles_labels(), loc="outside lower center", ncols=2, frameon=False)
    image = io.BytesIO()
    figure.savefig(image, format="png", dpi=100)
    return image.getvalue()
