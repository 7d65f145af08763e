"""`arena.view`: a match or a position, in a notebook or a browser, with no server."""

import html
import os
import subprocess
import sys
import tempfile
import threading
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

import msgspec

from arena.errors import UsageError
from arena.files import write_atomic
from arena.games import interface
from arena.games.interface import Clock
from arena.games.record import PlayerResult, Record, Result
from arena.games.registry import find_game, installed_games
from arena.games.small.match import SmallMatch
from arena.match.records import load
from arena.viewer.feed import Feed, read_flog, told_apart
from arena.viewer.page import standalone_page
from arena.viewer.redaction import HIDDEN_SEED


def open_browser(url: str) -> None:
    """A process of its own keeps a text browser, or any browser's chatter, off the terminal."""
    nothing = subprocess.DEVNULL
    command = [sys.executable, "-P", "-m", "webbrowser", "-t", url]
    opener = subprocess.Popen(command, stdin=nothing, stdout=nothing, stderr=nothing, start_new_session=True)
    threading.Thread(target=opener.wait, daemon=True).start()


class View:
    """A self-contained page. A notebook shows it inline."""

    def __init__(self, page: bytes, height: int) -> None:
        self.page = page
        self.height = height

    def save(self, path: str | os.PathLike[str]) -> None:
        write_atomic(Path(path), self.page)

    def open(self) -> Path:
        """Show it in the browser, from a temporary file whose path is returned."""
        with tempfile.NamedTemporaryFile(prefix="arena-", suffix=".html", delete=False) as file:
            file.write(self.page)
        path = Path(file.name)
        open_browser(path.as_uri())
        return path

    def _repr_html_(self) -> str:
        # The sandbox gives the frame an origin of its own, away from the notebook's kernel and cookies.
        return (
            f'<iframe title="Arena" sandbox="allow-scripts" width="100%" height="{self.height:d}" '
            f'style="border: 0" srcdoc="{html.escape(self.page.decode())}"></iframe>'
        )


def view(
    source: Any,
    *,
    game: str | None = None,
    names: Sequence[str] = (),
    flogs: Iterable[str | os.PathLike[str]] = (),
    height: int = 680,
    open: bool | None = None,
) -> View:
    """Show a record, a file, the result of `arena.run`, or a position: anything with a `scene()` method.

    In a notebook the returned `View` appears inline, `height` pixels high. Elsewhere, or with `open=True`,
    the browser opens. `names` and `game` are for a position; the game is found from its class by default.
    """
    record = (
        _position(source, game, names)
        if hasattr(source, "scene") and callable(source.scene)
        else _record(source)
    )
    paths = [flogs] if isinstance(flogs, str | os.PathLike) else flogs
    shown = View(standalone_page(Feed(told_apart(record), flogs=[read_flog(path) for path in paths])), height)
    if open or (open is None and "ipykernel" not in sys.modules):
        shown.open()
    return shown


def _record(source: Any) -> Record:
    match source:
        case Record():
            return source
        case str() | os.PathLike():
            return load(source)
        case Result(replay=str(path)):
            return load(path)
        case Result():
            raise UsageError("that match left no record: pass replay_directory to arena.run")
    raise UsageError(
        f"cannot view a {type(source).__name__}: pass a record, its path, a result or a position"
    )


def _position(position: Any, game: str | None, names: Sequence[str]) -> Record:
    """A record with no steps. Rank 0 tells the page that there is no result."""
    rules = find_game(game or _game_of(position))
    scene = position.scene()
    common = msgspec.json.decode(scene)
    players = [
        PlayerResult(seat, names[seat] if seat < len(names) else f"Seat {seat}", "", 0, score)
        for seat, score in enumerate(common["scores"])
    ]
    return Record(
        rules_version=rules.rules_version,
        options={},
        clock=Clock(),
        result=Result(rules.name, HIDDEN_SEED, common["turn"], None, players),
        greetings=[],
        scene=msgspec.Raw(scene),
        steps=[],
    )


def _game_of(position: object) -> str:
    """The game whose match, or one of whose `positions`, this is."""
    if isinstance(position, SmallMatch):
        return position.name
    for game in installed_games():
        kinds: list[object] = [game.starter(), *map(interface.load, game.positions)]
        if any(kind in type(position).__mro__ for kind in kinds):
            return game.name
    raise UsageError(f"cannot tell the game of a {type(position).__name__}: pass game=NAME")
