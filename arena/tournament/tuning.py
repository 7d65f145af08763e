"""Which parameters? A search over many short trials, and a check of its answer on fresh seeds.

The answer is fitted to the search's results, so only the check's figure is fair to quote.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import groupby
from statistics import fmean
from typing import Any

import msgspec
from msgspec import Struct, structs

from arena.errors import UsageError
from arena.games.seeds import derive_seed
from arena.match.bots import BotLike, BotSpec
from arena.match.config import MatchConfig
from arena.stats.blas import one_thread
from arena.stats.intervals import Estimate, SeedMean
from arena.stats.optimiser import Optimiser
from arena.stats.repeats import Repeats
from arena.store.database import Entry, Store
from arena.store.selection import ALL, Selection
from arena.tournament.evidence import Measure, measure_named, score_lead
from arena.tournament.formats import share_beaten
from arena.tournament.parameters import Space, Values, check_placeholders, fill
from arena.tournament.run import Database, OnResult, Run, RunPlan, open_run, settings_for, stored_settings
from arena.tournament.seating import rotations

GAMES_A_TRIAL = 4
LEAST_TRIALS, TRIALS_A_PARAMETER = 200, 20
# A tuning that release 0.1.0 began ends as it would have then: in a play-off among its best trials.
FINALISTS, PLAY_OFF_FACTOR = 4, 2


class Trial(Struct):
    """One choice of values, and how it did.

    id:       of its entrant in the database.
    share:    of the opponents beaten, a tie counting half.
    margin:   how far its score lay above the mean of theirs.
    lead:     that margin as a part of the scores, from -1 to 1.
    repeats:  the matches that were the same game as an earlier one.
    """

    id: int
    values: Values
    command: str
    matches: int
    repeats: int
    share: Estimate
    score: Estimate
    margin: Estimate
    lead: float
    faults: dict[str, int]

    @property
    def merit(self) -> float:
        """The lead tells apart trials that won, or lost, every game."""
        return self.share.value + self.lead / 100


class Tuning(Struct):
    """The report of `tune`. `best` has the matches that confirmed the answer, and is None until there is one.

    `parameters` has each one's range as it was given. `trials` is in the order of the search.
    """

    best: Trial | None
    by: Measure
    parameters: dict[str, str]
    trials: list[Trial]
    seed: int
    db: str


def tune(
    template: str | BotSpec,
    opponents: Sequence[BotLike],
    game: str | None = None,
    *,
    parameters: Mapping[str, str],
    by: str = "wins",
    seats: int = 2,
    option_sets: Sequence[Mapping[str, Any]] = (),
    trials: int | None = None,
    games: int | None = None,
    confirm: int = 200,
    db: Database = None,
    on_result: OnResult = None,
    **keywords: Any,
) -> Tuning:
    """Search for the values of the `{name}`s in `template`, or resume the search in `db`.

    `by` is "wins" or "score". `games` is for each trial, and `confirm` for the answer. `on_result` gets every
    match in order, those from before a resume too. The other keywords are those of `RunSettings`, and game
    options.
    """
    if isinstance(opponents, str) or not opponents:
        raise UsageError("give a list of opponents after the command to tune")
    template, space, stored = BotSpec.of(template), Space(parameters), stored_settings(db)
    check_placeholders(template, set(parameters))
    if trials is None:
        trials = stored.get("trials", max(LEAST_TRIALS, TRIALS_A_PARAMETER * len(parameters)))
    games = stored.get("games", GAMES_A_TRIAL) if games is None else games
    if min(trials, games, confirm) < 1 or seats < 2:
        raise UsageError("trials, games and confirming games must be at least 1, and seats at least 2")
    settings = settings_for(db, game, keywords, [template, *opponents])
    seeds, confirming_seeds = math.ceil(games / seats), math.ceil(confirm / seats)
    has_play_off = bool(stored) and stored.get("play-off", True)
    play_off = min(trials, FINALISTS) * PLAY_OFF_FACTOR * has_play_off
    plan = RunPlan(
        kind="tune",
        bots=[_candidate(template, space.middle(), "trial 1"), *opponents],
        seats=[seats],
        configs=settings.configs([seats], option_sets),
        most_matches=((trials + play_off) * seeds + confirming_seeds) * seats,
        terms={"trials": trials, "games": games, "parameters": dict(parameters), "by": measure_named(by)}
        | ({} if has_play_off else {"play-off": False}),
        lengths={"confirm": confirm},
    )
    with open_run(plan, settings, db, on_result) as run:
        search = _Search(run, template, space, len(opponents), seats, plan.configs, has_play_off)
        search.try_out(trials, seeds)
        id, values = search.play_off(PLAY_OFF_FACTOR * seeds) if has_play_off else search.answer()
        run.store.put_settings(best={"id": id, "values": values, "first": run.matches})
        search.play(id, confirming_seeds)
        run.finish()
        return stored_tuning(run.store)


def trials_known(number: int) -> int:
    """How many trials' results the choice of this one rests on, however many workers there are."""
    return max(0, number - max(2, number // 8))


def _candidate(template: BotSpec, values: Values, name: str) -> BotSpec:
    return structs.replace(fill(template, values), name=name)


class _Search:
    """Plays trials against the opponents, who are entrants 1 and up. The first trial is entered already."""

    def __init__(
        self,
        run: Run,
        template: BotSpec,
        space: Space,
        opponents: int,
        seats: int,
        configs: Sequence[MatchConfig],
        same_opponents: bool,
    ) -> None:
        self._run, self._template, self._space = run, template, space
        self._opponents, self._seats, self._configs = opponents, seats, configs
        self._same_opponents = same_opponents
        self._stored = run.store.settings()
        self._optimiser = Optimiser(space.choices())
        self._asked: list[tuple[int, Values, list[range]]] = []
        self._judged: list[Trial] = []
        # For each seed played: the point, the opponents and options that it met, and its result.
        self._results: list[tuple[list[float], object, float | None]] = []

    def try_out(self, trials: int, seeds: int) -> None:
        self._asked.append((0, self._space.middle(), self.play(0, seeds)))
        for number in range(1, trials):
            self._judge_up_to(trials_known(number))
            if self._optimiser.is_due(len(self._results)):
                self._fit()
            name = f"trial {number + 1}"
            point = self._optimiser.suggest(derive_seed(self._run.seed, name))
            id, values = self._enter(name, point)
            self._asked.append((id, values, self.play(id, seeds)))
        self._judge_up_to(trials)

    def answer(self) -> tuple[int, Values]:
        self._fit()
        return self._enter("answer", self._optimiser.peak.tolist())

    def play_off(self, seeds: int) -> tuple[int, Values]:
        leaders = sorted(self._judged, key=lambda trial: -trial.merit)[:FINALISTS]
        tables = {trial.id: self.play(trial.id, seeds) for trial in leaders}

        def merit(trial: Trial) -> float:
            again = _judge(trial.id, {}, "", map(self._run.results, tables[trial.id]))
            return trial.merit + PLAY_OFF_FACTOR * again.merit

        winner = max(leaders, key=merit)
        return winner.id, winner.values

    def play(self, id: int, seeds: int) -> list[range]:
        """The option sets come round in turn, and the opponents once a cycle of those."""
        tables, others = [], self._seats - 1
        for sample in range(seeds):
            turn, config = divmod(sample if self._same_opponents else self._run.samples, len(self._configs))
            rivals = [1 + (turn * others + seat) % self._opponents for seat in range(others)]
            tables.append(self._run.play(rotations([id, *rivals], turn), self._configs[config]))
        return tables

    def _enter(self, name: str, point: list[float]) -> tuple[int, Values]:
        # A stored choice stands, so that a resumed search does not depend on how another machine rounds.
        values = self._stored.get(name) or self._space.values(point)
        self._run.store.put_settings(**{name: values})
        return self._run.enter(_candidate(self._template, values, name), name), values

    def _judge_up_to(self, count: int) -> None:
        for id, values, tables in self._asked[len(self._judged) : count]:
            played = [self._run.results(table) for table in tables]
            self._judged.append(_judge(id, values, fill(self._template, values).command, played))
            self._run.store.put_settings(
                **{f"result {len(self._judged)}": msgspec.to_builtins(self._judged[-1])}
            )
            for entries in played:
                if (seed := _judge(id, values, "", [entries])).matches:
                    met = *sorted(set(entries[0].lineup) - {id}), str(entries[0].options), entries[0].position
                    margin = None if seed.faults else seed.margin.value
                    result = seed.merit if self._stored["by"] == "wins" else margin
                    self._results.append((self._space.point(values), met, result))

    def _fit(self) -> None:
        """By score, a fault counts as the worst margin. What an opponent or option costs all is taken out."""
        worst = min((result for _, _, result in self._results if result is not None), default=0)
        results = [worst if result is None else result for _, _, result in self._results]
        mean, by_conditions = fmean(results or [0]), defaultdict(list)
        for (_, met, _), result in zip(self._results, results, strict=True):
            by_conditions[met].append(result - mean)
        # Where few trials met these conditions, their results say more about the trials.
        offsets = {met: sum(gaps) / (len(gaps) + 4) for met, gaps in by_conditions.items()}
        fair = [result - offsets[met] for (_, met, _), result in zip(self._results, results, strict=True)]
        with one_thread():
            self._optimiser.fit([point for point, _, _ in self._results], fair)


def _judge(id: int, values: Values, command: str, seeds: Iterable[Iterable[Entry]]) -> Trial:
    """How an entrant did in these matches, which come a seed at a time."""
    shares, scores, margins, repeats = SeedMean(), SeedMean(), SeedMean(), Repeats()
    rival_scores = 0.0
    faults: Counter[str] = Counter()
    for entries in seeds:
        if not (scored := [entry for entry in entries if not entry.unscored]):
            continue
        own = [entry.result.players[entry.lineup.index(id)] for entry in scored]
        shares.add(sum(share_beaten(entry.result, entry.lineup.index(id)) for entry in scored), len(scored))
        scores.add(sum(player.score for player in own), len(scored))
        margins.add(sum(score_lead(entry, id) for entry in scored), len(scored))
        faults.update(player.fault.kind for player in own if player.fault)
        for entry, player in zip(scored, own, strict=True):
            repeats.add(entry.lineup, entry.fingerprint)
            rival_scores += fmean(other.score for other in entry.result.players if other is not player)
    lead = (scores.total - rival_scores) / max(1, abs(scores.total) + abs(rival_scores))
    weight = repeats.weight
    estimates = shares.share(weight), scores.mean(weight=weight), margins.mean(weight=weight)
    return Trial(id, values, command, shares.matches, repeats.count, *estimates, lead, dict(faults))


def stored_tuning(store: Store) -> Tuning:
    """The report on the tuning in a database, which may still be running."""
    stored, versions = store.settings(), store.entrants()
    seats, space = stored["seats"], Space(stored["parameters"])
    each = math.ceil(stored["games"] / seats) * seats

    def judged(id: int, values: Values, numbers: range) -> Trial:
        seeds = groupby(store.walk(Selection(numbers)), lambda entry: entry.number // seats)
        return _judge(id, values, versions[id].command, (entries for _, entries in seeds))

    trials, tried = [], [versions[0], *versions[stored["number of bots"] :]][: stored["trials"]]
    for index, version in enumerate(tried):
        if known := stored.get(f"result {index + 1}"):
            trials.append(msgspec.convert(known, Trial))
        else:
            values = stored[version.name] if index else space.middle()
            trials.append(judged(version.id, values, range(index * each, (index + 1) * each)))
    best = stored.get("best") or _best_of_format_1(store, stored, trials, each)
    return Tuning(
        best and judged(best["id"], best["values"], range(best["first"], ALL.stop)),
        stored["by"],
        stored["parameters"],
        [trial for trial in trials if trial.matches],
        stored["seed"],
        str(store.path),
    )


def _best_of_format_1(store: Store, stored: dict[str, Any], trials: list[Trial], each: int) -> Any:
    """It stored no answer: that is the trial which played after the play-off."""
    first = (stored["trials"] + min(stored["trials"], FINALISTS) * PLAY_OFF_FACTOR) * each
    for entry in store.entries(after=first - 1, limit=1):
        (winner,) = (trial for trial in trials if trial.id in entry.lineup)
        return {"id": winner.id, "values": winner.values, "first": first}
    return None
