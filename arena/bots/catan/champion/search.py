# compiled: catan
"""Choosing a plan without seeing the hidden cards.

The plans are valued in several guesses at those cards. The few that come close to the best then race: each
is played on for four turns in the same guesses and with the same dice, until the others fall behind.
"""

import math
from typing import Final, final

from librt.random import Random
from librt.vecs import append, vec
from mypy_extensions import i64

from arena.bots.catan.champion.lockstep import Lockstep, LockstepGame
from arena.bots.catan.champion.plans import TurnPlanner
from arena.games.catan.engine.codes import BUY_DEV, END_TURN, MONOPOLY, ROBBER, kind_of
from arena.games.catan.engine.legal import Moves, list_legal
from arena.games.catan.engine.rules import BY_CHANCE, apply, card_played_by, dice_for
from arena.games.catan.engine.state import PLAYING, SETUP_SETTLEMENT
from arena.games.catan.library.game import View

_SEEDS: Final = 1 << 61
# A budget below this is too small for a race to tell anything.
_LEAST_RACE: Final = 2000
# A starting settlement matters more than any later choice, and has more close rivals.
_OPENING_BUDGETS: Final = 6
_OPENING_WIDTHS: Final = 3
# Who races: so many plans, within so much of the best in log odds.
_RUNNERS: Final = 6
_MARGIN: Final = 0.25
# The network's own opinion of a plan counts as much as so many rollouts.
_PRIOR_SAMPLES: Final = 7.0
# Longer rollouts cost more noise than they bring news.
_TURNS: Final = 4
# The standard errors by which a plan must trail to drop out.
_SIGMAS: Final = 1.7
# The error put into the placements of a rollout, which would else be the same in every sample.
_SETUP_NOISE: Final = 0.2

SAMPLES_A_HEAT: Final = 6
# The 36 rolls. Rollouts run in heats of six samples. In each turn, a heat has one roll from every group, and
# six heats have them all.
_GROUPS: Final = (
    (7, 7, 7, 7, 7, 7),
    (6, 6, 6, 6, 6, 2),
    (8, 8, 8, 8, 8, 12),
    (5, 5, 5, 5, 3, 3),
    (9, 9, 9, 9, 11, 11),
    (4, 4, 4, 10, 10, 10),
)


@final
class Candidate:
    """A plan, up to the first move that shows something hidden. `samples` are its rollouts' results."""

    def __init__(self, codes: list[int]) -> None:
        self.codes = codes
        self.total = 0.0
        self.worlds = 0.0
        self.samples = vec[float]()

    def prior(self) -> float:
        return self.total / self.worlds

    def estimate(self) -> float:
        total = _PRIOR_SAMPLES * self.prior()
        for sample in self.samples:
            total += sample
        return total / (_PRIOR_SAMPLES + float(len(self.samples)))

    def trails(self, leader: "Candidate") -> bool:
        """Whether the gap is too wide to be luck. Both have run in the same heats."""
        gaps, squares, samples = 0.0, 0.0, float(len(self.samples))
        for index in range(len(self.samples)):
            gap = leader.samples[index] - self.samples[index]
            gaps += gap
            squares += gap * gap
        error = math.sqrt(max(squares - gaps * gaps / samples, 0.0)) / (samples - 1.0)
        return leader.estimate() - self.estimate() >= _SIGMAS * error


@final
class Search:
    """The search for one plan. `budget` is about how many positions it may value."""

    def __init__(self, view: View, planner: TurnPlanner, budget: i64) -> None:
        self._view = view
        self._planner = planner
        self._world = view.deal()
        self._dice: list[list[int]] = []
        self._opening = self._world.phase == SETUP_SETTLEMENT
        self._budget = budget * _OPENING_BUDGETS if self._opening else budget

    def best_plan(self) -> list[int]:
        runners = self._close_candidates()
        if len(runners) > 1 and self._budget >= _LEAST_RACE:
            runners = self._race(runners)
        return runners[0].codes

    def _close_candidates(self) -> list[Candidate]:
        """The best first."""
        ranked = sorted(self._candidates(), key=Candidate.prior, reverse=True)
        best = ranked[0].prior()
        width: i64 = _OPENING_WIDTHS if self._opening else 1
        least = best - float(width) * _MARGIN * best * (1.0 - best)
        close = ranked[:1] + [each for each in ranked[1 : width * _RUNNERS] if each.prior() > least]
        for candidate in close:
            self._end_turn_after(candidate)
        return close

    def _candidates(self) -> list[Candidate]:
        planner, world = self._planner, self._world
        found: dict[tuple[int, ...], Candidate] = {}
        worlds: i64 = 1 if self._opening else max(i64(1), min(self._budget // 2000, i64(8)))
        for _ in range(worlds):
            planner.clear()
            planner.search(world, max(i64(100), min(self._budget // 40, i64(2000))))
            planner.evaluator.weigh()
            values: dict[tuple[int, ...], float] = {}
            for plan in range(planner.count):
                codes = planner.codes(plan)
                key = tuple(codes[:1] if codes and kind_of(codes[0]) == MONOPOLY else codes)
                values[key] = max(values.get(key, 0.0), planner.value(plan, self._view.seat))
            for key, value in values.items():
                if key not in found:
                    found[key] = Candidate(list(key))
                found[key].total += value
                found[key].worlds += 1.0
            self._view.deal_into(world)
        return list(found.values())

    def _end_turn_after(self, candidate: Candidate) -> None:
        """Unless the plan shows something new, or leaves a card to play."""
        if not candidate.codes:
            candidate.codes.append(END_TURN)
            return
        state, moves = self._world.copy(), Moves()
        for code in candidate.codes:
            if kind_of(code) in (BUY_DEV, ROBBER, MONOPOLY):
                return
            apply(state, code, BY_CHANCE)
        if state.phase == PLAYING:
            list_legal(state, moves)
            if all(card_played_by(moves.codes[index]) < 0 for index in range(moves.count)):
                candidate.codes.append(END_TURN)

    def _race(self, runners: list[Candidate]) -> list[Candidate]:
        evaluator, starters = self._planner.evaluator, len(runners)
        end = evaluator.work + self._budget
        while len(runners) > 1 and evaluator.work < end:
            self._heat(runners)
            runners.sort(key=Candidate.estimate, reverse=True)
            places = 2 + (starters - 2) * max(end - evaluator.work, i64(0)) // self._budget
            runners = runners[:1] + [each for each in runners[1 : places + 1] if not each.trails(runners[0])]
        return runners

    def _heat(self, runners: list[Candidate]) -> None:
        view, planner, players = self._view, self._planner, self._world.rules.players
        games = self._start(runners)
        Lockstep(planner, _SETUP_NOISE, view.rng).play(games, 2 * players)
        Lockstep(planner, 0.0, view.rng).play(games, max(self._world.turn, 2 * players) + _TURNS)
        for game in games:
            planner.evaluator.add(game.state)
        planner.evaluator.weigh()
        for index in range(len(games)):
            runner = runners[index % len(runners)]
            runner.samples = append(
                runner.samples, planner.evaluator.chance(index, view.seat) - games[index].luck
            )

    def _start(self, runners: list[Candidate]) -> vec[LockstepGame]:
        """A game after each runner's plan, for each sample of a heat."""
        view, world, planner = self._view, self._world, self._planner
        if not self._dice:
            self._dice = fair_dice(_TURNS + 1, view.rng)
        planner.clear()
        games = vec[LockstepGame]()
        for _ in range(SAMPLES_A_HEAT):
            view.deal_into(world)
            dice, cards = vec[i64](self._dice.pop()), view.rng.randrange(_SEEDS)
            for runner in runners:
                state = world.copy()
                state.card_rng = Random(cards)
                planner.add_line(state, runner.codes)
                games = append(games, LockstepGame(state, view.seat, dice))
        planner.evaluator.weigh()
        for plan in range(len(games)):
            games[plan].follow(planner, plan)
        return games


def fair_dice(turns: int, rng: Random) -> list[list[int]]:
    """The rolls of each of 36 samples. Any one sample's are independent, with the true odds.

    Together they are fair over few samples, which takes much of the noise out of their mean.
    """
    samples: list[list[int]] = [[] for _ in range(36)]
    for _ in range(turns):
        groups = [_shuffled(list(group), rng) for group in _GROUPS]
        for heat in range(6):
            for index, total in enumerate(_shuffled([group[heat] for group in groups], rng)):
                samples[SAMPLES_A_HEAT * heat + index].append(dice_for(total))
    return samples


def _shuffled(totals: list[int], rng: Random) -> list[int]:
    return [total for _, total in sorted([(rng.random(), total) for total in totals])]
