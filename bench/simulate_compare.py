"""The error rates of `arena compare`, and the games that it takes, on simulated matches.

The matches go through the comparison's own stopping rule, with its default bounds. The exit status is 1 if
an error rate that is promised to be 5% is more than three standard errors above it.
"""

import argparse
import math
import random
import sys
from collections import Counter
from collections.abc import Callable
from itertools import groupby
from statistics import NormalDist, fmean
from typing import NamedTuple

from msgspec import structs

from arena.games.interface import Fault
from arena.games.record import PlayerResult, Result
from arena.stats.sprt import NORMALISED_SCALE, Sprt
from arena.store.database import Entry, Store
from arena.tournament.evidence import NEW, OLD, Evidence, Measure
from arena.tournament.formats import share_beaten

SPRT = Sprt()
MAX_PAIRS = 1000
# The gain in score, in deviations of one game's margin, that is `elo1` normalised Elo.
AT_ELO1 = SPRT.elo1 / NORMALISED_SCALE
WINS_57_5 = NormalDist().inv_cdf(0.575)

Noise = Callable[[random.Random], float]


def normal(rng: random.Random) -> float:
    return rng.gauss()


def heavy(rng: random.Random) -> float:
    """Student's t with 3 degrees of freedom, scaled to a deviation of 1."""
    return rng.gauss() / math.sqrt(rng.gammavariate(1.5, 2))


def cauchy(rng: random.Random) -> float:
    return rng.gauss() / abs(rng.gauss())


def skewed(rng: random.Random) -> float:
    """Many small leads and a few large deficits, with a mean of 0 and a deviation of 1."""
    return 1 - rng.expovariate(1)


class Case(NamedTuple):
    """`wrong` is the verdict that is promised at most 5% of the time. A `field` has so many seats."""

    title: str
    by: Measure
    gain: float
    wrong: str | None
    noise: Noise = normal
    crashes: tuple[float, float] = (0, 0)
    field: int = 0


CASES = [
    Case("Equal bots", "wins", 0, "better"),
    Case("Equal bots", "score", 0, "better"),
    Case("Equal, heavy tails (t, 3)", "score", 0, "better", heavy),
    Case("Equal, no finite variance (Cauchy)", "score", 0, "better", cauchy),
    Case("Equal means, skewed (exponential)", "score", 0, None, skewed),
    Case("Equal, each crashes in 2% of games", "score", 0, "better", crashes=(0.02, 0.02)),
    Case("Equal but that OLD crashes in 5%", "score", 0, "better", crashes=(0, 0.05)),
    Case("A gain of elo1, but NEW crashes in 5%", "score", AT_ELO1, "better", crashes=(0.05, 0)),
    Case("Equal, against a field at 2 seats", "wins", 0, "better", field=2),
    Case("Equal, against a field at 4 seats", "wins", 0, "better", field=4),
    Case("Equal, against a field at 4 seats", "score", 0, "better", field=4),
    Case("A gain of elo1", "score", AT_ELO1, "not better"),
    Case("A gain of elo1, heavy tails (t, 3)", "score", AT_ELO1, "not better", heavy),
    Case("A gain of elo1, each crashes in 2%", "score", AT_ELO1, None, crashes=(0.02, 0.02)),
    Case("NEW wins 57.5%", "wins", WINS_57_5, "not better"),
    Case("NEW wins 57.5%", "score", WINS_57_5, "not better"),
]


def match(rng: random.Random, case: Case, lineup: tuple[int, ...], luck: float) -> Entry:
    """`luck` is what the seed gives the first seat."""
    tested = NEW if NEW in lineup else OLD
    scores = [case.gain * (id == NEW) + luck * (seat == 0) for seat, id in enumerate(lineup)]
    for seat, id in enumerate(lineup):
        scores[seat] += case.noise(rng) if id == tested or case.field else 0
    crashed = [id <= OLD and rng.random() < case.crashes[id] for id in lineup]
    scores = [-1000 if crash else score for crash, score in zip(crashed, scores, strict=True)]
    players = [
        PlayerResult(seat, "", "", 1 + sum(other > score for other in scores), score)
        for seat, score in enumerate(scores)
    ]
    for player, crash in zip(players, crashed, strict=True):
        player.fault = Fault("crash", 1, "") if crash else None
    return Entry(0, lineup, {}, Result("", 0, 1, None, players))


def simulate(rng: random.Random, case: Case) -> Evidence:
    evidence = Evidence(SPRT, case.by, bool(case.field))
    while evidence.pairs < MAX_PAIRS and not evidence.is_over():
        lineup = rng.sample([NEW, *range(2, case.field + 1)], case.field) if case.field else [NEW, OLD]
        mirror = [{NEW: OLD, OLD: NEW}.get(id, id) for id in lineup]
        luck = rng.gauss() / 4
        evidence.add([match(rng, case, tuple(each), luck) for each in (lineup, mirror)])
    return evidence


def resample(db: str, runs: int) -> None:
    """Comparisons that draw their pairs from those of a real one."""
    with Store(db) as store:
        entries = [structs.replace(entry, fingerprint=None) for entry in store]
    by_seed = [list(pair) for _, pair in groupby(entries, lambda entry: entry.result.seed)]
    pairs = [pair for pair in by_seed if len(pair) == 2]
    print(f"{len(pairs):,} pairs\n\n| By | NEW's share | Better | Mean matches |\n|---|--:|--:|--:|")
    for by in ("wins", "score"):
        rng, ends = random.Random(1), []
        for _ in range(runs):
            ends.append(evidence := Evidence(SPRT, by))
            while evidence.pairs < MAX_PAIRS and not evidence.is_over():
                evidence.add(rng.choice(pairs))
        share = fmean(share_beaten(e.result, e.lineup.index(NEW)) for e in entries if not e.unscored)
        better = fmean(each.verdict() == "better" for each in ends)
        print(f"| {by} | {share:.1%} | {better:.1%} | {2 * fmean(each.pairs for each in ends):.0f} |")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=300, help="comparisons for each row")
    parser.add_argument("--db", help="draw the pairs from this stored comparison instead")
    arguments = parser.parse_args()
    runs, failed = arguments.runs, False
    if arguments.db:
        resample(arguments.db, runs)
        return 0
    print("| Truth | By | Better | Not better | Withheld | Mean matches |\n|---|---|--:|--:|--:|--:|")
    for case in CASES:
        rng = random.Random(case.title)
        ends = [(each.verdict(), each.pairs) for each in (simulate(rng, case) for _ in range(runs))]
        verdicts: Counter[str | None] = Counter(verdict for verdict, _ in ends)
        shares = " | ".join(f"{verdicts[name] / runs:.1%}" for name in ("better", "not better", "withheld"))
        print(f"| {case.title} | {case.by} | {shares} | {2 * fmean(n for _, n in ends):.0f} |", flush=True)
        failed |= verdicts[case.wrong] / runs > 0.05 + 3 * math.sqrt(0.05 * 0.95 / runs)
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
