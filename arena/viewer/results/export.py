"""A database's pages as one file, with the records that they lead to."""

import html
import re
from collections.abc import Sequence
from itertools import chain, zip_longest
from pathlib import Path

from arena.errors import ArenaError, UsageError
from arena.files import write_atomic
from arena.match.records import load
from arena.store.database import Store, is_database
from arena.tournament.export import check_suffix
from arena.viewer.feed import Feed
from arena.viewer.page import packed, report_page
from arena.viewer.results.pages import ResultPages
from arena.viewer.results.query import bot_names
from arena.viewer.standalone import view
from arena.web.rows import Link

# A file of this size still opens at once, and passes as an attachment.
MOST_BOTS, MOST_RECORDS, MOST_RECORD_BYTES = 100, 200, 16 << 20
_MATCH_LINK = re.compile(r'href="matches/(\d+)/')
_BOT_LINK = re.compile(r"<bdi[^>]*>(.*?)</bdi>", re.DOTALL)
_LIST = re.compile(r"<section\b")


def export_page(path: Path, target: Path, flogs: Sequence[Path] = (), where: Sequence[str] = ()) -> None:
    """Write a database's results, or one record, to an HTML file. `where` are conditions on the matches."""
    check_suffix(target, [".html"])
    if path.is_dir():
        raise UsageError(f"--export takes a database or one record, and {path} is a folder")
    if not (path.is_file() and is_database(path)):
        page = view(path, flogs=flogs, open=False).page
    elif flogs:
        raise UsageError(f"--flog goes with one record, and {path} is a list of matches")
    else:
        page = _report(path, {"where": ", ".join(where)})
    try:
        write_atomic(target, page)
    except OSError as error:
        raise ArenaError(f"cannot write to {target}: {error.strerror}") from None


def _report(path: Path, filters: dict[str, str]) -> bytes:
    """The first page, and as many bots' pages and matches as fit, from the top of each list down."""
    pages = ResultPages(path, exported=True)
    with Store(path) as store:
        names, game = bot_names(store).values(), store.settings().get("game", "")
    first = pages.page(filters)
    named = {
        name: place for place, name in enumerate(dict.fromkeys(map(html.unescape, _BOT_LINK.findall(first))))
    }
    shown = sorted(names, key=lambda name: named.get(name, len(named)))[:MOST_BOTS]
    bodies = {name: pages.page(filters | {"bot": name}) for name in shown} | {"": first}
    lists = [
        dict.fromkeys(_MATCH_LINK.findall(part)) for body in bodies.values() for part in _LIST.split(body)
    ]
    feeds: dict[str, str] = {}
    room = MOST_RECORD_BYTES
    for key in dict.fromkeys(filter(None, chain.from_iterable(zip_longest(*lists)))):
        record_path = pages.record_path(key)
        if record_path is None or not record_path.is_file():  # a run that goes on has pruned it
            continue
        try:
            feed = pages.name(key, Feed(load(record_path), back=Link(pages.title, "?")))
        except UsageError:  # one damaged record need not cost the report
            continue
        text, game = packed(feed), feed.record.result.game
        if (room := room - len(text)) < 0 or len(feeds) == MOST_RECORDS:
            break
        feeds[key] = text
    return report_page(pages.title, game, bodies, feeds)
