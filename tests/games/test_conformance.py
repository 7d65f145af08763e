"""What every game must hold to. It runs against each registered game, and the example."""

import arena_bids
import msgspec
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from arena.errors import UsageError
from arena.games import record as record_module
from arena.games.interface import Clock, Setup, load
from arena.games.registry import find_game, game_names, parse_options
from arena.games.scene import patched
from arena.match import verify as verify_module
from arena.match.bots import resolve
from arena.match.records import decode, encode
from arena.match.referee import Referee
from arena.match.transcript import subprocess_of, transcript_of
from arena.match.watchers import Tap

SHORT = {"turn_limit": 40}


@pytest.fixture(params=[*game_names(), "bids"], scope="module")
def game(request):
    found = arena_bids.GAME if request.param == "bids" else find_game(request.param)
    with pytest.MonkeyPatch.context() as patch:
        for module in (record_module, verify_module):
            patch.setattr(module, "find_game", lambda _: found)
        yield found


def table_sizes(game):
    return sorted({max(2, game.seats[0]), min(4, game.seats[-1])})


def start(game, seats, seed, options=SHORT):
    players = {seat: resolve(game, "@random").player for seat in range(seats)}
    return game.starter()(Setup(seats, seed, parse_options(game, options), players=players))


def step(match):
    return match.advance({seat: match.choose(seat) for seat in match.to_move()})


def play(game, bots, seed, tap=None):
    with Referee(game, Clock(60, 60), keep_bots=False, tap=tap) as referee:
        return referee.play(bots, seed, parse_options(game, SHORT)).record


def moves(record):
    return [(step.turn, [r.text for r in step.replies], bytes(step.changes)) for step in record.steps]


def test_the_same_seed_gives_the_same_game_and_another_does_not(game):
    first, again, other = (moves(play(game, ["@random"] * 2, seed)) for seed in (5, 5, 6))
    assert first == again != other


@pytest.mark.parametrize("seed", range(3))
def test_every_game_ends_and_playing_it_out_gives_the_same_one(game, seed):
    for seats in table_sizes(game):
        stepped, direct = start(game, seats, seed, {}), start(game, seats, seed, {})
        while stepped.to_move():
            assert not step(stepped)
        assert not direct.play_out()
        assert not direct.to_move()
        assert (direct.turn(), list(direct.standings())) == (stepped.turn(), list(stepped.standings()))
        assert min(standing.rank for standing in direct.standings()) == 1


def test_a_record_replays(game):
    for seats in table_sizes(game):
        assert verify_module.verify(decode(encode(play(game, ["@random"] * seats, 3)))) is None


def test_changes_patch_one_scene_into_the_next(game):
    match, twin = (start(game, table_sizes(game)[-1], 4) for _ in range(2))
    scene = msgspec.json.decode(match.scene())
    while match.to_move():
        step(match), step(twin)
        scene = patched(scene, msgspec.json.decode(match.changes()))
        expected = msgspec.json.decode(twin.scene())
        assert {"turn", "scores", "events"} <= scene.keys()
        assert without_events(scene) == without_events(expected)


def without_events(scene):
    """A whole scene need not repeat what the last step did."""
    return {
        key: without_events(v) if isinstance(v, dict) else v for key, v in scene.items() if key != "events"
    }


NOISE = st.binary(max_size=30) | st.text(max_size=30).map(str.encode)
NUMBERS = st.sampled_from([b"-1", b"0", b"1", b"19", b"54", b"1e999", b"nan", b"9" * 19, b"9" * 5000, b""])


@settings(max_examples=60)
@given(data=st.data())
def test_no_reply_crashes_a_game_and_objections_foretell_faults(game, data):
    match = start(game, table_sizes(game)[-1], data.draw(st.integers(0, 99)))
    for _ in range(data.draw(st.integers(0, 25))):
        if match.to_move():
            step(match)
    ejected = set()
    for _ in range(6):
        if not (seats := match.to_move()):
            break
        assert not ejected & set(seats)
        replies = {seat: mangle(data, match.choose(seat)).replace(b"\n", b"") for seat in seats}
        objected = {seat for seat in seats if match.objection(seat, replies[seat]) is not None}
        faults = match.advance(replies)
        assert set(faults) == objected
        assert all(
            fault.kind in ("protocol", "illegal") and len(fault.detail) < 2000 for fault in faults.values()
        )
        ejected |= objected
        msgspec.json.decode(match.scene())


def mangle(data, reply):
    words = reply.split() or [b""]
    words[data.draw(st.integers(0, len(words) - 1))] = data.draw(NOISE | NUMBERS | st.sampled_from(words))
    return b" ".join(words).decode(errors="ignore").encode()


@pytest.mark.parametrize("steps_before", [0, 7])
def test_an_ejected_seat_is_never_asked_again_and_ranks_last(game, steps_before):
    match = start(game, table_sizes(game)[-1], 2)
    for _ in range(steps_before):
        step(match)
    victim = match.to_move()[0]
    replies = {seat: match.choose(seat) for seat in match.to_move() if seat != victim}
    match.eject(victim)
    if steps_before:
        match.advance(replies)
    while seats := match.to_move():
        assert victim not in seats
        step(match)
    ranks = [standing.rank for standing in match.standings()]
    assert ranks[victim] == max(ranks) > 1


class Wire(Tap):
    def __init__(self):
        self.data = b""

    def sent(self, seat, data):
        self.data += data


def test_a_built_in_plays_the_same_as_a_subprocess_and_its_input_can_be_rebuilt(game):
    if not game.serve:
        with pytest.raises(UsageError, match="only inside"):
            subprocess_of(game, "@random")
        return
    wire = Wire()
    remote = play(game, ["@random", "arena bot random"], 8, wire)
    assert moves(remote) == moves(play(game, ["@random", "@random"], 8))
    assert transcript_of(remote, 1).input() == wire.data


def test_all_the_code_that_the_descriptor_names_is_there(game):
    named = [game.start, game.serve, game.player, game.canonical_reply, game.public_stop, game.dataset]
    named += [*game.positions, *game.exporters.values(), *game.importers.values()]
    assert all(callable(load(code)) for code in [*named, *(b.create for b in game.builtins)] if code)


def test_every_option_is_described_and_every_probe_can_start(game):
    _, components = msgspec.json.schema_components([game.options])
    for name, schema in components[game.options.__name__]["properties"].items():
        assert schema.get("description") and "default" in schema, name
    assert game.probes
    for probe in game.probes:
        assert start(game, probe.seats, probe.seed, probe.options).opening(probe.seat).startswith(b"{")
