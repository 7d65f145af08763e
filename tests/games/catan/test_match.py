"""Catan through the referee: frames, endings, scenes, and bots in other processes."""

import json
import pickle
import re
import shlex
import subprocess
import sys
import zlib
from pathlib import Path

import pytest

import arena
from arena.games.catan import Options
from arena.games.catan.descriptor import GAME
from arena.games.catan.engine.state import PROMPTS
from arena.games.catan.hosting.match import CatanMatch
from arena.games.catan.hosting.serving import ServedSeat
from arena.games.catan.library.seating import builtin
from arena.games.interface import Clock, Setup
from arena.games.scene import patched
from arena.match.referee import Referee
from arena_protocol import framing
from arena_protocol.catan import Frame
from tests.games.catan.traders import Trader

ROOT = Path(__file__).parents[3]
SPEC = (ROOT / "spec" / "catan.md").read_text()


def start(players, seed=1, **options):
    players = [builtin(player) if isinstance(player, str) else player for player in players]
    return CatanMatch(Setup(len(players), seed, Options(**options), players=dict(enumerate(players))))


def asked(match):
    """Yields each seat that is asked, with its reply, before that is played."""
    while seats := match.to_move():
        reply = match.choose(seats[0])
        yield seats[0], reply
        assert not match.advance({seats[0]: reply})


def play(bots, seed, **options):
    with Referee(GAME, Clock(60, 60), keep_bots=False) as referee:
        return referee.play(bots, seed, Options(**options)).record


def replies(record):
    return [reply.text for step in record.steps for reply in step.replies]


def test_the_example_in_the_spec_is_a_real_match():
    example = re.findall(r"```text\n(.*?)```", SPEC, re.DOTALL)[-1].splitlines()
    moves = [
        "SETTLEMENT 0",
        "ROAD 0 1",
        "SETTLEMENT 2",
        "ROAD 1 2",
        "SETTLEMENT 16",
        "ROAD 5 16",
        "SETTLEMENT 6",
    ]
    moves += ["ROAD 6 23", "OFFER 0 0 0 0 1 0 0 0 1 0", "ACCEPT", "CONFIRM 1", "END_TURN", "END_TURN"]
    match = start([None, None], 3, map="MINI", turn_limit=6)
    wire = ["<< " + line for line in match.opening(0).decode().splitlines()] + [">> example"]
    for move in moves:
        (seat,) = match.to_move()
        if seat == 0:
            wire += ["<< " + line for line in match.frame(0).decode().splitlines()] + [f">> {move}"]
        assert not match.advance({seat: move.encode()})
    wire += ["<< " + line for line in match.closing(0).decode().splitlines()]
    pattern = "".join(r"(?:.*\n)+" if line == "..." else re.escape(line + "\n") for line in example)
    assert re.fullmatch(pattern, "\n".join([*wire, ""]))


def test_the_shell_script_in_the_spec_plays(tmp_path):
    script = re.search(r"```sh\n(.*?)```", SPEC, re.DOTALL)[1]
    assert len(script.splitlines()) <= 10
    record = play([script, "@R", Trader()], 2, turn_limit=80)
    assert not any(player.fault for player in record.result.players) and record.result.players[0].score >= 2


@pytest.mark.parametrize("trades", [False, True])
def test_frames_say_what_the_view_does(trades):
    match, heard = start([Trader(), "@R", Trader(), "@W"], player_trades=trades), [[] for _ in range(4)]
    for seat, _ in asked(match):
        count, _, text = match.frame(seat).partition(b"\n")
        frame, view = Frame(text), match.game.view(seat)
        assert int(count) == text.count(b"\n")
        for name in ("turn", "current", "prompt", "offers_left", "discards_left", "hand", "cards", "bank"):
            assert getattr(frame, name) == getattr(view, name)
        for name in ("deck_size", "robber", "longest_road", "largest_army", "open_offer"):
            assert getattr(frame, name) == getattr(view, name)
        assert [(s.points, s.hand_size, s.card_count, s.knights, s.road_length) for s in frame.seats] == [
            (view.public_points(s), view.hand_size(s), view.card_count(s), view.played(s)["KNIGHT"])
            + (view.road_length(s),)
            for s in view.seats
        ]
        assert frame.legal == view.actions()
        heard[seat] += frame.events
    for seat in range(4):
        last = Frame(match.closing(seat).split(b"\n", 4)[4])
        assert (last.prompt, last.legal) == ("OVER", [])
        assert heard[seat] + last.events == match.game.view(seat).events()
    assert any(event.kind == "CONFIRM" for event in heard[0]) == trades


@pytest.mark.parametrize("name", ["R", "W", "VP", "F", "G:1", "M:5", "AB:2", "SAB:3:true"])
@pytest.mark.parametrize("seed", [1, 2])
def test_a_built_in_plays_the_same_moves_from_frames_alone(name, seed):
    match = start(["@W", name, Trader(), "@F"], seed, turn_limit=150)
    lines = iter(match.opening(1).splitlines(keepends=True))
    served = ServedSeat(builtin(name), *framing.read_opening(lines.__next__))
    for step, (seat, reply) in enumerate(asked(match)):
        if seat == 1:
            assert served.reply(match.frame(1).splitlines(keepends=True)[1:]) == reply
        if step >= 150 and seed == 2 and seat != 0:
            match.eject(0)


def test_a_player_is_a_bot_in_one_line_and_its_prints_do_no_harm(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PYTHONPATH", str(ROOT))
    code = "from tests.games.catan.traders import Chatty; Chatty().serve()"
    remote = play([shlex.join([sys.executable, "-c", code]), "arena bot AB:2", "@R"], 6)
    assert replies(remote) == replies(play([Trader(), "@AB:2", "@R"], 6))
    assert remote.result.players[0].name == "Chatty" and "WOOD" in remote.stderr[0]


def test_a_served_player_says_when_it_is_seated_in_another_game():
    code = "from arena.bots.catan import Random; Random().serve()"
    done = subprocess.run(
        [sys.executable, "-c", code], input=b'{"MAX":1}\n2 0\n0 8 16\n', capture_output=True
    )
    assert (done.returncode, done.stderr) == (1, b"this bot needs --game catan\n")


def test_a_seed_gives_the_game_that_it_gave_under_this_rules_version():
    """Stored records are verified by playing them again. If this changes, so must `rules_version`."""
    match = start([Trader()] * 3, 11)
    match.play_out()
    assert (GAME.rules_version, zlib.crc32(match.opening(0).split(b"\n", 1)[1] + match.closing(0))) == (
        1,
        4172029416,
    )


def test_the_starter_beats_random():
    starter = str(ROOT / "starter_bots" / "catan" / "python")
    results = []
    arena.run_batch(
        [starter, "@random"], "catan", games=20, seed=1, jobs=1, turn_timeout=60, on_result=results.append
    )
    assert sum(p.name == "starter" and p.rank == 1 for result in results for p in result.players) >= 17


def test_the_probes_reach_every_prompt():
    prompts = set()
    for probe in GAME.probes:
        match = start(["@R"] * probe.seats, probe.seed, **probe.options)
        prompts |= {match.game.prompt for seat, _ in asked(match) if seat == probe.seat}
    assert prompts == set(PROMPTS) - {"OVER"}


def ranks(match):
    return [standing.rank for standing in match.standings()]


def test_the_turn_limit_is_a_draw_whatever_the_scores():
    match = start(["@F", "@R", "@R"], turn_limit=50)
    match.play_out()
    assert (match.turn(), ranks(match)) == (50, [1, 1, 1])
    assert len({standing.score for standing in match.standings()}) > 1


def test_an_ejected_seat_plays_on_passively_and_ranks_below_lower_scores():
    outscored = 0
    for seed in range(8):
        match = start(["@F", "@R", "@W"], seed)
        next(seat for seat, _ in asked(match) if seat == 0 and match.game.points(0) >= 7)
        since = len(match.game.events())
        assert match.advance({0: b"CITY 99"})[0].kind == "illegal"
        match.play_out()
        kinds = {event.kind for event in match.game.events(since) if event.seat == 0}
        assert kinds - {"GAIN", "DISCARD", "ROBBER", "REJECT"} == {"EJECTED", "ROLL", "END_TURN"}
        assert ranks(match)[0] == 3 and match.game.winner in (1, 2)
        outscored += match.game.points(0) > min(match.game.points(1), match.game.points(2))
    assert outscored


def test_a_game_with_nobody_left_is_over():
    match = start(["@R", "@R"])
    match.eject(0)
    match.eject(1)
    assert not match.to_move() and ranks(match) == [1, 1]


def test_the_plies_of_the_steps_make_up_the_game_and_a_finished_match_pickles():
    match, plies = start(["@R", "@W", "@F"]), []
    for _ in asked(match):
        plies += match.plies()
    assert plies + match.plies() == match.game.events()
    loaded = pickle.loads(pickle.dumps(match))
    assert (loaded.plies(), loaded.standings(), str(loaded.game)) == (
        match.plies(),
        match.standings(),
        str(match.game),
    )


def test_a_scene_lets_a_person_click_every_action():
    match, texts = start([Trader(), "@W", "@F", "@R"], 2), []
    scene = json.loads(match.scene())
    assert [len(scene["board"][part]) for part in ("nodes", "tiles", "ports")] == [54, 19, 9]
    while seats := match.to_move():
        assert [seat for seat, own in scene["private"].items() if "prompt" in own] == [str(seats[0])]
        assert [
            entry["reply"] for entry in scene["private"][str(seats[0])]["prompt"]["legal"]
        ] == match.game.actions()
        match.advance({seats[0]: match.choose(seats[0])})
        scene = patched(scene, json.loads(match.changes()))
        assert scene == json.loads(match.scene())
        assert scene["players"] == json.loads(match.game.scene())["players"]
        texts += [event["text"] for event in scene["events"]]
    assert scene["winner"] == match.game.winner and texts[-1] == "won"
    assert len(scene["roads"]) == sum(len(match.game.roads(seat)) for seat in range(4))
    assert "took Longest Road" in texts and not any(text.startswith(("stole", "drew")) for text in texts)
