"""The Python SDK, as a bot's process meets it."""

import json
import subprocess
import sys

import pytest

from tests.games.catan.test_match import asked, start
from tests.games.catan.traders import Trader

REPORTER = """
import json, sys
from arena_sdk.catan import Game
for game in Game.matches("reporter"):
    while game.next_turn():
        game.offer({"WOOD": 2}, {"ORE": 1}) if game.prompt == "CONFIRM" else game.end_turn(game.legal[0])
    board = game.board
    pieces = [sorted(each.items()) for each in (board.settlements, board.cities, board.roads)]
    facts = [board.pips(0), sorted(board.neighbors[0]), board.port_at[25].id, game.prompt]
    print(json.dumps([pieces, facts, game.ranks, game.hand]), file=sys.stderr)
"""


def recorded():
    """What seat 0 is sent, piece by piece, the replies that the reporter owes, and its report."""
    match = start([Trader(), "@F", "@W"], 2)
    sent, owed, game = [match.opening(0)], ["reporter"], match.game
    for seat, _ in asked(match):
        if seat == 0:
            sent.append(match.frame(0))
            owed.append("OFFER 2 0 0 0 0 0 0 0 0 1" if game.prompt == "CONFIRM" else game.actions()[0])
    pieces = [
        sorted((place, seat) for seat in game.seats for place in of(seat))
        for of in (game.settlements, game.cities, game.roads)
    ]
    facts = [sum(game.board.production(0).values()), [1, 5, 20], 0, "OVER"]
    report = json.dumps([pieces, facts, [each.rank for each in match.standings()], game.hand(0)])
    return [*sent, match.closing(0)], [*owed, "again"], report


def reporter():
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    return subprocess.Popen([sys.executable, "-c", REPORTER], bufsize=0, **pipes)


@pytest.mark.parametrize("size", [1 << 16, 7])
def test_two_matches_frame_by_frame_whole_or_in_pieces(size):
    sent, owed, report = recorded()
    with reporter() as bot:
        for frame, reply in zip(sent * 2, owed * 2, strict=True):
            for first in range(0, len(frame), size):
                bot.stdin.write(frame[first : first + size])
            assert bot.stdout.readline().decode() == reply + "\n"
        assert bot.communicate()[1].decode().splitlines() == [report] * 2
    assert bot.returncode == 0


def test_a_match_that_arrives_all_at_once():
    sent, owed, report = recorded()
    with reporter() as bot:
        output, errors = bot.communicate(b"".join(sent))
    assert (output.decode().splitlines(), errors.decode()) == (owed, report + "\n")
