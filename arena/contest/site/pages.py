"""The contest's pages. They show what the API gives the same caller, and their forms call the API."""

import json
from itertools import groupby
from typing import Annotated, Any, Literal, get_args

import msgspec
from starlette.responses import HTMLResponse, PlainTextResponse, RedirectResponse, Response

from arena.contest import limits
from arena.contest.entries import bots, people, uploads
from arena.contest.limits import Refusal
from arena.contest.models import BotName, FormatName, MatchPage, Number
from arena.contest.play import final, ladder, match_queue, reports, tournaments
from arena.contest.site import listings
from arena.contest.site.record_access import REPORTED_MATCHES
from arena.contest.site.routing import JSON, Call, Operations
from arena.games.registry import game_names
from arena.viewer.page import viewer_page
from arena.web.pages import static_response, templates
from arena.web.responses import page_response
from arena.web.rows import Filter, Meeting

PAGE_SIZE = 25
WAITING_SHOWN = 10
CHARTED_BOTS = 6
CHARTED_VERSIONS = 8
HEAD_TO_HEAD_BOTS = 24

Rows = Annotated[int, msgspec.Meta(ge=1, le=10_000)]
Only = Literal["losses", "faults"] | None

_templates = templates(__package__)
_templates.globals.update(listings=listings, limits=limits, formats=get_args(FormatName))

route = Operations()


def _render(call: Call, template: str, status: int = 200, **values: Any) -> Response:
    contest = call.contest
    with contest.db.transaction():
        common = {"contest": contest.overview(), "me": people.identity(contest, call.caller)}
    text = _templates.get_template(template).render(url=call.request.url, status=status, **common, **values)
    return HTMLResponse(text, status)


def error_page(call: Call, status: int, message: str) -> Response:
    sentence = f"{message[:1].upper()}{message[1:]}."
    if status in (429, 503) or call.request.url.path.endswith("/feed"):
        return PlainTextResponse(sentence, status)
    return _render(call, "error.html", status, message=sentence)


@route("GET", "/static/{name}")
def asset(call: Call, name: str) -> Response:
    if (response := static_response(name, __package__)) is None:
        raise Refusal(404, "there is no such file")
    return response


@route("GET", "/")
def home(call: Call) -> Response:
    contest = call.contest
    rows, last = ladder.leaderboard(contest), contest.final
    leaders = [row.version for row in rows[:CHARTED_BOTS]]
    series = {each.bot: ladder.history(contest, each.bot, each.number) for each in leaders}
    return _render(
        call,
        "home.html",
        final=last and tournaments.detail(contest, last["id"]),
        rows=rows,
        chart=listings.history_chart(series, bands=False),
    )


def _results(call: Call, before: int | None, bot: str | None, only: Only, **filters: Any) -> MatchPage:
    losses, faults = (bot is not None and only == kind for kind in ("losses", "faults"))
    return reports.results(
        call.contest, call.caller, PAGE_SIZE, before, bot=bot, losses=losses, faults=faults, **filters
    )


@route("GET", "/bots/{name}")
def bot(
    call: Call, name: BotName, before: Number | None = None, only: Only = None, faults: bool = False
) -> Response:
    contest, only = call.contest, "faults" if faults else only
    row = bots.find_bot(contest, name)
    by_version = groupby(ladder.history(contest, name), lambda point: f"Version {point.version}")
    series = [(label, list(points)) for label, points in by_version][-CHARTED_VERSIONS:]
    return _render(
        call,
        "bot.html",
        bot=bots.detail(contest, name),
        is_mine=call.caller.owns(row["owner"]),
        entrant_disqualified=row["entrant_disqualified"],
        chart=listings.history_chart(dict(series), bands=True),
        page=_results(call, before, name, only),
        only=only,
    )


@route("GET", "/bots/{name}/{number}", "entrant")
async def version(
    call: Call, name: BotName, number: Number, losses: Rows = 5, faults: Rows = 5, slowest: Rows = 5
) -> Response:
    row = bots.own_version(call.contest, call.caller, name, number)
    build = bots.build_report(call.contest, row)
    lengths = {"losses": str(losses), "faults": str(faults), "slowest": str(slowest)}
    return _render(
        call,
        "version.html",
        version=build.version,
        log=build.log,
        is_builtin=row["builtin"],
        report=await call.service.records.report(row["id"], lengths),
        reported_matches=REPORTED_MATCHES,
    )


def _unfinished(call: Call, tournament: int | None = None) -> dict[str, Any]:
    """What the list of live and waiting matches needs."""
    matches = reports.unfinished(call.contest, call.caller, WAITING_SHOWN, tournament)
    cancellable = match_queue.cancellable(call.contest, call.caller, [match.number for match in matches])
    return {"unfinished": matches, "cancellable": cancellable}


@route("GET", "/matches")
def matches(
    call: Call,
    before: Number | None = None,
    bot: BotName | None = None,
    only: Only = None,
    tournament: Number | None = None,
    play: BotName | None = None,
) -> Response:
    contest = call.contest
    held = {str(each.id): f"{each.id}. {each.name}" for each in tournaments.listing(contest)}
    menus = [
        Filter("bot", "Bot", {each.name: each.name for each in bots.summaries(contest)}, bot or ""),
        Filter(
            "only", "Its result", {"losses": "Lost", "faults": "Fault"} if bot else {}, bot and only or ""
        ),
        Filter("tournament", "Tournament", held, str(tournament or "")),
    ]
    return _render(
        call,
        "matches.html",
        choices=bots.choices(contest, call.caller, play) if call.caller.is_known else [],
        menus=menus,
        bot=bot,
        page=_results(call, before, bot, only, tournament=tournament),
        **_unfinished(call),
    )


def _can_be_viewed(call: Call, number: int) -> bool:
    contest = call.contest
    return not match_queue.is_withdrawn(contest, number) and (
        reports.match(contest, call.caller, number).has_record or contest.shared.live_log(number).exists()
    )


@route("GET", "/matches/{number}/")
def viewer(call: Call, number: Number) -> Response:
    if not _can_be_viewed(call, number):
        return RedirectResponse(f"/matches/{number}/state")
    return page_response(viewer_page(call.contest.settings.game))


@route("GET", "/matches/{number}/state")
def match_state(call: Call, number: Number) -> Response:
    """Where a match stands while there is nothing to view. It leads on to the viewer once there is."""
    contest = call.contest
    return _render(
        call,
        "match.html",
        number=number,
        match=None
        if match_queue.is_withdrawn(contest, number)
        else reports.match(contest, call.caller, number),
        cancellable=match_queue.cancellable(contest, call.caller, [number]),
        can_be_viewed=_can_be_viewed(call, number),
    )


@route("GET", "/matches/{number}/feed")
async def feed(call: Call, number: Number, after: str = "") -> Response:
    return Response(await call.service.records.feed(call.caller, number, after), media_type=JSON)


@route("GET", "/matches/{number}/stderr/{seat}", "entrant")
async def stderr(call: Call, number: Number, seat: Number) -> Response:
    text = await call.service.records.stderr(call.caller, number, seat)
    with call.contest.db.transaction():
        player = reports.match(call.contest, call.caller, number).players[seat]
    return _render(call, "stderr.html", number=number, player=player, text=text)


@route("GET", "/tournaments")
def list_tournaments(call: Call) -> Response:
    contest = call.contest
    return _render(
        call, "tournaments.html", tournaments=tournaments.listing(contest), rows=ladder.leaderboard(contest)
    )


@route("GET", "/tournaments/{id}")
def tournament(call: Call, id: Number, before: Number | None = None) -> Response:
    contest = call.contest
    row, detail = tournaments.find(contest, id), tournaments.detail(contest, id)
    met = json.loads(row["meetings"])
    picks = [f"{each.bot}:{each.version}" for each in detail.standings[:HEAD_TO_HEAD_BOTS] if met]
    tells_left_out = detail.final and call.caller.organiser
    return _render(
        call,
        "tournament.html",
        tournament=detail,
        meetings=[
            [Meeting(*met[own][rival]) if rival in met.get(own, ()) else None for rival in picks]
            for own in picks
        ],
        left_out=final.left_out(contest, json.loads(row["field"])) if tells_left_out else [],
        page=_results(call, before, None, None, tournament=id),
        **_unfinished(call, id),
    )


@route("GET", "/submit")
def submit(call: Call) -> Response:
    contest, person = call.contest, call.caller.person
    own = [bots.detail(contest, each.name) for each in bots.summaries(contest, person)] if person else []
    return _render(
        call,
        "submit.html",
        is_file=bool(contest.game.source),
        own=own,
        has_chosen=people.has_chosen(contest, person),
        suffixes=uploads.SOURCE_KINDS,
    )


@route("GET", "/organiser", "organiser")
def organiser(call: Call) -> Response:
    contest, every_bot = call.contest, bots.summaries(call.contest)
    return _render(
        call,
        "organiser.html",
        stored=msgspec.to_builtins(contest.settings),
        entrants=people.entrants(contest),
        pending=[(row["entrant"], bots.version_of(row)) for row in bots.pending(contest)],
        uploaders={each.entrant for each in every_bot},
        house=[each for each in every_bot if each.entrant is None],
        field=final.field(contest),
        games=sorted({*game_names(), contest.settings.game}),
        builtins=[builtin for builtin in contest.game.builtins if not builtin.interactive],
        suffixes=uploads.SOURCE_KINDS,
        problems=contest.shared.health.problems(),
    )
