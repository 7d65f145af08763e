"""Builds the pages. Each is one file with its styles and scripts inside, whether served or exported."""

import gzip
import html
import json
from base64 import b64encode
from collections.abc import Mapping
from functools import cache
from hashlib import blake2b
from importlib.resources import files
from importlib.resources.abc import Traversable
from string import Template

import msgspec

from arena.games.record import Record
from arena.games.registry import find_game, game_names
from arena.viewer.feed import Feed, told_apart
from arena.web.pages import static_files

STATIC = files("arena.viewer") / "static"


def export_html(record: Record) -> bytes:
    """The viewer and the match in one file that needs no server."""
    return standalone_page(Feed(told_apart(record)))


def standalone_page(feed: Feed) -> bytes:
    return _match_page(feed.record.result.game, packed(feed))


@cache
def viewer_page(game: str) -> bytes:
    """A viewer that fetches `feed`, relative to its own address."""
    return _match_page(game, "")


def packed(feed: Feed) -> str:
    """A feed as a page holds it: gzip, in base64."""
    return b64encode(gzip.compress(msgspec.json.encode(feed), 3, mtime=0)).decode()


def _match_page(game: str, packed_feed: str) -> bytes:
    modules, styles = _match_files(game)
    body = f'<script id="feed" type="application/gzip">{packed_feed}</script>'
    return _page(game, "arena/viewer.js", modules, {"match-styles": styles}, body)


def report_page(title: str, game: str, bodies: Mapping[str, str], packed_feeds: Mapping[str, str]) -> bytes:
    """Pages of results, by bot, and the matches that they lead to, by number. See report.js."""
    modules, styles = _match_files(game)
    own = static_files("arena.viewer.results")
    modules |= {name: own[name] for name in ("live.js", "report.js")}
    sheets = {
        "match-styles": styles,
        "results-styles": [own[f"{n}.css"] for n in ("base", "pages", "results")],
    }
    parts = [f'<template data-bot="{html.escape(bot)}">{body}</template>' for bot, body in bodies.items()]
    parts += [
        f'<script data-match="{key}" type="application/gzip">{t}</script>' for key, t in packed_feeds.items()
    ]
    return _page(title, "report.js", modules, sheets, "\n".join(parts))


def _match_files(game: str) -> tuple[dict[str, Traversable], list[Traversable]]:
    """The match page's modules, by the names that import them, and its style sheets."""
    folder, renderer = _renderer(game)
    modules = {f"arena/{file.name}": file for file in _files(STATIC, ".js")}
    styles = [static_files()["base.css"], STATIC / "viewer.css"]
    if folder is not None:
        modules |= {f"game/{file.name}": file for file in _files(folder, ".js")}
        styles += _files(folder, ".css")
    return modules | {"renderer": renderer}, styles


def _renderer(game: str) -> tuple[Traversable | None, Traversable]:
    """A game's folder and renderer. One that has none, or is not installed, is shown as plain data."""
    package, _, name = (find_game(game).renderer if game in game_names() else "").partition(":")
    if not package:
        return None, STATIC / "plain.js"
    return files(package), files(package) / name


def _files(folder: Traversable, suffix: str) -> list[Traversable]:
    return sorted((file for file in folder.iterdir() if file.name.endswith(suffix)), key=lambda f: f.name)


def _page(
    title: str, entry: str, modules: dict[str, Traversable], sheets: dict[str, list[Traversable]], body: str
) -> bytes:
    imports = json.dumps({"imports": {name: _data_url(name, file) for name, file in modules.items()}})
    # A hash of the content: the same record gives the same file, and no record can hold its nonce.
    nonce = blake2b((imports + body).encode(), digest_size=16).hexdigest()
    styles = "".join(
        f'<style id="{id}" nonce="{nonce}">{"".join(file.read_text("utf-8") for file in sheet)}</style>'
        for id, sheet in sheets.items()
    )
    page = Template((STATIC / "page.html").read_text("utf-8"))
    values = {"title": html.escape(title), "entry": entry, "body": body}
    return page.substitute(values, nonce=nonce, styles=styles, imports=imports).encode()


def _data_url(name: str, file: Traversable) -> str:
    source = file.read_bytes() + f"//# sourceURL={name}".encode()
    return f"data:text/javascript;base64,{b64encode(source).decode()}"
