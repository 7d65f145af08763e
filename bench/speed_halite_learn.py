"""Halite's environment and forward model against the engine's own turn, on the same games, by CPU time."""

import argparse
from collections.abc import Callable, Iterable
from time import process_time
from typing import Any

import gymnasium
import numpy as np

import arena  # noqa: F401 (registers the environments)
from arena.games.builtins import choose_builtin
from arena.games.halite.descriptor import GAME
from arena.games.halite.forward import ForwardModel
from arena.games.halite.match import HaliteMatch
from arena.games.halite.options import Options
from arena.games.halite.state import SPAWN, State
from arena.games.interface import Setup
from bench.table import Row

GAMES, ROUNDS, GAMES_AT_ONCE = 4, 5, 16
TABLES = [("@random", 32, 2), ("@miner", 32, 2), ("@miner", 64, 4)]


def players(bot: str, seats: int) -> dict[int, Any]:
    return {seat: choose_builtin(GAME, bot).create() for seat in range(seats)}


def quickest(*jobs: Callable[[], float]) -> list[float]:
    """The least seconds that each job reports, in rounds that take turns."""
    return list(np.min([[job() for job in jobs] for _ in range(ROUNDS)], axis=0))


def action_of(player: Any, state: State) -> dict[str, Any]:
    orders, moves = player.choose(state, 0), np.zeros((state.height, state.width), np.int8)
    for ship, move in zip(orders.ships, orders.actions, strict=True):
        if move != SPAWN:
            moves.flat[state.ships[ship].cell] = move
    return {"moves": moves, "spawn": int(SPAWN in orders.actions)}


def environment_rows(bot: str, side: int, seats: int) -> Iterable[Row]:
    """The learner repeats the built-in's moves, whose choosing is timed on both sides."""
    keywords = {"enemies": [bot] * (seats - 1), "seat": 0, "width": side}
    env = gymnasium.make("arena/Halite-v0", **keywords)
    scripts, seeds = [], []
    for game in range(GAMES):
        env.reset(seed=game)
        state, player, script, done = env.unwrapped.match.state, players(bot, 1)[0], [], False
        player.start(state, 0)
        while not done:
            script.append(action_of(player, state))
            done = env.step(script[-1])[2]
        scripts.append(script)
        seeds.append(state.seed)

    def engine(seeds: list[int]) -> float:
        setups = [Setup(seats, seed, Options(side, side), players=players(bot, seats)) for seed in seeds]
        matches, started = [HaliteMatch(setup) for setup in setups], process_time()
        for match in matches:
            match.play_out()
        return (process_time() - started) / sum(match.state.turn for match in matches)

    def single() -> float:
        spent = 0.0
        for game, script in enumerate(scripts):
            env.reset(seed=game)
            state, player, started = env.unwrapped.match.state, players(bot, 1)[0], process_time()
            player.start(state, 0)
            for action in script:
                player.choose(state, 0)
                env.step(action)
            spent += process_time() - started
        return spent / sum(map(len, scripts))

    envs = gymnasium.make_vec("arena/Halite-v0", GAMES_AT_ONCE, **keywords)
    batches = [{key: np.array([value] * GAMES_AT_ONCE) for key, value in each.items()} for each in scripts[0]]

    def vector() -> float:
        envs.reset(seed=[0] * GAMES_AT_ONCE)
        seated = [(state, players(bot, 1)[0]) for state in envs.games]
        for state, player in seated:
            player.start(state, 0)
        started = process_time()
        for actions in batches:
            for state, player in seated:
                player.choose(state, 0)
            envs.step(actions)
        return (process_time() - started) / len(batches) / GAMES_AT_ONCE

    times = quickest(lambda: engine(seeds), single, lambda: engine(seeds[:1]), vector)
    kinds = "environment", f"vector environment of {GAMES_AT_ONCE}"
    for kind, turn, step in zip(kinds, times[::2], times[1::2], strict=True):
        title = f"Halite {kind}, {side}x{side}, {seats} of `{bot}`: a step"
        yield Row(title, "µs", step * 1e6, turn * 1e6, "the engine's turn", 0.33, lower_is_better=True)


def forward_model_row(side: int, seats: int) -> Row:
    """Over every tenth position of a game among miners, with their orders given."""
    miners, models = players("@miner", seats), []
    match = HaliteMatch(Setup(seats, 1, Options(side, side), players=miners))
    while match.to_move():
        orders = [miner.choose(match.state, seat) for seat, miner in miners.items()]
        if match.state.turn % 10 == 0:
            models.append((ForwardModel(match.state), orders))
        for seat, given in zip(match.state.seats, orders, strict=True):
            seat.orders = given
        match.advance({})

    for model, orders in models:
        for seat, given in zip(model.state.seats, orders, strict=True):
            seat.orders = given

    def timed(job: Callable[[ForwardModel], object]) -> float:
        started = process_time()
        for model, _ in models:
            for _ in range(50):
                job(model)
        return (process_time() - started) / len(models) / 50

    copy, both = quickest(lambda: timed(lambda m: m.copy()), lambda: timed(lambda m: m.copy().step()))
    turn = both - copy
    title = f"Halite forward model, {side}x{side}, {seats} players: a copy"
    return Row(title, "µs", copy * 1e6, turn * 1e6, "its step", 1, lower_is_better=True)


def rows(peers: argparse.Namespace) -> Iterable[Row]:
    for table in TABLES:
        yield from environment_rows(*table)
    yield forward_model_row(32, 2)
    yield forward_model_row(64, 4)
