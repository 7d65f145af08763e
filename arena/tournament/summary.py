"""The totals of a batch."""

import time
from collections import Counter, defaultdict
from collections.abc import Sequence

from msgspec import Struct

from arena.games.record import PlayerResult, Result, Timing
from arena.runner.tasks import Outcome
from arena.stats.intervals import Estimate, SeedMean
from arena.stats.repeats import Repeats


class SlowTurn(Struct):
    """A bot's slowest turn in one match. `turn` is None in a match that release 0.1.0 stored."""

    match: int
    seed: int
    seat: int
    turn: int | None
    ms: float
    replay: str | None

    @staticmethod
    def of(number: int, result: Result, seat: int) -> "SlowTurn":
        timing = result.players[seat].time_ms
        assert timing is not None
        return SlowTurn(number, result.seed, seat, timing.slowest_turn, timing.max, result.replay)


class BotResults(Struct):
    """How one bot did. A win is first place alone, and a draw a shared one.

    `metrics` has each metric's mean over the matches, and `last_metrics` the mean of its last values.
    """

    name: str
    wins: int
    draws: int
    win_rate: Estimate
    rank: Estimate
    score: Estimate
    time_ms: Timing | None
    faults: dict[str, int]
    metrics: dict[str, float]
    last_metrics: dict[str, float]
    slowest_turn: SlowTurn | None


class Summary(Struct):
    """The report of a batch. `bots` is in the order given.

    `seed` plays the batch again, and `seeds` counts those derived from it. `repeats` counts the matches that
    were the same game as an earlier one.
    """

    game: str
    seed: int
    matches: int
    seeds: int
    repeats: int
    unscored: int
    mean_turns: float
    seconds: float
    bots: list[BotResults]
    records_left_out: int = 0


MAX_METRICS = 64
_MAX_SAMPLES_WAITING = 256


class _BotSums:
    """The running sums of one bot. `wins`, `ranks` and `scores` are those of the latest seed: one sample."""

    def __init__(self) -> None:
        self.wins = self.ranks = self.draws = self.timed = 0
        self.scores: float = 0
        self.means = SeedMean(), SeedMean(), SeedMean()
        self.seeds: dict[tuple[int, int, float, int], int] = {}  # how often each sample came, until `add_up`
        self.ms = 0.0
        self.slowest: SlowTurn | None = None
        self.faults: Counter[str] = Counter()
        self.metrics: dict[str, list[float]] = defaultdict(lambda: [0, 0.0, 0.0])

    def end_seed(self, matches: int) -> None:
        """Quick games give the same few samples again and again, and counting them is cheaper than adding."""
        sample = self.wins, self.ranks, self.scores, matches
        self.seeds[sample] = self.seeds.get(sample, 0) + 1
        self.wins = self.ranks = self.scores = 0
        if len(self.seeds) > _MAX_SAMPLES_WAITING:
            self.add_up()

    def add_up(self) -> None:
        for (*totals, matches), seeds in self.seeds.items():
            for mean, total in zip(self.means, totals, strict=True):
                mean.add(total, matches, seeds)
        self.seeds.clear()

    def add_details(self, number: int, result: Result, player: PlayerResult) -> None:
        if player.fault:
            self.faults[player.fault.kind] += 1
        if player.time_ms:
            self.timed += 1
            self.ms += player.time_ms.mean
            if self.slowest is None or player.time_ms.max > self.slowest.ms:
                self.slowest = SlowTurn.of(number, result, player.seat)
        for name, metric in player.metrics.items():
            if name in self.metrics or len(self.metrics) < MAX_METRICS:
                count, means, lasts = self.metrics[name]
                self.metrics[name] = [count + 1, means + metric.mean, lasts + (metric.last or 0)]

    def summary(self, name: str, seats: int, weight: float) -> BotResults:
        wins, ranks, scores = self.means
        slowest, metrics = self.slowest, sorted(self.metrics.items())
        timing = Timing(self.ms / self.timed, slowest.ms, slowest.turn) if slowest else None
        means, lasts = ({metric: sums[part] / sums[0] for metric, sums in metrics} for part in (1, 2))
        estimates = wins.share(weight), ranks.mean(1, seats, weight), scores.mean(weight=weight)
        return BotResults(
            name, int(wins.total), self.draws, *estimates, timing, dict(self.faults), means, lasts, slowest
        )


class Summariser:
    """Makes a `Summary` from a batch's outcomes, which it takes in order."""

    def __init__(self, game: str, names: Sequence[str], seed: int) -> None:
        self._batch_seed, self._started = seed, time.perf_counter()
        self._game, self._names = game, names
        self._totals = [_BotSums() for _ in names]
        self._repeats = Repeats()
        self._seed = -1
        self._on_seed = self._turns = self._unscored = 0

    def add(self, outcome: Outcome, lineup: Sequence[int]) -> None:
        """`lineup` has each seat's bot, as an index into the names."""
        result, bots = outcome.result, self._totals
        if outcome.unscored:
            self._unscored += 1
            return
        if result.seed != self._seed:
            self._end_seed()
            self._seed = result.seed
        if outcome.fingerprint is not None:
            # By command, so that it makes no difference which of two copies of a bot sits where.
            self._repeats.add(tuple(player.command for player in result.players), outcome.fingerprint)
        self._on_seed += 1
        self._turns += result.turns
        winners = []
        for player in result.players:
            totals = bots[lineup[player.seat]]
            totals.ranks += player.rank
            totals.scores += player.score
            if player.rank == 1:
                winners.append(totals)
            if player.time_ms or player.fault or player.metrics:
                totals.add_details(outcome.number, result, player)
        if len(winners) == 1:
            winners[0].wins += 1
        else:
            for totals in winners:
                totals.draws += 1

    def _end_seed(self) -> None:
        if self._on_seed:
            for totals in self._totals:
                totals.end_seed(self._on_seed)
        self._on_seed = 0

    def summary(self) -> Summary:
        self._end_seed()
        for totals in self._totals:
            totals.add_up()
        counted, repeats = self._totals[0].means[0], self._repeats.count
        weight = 1 - repeats / max(1, counted.matches)
        bots = [
            totals.summary(name, len(self._names), weight)
            for totals, name in zip(self._totals, self._names, strict=True)
        ]
        turns = self._turns / max(1, counted.matches)
        seconds = time.perf_counter() - self._started
        return Summary(
            self._game,
            self._batch_seed,
            counted.matches,
            counted.seeds,
            repeats,
            self._unscored,
            turns,
            seconds,
            bots,
        )
