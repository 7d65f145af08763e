"""Rendering a seat's view of Catan."""

from typing import Any

from arena.games.catan.engine.geometry import NODE_POINTS, TILE_POINTS, sea_point
from arena.games.catan.library.game import View
from arena.learn.environments.painting import canvas, seat_color

_WIDTH, _HEIGHT = 560, 624
_COLORS = {
    "WOOD": "#3f7d46",
    "BRICK": "#b5603c",
    "SHEEP": "#9cc56a",
    "WHEAT": "#dcc15c",
    "ORE": "#848c9b",
    "DESERT": "#cbb995",
    "ANY": "#ffffff",
}


def picture(view: View) -> Any:
    image, pen = canvas(_WIDTH, _HEIGHT)
    _draw_board(pen, view)
    for seat in view.seats:
        _draw_roads(pen, view, seat)
    for seat in view.seats:
        _draw_buildings(pen, view, seat)
        line = f"Seat {seat}: {view.public_points(seat)} points, {view.hand_size(seat)} resources"
        if seat == view.seat:
            line += "".join(f", {count} {name.lower()}" for name, count in view.hand.items() if count)
        pen.text((16, 530 + 22 * seat), line, seat_color(seat), font_size=15)
    return image


def _pixel(point: tuple[float, float]) -> tuple[float, float]:
    return _WIDTH / 2 + 45 * point[0], 265 + 26 * point[1]


def _draw_board(pen: Any, view: View) -> None:
    for port in view.board.ports:
        sea = _pixel(sea_point(port.id))
        for node in port.nodes:
            pen.line([sea, _pixel(NODE_POINTS[node])], "#555d6b", 2)
        pen.circle(sea, 13, _COLORS[port.resource])
        pen.text(sea, "3:1" if port.resource == "ANY" else "2:1", "black", anchor="mm", font_size=12)
    for tile in view.board.tiles:
        pen.polygon([_pixel(NODE_POINTS[node]) for node in tile.nodes], _COLORS[tile.resource], "#222222")
        centre, robbed = _pixel(TILE_POINTS[tile.id]), tile.id == view.robber
        if tile.number or robbed:
            pen.circle(centre, 16, "black" if robbed else "#f4efe1")
            ink = "white" if robbed else "#b3261e" if tile.pips == 5 else "black"
            pen.text(centre, str(tile.number or ""), ink, anchor="mm", font_size=17)


def _draw_roads(pen: Any, view: View, seat: int) -> None:
    for edge in view.roads(seat):
        ends = [_pixel(NODE_POINTS[node]) for node in edge]
        pen.line(ends, "black", 10)
        pen.line(ends, seat_color(seat), 6)


def _draw_buildings(pen: Any, view: View, seat: int) -> None:
    for node in view.settlements(seat):
        pen.circle(_pixel(NODE_POINTS[node]), 10, seat_color(seat), "black", 2)
    for node in view.cities(seat):
        pen.regular_polygon((_pixel(NODE_POINTS[node]), 17), 4, 0, seat_color(seat), "black", 2)
