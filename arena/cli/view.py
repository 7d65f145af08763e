"""`arena view`, and `arena run --view`."""

import shlex
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Annotated

from typer import Argument, Option, echo

from arena.cli.flag_group import FlagGroup
from arena.cli.options import ClockOptions, MatchOptions, ProcessOptions
from arena.errors import UsageError
from arena.games.interface import Game
from arena.games.record import Record
from arena.match.bots import BotLike
from arena.match.records import encode, save_encoded
from arena.match.watchers import Watcher
from arena.text import printable


class BrowserOptions(FlagGroup):
    port: Annotated[
        int,
        Option(metavar="P", min=0, max=65535, show_default=False, help="The viewer's port; any if left out."),
    ] = 0
    no_open: Annotated[bool, Option("--no-open", help="Only print the viewer's address.")] = False


class ViewOptions(BrowserOptions):
    view: Annotated[bool, Option("--view", help="Watch in the browser, where @human then plays.")] = False
    endless: Annotated[bool, Option("--endless", help="With --view: play on until Ctrl-C.")] = False
    challenge: Annotated[
        bool, Option("--challenge", help="With --view: the first bot meets each other one, or each built-in.")
    ] = False

    def __post_init__(self) -> None:
        if not self.view and (self.port or self.no_open or self.endless or self.challenge):
            raise UsageError("--port, --no-open, --endless and --challenge go with --view")


def command(
    path: Annotated[
        Path,
        Argument(metavar="PATH", help="A record, a replay such as .hlt, a folder or a run's database."),
    ],
    browser: BrowserOptions,
    flog: Annotated[
        list[Path] | None, Option(metavar="FILE", help="A Fluorine f-log to lay over the map. Repeatable.")
    ] = None,
    export: Annotated[
        Path | None, Option(metavar="FILE.html", help="Write one file that needs no server, and stop.")
    ] = None,
) -> None:
    """Show a match, a folder of them, or the results of a tournament, league, comparison or tuning.

    Example: arena view replays
    """
    if export is not None:
        from arena.viewer.results.export import export_page

        export_page(path, export, flog or ())
        return echo(printable(str(export)))

    import trio

    from arena.viewer.record_server import record_app
    from arena.web.server import listen, serve_until_signal, url_of

    app = record_app(path, flog or ())
    listener = listen(browser.port)
    echo(f"Viewer at {url_of(listener)} (Ctrl-C stops it)")
    _open(url_of(listener), browser)
    trio.run(serve_until_signal, app, listener)


def _open(url: str, browser: BrowserOptions) -> None:
    from arena.viewer.standalone import open_browser

    if not browser.no_open:
        open_browser(url)


def watch(
    bots: Sequence[BotLike],
    game: Game,
    match: MatchOptions,
    view: ViewOptions,
    play: Callable[[Sequence[BotLike], int | None, Sequence[Watcher]], object],
) -> None:
    """Show what `play` plays, and go on serving it until Ctrl-C. A match that this cuts short is saved."""
    from arena.viewer.live import LiveView
    from arena.viewer.series import plan_matches
    from arena.web.server import listen, url_of

    listener = listen(view.port)
    url = url_of(listener)
    with LiveView(listener, lambda keys: _announce(url, keys, view)) as live:
        seated = live.seated(game, bots)
        for planned in plan_matches(game, seated, match.seed, endless=view.endless, challenge=view.challenge):
            live.expect(planned)
            try:
                play(planned.bots, planned.seed, [live])
            except KeyboardInterrupt:
                if record := live.unfinished():
                    echo(_keep(record, live.commands(), match), err=True)
                raise
            if summary := live.conclude():
                echo(printable(summary), err=True)
            try:
                live.wait()
            except KeyboardInterrupt:  # no match was cut short
                return


def _announce(url: str, seats: dict[str, int | None], view: ViewOptions) -> None:
    """Print the address of each key. Only the first is opened, since each shows its own seat's secrets."""
    from arena.viewer.live import ticket_for

    first = " in the first match" if view.endless or view.challenge else ""
    for key, seat in seats.items():
        label = (
            f"Seat {seat}{first}" if seat is not None else "Viewer" if len(seats) == 1 else "A later rival"
        )
        echo(f"{label}: {url}?key={key}", err=True)
    echo(f"Spectators: {url} (Ctrl-C stops the server)", err=True)
    _open(f"{url}?ticket={ticket_for(next(iter(seats)))}", view)


def _keep(record: Record, commands: list[str], match: MatchOptions) -> str:
    """Save an unfinished match, and say what became of it."""
    stopped = f"Stopped in turn {record.result.turns}."
    if match.no_replay:
        return f"{stopped} The game so far is not kept, because of --no-replay."
    save_encoded(record.result, encode(record), {}, match.replay_directory)
    path, turn = str(record.result.replay), str(record.result.turns + 1)
    again = shlex.join(
        ["arena", "run", *commands, *_lasting_flags(match), "--from", path, "--turn", turn, "--view"]
    )
    return printable(f"{stopped} The game so far is in {path}. To go on with it:\n  {again}", keep="\n")


def _lasting_flags(match: MatchOptions) -> list[str]:
    """The flags that were given, and that a match which goes on needs again: above all, `--sandbox`."""
    names = [*ClockOptions.flags(), *ProcessOptions.flags()]
    defaults, words = MatchOptions(), []
    for name in ("game", *names, "replay_directory"):
        flag, value = f"--{name.replace('_', '-')}", getattr(match, name)
        if value != getattr(defaults, name):
            for each in value if isinstance(value, list) else [value]:
                words += [flag] if each is True else [flag, str(each)]
    return words
