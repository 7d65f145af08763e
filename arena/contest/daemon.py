"""Puts the daemon together, and runs it until a signal."""

import gc
import logging
import os
import resource
import shutil
import signal
import socket
import sys
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass
from pathlib import Path

import trio
from msgspec import UNSET, structs
from starlette.routing import Route, Router
from starlette.types import ASGIApp

from arena.contest import limits
from arena.contest.entries import bots, people
from arena.contest.entries.builder import Builder
from arena.contest.limits import Throttle
from arena.contest.models import SettingsChange
from arena.contest.play import disqualification, results
from arena.contest.play.scheduler import Scheduler
from arena.contest.site import api, pages
from arena.contest.site.record_access import RecordAccess
from arena.contest.site.routing import Endpoint, Operation, Service, json_error
from arena.contest.state import game_file, settings
from arena.contest.state.contest import Contest, Shared
from arena.contest.state.database import Database, require_sqlite
from arena.errors import UsageError
from arena.games.registry import open_game
from arena.process.launcher import Launcher
from arena.process.limits import Limits
from arena.process.sandbox.contents import is_common_ground
from arena.process.sandbox.runtimes import find_runtimes, is_within
from arena.process.tree_clock import GROUP_REMEDY, has_groups
from arena.runner import machine
from arena.runner.cluster import Cluster
from arena.runner.executor import Executor
from arena.runner.pool import ProcessPool
from arena.web import server
from arena.web.guard import LOOPBACK_NAMES, guarded

DATABASE_FILE = "contest.sqlite"
# Made at once, so that a backup that names them works from the first day.
_BACKED_UP = ("uploads", "bots", "records")
# A read gives up the interpreter's lock at every query, and by default would wait 5 ms to get it back.
_SWITCH_SECONDS = 0.0002
_DESCRIPTORS = 8192
_COLLECTION_THRESHOLD = 700


@dataclass(frozen=True)
class Hosting:
    """How a contest is run on this machine. Only `disk_budget_mb` is stored, and None keeps it."""

    folder: Path
    host: str = server.LOOPBACK
    port: int = 0
    public_names: Sequence[str] = ()
    jobs: int | None = None
    cluster: str | None = None
    runtimes: tuple[str, ...] = ()
    disk_budget_mb: int | None = None
    rate: float = limits.REQUESTS_A_SECOND


@contextmanager
def open_contest(shared: Shared) -> Iterator[tuple[Contest, Contest]]:
    """The contest for reading and for writing. A second daemon on the folder is refused."""
    require_sqlite()
    database = shared.folder / DATABASE_FILE
    if not database.exists():
        if shared.folder.exists() and not _is_vacant(shared.folder):
            raise UsageError(f"{shared.folder} holds other files and no contest: give a new or empty folder")
        shared.folder.mkdir(parents=True, exist_ok=True)
    shared.folder.chmod(0o700)
    with (
        closing(Database(database, write=True)) as writing,
        closing(Database(database, write=False)) as reading,
    ):
        for leftovers in (shared.incoming, shared.live_logs):
            shutil.rmtree(leftovers, ignore_errors=True)
        shared.incoming.mkdir()
        yield Contest(shared, reading), Contest(shared, writing)


def _is_vacant(folder: Path) -> bool:
    """A contest makes its folder private and deletes from it, so it takes over nobody's."""
    if folder.is_file() or is_common_ground(str(folder)):
        return False
    return all(path.name == "lost+found" or path.suffix == ".log" for path in folder.iterdir())


def serve(
    hosting: Hosting,
    change: SettingsChange,
    builtins: Sequence[str],
    on_ready: Callable[[str, list[str]], None],
) -> None:
    """Run a contest until a signal. `on_ready` is told the address, and remarks for the organiser."""
    shared = Shared(hosting.folder.resolve(), hosting.runtimes)
    _require_sandbox(shared)
    game = None if change.game is UNSET else open_game(change.game)
    change = structs.replace(change, game=game.name) if game else change
    with ExitStack() as stack:
        listener = stack.enter_context(server.listen(hosting.port, hosting.host))
        reader, writer = stack.enter_context(open_contest(shared))
        with writer.db.transaction():
            remarks = game_file.load(writer, game) + settings.apply_flags(writer, change)
            for builtin in builtins:
                bots.add_builtin(writer, builtin, bring_back=False)
            if hosting.disk_budget_mb is not None:
                results.set_budget(writer, hosting.disk_budget_mb << 20)
            disqualification.enforce(writer)  # format 1 let the disqualified play on
        token = people.organiser_token(shared.folder)
        for name in _BACKED_UP:
            (shared.folder / name).mkdir(exist_ok=True)
        service = Service(
            reader, writer, token, Throttle(hosting.rate), RecordAccess(reader), bool(hosting.public_names)
        )
        scheduler = stack.enter_context(closing(Scheduler(writer, lambda: _executor(hosting, writer))))
        logging.basicConfig(format="%(asctime)s %(levelname)s %(message)s", level=logging.WARNING)
        _tune_process()
        url, app = server.url_of(listener), application(service, _host_names(hosting))
        if not (hosting.cluster or has_groups()):
            remarks.append(f"Here a bot could hide CPU time while every core is busy. {GROUP_REMEDY}")
        remarks.append(f"Sign in at {url}organiser with the token in {shared.folder / people.TOKEN_FILE}")
        trio.run(_run, service, scheduler, app, listener, lambda: on_ready(url, remarks))


def _require_sandbox(shared: Shared) -> None:
    with Launcher(Limits()) as launcher:
        launcher.mechanism()
    for readable in find_runtimes(shared.runtimes, compilers=True).readable:
        if is_within(str(shared.folder), os.path.realpath(readable)):
            raise UsageError(f"bots may read {readable}, so the contest's folder must not be in it")


def _tune_process() -> None:
    sys.setswitchinterval(_SWITCH_SECONDS)
    # Unlike a match, each connection leaves cycles. Collecting is cheap once the modules are set aside.
    gc.freeze()
    gc.set_threshold(_COLLECTION_THRESHOLD)
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, min(hard, _DESCRIPTORS)), hard))


def _executor(hosting: Hosting, contest: Contest) -> Executor:
    if hosting.cluster:
        return Cluster(hosting.cluster)
    thinkers = len(contest.config.start(contest.settings.table_sizes[-1], 0).to_move())
    return ProcessPool(hosting.jobs or machine.default_jobs(thinkers))


def _host_names(hosting: Hosting) -> list[str]:
    """A server on an open address, with no name given, cannot know what its visitors call it."""
    is_open = hosting.host not in ("::1", *LOOPBACK_NAMES)
    return ["*"] if is_open and not hosting.public_names else [*LOOPBACK_NAMES, *hosting.public_names]


def application(service: Service, hosts: Sequence[str]) -> ASGIApp:
    routes = []
    for operations, render_error in ((api.route, json_error), (pages.route, pages.error_page)):
        by_path: dict[str, dict[str, Operation]] = defaultdict(dict)
        for operation in operations.listed:
            by_path[operation.path][operation.method] = operation
        routes += [Route(path, Endpoint(service, each, render_error)) for path, each in by_path.items()]
    routes.append(Route("/api/{unknown:path}", Endpoint(service, {}, json_error)))
    return guarded(Router(routes, default=Endpoint(service, {}, pages.error_page)), hosts)


async def _run(
    service: Service,
    scheduler: Scheduler,
    app: ASGIApp,
    listener: socket.socket,
    on_ready: Callable[[], None],
) -> None:
    with trio.open_signal_receiver(signal.SIGINT, signal.SIGTERM) as signals:
        async with trio.open_nursery() as nursery:
            try:
                nursery.start_soon(server.serve, app, listener)
                nursery.start_soon(Builder(service.reader, service.writer).run)
                nursery.start_soon(trio.to_thread.run_sync, scheduler.run)
                on_ready()
                await anext(signals)
            finally:
                scheduler.stop()
                nursery.cancel_scope.cancel()
