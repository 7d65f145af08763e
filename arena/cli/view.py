"""`arena view`, and `arena run --view`."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

from typer import Argument, Option, echo

from arena.errors import UsageError
from arena.games.interface import Game
from arena.match.bots import BotLike
from arena.match.watchers import Observer


@dataclass(frozen=True)
class BrowserOptions:
    port: Annotated[
        int,
        Option(metavar="P", min=0, max=65535, show_default=False, help="The viewer's port; any if left out."),
    ] = 0
    no_open: Annotated[bool, Option("--no-open", help="Only print the viewer's address.")] = False


@dataclass(frozen=True)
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
        Argument(
            metavar="PATH", help="A record, a replay such as .hlt, a folder or a tournament's database."
        ),
    ],
    browser: BrowserOptions,
    flog: Annotated[
        list[Path] | None, Option(metavar="FILE", help="A Fluorine f-log to lay over the map. Repeatable.")
    ] = None,
) -> None:
    """Watch a match in the browser, or list the matches in a folder or a database.

    Example: arena view replays
    """
    import trio

    from arena.viewer.record_server import record_app
    from arena.web.server import listen, serve_until_signal, url_of

    app = record_app(path, flog or ())
    listener = listen(browser.port)
    _show(url_of(listener), url_of(listener), browser, err=False)
    trio.run(serve_until_signal, app, listener)


def _show(printed: str, opened: str, browser: BrowserOptions, *, err: bool) -> None:
    from arena.viewer.standalone import open_browser

    echo(f"Viewer at {printed} (Ctrl-C stops it)", err=err)
    if not browser.no_open:
        open_browser(opened)


def watch(
    bots: Sequence[BotLike],
    game: Game,
    seed: int | None,
    view: ViewOptions,
    play: Callable[[Sequence[BotLike], int | None, Sequence[Observer]], object],
) -> None:
    """Show what `play` plays, and go on serving it until Ctrl-C."""
    from arena.viewer.live import LiveView, ticket_for
    from arena.viewer.series import plan_matches
    from arena.web.server import listen, url_of

    def announce() -> None:
        for key in live.page_keys():
            _show(f"{url}?key={key}", f"{url}?ticket={ticket_for(key)}", view, err=True)

    listener = listen(view.port)
    url = url_of(listener)
    with LiveView(listener, announce) as live:
        seated = live.seated(game, bots)
        for planned in plan_matches(game, seated, seed, endless=view.endless, challenge=view.challenge):
            live.expect(planned)
            play(planned.bots, planned.seed, [live])
            try:
                live.wait()
            except KeyboardInterrupt:  # no match was cut short
                return
