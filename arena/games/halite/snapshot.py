"""A position, and the official engine's text for it.

    VERSION;TYPE,WIDTH,HEIGHT,PLAYERS,SEED;CELL,CELL,...;

and then, for each player, `SEAT;BANK;X-Y,ID-X-Y,...;ID-X-Y-CARGO,...;`: shipyard, dropoffs and ships.
"""

from msgspec import Struct

from arena.errors import UsageError
from arena.games.halite.options import MAX_SEATS, MAX_SIDE

ENGINE_VERSION = "1.2.2.finals"
_MAX_DIGITS = 12


class Holdings(Struct):
    """What one player owns. `dropoffs` are (id, x, y) and `ships` are (id, x, y, cargo)."""

    bank: int
    shipyard: tuple[int, ...]
    dropoffs: list[tuple[int, ...]] = []
    ships: list[tuple[int, ...]] = []


class Snapshot(Struct):
    """A position between turns. `players` is how many the map was made for. `halite` runs row by row."""

    map_type: str
    width: int
    height: int
    players: int
    seed: int
    halite: list[int]
    holdings: list[Holdings]

    def text(self) -> str:
        fields = [
            ENGINE_VERSION,
            f"{self.map_type},{self.width},{self.height},{self.players},{self.seed}",
            ",".join(map(str, self.halite)) + ",",
        ]
        for seat, own in enumerate(self.holdings):
            fields += [str(seat), str(own.bank), _listed([own.shipyard, *own.dropoffs]), _listed(own.ships)]
        return ";".join(fields) + ";"


def _listed(items: list[tuple[int, ...]]) -> str:
    return "".join("-".join(map(str, item)) + "," for item in items)


def parse(text: str) -> Snapshot:
    try:
        snapshot = _parse(text)
        _check(snapshot)
    except ValueError as error:
        raise UsageError(f"bad snapshot: {error}") from None
    return snapshot


def _parse(text: str) -> Snapshot:
    fields = text.strip().split(";")
    if len(fields) % 4 == 0 and not fields[-1]:
        fields.pop()
    if len(fields) % 4 != 3 or not 1 <= len(fields) // 4 <= MAX_SEATS:
        raise ValueError(
            f"expected 3 fields, then 4 for each of 1 to {MAX_SEATS} players, each ending in ';'"
        )
    map_type, _, sizes = fields[1].partition(",")
    if map_type not in ("fractal", "blur_tile", "basic"):
        raise ValueError(f"{map_type[:20]!r} is not a map type")
    width, height, players, seed = _numbers(sizes, ",", "WIDTH,HEIGHT,PLAYERS,SEED")
    halite = [_number(cell) for cell in _items(fields[2])]
    holdings = [_holdings(seat, *fields[3 + 4 * seat : 7 + 4 * seat]) for seat in range(len(fields) // 4)]
    return Snapshot(map_type, width, height, players, seed, halite, holdings)


def _holdings(seat: int, number: str, bank: str, structures: str, ships: str) -> Holdings:
    if _number(number) != seat:
        raise ValueError(f"expected player {seat}, not {number}")
    shipyard, *dropoffs = _items(structures) or [""]
    return Holdings(
        _number(bank),
        _numbers(shipyard, "-", "X-Y"),
        [_numbers(dropoff, "-", "ID-X-Y") for dropoff in dropoffs],
        [_numbers(ship, "-", "ID-X-Y-CARGO") for ship in _items(ships)],
    )


def _items(field: str) -> list[str]:
    return field.removesuffix(",").split(",") if field else []


def _numbers(text: str, separator: str, form: str) -> tuple[int, ...]:
    if text.count(separator) != form.count(separator):
        raise ValueError(f"expected {form}, not {text[:40]!r}")
    return tuple(map(_number, text.split(separator)))


def _number(text: str) -> int:
    digits = text.strip()
    if not (digits.isascii() and digits.isdigit() and len(digits) <= _MAX_DIGITS):
        raise ValueError(f"expected a whole number of up to {_MAX_DIGITS} digits, not {text[:20]!r}")
    return int(digits)


def _check(snapshot: Snapshot) -> None:
    width, height = snapshot.width, snapshot.height
    if not (2 <= width <= MAX_SIDE and 2 <= height <= MAX_SIDE):
        raise ValueError(f"the sides must be 2 to {MAX_SIDE}, not {width}x{height}")
    if len(snapshot.halite) != width * height:
        raise ValueError(f"a {width}x{height} map has {width * height} cells, not {len(snapshot.halite)}")
    if snapshot.seed >= 2**32:
        raise ValueError("the seed must be below 2**32")
    structures = [place[-2:] for own in snapshot.holdings for place in (own.shipyard, *own.dropoffs)]
    ships = [ship[1:3] for own in snapshot.holdings for ship in own.ships]
    for things, places in (("structures", structures), ("ships", ships)):
        if any(x >= width or y >= height for x, y in places):
            raise ValueError(f"one of the {things} is off the {width}x{height} map")
        if len(set(places)) < len(places):
            raise ValueError(f"two {things} share a cell")
