"""`arena run`: one match, or a batch of them."""

import dataclasses
import sys
from collections.abc import Sequence
from contextlib import ExitStack, nullcontext, redirect_stdout
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import msgspec
from typer import Context, Option

from arena.cli.batch import BatchOptions, play_batch
from arena.cli.dataset import DatasetOptions, open_dataset
from arena.cli.options import Bots, MatchOptions
from arena.cli.output import complain, print_json, print_result
from arena.cli.trace import PrintingTap
from arena.cli.view import ViewOptions, watch
from arena.errors import ArenaError, UsageError
from arena.games.record import Record, game_of
from arena.games.seeds import draw_seed
from arena.match.bots import BotLike, BotSpec, specs_of
from arena.match.building import all_built
from arena.match.config import MatchConfig
from arena.match.records import load, save
from arena.match.referee import Played
from arena.match.seat import stderr_in
from arena.match.watchers import Observer
from arena.runner.single import play_one
from arena.runner.tasks import MatchRequest

if TYPE_CHECKING:
    from arena.learn.datasets import Dataset


@dataclasses.dataclass(frozen=True)
class SingleOptions:
    trace: Annotated[bool, Option("--trace", help="Show the wire as it happens, with timings.")] = False
    show_stderr: Annotated[bool, Option("--show-stderr", help="Stream the bots' stderr.")] = False
    origin: Annotated[
        Path | None, Option("--from", metavar="RECORD", help="Start from a position in a record.")
    ] = None
    turn: Annotated[
        int | None, Option(metavar="T", min=1, help="With --from: the first turn that the bots play.")
    ] = None


def command(
    context: Context,
    bots: Bots,
    match: MatchOptions,
    batch: BatchOptions,
    data: DatasetOptions,
    single: SingleOptions,
    view: ViewOptions,
) -> None:
    """Play one match, or a batch with --games.

    Example: arena run "./bot1" @miner --width 32 --height 32
    """
    if batch.games is None and batch != BatchOptions(code=batch.code):
        raise UsageError("--jobs, --pin, --cluster and --disk-budget go with --games N")
    if batch.games is not None and (single != SingleOptions() or view.view):
        raise UsageError("--trace, --show-stderr, --from and --view are for one match: leave out --games")
    if match.referee is not None and (single != SingleOptions() or view.view or data != DatasetOptions()):
        raise UsageError(
            "--trace, --show-stderr, --from, --view and datasets cannot apply under --referee: "
            "Arena sees only the result"
        )
    with nullcontext() if data == DatasetOptions() else open_dataset(data.output, data) as dataset:
        if batch.games is None:
            _play_single(bots, match, single, view, batch.code, dataset)
        elif dataset is None:
            play_batch(bots, match, batch)
        else:
            game = match.config(bots).game.name
            dataset.expect(game, len(bots), match.option_values)
            if not _wants_records(context, bots, batch):
                match = dataclasses.replace(match, no_replay=True)
            play_batch(bots, match, batch, [dataset.extractor(game)])


def _wants_records(context: Context, bots: list[str], batch: BatchOptions) -> bool:
    """Beside a dataset, built-ins are recorded only on request: that can take far longer than their rows."""
    source = context.get_parameter_source("replay_directory")
    asked = batch.disk_budget is not None or (source is not None and source.name != "DEFAULT")
    return asked or any(BotSpec(bot).is_program for bot in bots)


def _play_single(
    bots: list[str],
    match: MatchOptions,
    single: SingleOptions,
    view: ViewOptions,
    code_path: Path | None,
    dataset: "Dataset | None",
) -> None:
    resume = _position(bots, match, single, view)
    recorded = {"game": game_of(resume[0]), "options": resume[0].options} if resume else {}
    config = MatchConfig.for_bots(bots, **{**match.config_keywords, **recorded}, code=code_path)
    if dataset:
        dataset.expect(config.game.name, len(bots), msgspec.to_builtins(config.options))
    tap = PrintingTap(single.trace, single.show_stderr) if single.trace or single.show_stderr else None

    def play(seated: Sequence[BotLike], seed: int | None, observers: Sequence[Observer] = ()) -> None:
        seed = resume[0].result.seed if resume else draw_seed(config.game.seed_bits) if seed is None else seed
        request = MatchRequest(0, config, specs_of(seated), seed, resume)
        record = not match.no_replay or config.code is not None or dataset is not None
        with redirect_stdout(sys.stderr) if match.json else nullcontext():
            played = play_one(request, record=record, observers=observers, tap=tap)
            if config.code and (hooks := config.code.hooks()) and (whole := played.record):
                from arena.runner.hooks import replay_hooks

                replay_hooks(hooks, [whole])
        _report(played, match)
        if dataset and (whole := played.record):
            dataset.add(whole)

    specs = all_built(specs_of(bots), config.limits)
    with ExitStack() as stack:
        if tap:
            stack.callback(tap.flush)
        if view.view:
            watch(
                specs,
                config.game,
                match.seed,
                view,
                play,
                None if match.no_replay else match.replay_directory,
            )
        else:
            play(specs, match.seed)


def _position(
    bots: list[str], match: MatchOptions, single: SingleOptions, view: ViewOptions
) -> tuple[Record, int] | None:
    if single.origin is None and single.turn is None:
        return None
    if single.origin is None or single.turn is None:
        raise UsageError("--from RECORD and --turn T go together")
    if view.endless or view.challenge:
        raise UsageError("--from plays one match: leave out --endless and --challenge")
    if match.seed is not None or match.option_values:
        raise UsageError("--from takes the seed and the game's options from the record: leave them out")
    from arena.match.verify import is_finished

    record = load(single.origin)
    if match.game is not None and match.config(bots).game.name != record.result.game:
        raise UsageError(f"the record is of {record.result.game}, not {match.game}: leave out --game")
    game_of(record)
    if len(bots) != len(record.result.players):
        raise UsageError(f"the record has {len(record.result.players)} seats: give a bot for each")
    last_turn = record.steps[-1].turn if record.steps else 0
    if single.turn > last_turn + (not is_finished(record)):
        raise UsageError(f"the record ends on turn {last_turn}")
    return record, single.turn


def _report(played: Played, match: MatchOptions) -> None:
    try:
        save(
            msgspec.structs.replace(played, stored=None) if match.no_replay else played,
            match.replay_directory,
        )
    except ArenaError as error:
        complain(str(error))
    if match.json:
        print_json(played.result)
    else:
        print_result(played.result, {seat: stderr_in(log) for seat, log in played.logs.items()})
