"""The contest's pages. They show what the API gives the same caller, and their forms call the API."""

from functools import cache
from importlib.resources import files
from itertools import groupby
from typing import Any

import jinja2
from starlette.responses import HTMLResponse, PlainTextResponse, Response

from arena.contest import limits
from arena.contest.entries import bots, people
from arena.contest.limits import Refusal
from arena.contest.models import BotName, Number
from arena.contest.play import ladder, reports, tournaments
from arena.contest.site import charts
from arena.contest.site.routing import JSON, Call, Operations
from arena.games.registry import game_names
from arena.tournament.formats import FORMATS
from arena.viewer.page import viewer_page
from arena.web.responses import SHARED_STATIC, page_response

PAGE_SIZE = 25
CHARTED_BOTS = 6
CHARTED_VERSIONS = 8

_OWN_STATIC = files(__package__) / "static"
_ASSETS = {
    "base.css": (SHARED_STATIC, "text/css"),
    "contest.css": (_OWN_STATIC, "text/css"),
    "contest.js": (_OWN_STATIC, "text/javascript"),
    "icon.svg": (_OWN_STATIC, "image/svg+xml"),
}
_templates = jinja2.Environment(
    loader=jinja2.PackageLoader(__package__),
    autoescape=True,
    auto_reload=False,
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)

route = Operations()


def _render(call: Call, template: str, status: int = 200, **values: Any) -> Response:
    contest = call.contest
    with contest.db.transaction():
        common = {"contest": contest.overview(), "me": people.identity(contest, call.caller)}
    text = _templates.get_template(template).render(
        path=call.request.url.path, status=status, **common, **values
    )
    return HTMLResponse(text, status)


def error_page(call: Call, status: int, message: str) -> Response:
    sentence = f"{message[:1].upper()}{message[1:]}."
    if status in (429, 503) or call.request.url.path.endswith("/feed"):
        return PlainTextResponse(sentence, status)
    return _render(call, "error.html", status, message=sentence)


@cache
def _asset(name: str) -> bytes:
    return (_ASSETS[name][0] / name).read_bytes()


@route("GET", "/static/{name}")
def asset(call: Call, name: str) -> Response:
    if name not in _ASSETS:
        raise Refusal(404, "there is no such file")
    return Response(_asset(name), media_type=_ASSETS[name][1], headers={"Cache-Control": "max-age=300"})


@route("GET", "/")
def leaderboard(call: Call) -> Response:
    rows = ladder.leaderboard(call.contest)
    leaders = [row.version for row in rows[:CHARTED_BOTS]]
    series = {each.bot: ladder.history(call.contest, each.bot, each.number) for each in leaders}
    return _render(
        call,
        "leaderboard.html",
        rows=rows,
        scale=charts.interval_scale(row.version.rating for row in rows),
        chart=charts.history_chart(series, bands=False),
        tournaments=tournaments.listing(call.contest)[:PAGE_SIZE],
    )


@route("GET", "/bots/{name}")
def bot(call: Call, name: BotName, before: Number | None = None, faults: bool = False) -> Response:
    contest, caller = call.contest, call.caller
    by_version = groupby(ladder.history(contest, name), lambda point: f"Version {point.version}")
    series = [(label, list(points)) for label, points in by_version][-CHARTED_VERSIONS:]
    return _render(
        call,
        "bot.html",
        bot=bots.detail(contest, name),
        is_mine=caller.owns(bots.find_bot(contest, name)["owner"]),
        chart=charts.history_chart(dict(series), bands=True),
        page=reports.results(contest, caller, PAGE_SIZE, before, bot=name, faults=faults),
        faults=faults,
    )


@route("GET", "/bots/{name}/{number}", "entrant")
def version(call: Call, name: BotName, number: Number) -> Response:
    report = bots.build_report(call.contest, bots.own_version(call.contest, call.caller, name, number))
    return _render(call, "version.html", version=report.version, log=report.log)


@route("GET", "/matches")
def matches(call: Call, before: Number | None = None) -> Response:
    return _render(
        call,
        "matches.html",
        playing=reports.playing(call.contest) if before is None else None,
        page=reports.results(call.contest, call.caller, PAGE_SIZE, before),
    )


@route("GET", "/matches/{number}/")
def viewer(call: Call, number: Number) -> Response:
    reports.match(call.contest, call.caller, number)
    return page_response(viewer_page(call.contest.settings.game))


@route("GET", "/matches/{number}/feed")
async def feed(call: Call, number: Number, after: str = "") -> Response:
    return Response(await call.service.records.feed(call.caller, number, after), media_type=JSON)


@route("GET", "/tournaments/{id}")
def tournament(call: Call, id: Number, before: Number | None = None) -> Response:
    detail = tournaments.detail(call.contest, id)
    return _render(
        call,
        "tournament.html",
        tournament=detail,
        scale=charts.interval_scale(standing.elo for standing in detail.standings),
        page=reports.results(call.contest, call.caller, PAGE_SIZE, before, tournament=id),
    )


@route("GET", "/submit")
def submit(call: Call) -> Response:
    own = bots.summaries(call.contest, owner=call.caller.person) if call.caller.person else []
    return _render(call, "submit.html", own=own, limits=limits)


@route("GET", "/organiser", "organiser")
def organiser(call: Call) -> Response:
    return _render(
        call,
        "organiser.html",
        entrants=people.entrants(call.contest),
        games=game_names(),
        builtins=[builtin for builtin in call.contest.game.builtins if not builtin.interactive],
        formats=[name for name in FORMATS if name != "ladder"],
        problems=call.contest.shared.health.problems(),
    )
