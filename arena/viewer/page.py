"""Builds the pages. Each is one file with its styles and scripts inside, whether served or exported."""

import gzip
import html
import json
from base64 import b64encode
from functools import cache
from hashlib import blake2b
from importlib.resources import files
from importlib.resources.abc import Traversable
from string import Template

import msgspec

from arena.games.record import Record
from arena.games.registry import find_game, game_names
from arena.viewer.feed import Feed
from arena.web.responses import SHARED_STATIC

STATIC = files("arena.viewer") / "static"
BASE_STYLES = SHARED_STATIC / "base.css"


def export_html(record: Record) -> bytes:
    """The viewer and the match in one file that needs no server."""
    return standalone_page(Feed(record))


def standalone_page(feed: Feed) -> bytes:
    return _viewer(feed.record.result.game, gzip.compress(msgspec.json.encode(feed), 3, mtime=0))


@cache
def viewer_page(game: str) -> bytes:
    """A viewer that fetches `feed`, relative to its own address."""
    return _viewer(game, b"")


@cache
def listing_page() -> bytes:
    modules = {f"arena/{name}": STATIC / name for name in ("dom.js", "theme.js", "listing.js")}
    return _page("Arena", "arena/listing.js", modules, [BASE_STYLES], b"")


def _viewer(game: str, packed_feed: bytes) -> bytes:
    folder, renderer = _renderer(game)
    modules = {f"arena/{file.name}": file for file in _files(STATIC, ".js")}
    styles = [BASE_STYLES, STATIC / "viewer.css"]
    if folder is not None:
        modules |= {f"game/{file.name}": file for file in _files(folder, ".js")}
        styles += _files(folder, ".css")
    return _page(f"{game} · Arena", "arena/viewer.js", modules | {"renderer": renderer}, styles, packed_feed)


def _renderer(game: str) -> tuple[Traversable | None, Traversable]:
    """A game's folder and renderer. One that has none, or is not installed, is shown as plain data."""
    package, _, name = (find_game(game).renderer if game in game_names() else "").partition(":")
    if not package:
        return None, STATIC / "plain.js"
    return files(package), files(package) / name


def _files(folder: Traversable, suffix: str) -> list[Traversable]:
    return sorted((file for file in folder.iterdir() if file.name.endswith(suffix)), key=lambda f: f.name)


def _page(
    title: str, entry: str, modules: dict[str, Traversable], styles: list[Traversable], packed_feed: bytes
) -> bytes:
    imports = json.dumps({"imports": {name: _data_url(name, file) for name, file in modules.items()}})
    return (
        Template((STATIC / "page.html").read_text("utf-8"))
        .substitute(
            title=html.escape(title),
            # A hash of the content: the same record gives the same file, and no record can hold its nonce.
            nonce=blake2b(imports.encode() + packed_feed, digest_size=16).hexdigest(),
            style="".join(file.read_text("utf-8") for file in styles),
            imports=imports,
            entry=entry,
            feed=b64encode(packed_feed).decode(),
        )
        .encode()
    )


def _data_url(name: str, file: Traversable) -> str:
    source = file.read_bytes() + f"//# sourceURL={name}".encode()
    return f"data:text/javascript;base64,{b64encode(source).decode()}"
