import copy
import json
import pickle
import shlex
import shutil
import sys
from pathlib import Path

import pytest

import arena
from arena.bots.halite.miner import miner
from arena.bots.halite.simple import random
from arena.games.halite import scene, statistics, wire
from arena.games.halite.forward import ForwardModel
from arena.games.halite.match import HaliteMatch
from arena.games.halite.options import Options
from arena.games.halite.player import Player
from arena.games.halite.state import Orders
from arena.games.interface import Setup

EXAMPLE = Path(__file__).parents[3] / "examples/halite/search.py"


def whole(state):
    return json.loads(scene.whole(state)), statistics.official(state), sorted(wire.frame(state).splitlines())


def match_at(turn, **options):
    players = {0: miner([]), 1: random([]), 2: miner([]), 3: random([])}
    match = HaliteMatch(Setup(4, 5, Options(16, 16, turn_limit=120, **options), players=players))
    for _ in range(turn):
        match.advance({seat: match.choose(seat) for seat in match.to_move()})
    return match


@pytest.mark.parametrize("clone", [lambda x: x, copy.deepcopy, lambda x: pickle.loads(pickle.dumps(x))])
def test_a_copy_plays_on_as_the_match_does_and_leaves_it_alone(clone):
    match = match_at(30, capture_enabled=True, dropoff_cost=1000)
    model = clone(ForwardModel(clone(match.state)))
    while match.to_move():
        replies, before = {seat: match.choose(seat) for seat in match.to_move()}, whole(model.state)
        stray = model.copy()
        for ship in stray.state.ships:
            stray.move(ship, "n")
        stray.step()
        assert whole(model.state) == before == whole(match.state)
        model = model.copy()
        for seat, reply in replies.items():
            model.state.seats[seat].orders = wire.parse(reply)
        model.step()
        match.advance(replies)
    assert model.state.over and model.ranks() == [each.rank for each in match.standings()]
    assert [seat.warning_count for seat in model.state.seats] == [s.warning_count for s in match.state.seats]


def test_orders_replace_one_another_and_mistakes_are_named():
    model = ForwardModel(match_at(0).state)
    model.spawn(1)
    model.spawn(1)
    assert model.step() == {}
    (ship,) = model.state.ships.values()
    x, y = model.state.position(ship.cell)
    model.build(ship.id)
    assert "cannot build on a structure" in model.copy().step()[1]
    model.move(ship.id, "e")
    model.step({0: random([])})
    assert model.state.position(ship.cell) == (x + 1, y) and len(model.state.ships) == 2
    for mistake, cause in [
        (lambda: model.move(9, "n"), "no ship 9"),
        (lambda: model.move(0, "up"), "'up'"),
        (lambda: model.move(ship, "n"), "ship.id"),
        (lambda: model.spawn(-1), "no seat -1"),
    ]:
        with pytest.raises(arena.UsageError, match=cause):
            mistake()


def test_a_player_cannot_read_the_orders_of_the_seats_before_it():
    class Spy(Player):
        def choose(self, state, seat):
            seen.append(len(state.seats[0].orders.actions))
            return Orders()

    seen = []
    HaliteMatch(Setup(2, 1, Options(8, 8, turn_limit=3), players={0: random([]), 1: Spy()})).play_out()
    assert seen == [0, 0, 0]


PREDICTOR = """
from arena.bots.halite.miner import miner
from arena.games.halite import wire
from arena.games.halite.forward import ForwardModel
from arena_sdk.halite import Game

def facts(state):
    ships = {ship.id: (ship.owner, ship.cell, ship.cargo, ship.inspired) for ship in state.ships.values()}
    seats = [(seat.bank, [each.cell for each in seat.structures]) for seat in state.seats]
    return state.turn, list(state.halite), ships, seats

game, players, predicted = Game.init("predictor"), {0: miner([]), 1: miner([])}, None
while game.next_turn():
    model = ForwardModel(game)
    assert predicted in (None, facts(model.state))
    if predicted is None:
        for seat, player in players.items():
            player.start(model.state, seat)
    model.step(players)
    predicted = facts(model.state)
    game._link.send(wire.spell(model.state.seats[game.seat].obeyed))
"""


def test_a_subprocess_foresees_every_frame(tmp_path):
    (tmp_path / "bot.py").write_text(PREDICTOR)
    bots = [shlex.join([sys.executable, str(tmp_path / "bot.py")]), "@miner"]
    keywords = {"seed": 2, "width": 24, "height": 24, "turn_limit": 150}
    result = arena.run(bots, turn_timeout=None, init_timeout=None, **keywords)
    inside = arena.run(["@miner", "@miner"], **keywords)
    assert [(p.fault, p.score) for p in result.players] == [(None, p.score) for p in inside.players]


@pytest.mark.slow
@pytest.mark.parametrize("sandbox", [False, True])
def test_the_example_searches_its_way_past_random(sandbox):
    if sandbox and not shutil.which("bwrap"):
        pytest.skip("bubblewrap is missing")
    bot = shlex.join([sys.executable, str(EXAMPLE)])
    result = arena.run([bot, "@random"], seed=1, width=32, height=32, turn_limit=260, sandbox=sandbox)
    ours, theirs = result.players
    assert ours.fault is None and ours.score > 5000 + theirs.score
