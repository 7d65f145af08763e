import io
import shlex
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest

import arena
from arena_protocol.halite import Frame, Opening
from arena_sdk.halite import EAST, NORTH, SOUTH, STILL, WEST, Game
from arena_sdk.link import Link
from tests.games.halite.positions import position, step

STARTERS = Path(__file__).parents[2] / "starter_bots/halite/python"


@pytest.fixture
def seated(monkeypatch):
    """Seat 0's game at the match's next frame, and the list of lines that it has sent."""

    def seat(match):
        sent = []
        wire = io.BytesIO(match.opening(0) + match.frame(0))
        link = SimpleNamespace(readline=wire.readline, send=sent.append, log=SimpleNamespace())
        monkeypatch.setattr(Link, "_shared", link)
        game = Game.init("name")
        assert game.next_turn()
        return game, sent

    return seat


def test_a_frame_becomes_ships_structures_and_cells(seated):
    match = position([(3, 3, 10)], [(9, 9, 0)], cells={(3, 3): 100}, dropoffs={1: [(4, 4)]}, turn_limit=9)
    step(match, "", "g")
    game, sent = seated(match)
    (ship,) = game.me.ships
    assert (sent, game.turn, game.turns_left) == ([b"name"], 2, 7)
    assert (ship.id, ship.position, ship.cargo, game.map[35, -13]) == (0, (3, 3), 35, 75)
    assert (game.players[1].bank, game.players[1].structures) == (4000, [(8, 0), (4, 4)])
    assert (game.map.structure_owner((4, 4)), game.map.structure_owner((4, 5))) == (1, None)
    assert (game.map.ship_at((9, 25)).owner, game.map.is_occupied((9, 10))) == (1, False)
    assert game.dropoff_cost(ship) == 3890


def test_the_map_wraps(seated):
    map = seated(position([]))[0].map
    assert (map.step((0, 0), NORTH), map.step((0, 0), WEST)) == ((0, 15), (31, 0))
    assert (map.distance((1, 1), (30, 14)), map.directions((1, 1), (30, 14))) == (6, [WEST, NORTH])
    assert (map.directions((0, 0), (16, 8)), map.directions((2, 2), (34, 2))) == ([EAST, SOUTH], [])


def test_commands_move_claims_and_navigation_respects_them(seated):
    game, sent = seated(position([(3, 3, 0), (4, 3, 0), (6, 6, 0)], [(3, 4, 0)], cells={(6, 6): 10}))
    first, second, stuck = game.me.ships
    assert game.navigate(first, (5, 5)) == STILL
    game.move(second, NORTH)
    game.move(second, EAST)
    assert [game.map.is_claimed(cell) for cell in [(4, 2), (4, 3), (5, 3)]] == [False, False, True]
    assert game.navigate(first, (5, 5)) == EAST
    game.move(stuck, EAST)
    assert (game.map.is_claimed((6, 6)), game.map.is_claimed((7, 6))) == (True, False)
    game.build(stuck)
    game.spawn()
    assert (game.map.is_safe((6, 6)), game.map.is_safe((0, 0))) == (True, False)
    game.end_turn()
    assert sent[-1] == b"m 0 e m 1 e c 2 g"


def test_a_command_that_would_eject_the_bot_raises(seated):
    game, _ = seated(position([(3, 3, 0)], [(3, 4, 0)]))
    with pytest.raises(ValueError, match="not a direction"):
        game.move(game.me.ships[0], "up")
    with pytest.raises(ValueError, match="not yours"):
        game.move(game.players[1].ships[0], NORTH)


def test_inspiration_and_its_move_cost_agree_with_the_engine(seated):
    enemies = [(3, 15, 0), (5, 5, 0)]
    match = position(
        [(3, 3, 1), (3, 4, 1)], enemies, cells={(3, 3): 90, (3, 4): 90}, inspired_move_cost_ratio=90
    )
    game, _ = seated(match)
    expected = [ship.inspired for ship in match.state.seats[0].ships]
    assert [game.is_inspired(ship) for ship in game.me.ships] == expected == [True, False]
    assert [game.can_move(ship) for ship in game.me.ships] == expected


def test_input_that_stops_anywhere_is_the_end_of_the_game():
    match = position([(3, 3, 10)], dropoffs={0: [(4, 4)]})
    step(match)
    opening, frame = match.opening(0), match.frame(0)
    for data, read in [(opening, Opening), (frame, lambda readline: Frame(readline, 1))]:
        for cut in range(len(data)):
            with pytest.raises(EOFError):
                read(io.BytesIO(data[:cut]).readline)


def test_a_bot_warms_up_prints_to_stderr_logs_and_exits_quietly(tmp_path):
    source = (
        "from arena_sdk.halite import Game\n"
        "game = Game.init()\n"
        "game.log('wide', game.map.width)\n"
        "print('hello')\n"
        "game.ready('warm')\n"
        "while game.next_turn(): game.end_turn()\n"
        "print('never')"
    )
    match = position([], [])
    for _ in range(2):
        done = subprocess.run(
            [sys.executable, "-c", source],
            input=match.opening(1) + match.frame(1),
            cwd=tmp_path,
            capture_output=True,
        )
        assert (done.returncode, done.stdout, done.stderr) == (0, b"warm\n\n", b"hello\n")
    assert [log.read_text() for log in tmp_path.glob("bot-1-*.log")] == ["wide 32\n"] * 2


def test_every_starter_plays_and_the_last_brings_halite_home():
    scripts = [*sorted(STARTERS.glob("steps/*.py")), STARTERS / "bot.py"]
    bots = [shlex.join([sys.executable, str(script)]) for script in scripts]
    players = arena.run(bots, seed=2, width=32, height=32, turn_limit=200, turn_timeout=None).players
    assert [player.fault for player in players] == [None] * 4
    assert players[-1].score > 7000
