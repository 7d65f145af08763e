"""What the environments' pictures share. The colours are those of the viewer."""

from typing import Any

_SEAT_COLORS = ("#3d8bfd", "#f5a300", "#d92672", "#6fe3cd", "#7548d6", "#f0e442", "#c85200", "#00876a")
BACKGROUND = "#14181f"


def seat_color(seat: int) -> str:
    return _SEAT_COLORS[seat % len(_SEAT_COLORS)]


def canvas(width: int, height: int) -> tuple[Any, Any]:
    """A Pillow image, and the means to draw on it."""
    from PIL import Image, ImageDraw

    image = Image.new("RGB", (width, height), BACKGROUND)
    return image, ImageDraw.Draw(image)
