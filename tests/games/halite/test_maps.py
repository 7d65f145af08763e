import subprocess
import sys
from hashlib import sha256

import pytest

from arena.games.halite.match import HaliteMatch
from arena.games.halite.options import Options
from arena.games.interface import Setup


# Each digest is of the official engine's `final_snapshot` after a game between bots that exit at once.
@pytest.mark.parametrize(
    ("map_type", "width", "height", "seats", "seed", "digest"),
    [
        ("fractal", None, None, 2, 0, "bdbf4daab2161136"),
        ("fractal", None, None, 4, 2**32 - 1, "11c93e5d9291af97"),
        ("fractal", 48, 24, 1, 3, "f7c9c5c6fd83496a"),
        ("fractal", 33, 17, 3, 4, "1f3b1d8e62d17a4a"),
        ("fractal", 64, 64, 6, 5, "3961103b89b8c04b"),
        ("fractal", 64, 32, 8, 6, "46fea604f7cf5dff"),
        ("fractal", 64, 64, 16, 7, "9e2615c99fcc45a6"),
        ("blur_tile", 24, 16, 6, 8, "2b9aab57e74fcb51"),
        ("basic", 4, 4, 5, 9, "ce55878c3e34cdda"),
    ],
)
def test_a_seed_gives_the_official_map(map_type, width, height, seats, seed, digest):
    match = HaliteMatch(Setup(seats, seed, Options(width, height, map_type=map_type)))
    for seat in range(seats):
        match.eject(seat)
    assert sha256(match.snapshot().text().encode()).hexdigest()[:16] == digest


@pytest.mark.parametrize(
    ("width", "height", "turns"), [(8, 8, 400), (32, 33, 403), (64, 8, 500), (80, 80, 550)]
)
def test_the_length_follows_the_longer_side(width, height, turns):
    assert Options().length(width, height) == turns


@pytest.mark.parametrize("map_type", ["fractal", "blur_tile"])
def test_constants_at_their_bounds_give_a_map(map_type):
    options = Options(
        2,
        2,
        map_type=map_type,
        factor_exp_1=16,
        factor_exp_2=16,
        min_cell_production=0,
        max_cell_production=0,
    )
    assert HaliteMatch(Setup(4, 1, options)).start.halite == [0] * 4


def test_an_interrupt_while_seeding_is_an_exception_and_no_abort():
    code = """
import signal
from arena.games.halite.maps import mersenne_twister
signal.signal(signal.SIGALRM, signal.default_int_handler)
for _ in range(100):
    try:
        signal.setitimer(signal.ITIMER_REAL, 0.001)
        while True:
            mersenne_twister(2**32 - 1)
    except KeyboardInterrupt:
        pass
"""
    assert subprocess.run([sys.executable, "-c", code], timeout=120).returncode == 0
