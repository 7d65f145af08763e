"""Is the new bot better than the old one? Pairs of games on one seed, until a sequential test is sure."""

from collections import Counter, deque
from collections.abc import Callable, Iterator
from itertools import combinations
from typing import Any, Literal

from msgspec import Struct

from arena.errors import UsageError
from arena.match.bots import BotLike, labels
from arena.match.config import MatchConfig
from arena.runner.settings import RunSettings
from arena.stats.repeats import Repeats
from arena.stats.sprt import Sprt, Strength, strength
from arena.store.database import Entry
from arena.tournament.run import Database, OnResult, Plan, Run, open_run

Verdict = Literal["better", "not better", "identical", "undecided", "withheld"]

NEW, OLD = 0, 1
MIN_PAIRS = 10
# After this many pairs that all had the same moves, or that in a row brought no new game, more will not help.
PATIENCE_PAIRS = 25
MAX_GAMES = 2000
DEFAULT_SPRT = Sprt()
EXIT_STATUSES: dict[Verdict, int] = {
    "better": 0,
    "not better": 3,
    "identical": 3,
    "undecided": 4,
    "withheld": 4,
}


class Side(Struct):
    """One of the two bots."""

    name: str
    faults: dict[str, int]


class Comparison(Struct):
    """The report of `compare`, from the new bot's side.

    `pairs` counts those of 0, 1/2, 1, 3/2 and 2 points, and `repeats` the matches that were the same game as
    an earlier one.
    """

    verdict: Verdict
    explanation: str
    new: Side
    old: Side
    wins: int
    draws: int
    losses: int
    pairs: list[int]
    repeats: int
    unscored_pairs: int
    strength: Strength
    llr: float
    sprt: Sprt
    seed: int
    db: str

    @property
    def exit_status(self) -> int:
        return EXIT_STATUSES[self.verdict]


class Evidence:
    """What the pairs so far show. With `play_on`, neither equal moves nor repeats end the test."""

    def __init__(self, sprt: Sprt, play_on: bool = False) -> None:
        self.sprt = sprt
        self.repeats = Repeats()
        self._play_on = play_on
        self._same_moves = True
        self._courses: set[object] = set()
        self._pairs_since_news = 0
        self.games = [0] * 3
        self.pairs = [0] * 5
        self.faultless_pairs = [0] * 5
        self.unscored_pairs = 0
        self.faults: tuple[Counter[str], Counter[str]] = Counter(), Counter()
        self.llr = 0.0

    def add(self, pair: list[Entry]) -> None:
        if any(entry.unscored for entry in pair):
            self.unscored_pairs += 1
            return
        half_points, faultless = 0, True
        for entry in pair:
            lead = 0
            for side, player in zip(entry.lineup, entry.result.players, strict=True):
                lead += player.rank if side == OLD else -player.rank
                if player.fault:
                    self.faults[side][player.fault.kind] += 1
                    faultless = False
            outcome = 1 + (lead > 0) - (lead < 0)
            self.games[outcome] += 1
            half_points += outcome
        self.pairs[half_points] += 1
        self.faultless_pairs[half_points] += faultless
        repeated = [self.repeats.add(entry.lineup, entry.fingerprint) for entry in pair]
        self._pairs_since_news = self._pairs_since_news + 1 if all(repeated) else 0
        self._same_moves = self._same_moves and self._went_alike(*pair)
        self.llr = self.sprt.llr(self.weighted(self.pairs))

    def _went_alike(self, game: Entry, mirror: Entry) -> bool:
        first, second = ((e.result.turns, *(p.score for p in e.result.players)) for e in (game, mirror))
        seen = game.fingerprint is not None and mirror.fingerprint is not None
        self._courses.add(game.result.seed if seen else first)
        return first == second and (not seen or game.fingerprint == mirror.fingerprint)

    @property
    def identical(self) -> bool:
        """Whether both made the same moves throughout. Where these were not seen, varied scores show it."""
        return self._same_moves and len(self._courses) >= MIN_PAIRS

    def weighted(self, pairs: list[int]) -> list[float]:
        return [count * self.repeats.weight for count in pairs]

    def is_over(self) -> bool:
        stuck = self._pairs_since_news >= PATIENCE_PAIRS and not self._play_on
        return stuck or self.verdict() != "undecided"

    def verdict(self) -> Verdict:
        # Whoever asks whether NEW is no worse may well expect the same moves.
        if self.identical and sum(self.pairs) >= PATIENCE_PAIRS and self.sprt.elo1 > 0 and not self._play_on:
            return "identical"
        if self._pairs_since_news >= PATIENCE_PAIRS and not any(self.faultless_pairs):
            return "withheld"
        if sum(self.weighted(self.pairs)) < MIN_PAIRS - 1e-9 or self.sprt.lower < self.llr < self.sprt.upper:
            return "undecided"
        # Faults decide it where the pairs without one do not get even halfway.
        bound = self.sprt.upper if self.llr > 0 else self.sprt.lower
        if self.sprt.llr(self.weighted(self.faultless_pairs)) / bound < 0.5:
            return "withheld"
        return "better" if self.llr > 0 else "not better"

    def explain(self, new: str, old: str) -> str:
        alike = f"{new} and {old} made the same moves in all {sum(self.pairs)} pairs."
        if self.verdict() == "identical":
            return f"{alike} Is {new} rebuilt? If its change seldom matters, add --play-on."
        return self._explain_verdict(new, old) + (f" {alike}" if self.identical else "")

    def _explain_verdict(self, new: str, old: str) -> str:
        games, verdict = sum(self.games), self.verdict()
        if verdict == "withheld":
            culprits = " and ".join(
                name for name, faults in zip((new, old), self.faults, strict=True) if faults
            )
            return f"No verdict: faults decide this result. Mend those of {culprits}, and compare again."
        if verdict == "undecided" and self.repeats.weight <= 0.5:
            return (
                f"Undecided: the {games} matches held only {games - self.repeats.count} distinct games, "
                "and a repeat is no evidence. Give the bots or the game some chance."
            )
        if verdict == "undecided":
            amount = "far too few" if sum(self.pairs) < MIN_PAIRS else "too few"
            return f"Undecided: {games} games are {amount} to tell whether {new} is better than {old}."
        superiority = strength(self.weighted(self.pairs)).superiority
        if verdict == "better":
            return f"{new} is {'better' if self.sprt.elo0 >= 0 else 'no worse'} than {old}."
        if superiority < 0.025:
            return f"{new} is not better than {old}: it is worse."
        scale = "normalised Elo" if self.sprt.model == "normalised" else "Elo"
        return f"{new} is not better than {old}: any gain is under {self.sprt.elo1:g} {scale}."


def compare(
    new: BotLike,
    old: BotLike,
    game: str | None = None,
    *,
    seats: int = 2,
    games: int = MAX_GAMES,
    sprt: Sprt = DEFAULT_SPRT,
    play_on: bool = False,
    db: Database = None,
    on_result: OnResult = None,
    on_llr: Callable[[float], None] = lambda llr: None,
    **keywords: Any,
) -> Comparison:
    """Play up to `games` matches, or resume the comparison in `db`. Each bot takes half of the seats.

    `on_result` gets every match that counts, in order, those from before a resume too, and `on_llr` the
    test's ratio after each pair. The other keywords are those of `RunSettings`, and game options.
    """
    if seats < 2 or seats % 2:
        raise UsageError(f"each bot takes half of the seats, so their number must be even, not {seats}")
    if games < 2:
        raise UsageError("games are played in pairs, so there must be at least 2")
    settings, evidence = RunSettings.of(game, keywords, [new, old]), Evidence(sprt, play_on)
    terms = {name: getattr(sprt, name) for name in sprt.__struct_fields__}
    plan = Plan(
        kind="compare",
        bots=[new, old],
        seats=seats,
        configs=[settings.config],
        most_matches=games - games % 2,
        terms=terms,
        lengths={"games": games},
    )
    with open_run(plan, settings, db) as run:
        for pair in _pairs(run, seats, settings.config, games // 2):
            evidence.add(pair)
            on_llr(evidence.llr)
            if on_result:
                for entry in pair:
                    on_result(entry)
            if evidence.is_over():
                break
    names = labels([new, old])
    losses, draws, wins = evidence.games
    return Comparison(
        verdict=evidence.verdict(),
        explanation=evidence.explain(*names),
        new=Side(names[NEW], dict(evidence.faults[NEW])),
        old=Side(names[OLD], dict(evidence.faults[OLD])),
        wins=wins,
        draws=draws,
        losses=losses,
        pairs=evidence.pairs,
        repeats=evidence.repeats.count,
        unscored_pairs=evidence.unscored_pairs,
        strength=strength(evidence.weighted(evidence.pairs)),
        llr=evidence.llr,
        sprt=sprt,
        seed=run.seed,
        db=str(run.store.path),
    )


def _pairs(run: Run, seats: int, config: MatchConfig, most: int) -> Iterator[list[Entry]]:
    """A seating and its mirror image. The seatings come round in turn."""
    partners = list(combinations(range(1, seats), seats // 2 - 1))
    asked: deque[range] = deque()
    for _ in range(most):
        while run.samples < most and 2 * len(asked) < run.window:
            own = (0, *partners[run.samples % len(partners)])
            lineup = tuple(NEW if seat in own else OLD for seat in range(seats))
            asked.append(run.play([lineup, tuple(OLD - side for side in lineup)], config))
        yield run.results(asked.popleft())
