import re
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from arena.errors import UsageError
from arena.games.halite import snapshot, wire
from arena.games.halite.descriptor import GAME
from arena.games.halite.match import HaliteMatch
from arena.games.interface import Setup
from arena.games.registry import parse_options
from tests.games.halite.positions import position

GRAMMAR = re.compile(rb"(\s*(g|c\s*[-+]?\d+|m\s*[-+]?\d+\s*[nsewo]))*\s*")
IDS = st.integers(0, 10**9).map(str)
COMMANDS = (
    st.just(("g",)) | st.tuples(st.just("c"), IDS) | st.tuples(st.just("m"), IDS, st.sampled_from("nsewo"))
)
SNAPSHOT = "1.2.2.finals;fractal,2,2,2,5;0,7,8,0,;0;10;0-0,0-1-0,;0-0-1-30,;1;20;1-1,;;"


@given(st.lists(COMMANDS), st.sampled_from(["", " ", "\t  ", "\r"]))
def test_commands_survive_any_spacing(commands, space):
    words = [word for command in commands for word in command]
    assert wire.spell(wire.parse(space.join(["", *words, ""]).encode())) == " ".join(words).encode()


@given(st.binary(max_size=12) | st.text("gmcnso019-+ \t", max_size=12).map(str.encode))
def test_the_parser_takes_exactly_the_grammar(line):
    if GRAMMAR.fullmatch(line):
        wire.parse(line)
    else:
        with pytest.raises(wire.Unreadable):
            wire.parse(line)


@pytest.mark.parametrize("text", [SNAPSHOT, f" {SNAPSHOT}\r\n", SNAPSHOT[:-1], SNAPSHOT.replace(",;", ";")])
def test_a_snapshot_loads_and_is_written_back(text):
    assert HaliteMatch(Setup(2, 0, parse_options(GAME, {"snapshot": text}))).snapshot().text() == SNAPSHOT


@pytest.mark.parametrize(
    ("old", "new", "why"),
    [
        ("fractal", "moon", "not a map type"),
        ("0,7,8", "0,7", "has 4 cells, not 3"),
        ("0,7,8", "0,-7,8", "whole number"),
        ("0-0-1-30", "0-0-2-30", "off the 2x2 map"),
        ("0-0-1-30", "0-0-1", "ID-X-Y-CARGO"),
        ("1-1,", "1-0,", "two structures share"),
        (";1;20", ";2;20", "expected player 1"),
        (";20;", f";{2**63};", "up to 12 digits"),
        (";1;20;1-1,;;", ";1;", "4 for each"),
    ],
)
def test_a_bad_snapshot_names_the_cause(old, new, why):
    with pytest.raises(UsageError, match=why):
        snapshot.parse(SNAPSHOT.replace(old, new))


@given(st.integers(0, len(SNAPSHOT)), st.integers(0, 4), st.text("0129;,-x", max_size=4))
def test_an_edited_snapshot_plays_or_is_refused(at, cut, insert):
    with suppress(UsageError):
        text = SNAPSHOT[:at] + insert + SNAPSHOT[at + cut :]
        match = HaliteMatch(Setup(2, 0, parse_options(GAME, {"snapshot": text})))
        assert not match.advance({0: b"", 1: b""})


@pytest.mark.parametrize(
    "options",
    [
        {"width": 1025},
        {"extract_ratio": 0},
        {"inspiration_radius": 1000},
        {"initial_energy": 2**63},
        {"persistence": "nan"},
        {"min_cell_production": 2000},
        {"max_turn_threshold": 32},
        {"ship_ids": [1, 1]},
        {"max_players": 1},
        {"width": 2, "map_players": 16},
        {"width": 64, "max_turns": 100_000, "max_turn_threshold": 33},
        {"snapshot": "v;basic,2,2,1,0;1,1,1,1;0;0;0-0;;"},
    ],
    ids=str,
)
def test_options_that_cannot_be_played_are_refused(options):
    with pytest.raises(UsageError):
        HaliteMatch(Setup(2, 0, parse_options(GAME, options)))


def test_the_largest_values_do_not_overflow():
    cell = 10**12 - 1
    match = position(
        [(3, 3, 0)], [], cells={(3, 3): cell}, inspiration_ship_count=0, inspired_bonus_multiplier=1000.0
    )
    match.advance({})
    assert match.state.halite_left == 1 + cell - 1000


def test_replies_compare_by_what_they_do():
    assert wire.canonical("g m 1 n m 2 o") == wire.canonical("m1ng") != wire.canonical("m 1 s g")
    assert wire.canonical("oops") != wire.canonical("")
