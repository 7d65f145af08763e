"""@champion against Catanatron's AB:2, with Catanatron as the referee.

Each game is added to the results file as it ends, and a run goes on from the games that are there.
"""

import argparse
import hashlib
import json
import multiprocessing
import os
import subprocess
from functools import cache, partial
from pathlib import Path
from statistics import fmean
from time import process_time
from typing import Any

from librt.random import Random

from arena.bots.catan.champion.network import SHIPPED
from arena.bots.catan.champion.player import BUDGET, Champion
from arena.games.builtins import choose_builtin
from arena.games.catan.descriptor import GAME
from arena.games.catan.engine.board import lay_out
from arena.games.catan.engine.building import pass_award
from arena.games.catan.engine.codes import BUY_DEV, GAIN, MONOPOLY, ROBBER, ROLL, action_of, code_of, kind_of
from arena.games.catan.engine.piles import UNSEEN, one, pile_of, size
from arena.games.catan.engine.rules import BY_CHANCE, apply, card_played_by
from arena.games.catan.engine.state import FREE_ROAD, NOBODY, PROMPTS, Rules, State
from arena.games.catan.library.game import Loop
from arena.games.catan.library.player import Player
from arena.games.catan.options import Options
from arena.games.seeds import derive_seed
from arena.stats.intervals import wilson
from arena_protocol.catan import CARDS, RESOURCES

Message = dict[str, Any]


class Follower:
    """The seat's own copy of a game. Where the referee leaves the rulebook, the copy is set to agree."""

    def __init__(self, player: Player, players: int, seed: int, opening: Message) -> None:
        self.seat = opening["seat"]
        self.overruled = 0  # choices that the referee did not list
        self.state = State(
            Rules(players, Options(player_trades=False)), lay_out(*opening["board"]), Random(0)
        )
        self.state.start_log()
        self._loop = Loop(self.state, [player] * players, [derive_seed(seed, "champion")] * players)

    def reply(self, frame: Message) -> str:
        for ply in frame["plies"]:
            self._play(ply)
        self._ask(self.seat, frame["prompt"])
        self._agree(frame)
        action = str(action_of(self._loop.next_move(0))) if self._can_move() else ""
        if action in frame["legal"]:
            return action
        self.overruled += 1
        return str(frame["legal"][0])

    def _can_move(self) -> bool:
        """Catanatron may ask for a free road where the rulebook has no place for one."""
        return bool(self._loop.views[self.seat].actions())

    def _ask(self, seat: int, prompt: str) -> None:
        state = self.state
        state.actor, state.phase, state.winner = seat, PROMPTS.index(prompt), NOBODY
        state.free_roads = max(state.free_roads, 1) if state.phase == FREE_ROAD else 0

    def _play(self, ply: Message) -> None:
        state, code, outcome = self.state, code_of(ply["action"]), ply.get("outcome")
        self._ask(ply["seat"], ply["prompt"])
        if ply["seat"] != self.seat and (card := card_played_by(code)) >= 0:
            state.seats[ply["seat"]].cards += one(card) - one(UNSEEN)
        if code == ROLL:
            self._roll(8 * outcome[0] + outcome[1], ply["changes"])
        elif kind_of(code) == MONOPOLY:
            apply(state, code, int.from_bytes([max(0, -sum(change)) for change in ply["changes"]], "little"))
        elif kind_of(code) in (BUY_DEV, ROBBER):
            apply(
                state, code, (CARDS if code == BUY_DEV else RESOURCES).index(outcome) if outcome else UNSEEN
            )
        else:
            apply(state, code, BY_CHANCE)

    def _roll(self, dice: int, gains: list[list[int]]) -> None:
        """With the referee's payments, which differ when the bank runs short."""
        state = self.state
        hands, bank, logged = [seat.hand for seat in state.seats], state.bank, state.logged
        apply(state, ROLL, dice)
        state.bank, state.logged = bank, logged + 1
        for seat, hand, gain in zip(state.seats, hands, map(pile_of, gains), strict=True):
            seat.hand = hand + gain
            state.bank -= gain
            state.record(seat.index, GAIN, gain)

    def _agree(self, frame: Message) -> None:
        state = self.state
        holder = frame["has_road"].index(True) if any(frame["has_road"]) else NOBODY
        pass_award(state, state.road_holder, holder)
        state.road_holder = holder
        for seat, length in zip(state.seats, frame["road_lengths"], strict=True):
            seat.road_length = length or seat.road_length  # it has no lengths until after the setup
        own = state.seats[self.seat]
        ours = own.hand, own.cards, [size(seat.hand) for seat in state.seats], [s.points for s in state.seats]
        theirs = pile_of(frame["hand"]), pile_of(frame["cards"]), frame["hand_sizes"], frame["points"]
        if ours != theirs:
            raise RuntimeError(f"lost track of the game: {ours} against the referee's {theirs}")


@cache
def referee(python: Path) -> "subprocess.Popen[str]":
    """One for each worker. It ends when the worker does."""
    command = [python, Path(__file__).with_name("champion_referee.py")]
    environment = {**os.environ, "PYTHONHASHSEED": "0", "PYTHONSAFEPATH": "1", "OMP_NUM_THREADS": "1"}
    return subprocess.Popen(
        command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True, bufsize=1, env=environment
    )


def play(arguments: argparse.Namespace, seed: int) -> Message:
    process = referee(arguments.python)

    def ask(line: str | None) -> Message:
        assert process.stdin and process.stdout
        if line is not None:
            print(line, file=process.stdin)
        if not (answer := process.stdout.readline()):
            raise RuntimeError("the referee has ended: does that Python have Catanatron?")
        return dict(json.loads(answer))

    player = (
        choose_builtin(GAME, arguments.control).create()
        if arguments.control
        else Champion(arguments.budget, arguments.weights)
    )
    started = process_time()
    opening = ask(json.dumps({"players": arguments.players, "seed": seed}))
    follower = Follower(player, arguments.players, seed, opening)
    message = ask(None)
    while "result" not in message:
        message = ask(follower.reply(message))
    return {
        "seed": seed,
        **message["result"],
        "seconds": process_time() - started,
        "overruled": follower.overruled,
    }


def summary(games: list[Message]) -> str:
    wins = sum(game["won"] for game in games)
    rate = wilson(wins / len(games), len(games))
    return (
        f"won {wins} of {len(games)}: {rate.value:.1%} (95%: {rate.low:.1%} to {rate.high:.1%}); "
        f"{fmean(game['points'][game['seat']] for game in games):.2f} points; CPU seconds a game: "
        f"ours {fmean(game['seconds'] for game in games):.2f}, "
        f"each AB:2 {fmean(game['enemy_seconds'] for game in games):.2f}; "
        f"{sum(game['overruled'] for game in games)} choices overruled"
    )


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python -m bench.champion_vs_catanatron", description=__doc__)
    parser.add_argument("python", type=Path, help="a Python that has Catanatron")
    parser.add_argument("results", type=Path, help="a file with a line of JSON for each game")
    parser.add_argument("--players", type=int, choices=(2, 3, 4), default=4)
    parser.add_argument("--games", type=int, default=200)
    parser.add_argument("--first-seed", type=int, default=1_000_001)
    parser.add_argument("--control", metavar="@BOT", help="a built-in to play in place of @champion")
    parser.add_argument("--budget", type=int, default=BUDGET)
    parser.add_argument("--weights", type=Path, default=SHIPPED, help="a .safetensors file")
    parser.add_argument("--jobs", type=int, default=1)
    arguments = parser.parse_args()
    if min(arguments.games, arguments.first_seed, arguments.jobs) < 1:
        parser.error("--games, --first-seed and --jobs are at least 1")
    return arguments


def main() -> None:
    arguments = parse_arguments()
    weights = hashlib.sha256(arguments.weights.read_bytes()).hexdigest()[:12]
    match = {"players": arguments.players, "budget": arguments.budget, "weights": weights}
    match |= {"control": arguments.control} if arguments.control else {}
    seeds = range(arguments.first_seed, arguments.first_seed + arguments.games)
    with open(arguments.results, "a+", buffering=1) as file:
        file.seek(0)
        stored = [json.loads(line) for line in file if line.strip()]
        games = {game["seed"]: game for game in stored if game["match"] == match and game["seed"] in seeds}
        with multiprocessing.Pool(arguments.jobs) as pool:
            for game in pool.imap_unordered(partial(play, arguments), [s for s in seeds if s not in games]):
                games[game["seed"]] = game
                file.write(json.dumps({"match": match, **game}) + "\n")
    print(summary(list(games.values())))


if __name__ == "__main__":
    main()
