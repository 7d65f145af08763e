"""What the environments' pictures share. The colours are those of the viewer."""

from collections.abc import Callable, Mapping
from typing import Any

from arena.errors import require_extra
from arena.games.registry import unknown

_SEAT_COLORS = ("#3d8bfd", "#f5a300", "#d92672", "#6fe3cd", "#7548d6", "#f0e442", "#c85200", "#00876a")
BACKGROUND = "#14181f"
RENDER_MODES = ["ansi", "human", "rgb_array"]


def seat_color(seat: int) -> str:
    return _SEAT_COLORS[seat % len(_SEAT_COLORS)]


def rendered(mode: str | None, text: Callable[[], str], picture: Callable[[], Any]) -> Any:
    if mode == "human":
        return print(text())
    return None if mode is None else text() if mode == "ansi" else picture()


def checked_mode(mode: str | None, metadata: Mapping[str, Any]) -> str | None:
    if mode is not None and mode not in metadata["render_modes"]:
        raise unknown("render mode", mode, metadata["render_modes"])
    if mode == "rgb_array":
        require_extra("learn", "PIL")
    return mode


def canvas(width: int, height: int) -> tuple[Any, Any]:
    """A Pillow image, and the means to draw on it."""
    from PIL import Image, ImageDraw

    image = Image.new("RGB", (width, height), BACKGROUND)
    return image, ImageDraw.Draw(image)
