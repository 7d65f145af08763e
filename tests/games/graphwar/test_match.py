import json
import re
import subprocess
import sys
from pathlib import Path

import pytest

import arena
from arena.games.graphwar import maps
from arena.games.graphwar.descriptor import Options
from arena.games.graphwar.match import GraphwarMatch
from arena.games.graphwar.player import Player
from arena.games.interface import Setup, Standing
from arena.games.record import Version1Setup
from arena.games.scene import patched
from arena_protocol.graphwar import PastShot, View
from tests.games.graphwar.boards import board

ROOT = Path(__file__).parents[3]
MISS = b"sqrt(-1)"


@pytest.fixture
def match_on(monkeypatch):
    def start(position, **options):
        monkeypatch.setattr("arena.games.graphwar.match.first_board", lambda *_: position)
        return GraphwarMatch(Setup(2, 1, Options(**options)))

    return start


def fire(match, reply):
    (seat,) = match.to_move()
    return match.advance({seat: reply})


def view_of(match):
    (seat,), view = match.to_move(), View()
    view.read_setup(match.opening(seat).splitlines()[3:])
    view.read_frame(match.frame(seat).splitlines()[1:])
    return view


def test_each_side_fires_to_the_right(match_on):
    match = match_on(board([(-3, 0, 1, 5)], enemies=[(12, 4)]))
    fire(match, b"0")
    view = view_of(match)
    assert [(each.x, each.y) for each in (view.shooter, *view.enemies, *view.obstacles, *view.craters)] == [
        (-12, 4),
        (10, 0),
        (3, 0),
        (4, 0),
    ]
    assert view.shots == [PastShot(False, "obstacle", 4, 0)]
    fire(match, b"-4x/22; jump 7 22")
    assert (match.to_move(), match.turn()) == ((), 2)
    assert match.standings() == [Standing(2, 0), Standing(1, 1)]


def test_the_living_fire_in_turn_and_friendly_fire_kills(match_on):
    match = match_on(board(allies=[(-5, 0), (-9, 9)], enemies=[(10, 3), (10, 6), (10, 9)]))
    shooters = []
    for reply in [b"0", *[MISS] * 7]:
        shooters.append(view_of(match).shooter.id)
        fire(match, reply)
    assert (shooters[::2], shooters[1::2]) == ([0, 2, 0, 2], [0, 1, 2, 0])
    assert [each.score for each in match.standings()] == [2, 3]


def test_the_turn_limit_is_a_draw_whoever_leads(match_on):
    match = match_on(board(enemies=[(10, 0), (10, 9)]), turn_limit=2)
    fire(match, b"0"), fire(match, MISS)
    assert not match.to_move()
    assert match.standings() == [Standing(1, 1), Standing(1, 1)]
    assert match.closing(0) == b"3\nend\n1 1\n1 1\n"


@pytest.mark.parametrize(
    "reply, position, kind, detail",
    [
        (b"2x + foo", {}, "protocol", "column 6: unknown name 'foo', in '2x + foo'"),
        (b"", {}, "protocol", "column 1"),
        (b"x; jump 3", {}, "protocol", "column 4: expected 'jump HEIGHT SPAN'"),
        (b"x; back; back", {}, "protocol", "column 10: 'back' is given twice"),
        (b"x;" + b" " * 10**6, {}, "protocol", "longer than 1000"),
        (b"x; jump 7.01 9", {}, "illegal", "height is from 0 to 7"),
        (b"x; jump -1 9", {}, "illegal", "height is from 0 to 7"),
        (b"x; jump 1 0", {}, "illegal", "span is above 0"),
        (b"x; jump 1 9", {"max_jump": 0}, "illegal", "switched off"),
        (b"x; angle 5", {}, "illegal", "only for mode y''"),
        (b"x; angle 90", {"mode": "y''"}, "illegal", "between -90 and 90"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_bad_reply_loses_the_game(match_on, reply, position, kind, detail):
    match = match_on(board(**position))
    fault = fire(match, reply)[0]
    assert (fault.kind, fault.turn) == (kind, 1) and detail in fault.detail
    assert [each.rank for each in match.standings()] == [2, 1]


def test_the_scene_is_in_seat_zeros_coordinates(match_on):
    match = match_on(board([(3, 0, 1, 2)]))
    scene = json.loads(match.scene())
    assert list(scene["private"]) == ["0"]
    for reply in (MISS, b"0", MISS, b"0; jump 7 20"):
        fire(match, reply)
        scene = patched(scene, json.loads(match.changes()))
    assert scene["craters"] == [[4, 0, 0.78]]
    assert [each["alive"] for each in scene["soldiers"]] == [False, True]
    shot = scene["shot"]
    assert (shot["victim"], shot["path"][0], shot["path"][-1][0]) == ([0, 0], [10, 0, 0], -9.55)
    assert "next" not in scene and "private" not in scene


def test_training_selection_and_play_share_no_map():
    keys = [
        maps.map_key(seed, which)
        for seed in range(99)
        for which in (maps.PLAY, maps.TRAINING, maps.SELECTION)
    ]
    assert [key % 3 for key in keys] == [0, 1, 2] * 99


def test_situations_have_every_number_of_soldiers():
    boards = [maps.generate(key) for key in range(100)]
    assert {(len(b.allies), len(b.enemies)) for b in boards} == {(a, e) for a in (0, 1, 2) for e in (1, 2, 3)}


def test_the_example_in_the_spec_is_what_happens():
    spec = (ROOT / "spec/graphwar.md").read_text()
    lines = spec.split("```text\n")[-1].removesuffix("```\n").splitlines()
    seed = int(re.search(r"--seed (\d+)", spec)[1])
    match = GraphwarMatch(Setup(2, seed, Options(soldiers=2)))
    replies = iter(line[3:].encode() for line in [line for line in lines if line.startswith(">>")][1:])
    sent = match.opening(0)
    while match.to_move():
        sent += match.frame(0)
        assert not fire(match, next(replies))
        if match.to_move():
            fire(match, b"0")
    assert (sent + match.closing(0)).decode().splitlines() == [line[3:] for line in lines if line[0] == "<"]


@pytest.mark.parametrize("mode", ["y", "y'", "y''"])
def test_the_starter_beats_random(mode):
    bots = [str(ROOT / "starter_bots/graphwar/python"), "@random"]
    result = arena.run(bots, game="graphwar", seed=2, options={"mode": mode}, turn_timeout=60)
    assert [(player.rank, player.fault) for player in result.players] == [(1, None), (2, None)]


def test_a_bot_can_trace_its_shot_with_the_referees_code(tmp_path):
    (tmp_path / "bot.py").write_text(
        "from arena.games.graphwar import trace\n"
        "from arena_sdk.graphwar import Game, reply\n"
        "game, flight = Game.init('seer'), None\n"
        "while game.next_turn():\n"
        "    if flight:\n"
        "        mine = game.shots[0]\n"
        "        assert (mine.mine, mine.end, mine.x) == (True, flight.end, round(flight.x, 3))\n"
        "    shot = f'sin(x) + x/{game.turn}', (3, 20), None, game.turn == 4\n"
        "    flight = trace(game, reply(*shot))\n"
        "    game.end_turn(*shot)\n"
    )
    bots = ["@random", f"python {tmp_path / 'bot.py'}"]
    result = arena.run(bots, game="graphwar", seed=1, options={"turn_limit": 20}, turn_timeout=60)
    assert (result.turns, result.players[1].fault) == (20, None)


GAMES = """
from arena.games.graphwar import tracer
from arena.games.graphwar.descriptor import GAME, Options
from arena.match.referee import Referee
print(tracer.__file__.endswith(".py"))
with Referee(GAME) as referee:
    for seed, bots in enumerate(["@random @dot", "@locus @oracle", "@fly @3d", "@peace @irrational"]):
        options = Options(mode="y'" if seed == 2 else "y", turn_limit=8)
        print([bytes(step.changes) for step in referee.play(bots.split(), seed, options).record.steps])
"""


def test_compiled_and_interpreted_play_the_same_games(interpreted_env):
    ours, plain = (
        subprocess.run([sys.executable, "-c", GAMES], env=env, capture_output=True, text=True, check=True)
        for env in (None, interpreted_env)
    )
    assert plain.stdout.startswith("True")
    assert ours.stdout.splitlines()[1:] == plain.stdout.splitlines()[1:]


@pytest.mark.parametrize(
    ("reply", "then"),
    [("log(2,x+1)/9", "log(2x+1)/9"), ("log2[x]/9", "log(2)*x/9"), ("tanh(x)", "?"), ("\u2011x/9", "?")],
)
def test_a_version_1_record_is_read_as_it_was_played(reply, then):
    def after(setup, text):
        match = GraphwarMatch(setup(2, 1, Options()))
        faults = match.advance({0: text.encode()})
        return bool(faults), [(flight.end, flight.x, flight.y) for flight in match._flights]

    assert after(Version1Setup, reply) == after(Setup, then) != after(Setup, reply)


class ShootsItsAlly(Player):
    def choose(self, board):
        me, ally = board.team[0], board.team[-1]
        dx = ally.x - me.x
        return f"{(ally.y - me.y) / abs(dx)}x{'; back' * (dx < 0)}" if dx else "0"


def test_results_and_leaderboards_count_team_kills(tmp_path):
    def kills(result):
        return [player.metrics["team_kills"].last for player in result.players]

    results = []
    arena.run_batch(
        [ShootsItsAlly(), "@oracle"], "graphwar", games=8, seed=1, turn_limit=1, on_result=results.append
    )
    assert [kills(each) for each in results] == [[3 - each.players[0].score, 0] for each in results]
    assert 0 < sum(kills(each)[0] for each in results) <= 4
    board = arena.run_tournament(
        [ShootsItsAlly(), "@oracle"], "graphwar", rounds=2, seed=1, db=tmp_path / "db"
    )
    assert [each.metrics["team_kills"].mean > 0 for each in board.ratings] == [False, True]
