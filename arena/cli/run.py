"""`arena run`: one match, or a batch of them."""

import sys
from collections.abc import Sequence
from contextlib import ExitStack, nullcontext, redirect_stdout
from typing import TYPE_CHECKING, Annotated

import msgspec
from typer import Context, Option

from arena.cli.batch import BatchOptions, play_batch
from arena.cli.dataset import DatasetOptions, open_dataset
from arena.cli.flag_group import FlagGroup
from arena.cli.options import Bots, MatchOptions
from arena.cli.output import complain, print_json, print_result
from arena.cli.trace import PrintingTap
from arena.cli.view import ViewOptions, watch
from arena.errors import ArenaError, UsageError
from arena.games.record import game_of
from arena.games.seeds import draw_seed
from arena.match.bots import BotLike, BotSpec, specs_of
from arena.match.building import all_built
from arena.match.config import MatchConfig, StartingPosition
from arena.match.records import save
from arena.match.referee import Played
from arena.match.seat import stderr_in
from arena.match.watchers import Watcher
from arena.runner.single import play_one
from arena.runner.tasks import MatchRequest

if TYPE_CHECKING:
    from arena.learn.datasets import Dataset


class SingleOptions(FlagGroup):
    trace: Annotated[bool, Option("--trace", help="Show the wire as it happens, with timings.")] = False
    show_stderr: Annotated[bool, Option("--show-stderr", help="Stream the bots' stderr.")] = False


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
    if batch.games is None and batch != BatchOptions(code=batch.code, book=batch.book, turn=batch.turn):
        raise UsageError("--jobs, --pin, --cluster and --disk-budget go with --games N")
    if batch.games is not None and (single != SingleOptions() or view.view):
        raise UsageError("--trace, --show-stderr and --view are for one match: leave out --games")
    sees_moves = single != SingleOptions() or batch.book or view.view or data != DatasetOptions()
    if match.referee is not None and sees_moves:
        raise UsageError(
            "--trace, --show-stderr, --from, --view and datasets cannot apply under --referee: "
            "Arena sees only the result"
        )
    with nullcontext() if data == DatasetOptions() else open_dataset(data.output, data) as dataset:
        if batch.games is None:
            _play_single(bots, match, single, view, batch, dataset)
        elif dataset is None:
            play_batch(bots, match, batch)
        elif batch.book:
            raise UsageError("a dataset is of whole games: leave out --from")
        else:
            game = match.config(bots).game.name
            dataset.expect(game, len(bots), match.option_values)
            if not _wants_records(context, bots, batch):
                match = match.replace(no_replay=True)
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
    batch: BatchOptions,
    dataset: "Dataset | None",
) -> None:
    position = _position(bots, match, batch, view)
    recorded = {"game": game_of(position.record)} if position else {}
    config = MatchConfig.for_bots(bots, **{**match.config_keywords, **recorded}, code=batch.code)
    config = config.at(position) if position else config
    if dataset:
        dataset.expect(config.game.name, len(bots), msgspec.to_builtins(config.options))
    tap = PrintingTap(single.trace, single.show_stderr) if single.trace or single.show_stderr else None

    def play(seated: Sequence[BotLike], seed: int | None, watchers: Sequence[Watcher] = ()) -> None:
        seed = position.record.result.seed if position else seed
        seed = draw_seed(config.game.seed_bits) if seed is None else seed
        request = MatchRequest(0, config, specs_of(seated), seed)
        record = not match.no_replay or config.code is not None or dataset is not None
        with redirect_stdout(sys.stderr) if match.json else nullcontext():
            played = play_one(request, record=record, watchers=watchers, tap=tap)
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
            watch(specs, config.game, match, view, play)
        else:
            play(specs, match.seed)


def _position(
    bots: list[str], match: MatchOptions, batch: BatchOptions, view: ViewOptions
) -> StartingPosition | None:
    if batch.book is None and batch.turn is None:
        return None
    if batch.book is None or batch.turn is None:
        raise UsageError("--from RECORD and --turn T go together")
    if view.endless or view.challenge:
        raise UsageError("--from plays one match: leave out --endless and --challenge")
    if match.seed is not None or match.option_values:
        raise UsageError("--from takes the seed and the game's options from the record: leave them out")
    from arena.match.book import read_position, record_paths

    path, *others = record_paths(batch.book)
    if others:
        raise UsageError(f"--from names {1 + len(others)} records: add --games N to play from each in turn")
    given = match.game and match.config(bots).game.name
    position = read_position(path, batch.turn)
    if given and given != position.record.result.game:
        raise UsageError(
            f"the record is of {position.record.result.game}, not {match.game}: leave out --game"
        )
    if len(bots) != position.seats:
        raise UsageError(f"the record has {position.seats} seats: give a bot for each")
    return position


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
