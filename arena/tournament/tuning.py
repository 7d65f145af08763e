"""Which parameters? A search with Optuna's TPE, a play-off among the best, and a check on fresh seeds.

The best of many noisy trials has been lucky, so only the last stage's figure is fair to quote.
"""

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

import optuna
from msgspec import Struct, structs
from optuna.distributions import BaseDistribution, CategoricalDistribution, FloatDistribution, IntDistribution

from arena.errors import UsageError
from arena.games.seeds import derive_seed
from arena.match.bots import BotLike, BotSpec
from arena.match.config import MatchConfig
from arena.stats.intervals import Estimate, SeedMean
from arena.stats.repeats import Repeats
from arena.tournament.formats import share_beaten
from arena.tournament.parameters import Parameter, Range, Value, check_placeholders, fill, parse_parameter
from arena.tournament.run import Database, OnResult, Plan, Run, open_run, settings_for
from arena.tournament.seating import rotations

FINALISTS = 4
PLAY_OFF_FACTOR = 2
# A trial is chosen without the results of this many before it, however many workers there are.
LAG = 2


class Trial(Struct):
    """One choice of values, and how it did.

    `share` is that of the opponents beaten, a tie counting half. `lead` is in score, from -1 to 1.
    `repeats` counts the matches that were the same game as an earlier one.
    """

    values: dict[str, Value]
    command: str
    matches: int
    repeats: int
    share: Estimate
    score: Estimate
    lead: float
    faults: dict[str, int]

    @property
    def merit(self) -> float:
        """The lead tells apart trials that won, or lost, every game."""
        return self.share.value + self.lead / 100


class Tuning(Struct):
    """The report of `tune`. `best` has only the matches that confirmed it; `trials` is in order."""

    best: Trial
    finalists: list[Trial]
    trials: list[Trial]
    seed: int
    db: str


def tune(
    template: str | BotSpec,
    opponents: Sequence[BotLike],
    game: str | None = None,
    *,
    parameters: Mapping[str, str],
    seats: int = 2,
    trials: int = 40,
    games: int = 20,
    confirm: int = 200,
    db: Database = None,
    on_result: OnResult = None,
    **keywords: Any,
) -> Tuning:
    """Search for the values of the `{name}`s in `template`, or resume the search in `db`.

    `games` is for each trial, and `confirm` for the winner. `on_result` gets every match in order, those
    from before a resume too. The other keywords are those of `RunSettings`, and game options.
    """
    if isinstance(opponents, str) or not opponents:
        raise UsageError("give a list of opponents after the command to tune")
    if min(trials, games, confirm) < 1 or seats < 2:
        raise UsageError("trials, games and confirming games must be at least 1, and seats at least 2")
    template = BotSpec.of(template)
    space = {name: parse_parameter(name, text) for name, text in parameters.items()}
    check_placeholders(template, set(space))
    settings = settings_for(db, game, keywords, [template, *opponents])
    seeds, confirming_seeds = math.ceil(games / seats), math.ceil(confirm / seats)
    middle = {name: each.middle() if isinstance(each, Range) else each[0] for name, each in space.items()}
    plan = Plan(
        kind="tune",
        bots=[_candidate(template, middle, 0), *opponents],
        seats=[seats],
        configs=[settings.config],
        most_matches=((trials + min(trials, FINALISTS) * PLAY_OFF_FACTOR) * seeds + confirming_seeds) * seats,
        terms={
            "trials": trials,
            "games": games,
            "parameters": {name: parameters[name] for name in sorted(space)},
        },
        lengths={"confirm": confirm},
    )
    with open_run(plan, settings, db, on_result) as run:
        candidates = _Candidates(run, template, len(opponents), seats, settings.config, [(0, middle)])
        searched = _search(candidates, space, trials, seeds)
        leaders = sorted(range(trials), key=lambda number: -searched[number].merit)[:FINALISTS]
        play_off = {number: candidates.play(number, PLAY_OFF_FACTOR * seeds) for number in leaders}
        finalists = {number: candidates.judge(number, tables) for number, tables in play_off.items()}
        ranked = sorted(finalists, key=lambda n: -PLAY_OFF_FACTOR * finalists[n].merit - searched[n].merit)
        best = candidates.judge(ranked[0], candidates.play(ranked[0], confirming_seeds))
        return Tuning(best, [finalists[number] for number in ranked], searched, run.seed, str(run.store.path))


def _candidate(template: BotSpec, values: Mapping[str, Value], number: int) -> BotSpec:
    return structs.replace(fill(template, values), name=f"trial {number + 1}")


class _Candidates(Struct):
    """Plays candidates against the opponents, entrants 1 and up. `entered` has each id with its values."""

    run: Run
    template: BotSpec
    opponents: int
    seats: int
    config: MatchConfig
    entered: list[tuple[int, dict[str, Value]]]

    def add(self, values: dict[str, Value]) -> None:
        bot = _candidate(self.template, values, len(self.entered))
        self.entered.append((self.run.enter(bot, str(bot.name)), values))

    def play(self, number: int, seeds: int) -> list[range]:
        """Every candidate meets the same run of opponents, on seeds of its own."""
        tables, others = [], self.seats - 1
        for sample in range(seeds):
            rivals = [1 + (sample * others + seat) % self.opponents for seat in range(others)]
            tables.append(self.run.play(rotations([self.entered[number][0], *rivals], sample), self.config))
        return tables

    def judge(self, number: int, tables: list[range]) -> Trial:
        id, values = self.entered[number]
        shares, scores, rival_scores = SeedMean(), SeedMean(), 0.0
        faults: Counter[str] = Counter()
        repeats = Repeats()
        for table in tables:
            entries = [entry for entry in self.run.results(table) if not entry.unscored]
            for entry in entries:
                repeats.add(entry.lineup, entry.fingerprint)
            scored = [(entry.result, entry.lineup.index(id)) for entry in entries]
            if scored:
                own = [result.players[seat] for result, seat in scored]
                shares.add(sum(share_beaten(result, seat) for result, seat in scored), len(scored))
                scores.add(sum(player.score for player in own), len(scored))
                rival_scores += sum(
                    p.score for result, seat in scored for p in result.players if p.seat != seat
                )
                faults.update(player.fault.kind for player in own if player.fault)
        rivals = rival_scores / (self.seats - 1)
        lead = (scores.total - rivals) / max(1, abs(scores.total) + abs(rivals))
        command = fill(self.template, values).command
        share, score = shares.share(repeats.weight), scores.mean(weight=repeats.weight)
        return Trial(values, command, shares.matches, repeats.count, share, score, lead, dict(faults))


def _search(candidates: _Candidates, space: dict[str, Parameter], trials: int, seeds: int) -> list[Trial]:
    optimiser = _Optimiser(space, candidates.run.seed)
    store = candidates.run.store
    stored = store.settings()
    tables = [candidates.play(0, seeds)]
    judged: list[Trial] = []
    for number in range(1, trials):
        if number > LAG:
            judged.append(candidates.judge(len(judged), tables[len(judged)]))
            optimiser.tell(judged[-1])
        # The stored choice stands, so that another release of Optuna can resume the search.
        values = stored.get(f"trial {number + 1}") or optimiser.ask(number)
        store.put_settings(**{f"trial {number + 1}": values})
        candidates.add(values)
        tables.append(candidates.play(number, seeds))
    return judged + [candidates.judge(number, tables[number]) for number in range(len(judged), trials)]


class _Optimiser:
    """Each choice depends on the trials told so far and on its own number, not on earlier choices."""

    def __init__(self, space: dict[str, Parameter], seed: int) -> None:
        self._space = space
        self._seed = seed
        self._distributions = {name: _distribution(space[name]) for name in sorted(space)}
        verbosity = optuna.logging.get_verbosity()
        optuna.logging.set_verbosity(optuna.logging.WARNING)
        self._study = optuna.create_study(direction="maximize")
        optuna.logging.set_verbosity(verbosity)

    def tell(self, trial: Trial) -> None:
        self._study.add_trial(
            optuna.create_trial(params=trial.values, distributions=self._distributions, value=trial.merit)
        )

    def ask(self, number: int) -> dict[str, Value]:
        seed = derive_seed(self._seed, f"trial {number}", 32)
        self._study.sampler = optuna.samplers.TPESampler(seed=seed, n_startup_trials=8)
        asked = self._study.ask(self._distributions)
        self._study.tell(asked, state=optuna.trial.TrialState.FAIL)
        return {
            name: each.rounded(asked.params[name]) if isinstance(each, Range) else asked.params[name]
            for name, each in self._space.items()
        }


def _distribution(parameter: Parameter) -> BaseDistribution:
    if not isinstance(parameter, Range):
        return CategoricalDistribution(parameter)
    if parameter.whole:
        return IntDistribution(int(parameter.low), int(parameter.high), log=parameter.log)
    return FloatDistribution(parameter.low, parameter.high, log=parameter.log)
