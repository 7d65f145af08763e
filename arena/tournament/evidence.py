"""What the pairs of games in a comparison show so far, and when that is enough to stop."""

from collections import Counter
from collections.abc import Collection
from statistics import fmean
from typing import Literal

from arena.errors import UsageError
from arena.games.record import PlayerResult
from arena.stats.intervals import Estimate
from arena.stats.repeats import Repeats
from arena.stats.sprt import Margins, Sprt, Strength, strength
from arena.store.database import Entry
from arena.store.record_budget import WORST_LOSSES
from arena.tournament.formats import share_beaten

Verdict = Literal["better", "not better", "identical", "undecided", "withheld"]
Measure = Literal["wins", "score"]

NEW, OLD = 0, 1
MIN_PAIRS = 10
# After this many pairs that all had the same moves, or that in a row brought no new game, more will not help.
PATIENCE_PAIRS = 25
HISTORY_POINTS = 200


def measure_named(text: str) -> Measure:
    match text.strip().lower():
        case "wins":
            return "wins"
        case "score":
            return "score"
    raise UsageError(f"bots are judged by wins or by score, not by {text!r}")


def score_lead(entry: Entry, id: int) -> float:
    """How far a bot's score lay above the mean of the others. Faulty ones count only if all are."""
    own, others = _sides(entry, id)
    sound = [player for player in others if not player.fault] or others
    return fmean(player.score for player in own) - fmean(player.score for player in sound)


def _sides(entry: Entry, id: int) -> tuple[list[PlayerResult], list[PlayerResult]]:
    players = entry.result.players
    return [p for p in players if entry.lineup[p.seat] == id], [
        p for p in players if entry.lineup[p.seat] != id
    ]


def _sign(number: float) -> int:
    return (number > 0) - (number < 0)


class _Pairs:
    """Some pairs, in both forms that a test may want: counted by points, and as margins."""

    def __init__(self) -> None:
        self.by_points = [0] * 5
        self.margins = Margins()


class Evidence:
    """Takes the pairs in order. Both games of a pair have one seed, with NEW and OLD in each other's seats.

    Against a `field`, the first game has NEW and the second OLD. With `play_on`, neither identical moves nor
    repeats end the test.
    """

    def __init__(self, sprt: Sprt, by: Measure = "wins", field: bool = False, play_on: bool = False) -> None:
        self.sprt, self.by, self.field = sprt, by, field
        self._by_points = by == "wins" and not field
        if sprt.model == "logistic" and not self._by_points:
            raise UsageError("logistic Elo is for wins, head to head: leave out --model")
        self.outcomes = [0] * 3
        """NEW's losses, draws and wins. Against a field: its pairs placed worse, level or better."""
        self.pairs = self.unscored_pairs = 0
        self.faults: tuple[Counter[str], Counter[str]] = Counter(), Counter()
        self.repeats = Repeats()
        self.llr = 0.0
        self.history: list[tuple[int, float]] = []
        """The ratio after so many matches, at ever wider steps."""
        self.worst_losses: list[tuple[float, int, int]] = []
        """The margin, the match's number and NEW's seat."""
        self._all, self._faultless = _Pairs(), _Pairs()
        self._play_on = play_on
        self._same_moves = True
        self._courses: set[object] = set()
        self._pairs_since_news = 0
        self._history_step = 1

    @property
    def points(self) -> list[int]:
        """Head to head, how many pairs gave NEW 0, 1/2, 1, 3/2 and 2 points."""
        return self._all.by_points

    def add(self, pair: list[Entry]) -> None:
        if any(entry.unscored for entry in pair):
            self.unscored_pairs += 1
            return
        self.pairs += 1
        faults = self._count_faults(pair)
        half_points, margin = self._against_field(*pair) if self.field else self._head_to_head(pair)
        for pairs in (self._all,) if any(faults) else (self._all, self._faultless):
            pairs.by_points[half_points] += not self.field
            if self.by == "wins" or not any(faults):
                pairs.margins.add(margin)
            elif faults[NEW] == faults[OLD]:
                pairs.margins.add(0)
            else:
                pairs.margins.add_forfeit(won=faults[NEW] < faults[OLD])
        repeated = [self.repeats.add(entry.lineup, entry.fingerprint) for entry in pair]
        self._pairs_since_news = self._pairs_since_news + 1 if all(repeated) else 0
        self._same_moves = self._same_moves and self._went_alike(*pair)
        self.llr = self._llr_of(self._all)
        self._note_history()

    def _count_faults(self, pair: list[Entry]) -> list[int]:
        counts = [0, 0]
        for entry in pair:
            for id, player in zip(entry.lineup, entry.result.players, strict=True):
                if player.fault and id in (NEW, OLD):
                    self.faults[id][player.fault.kind] += 1
                    counts[id] += 1
        return counts

    def _head_to_head(self, pair: list[Entry]) -> tuple[int, float]:
        """NEW's half points, and its mean lead in score. The side with the lower sum of ranks wins a game."""
        half_points, leads = 0, []
        for entry in pair:
            own, others = _sides(entry, NEW)
            outcome = 1 + _sign(sum(player.rank for player in others) - sum(player.rank for player in own))
            leads.append(score_lead(entry, NEW))
            self._count(outcome, leads[-1], entry)
            half_points += outcome
        return half_points, fmean(leads)

    def _against_field(self, new: Entry, old: Entry) -> tuple[int, float]:
        seat = new.lineup.index(NEW)
        gain = share_beaten(new.result, seat) - share_beaten(old.result, seat)
        lead = score_lead(new, NEW) - score_lead(old, OLD)
        self._count(1 + _sign(gain), lead, new)
        return 0, gain if self.by == "wins" else lead

    def _count(self, outcome: int, lead: float, entry: Entry) -> None:
        self.outcomes[outcome] += 1
        seat = max(_sides(entry, NEW)[0], key=lambda player: player.rank)
        if outcome == 0 and seat.rank > 1:
            self.worst_losses = sorted([*self.worst_losses, (lead, entry.number, seat.seat)])[:WORST_LOSSES]

    def _went_alike(self, game: Entry, mirror: Entry) -> bool:
        first, second = ((e.result.turns, *(p.score for p in e.result.players)) for e in (game, mirror))
        seen = game.fingerprint is not None and mirror.fingerprint is not None
        self._courses.add(game.number if seen else first)
        return first == second and (not seen or game.fingerprint == mirror.fingerprint)

    def _note_history(self) -> None:
        if self.pairs % self._history_step == 0:
            self.history.append((2 * self.pairs, self.llr))
        if len(self.history) == HISTORY_POINTS:
            self.history, self._history_step = self.history[1::2], 2 * self._history_step

    def _llr_of(self, pairs: _Pairs) -> float:
        if self._by_points:
            return self.sprt.llr([count * self.repeats.weight for count in pairs.by_points])
        return self.sprt.llr_of_margins(pairs.margins) * self.repeats.weight

    def figures(self) -> tuple[Strength, Estimate]:
        """NEW's strength by the chosen measure, and its mean margin. Elo is from wins head to head."""
        weight = self.repeats.weight
        margin, normalised, superiority = self._all.margins.summary(weight)
        if self.by == "score":
            margin = self._faultless.margins.summary(weight)[0]
        by_points = strength([count * weight for count in self.points])
        if self._by_points:
            return by_points, margin
        score = (self.outcomes[2] + self.outcomes[1] / 2) / sum(self.outcomes) if self.pairs else 0.5
        return Strength(score, by_points.elo, normalised, superiority), margin

    @property
    def identical(self) -> bool:
        """Whether both made the same moves throughout. Where these were not seen, varied scores show it."""
        return self._same_moves and len(self._courses) >= MIN_PAIRS

    def is_over(self) -> bool:
        stuck = self._pairs_since_news >= PATIENCE_PAIRS and not self._play_on
        return stuck or self.verdict() != "undecided"

    def verdict(self) -> Verdict:
        # Whoever asks whether NEW is no worse may well expect the same moves.
        if self.identical and self.pairs >= PATIENCE_PAIRS and self.sprt.elo1 > 0 and not self._play_on:
            return "identical"
        if self._pairs_since_news >= PATIENCE_PAIRS and not self._faultless.margins.count:
            return "withheld"
        if (
            2 * self.pairs - self.repeats.count < 2 * MIN_PAIRS
            or self.sprt.lower < self.llr < self.sprt.upper
        ):
            return "undecided"
        # Faults decide it where the pairs without one do not get even halfway.
        if self._llr_of(self._faultless) / (self.sprt.upper if self.llr > 0 else self.sprt.lower) < 0.5:
            return "withheld"
        return "better" if self.llr > 0 else "not better"

    def question(self, new: str, old: str, field: Collection[str]) -> str:
        if field:
            measure = "finish higher" if self.by == "wins" else "lead by more in score"
            return f"Against {', '.join(field)}, does {new} {measure} than {old}?"
        return f"Does {new} {'win more games than' if self.by == 'wins' else 'outscore'} {old}?"

    def explain(self, new: str, old: str) -> str:
        alike = f"{new} and {old} made the same moves in all {self.pairs} pairs."
        if self.verdict() == "identical":
            return f"{alike} Is {new} rebuilt? If its change seldom matters, add --play-on."
        return self._explain_verdict(new, old) + (f" {alike}" if self.identical else "")

    def _explain_verdict(self, new: str, old: str) -> str:
        games, verdict = 2 * self.pairs, self.verdict()
        than = f"than {old}{' by score' * (self.by == 'score')}{' against this field' * self.field}"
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
            amount = "far too few" if self.pairs < MIN_PAIRS else "too few"
            return f"Undecided: {games} games are {amount} to tell whether {new} is better {than}."
        if verdict == "better":
            return f"{new} is {'better' if self.sprt.elo0 >= 0 else 'no worse'} {than}."
        if self.figures()[0].superiority < 0.025:
            return f"{new} is not better {than}: it is worse."
        scale = "normalised Elo" if self.sprt.model == "normalised" else "Elo"
        return f"{new} is not better {than}: any gain is under {self.sprt.elo1:g} {scale}."
