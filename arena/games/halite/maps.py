# compiled: halite
"""The official map generators, draw for draw. The order of float operations is part of the result."""

import math
from random import Random

from librt.vecs import vec
from mypy_extensions import i64

from arena.errors import UsageError
from arena.games.halite.options import Options
from arena.games.halite.snapshot import Holdings, Snapshot

Shipyards = list[tuple[int, int]]


def mersenne_twister(seed: int) -> Random:
    """MT19937 under the classic `init_genrand`; `Random(seed)` fills its state in another way."""
    words = [seed]
    # Native integers: compiled code aborts if Ctrl-C arrives while it multiplies big ones.
    word: i64 = seed
    for index in range(i64(1), i64(624)):
        word = (1812433253 * (word ^ (word >> 30)) + index) & 0xFFFFFFFF
        words.append(word)
    generator = Random(0)
    generator.setstate((3, (*words, 624), None))
    return generator


def default_side(seed: int) -> int:
    """The width and height that the official engine picks for a seed."""
    return 32 + 8 * (mersenne_twister(seed).getrandbits(32) % 5)


def drawn_size(options: Options, seed: int) -> dict[str, int]:
    """The width and height of a seed's map. A snapshot brings its own."""
    side = default_side(seed)
    return {} if options.snapshot else {"width": options.width or side, "height": options.height or side}


def generate(options: Options, seats: int, seed: int) -> Snapshot:
    """The starting position for a seed."""
    side = default_side(seed)
    width, height = options.width or side, options.height or side
    players = max(seats, options.map_players)
    if options.map_type == "fractal":
        halite, shipyards = _fractal(options, width, height, players, mersenne_twister(seed))
    elif options.map_type == "blur_tile":
        halite, shipyards = _blur_tile(options, width, height, players, mersenne_twister(seed))
    else:
        _require_room(width * height >= players, width, height, players)
        halite = [10] * (width * height)
        shipyards = [(cell % width, cell // width) for cell in range(players)]
    holdings = [Holdings(options.initial_energy, shipyard) for shipyard in shipyards[:seats]]
    return Snapshot(options.map_type, width, height, players, seed, halite, holdings)


def _require_room(enough: bool, width: int, height: int, players: int) -> None:
    if not enough:
        raise UsageError(f"a {width}x{height} map is too small for {players} players")


def _fractal(
    options: Options, width: int, height: int, players: int, generator: Random
) -> tuple[list[int], Shipyards]:
    """A map of mirrored fractal tiles. Cells past the last whole tile stay empty."""
    # The official engine stops at an odd number of mirrorings only on an exact fit, so 5 to 7 get 16 tiles.
    mirrorings = {1: 0, 2: 1, 3: 2, 4: 2, 8: 3}.get(players, 4)
    across, down = width >> (mirrorings + 1) // 2, height >> mirrorings // 2
    _require_room(across > 0 and down > 0, width, height, players)
    tile = _fractal_tile(options, across, down, generator)
    x, y = across // 2, down // 2
    if 16 <= across <= 40 and 16 <= down <= 40:
        x = int(8 + (across - 16) / 24 * 20)
        if players > 2:
            y = int(8 + (down - 16) / 24 * 20)
    tile[y * across + x] = 0

    rows = [tile[row * across : (row + 1) * across] for row in range(down)]
    shipyards = [(x, y)]
    for mirroring in range(mirrorings):
        if mirroring % 2 == 0:
            rows = [row + row[::-1] for row in rows]
            shipyards += [(len(rows[0]) - 1 - x, y) for x, y in shipyards]
        else:
            rows += rows[::-1]
            shipyards += [(x, len(rows) - 1 - y) for x, y in shipyards]
    return _padded(rows, width, height), shipyards


def _padded(rows: list[list[int]], width: int, height: int) -> list[int]:
    halite: list[int] = []
    for row in rows:
        halite += row + [0] * (width - len(row))
    return halite + [0] * (width * height - len(halite))


def _fractal_tile(options: Options, width: int, height: int, generator: Random) -> list[int]:
    cells: i64 = width * height
    exponent = options.factor_exp_1
    noise = vec[float]([math.pow(generator.getrandbits(64) / 2**64, exponent) for _ in range(cells)])
    region = vec[float]([0.0] * cells)
    amplitude = 1.0
    for octave in reversed(range(min(width, height).bit_length() - 1)):
        _add_smoothed(region, noise, width, 1 << octave, amplitude)
        amplitude *= options.persistence
    exponent = options.factor_exp_2
    for cell in range(cells):
        region[cell] = math.pow(region[cell] + amplitude * noise[cell], exponent)

    spread = 1 + options.max_cell_production - options.min_cell_production
    peak = options.min_cell_production + generator.getrandbits(32) % spread
    scale = peak / max(max(region), 1e-300)
    return [math.floor(value * scale + 0.5) for value in region]


def _add_smoothed(
    region: vec[float], noise: vec[float], width: i64, wavelength: i64, amplitude: float
) -> None:
    height = len(noise) // width
    for y in range(height):
        top = y - y % wavelength
        bottom = top + wavelength if top + wavelength < height else 0
        down = float(y - top) / float(wavelength)
        for x in range(width):
            left = x - x % wavelength
            right = left + wavelength if left + wavelength < width else 0
            across = float(x - left) / float(wavelength)
            upper = (1 - across) * noise[top * width + left] + across * noise[top * width + right]
            lower = (1 - across) * noise[bottom * width + left] + across * noise[bottom * width + right]
            region[y * width + x] += amplitude * ((1 - down) * upper + down * lower)


def _blur_tile(
    options: Options, width: int, height: int, players: int, generator: Random
) -> tuple[list[int], Shipyards]:
    def draw() -> float:
        return generator.getrandbits(32) / 0xFFFFFFFF

    tile_rows = max(rows for rows in range(1, math.isqrt(players) + 1) if players % rows == 0)
    tile_columns = players // tile_rows
    across, down = width // tile_columns, height // tile_rows
    _require_room(across > 0 and down > 0, width, height, players)
    least, most = options.min_cell_production, options.max_cell_production
    tile = [[int(draw() * (most - least) + least) for _ in range(across)] for _ in range(down)]
    for y, row in enumerate(tile):
        for x in range(across):
            around = row[x - 1] + row[(x + 1) % across] + tile[y - 1][x] + tile[(y + 1) % down][x]
            row[x] = (12 * row[x] + around) // 16
    richest = max(max(row) for row in tile) or 1
    tile = [[cell * most // richest for cell in row] for row in tile]

    x, y = min(int(draw() * across), across - 1), min(int(draw() * down), down - 1)
    tile[y][x] = 0
    shipyards = [
        (seat % tile_columns * across + x, seat // tile_columns * down + y) for seat in range(players)
    ]
    return _padded([row * tile_columns for row in tile] * tile_rows, width, height), shipyards
