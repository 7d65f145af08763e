"""Is the new bot better than the old one? Pairs of games on one seed, until a sequential test is sure."""

import random
import time
from collections import deque
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import combinations
from typing import Any

import msgspec
from msgspec import Struct

from arena.errors import UsageError
from arena.games.seeds import derive_seed
from arena.match.bots import BotLike, specs_of
from arena.match.config import MatchConfig
from arena.stats.intervals import Estimate
from arena.stats.sprt import Sprt, Strength
from arena.store.database import Entry, Store
from arena.store.selection import Selection
from arena.tournament.bot_report import Loss, MetricMeans, loss_in, metric_means, slowest_turns
from arena.tournament.evidence import NEW, OLD, Evidence, Measure, Verdict, measure_named
from arena.tournament.run import Database, OnResult, Run, RunPlan, open_run, settings_for
from arena.tournament.seating import Seats, table_sizes
from arena.tournament.summary import SlowTurn

MAX_GAMES = 2000
DEFAULT_SPRT = Sprt()
EXIT_STATUSES = {"better": 0, "not better": 3, "identical": 3, "undecided": 4, "withheld": 4}
# How often the report so far is stored, for whoever is watching the database.
REPORT_SECONDS = 0.5


class Side(Struct):
    """One of the two bots."""

    name: str
    faults: dict[str, int]
    slowest_turn: SlowTurn | None = None
    metrics: dict[str, MetricMeans] = {}


class Comparison(Struct):
    """The report of `compare`, from the new bot's side.

    wins, draws, losses:  its games; against a field, the pairs in which it placed better, level or worse.
    pairs:                head to head, how many gave it 0, 1/2, 1, 3/2 and 2 points.
    repeats:              the matches that were the same game as an earlier one.
    margin:               its mean lead in score; by wins against a field, its gain in the share of it beaten.
    llr_history:          the test's ratio after so many matches.
    """

    verdict: Verdict
    question: str
    explanation: str
    by: Measure
    new: Side
    old: Side
    against: list[str]
    matches: int
    wins: int
    draws: int
    losses: int
    pairs: list[int]
    repeats: int
    unscored_pairs: int
    strength: Strength
    margin: Estimate
    worst_losses: list[Loss]
    llr: float
    llr_history: list[tuple[int, float]]
    sprt: Sprt
    seed: int
    db: str

    @property
    def exit_status(self) -> int:
        return EXIT_STATUSES[self.verdict]


def compare(
    new: BotLike,
    old: BotLike,
    game: str | None = None,
    *,
    against: Sequence[BotLike] = (),
    by: str = "wins",
    seats: Seats = 2,
    option_sets: Sequence[Mapping[str, Any]] = (),
    games: int = MAX_GAMES,
    sprt: Sprt = DEFAULT_SPRT,
    play_on: bool = False,
    db: Database = None,
    on_result: OnResult = None,
    on_llr: Callable[[float], None] = lambda llr: None,
    **keywords: Any,
) -> Comparison:
    """Play up to `games` matches, or resume the comparison in `db`. `by` is "wins" or "score".

    Each bot takes half of the seats, or in turn one seat among the bots that it plays `against`.
    `on_result` gets every match that counts, in order, those from before a resume too, and `on_llr` the
    test's ratio after each pair. The other keywords are those of `RunSettings`, and game options.
    """
    field, sizes = specs_of(against), table_sizes(seats)
    if not field and (odd := [size for size in sizes if size % 2]):
        raise UsageError(f"each bot takes half of the seats, so their number must be even, not {odd[0]}")
    if games < 2:
        raise UsageError("games are played in pairs, so there must be at least 2")
    bots, evidence = [new, old, *field], Evidence(sprt, measure_named(by), bool(field), play_on)
    settings = settings_for(db, game, keywords, bots)
    plan = RunPlan(
        kind="compare",
        bots=bots,
        seats=sizes,
        configs=settings.configs(sizes, option_sets),
        most_matches=games - games % 2,
        terms=msgspec.structs.asdict(sprt) | {"by": evidence.by},
        lengths={"games": games},
    )
    with open_run(plan, settings, db) as run:
        stored_at = 0.0
        try:
            for pair in _pairs(run, len(field), sizes, plan.configs, games // 2):
                evidence.add(pair)
                on_llr(evidence.llr)
                if on_result:
                    for entry in pair:
                        on_result(entry)
                if evidence.is_over():
                    break
                if time.monotonic() > stored_at + REPORT_SECONDS:
                    _store_report(run.store, evidence)
                    stored_at = time.monotonic()
        except KeyboardInterrupt:
            _store_report(run.store, evidence)
            raise
        _store_report(run.store, evidence)
        return stored_comparison(run.store)


def _pairs(
    run: Run, opponents: int, sizes: Sequence[int], configs: Sequence[MatchConfig], most: int
) -> Iterator[list[Entry]]:
    """A seating, and the same with NEW and OLD exchanged. Table sizes and option sets come round in turn."""
    asked: deque[range] = deque()
    for _ in range(most):
        while run.samples < most and 2 * len(asked) < run.window:
            turn, size = divmod(run.samples, len(sizes))
            turn, config = divmod(turn, len(configs))
            if opponents:
                rng = random.Random(derive_seed(run.seed, f"field {run.samples}"))
                lineup = _among_field(rng, opponents, sizes[size])
            else:
                lineup = _half_each(turn, sizes[size])
            mirror = tuple({NEW: OLD, OLD: NEW}.get(id, id) for id in lineup)
            asked.append(run.play([lineup, mirror], configs[config]))
        yield run.results(asked.popleft())


def _half_each(turn: int, seats: int) -> tuple[int, ...]:
    partners = list(combinations(range(1, seats), seats // 2 - 1))
    own = (0, *partners[turn % len(partners)])
    return tuple(NEW if seat in own else OLD for seat in range(seats))


def _among_field(rng: random.Random, opponents: int, seats: int) -> tuple[int, ...]:
    """The field's ids follow OLD's. One of them sits twice only where there are too few."""
    order = rng.sample(range(OLD + 1, OLD + 1 + opponents), opponents)
    return tuple(rng.sample([NEW, *(order[seat % opponents] for seat in range(seats - 1))], seats))


def _store_report(store: Store, evidence: Evidence) -> None:
    store.put_settings(report=msgspec.to_builtins(_report(store, evidence)))


def _report(store: Store, evidence: Evidence) -> Comparison:
    """Without what takes reading every match again."""
    names = {version.id: version.name for version in store.entrants()}
    new, old, *field = names.values()
    (losses, draws, wins), (strength, margin) = evidence.outcomes, evidence.figures()
    return Comparison(
        verdict=evidence.verdict(),
        question=evidence.question(new, old, field),
        explanation=evidence.explain(new, old),
        by=evidence.by,
        new=Side(new, dict(evidence.faults[NEW])),
        old=Side(old, dict(evidence.faults[OLD])),
        against=field,
        matches=2 * evidence.pairs,
        wins=wins,
        draws=draws,
        losses=losses,
        pairs=evidence.points,
        repeats=evidence.repeats.count,
        unscored_pairs=evidence.unscored_pairs,
        strength=strength,
        margin=margin,
        worst_losses=[loss_in(store, number, seat, names) for _, number, seat in evidence.worst_losses],
        llr=evidence.llr,
        llr_history=list({**dict(evidence.history), 2 * evidence.pairs: evidence.llr}.items()),
        sprt=evidence.sprt,
        seed=store.settings()["seed"],
        db=str(store.path),
    )


def stored_comparison(store: Store) -> Comparison:
    """The report on the comparison in a database, which may still be running."""
    settings = store.settings()
    if "report" in settings:
        found = msgspec.convert(settings["report"], Comparison)
    else:
        found = _report(store, _retrace(store, settings))
    # Paths are relative to where the database was opened.
    names = {version.id: version.name for version in store.entrants()}
    found.worst_losses = [loss_in(store, loss.match, loss.seat, names) for loss in found.worst_losses]
    found.db = str(store.path)
    for id, side in ((NEW, found.new), (OLD, found.old)):
        counted = Selection(range(found.matches + 2 * found.unscored_pairs), bot=id)
        side.slowest_turn = next(iter(slowest_turns(store, counted, 1)), None)
        side.metrics = metric_means(store, counted)
    return found


def _retrace(store: Store, settings: dict[str, Any]) -> Evidence:
    """For a database of format 1, and for one whose first pair is not over."""
    sprt = Sprt(*(settings[name] for name in Sprt.__struct_fields__))
    evidence, entries = (
        Evidence(sprt, settings.get("by", "wins"), settings["number of bots"] > 2),
        iter(store),
    )
    for number, pair in enumerate(zip(entries, entries, strict=False)):
        if pair[1].number != 2 * number + 1 or evidence.is_over():
            break
        evidence.add(list(pair))
    return evidence
