"""What every game must hold to. It runs against each installed game, the examples, and all of OpenSpiel."""

import io
from pathlib import Path

import arena_bids
import msgspec
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from arena.errors import UsageError
from arena.games import record as record_module
from arena.games.interface import Clock, Setup, load
from arena.games.registry import game_names, open_game, parse_options
from arena.games.scene import patched
from arena.games.small import openspiel
from arena.match.bots import resolve
from arena.match.records import decode, encode
from arena.match.referee import Referee
from arena.match.transcript import subprocess_of, transcript_of
from arena.match.verify import verify
from arena.match.watchers import Tap

SHORT = {"turn_limit": 40}
# These score a deal with a solver, which takes seconds.
QUICKER = {
    "openspiel:bridge": {"use_double_dummy_result": False},
    "openspiel:bridge_uncontested_bidding": {"num_redeals": 1},
}


EXAMPLES = Path(__file__).resolve().parents[2] / "examples"
OTHERS = [
    EXAMPLES / "connect4.py",
    EXAMPLES / "bids/bids.py",
    "openspiel:leduc_poker",
    "openspiel:goofspiel",
]


@pytest.fixture(
    params=[*game_names(), *OTHERS, arena_bids.GAME],
    ids=lambda each: getattr(each, "name", each),
    scope="module",
)
def game(request):
    found = open_game(request.param)
    with pytest.MonkeyPatch.context() as patch:
        # The whole `Match` of the released example is not installed, so its records cannot find it by name.
        real = record_module.game_of
        patch.setattr(record_module, "game_of", lambda r: found if r.result.game == found.name else real(r))
        yield found


def table_sizes(game):
    """The least and the most seats that the game's own probes use, from 2 to 4 where it allows that."""
    sizes = sorted(probe.seats for probe in game.probes)
    fitting = {min(max(size, 2), 4) for size in (sizes[0], sizes[-1])}
    return sorted(fitting) if sizes[0] < sizes[-1] and fitting <= {*game.seats} else [sizes[0]]


def start(game, seats, seed, options=SHORT):
    players = {seat: resolve(game, "@random").player for seat in range(seats)}
    return game.starter()(
        Setup(seats, seed, parse_options(game, options | QUICKER.get(game.name, {})), players=players)
    )


def step(match):
    return match.advance({seat: match.choose(seat) for seat in match.to_move()})


def play(game, bots, seed, tap=None):
    with Referee(game, Clock(60, 60), keep_bots=False, tap=tap) as referee:
        return referee.play(bots, seed, parse_options(game, SHORT | QUICKER.get(game.name, {}))).record


def moves(record):
    return [(step.turn, [r.text for r in step.replies], bytes(step.changes)) for step in record.steps]


def test_the_same_seed_gives_the_same_game_and_another_does_not(game):
    bots = ["@random"] * table_sizes(game)[0]
    first = moves(play(game, bots, 5))
    assert moves(play(game, bots, 5)) == first
    assert any(moves(play(game, bots, seed)) != first for seed in range(6, 30))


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
        assert verify(decode(encode(play(game, ["@random"] * seats, 3)))) is None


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


@settings(max_examples=40)
@given(data=st.data())
def test_no_reply_crashes_a_game_and_objections_foretell_faults(game, data):
    mangled_game(game, data)


def mangled_game(game, data):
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
    twin = start(game, table_sizes(game)[-1], 2)
    for _ in range(steps_before):
        step(twin)
        if not twin.to_move():  # a short game
            break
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
    assert [seat for seat, rank in enumerate(ranks) if rank == max(ranks)] == [victim]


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


REFUSED = {
    "chat_game": "is not in all_moves",
    "crossword": "action structs only",
    **dict.fromkeys(
        ["mfg_crowd_modelling", "mfg_crowd_modelling_2d", "mfg_dynamic_routing", "mfg_garnet"], "mean-field"
    ),
}
LOADABLE = sorted(name for name, kind in openspiel.kinds().items() if kind.default_loadable)


@pytest.mark.slow
@pytest.mark.parametrize("name", LOADABLE)
def test_each_openspiel_game_conforms_or_is_refused_with_the_reason(name):
    if name in REFUSED:
        with pytest.raises(UsageError, match=f"cannot be played: .*{REFUSED[name]}"):
            open_game(f"openspiel:{name}")
        return
    game = open_game(f"openspiel:{name}")
    test_the_same_seed_gives_the_same_game_and_another_does_not(game)
    test_every_game_ends_and_playing_it_out_gives_the_same_one(game, 0)
    test_a_record_replays(game)
    test_changes_patch_one_scene_into_the_next(game)
    for steps_before in (0, 7):
        test_an_ejected_seat_is_never_asked_again_and_ranks_last(game, steps_before)
    test_every_option_is_described_and_every_probe_can_start(game)
    settings(max_examples=3)(given(st.data())(lambda data: mangled_game(game, data)))()

    # The wire, without the cost of a process for each game.
    sent, replies = transcript_of(play(game, ["@random"] * table_sizes(game)[0], 8), 0), io.BytesIO()
    load(game.serve)(resolve(game, "@random").player, "random", io.BytesIO(sent.input()), replies)
    assert replies.getvalue().decode().splitlines() == [*(each.reply for each in sent.exchanges), "again"]
