"""The HTTP API. A handler's docstring is its description in OpenAPI."""

import tempfile
from functools import cache
from pathlib import Path
from typing import Annotated, Any
from urllib.parse import quote

import trio
from msgspec import Meta
from starlette.responses import FileResponse, PlainTextResponse, Response, StreamingResponse

from arena.contest import limits
from arena.contest import models as m
from arena.contest.entries import bots, class_lists, people, uploads
from arena.contest.limits import Refusal
from arena.contest.models import BotName, Number
from arena.contest.play import disqualification, final, ladder, match_queue, reports, results, tournaments
from arena.contest.site import openapi
from arena.contest.site.routing import COOKIE, Call, Operations
from arena.contest.state import settings
from arena.tournament.export import to_csv

PageSize = Annotated[int, Meta(ge=1, le=200)]
FileName = Annotated[str, Meta(max_length=255)]
ZIP = "application/zip"
_COOKIE_SECONDS = 90 * 24 * 3600

route = Operations()
_description = cache(lambda: openapi.describe(route.listed))


def _attachment(name: str) -> dict[str, str]:
    return {"Content-Disposition": f'attachment; filename="{quote(name)}"'}


@route("GET", "/health")
def health(call: Call) -> m.HealthReport:
    """Whether the daemon answers, and can build, play, score and store."""
    problem = "; ".join(call.contest.shared.health.problems())
    return m.HealthReport(
        "degraded" if problem else "ok", problem if problem and call.caller.organiser else None
    )


@route("GET", "/openapi.json")
def description(call: Call) -> dict[str, Any]:
    """This description."""
    return _description()


@route("GET", "/api/contest")
def get_contest(call: Call) -> m.Overview:
    """The settings, the phase and the number of matches."""
    return call.contest.overview()


@route("PATCH", "/api/contest", "organiser")
def change_contest(call: Call, body: m.SettingsChange) -> m.Overview:
    """Set the game, its options or the deadline, or pause.

    The game can change until the first bot is in. What is queued keeps the rules that it was queued under. A
    pause lets the matches in progress end.
    """
    settings.change(call.contest, body)
    return call.contest.overview()


@route("GET", "/api/game", "entrant", gives="text/x-python")
def get_game_file(call: Call) -> Response:
    """The game's rules, if they are one Python file."""
    game = call.contest.game
    if not game.source:
        raise Refusal(404, f"{game.name} is not a file: it comes with Arena, or with a package")
    return Response(game.source, media_type="text/x-python", headers=_attachment(f"{game.name}.py"))


@route("GET", "/api/events", gives="text/event-stream")
async def events(
    call: Call, after: Number | None = None, seconds: Annotated[float, Meta(ge=0, le=3600)] = 300
) -> Response:
    """Follow the contest as server-sent events, for some seconds.

    The events are `started`, `finished`, `cancelled`, `version`, `bot`, `tournament` and `contest`. They hold
    what a visitor may see. `after`, or the header Last-Event-ID, resumes within the last 1,000.
    """
    last = call.request.headers.get("last-event-id", "")
    after = int(last) if last.isdecimal() and len(last) < 19 else after
    stream = call.contest.shared.events.stream(after, seconds)
    return StreamingResponse(stream, media_type="text/event-stream", headers={"X-Accel-Buffering": "no"})


@route("GET", "/api/me")
def whoami(call: Call) -> m.Identity:
    """Whose token this is."""
    return people.identity(call.contest, call.caller)


@route("PUT", "/api/me/finalist", "entrant")
def choose_finalist(call: Call, body: m.FinalistChoice) -> m.Identity:
    """Choose the version that plays the final."""
    bots.choose_finalist(call.contest, call.caller, body.version)
    return people.identity(call.contest, call.caller)


@route("POST", "/api/session", status=204)
async def sign_in(call: Call) -> Response:
    """Have a browser keep the token that was sent, in a cookie."""
    if not call.caller.is_known:
        raise Refusal(401, "this needs a token")
    request = call.request
    secure = request.headers.get("origin", "").startswith("https:")
    response = Response(status_code=204)
    response.set_cookie(COOKIE, call.token, _COOKIE_SECONDS, httponly=True, samesite="strict", secure=secure)
    return response


@route("DELETE", "/api/session", status=204)
async def sign_out(call: Call) -> Response:
    """Have a browser forget its token."""
    response = Response(status_code=204)
    response.delete_cookie(COOKIE)
    return response


@route("GET", "/api/entrants", "organiser")
def list_entrants(call: Call) -> list[m.Entrant]:
    """Every entrant."""
    return people.entrants(call.contest)


@route("POST", "/api/entrants", "organiser", 201)
def add_entrant(call: Call, body: m.NewEntrant) -> m.Credential:
    """Add an entrant, with a token."""
    return people.enrol(call.contest, body.name)


@route("POST", "/api/enrolments", "organiser", 201, takes="text/csv")
async def add_class(call: Call, reissue: bool = False) -> m.Enrolment:
    """Add entrants from a list of names, one to a line, or from a CSV file with a column headed Name.

    Those who are in already are left as they are or, with `reissue`, get new tokens.
    """
    writer = call.service.writer

    def enrol(data: bytes) -> m.Enrolment:
        names = class_lists.read_names(data)
        with writer.db.transaction():
            return people.enrol_all(writer, names, reissue=reissue)

    return await trio.to_thread.run_sync(enrol, await call.read_body(limits.LIST_BYTES))


@route("PATCH", "/api/entrants/{id}", "organiser")
def change_entrant(call: Call, id: Number, body: m.EntrantChange) -> m.Entrant:
    """Disqualify an entrant, with all their bots, or reinstate them.

    Their builds and matches are cancelled, and they forfeit the rest of each running tournament for good.
    """
    entrant = people.disqualify(call.contest, id, body.disqualified)
    disqualification.enforce(call.contest)
    return entrant


@route("DELETE", "/api/entrants/{id}", "organiser")
def remove_entrant(call: Call, id: Number) -> m.Entrant:
    """Remove an entrant who has uploaded nothing."""
    return people.remove(call.contest, id)


@route("POST", "/api/entrants/{id}/token", "organiser", 201)
def issue_token(call: Call, id: Number) -> m.Credential:
    """Issue a new token, which revokes the old one."""
    return people.issue_token(call.contest, id)


@route("DELETE", "/api/entrants/{id}/token", "organiser")
def revoke_token(call: Call, id: Number) -> m.Entrant:
    """Revoke a token. The entrant's bots play on."""
    return people.revoke_token(call.contest, id)


@route("GET", "/api/bots")
def list_bots(call: Call) -> list[m.BotSummary]:
    """Every bot."""
    return bots.summaries(call.contest)


@route("POST", "/api/bots", "organiser", 201)
def add_builtin(call: Call, body: m.NewHouseBot) -> m.Version:
    """Enter one of the game's built-ins, as a yardstick. It plays no final."""
    return bots.add_builtin(call.contest, body.builtin)


@route("GET", "/api/bots/{name}")
def get_bot(call: Call, name: BotName) -> m.BotDetail:
    """A bot and its versions, newest first."""
    return bots.detail(call.contest, name)


@route("PATCH", "/api/bots/{name}", "entrant")
def change_bot(call: Call, name: BotName, body: m.BotChange) -> m.BotDetail:
    """Retire or disqualify a bot, or bring it back."""
    bots.change(call.contest, call.caller, name, body)
    disqualification.enforce(call.contest)
    return bots.detail(call.contest, name)


@route("GET", "/api/bots/{name}/history")
def get_history(call: Call, name: BotName, version: Number | None = None) -> list[m.RatingPoint]:
    """A bot's rating on the ladder over time: its last 1,000 points, which thin out as a version plays on."""
    return ladder.history(call.contest, name, version)


@route("POST", "/api/bots/{name}/versions", "entrant", 202, takes="application/octet-stream")
async def upload(call: Call, name: BotName, filename: FileName = "") -> m.Version:
    """Upload a zip file of a bot's folder, with its bot.toml, or one source file with its `filename`.

    The first upload creates the bot, and any upload brings a retired one back. A version is `pending` until
    it has been built and tried.
    """
    service = call.service

    def accept(data: bytes) -> m.Version:
        bots.check_upload(service.writer, call.caller, name)
        archive = uploads.as_zip(service.writer.game, filename, data)
        with tempfile.TemporaryDirectory(dir=call.contest.shared.incoming) as trial:
            uploads.unpack(archive, Path(trial, "bot"))
        return bots.add_upload(service.writer, call.caller, name, archive)

    # It is read even if it will be refused: a client that is still sending would not hear why.
    with service.throttle.holding(call.client, "uploads", limits.PENDING_BUILDS_AN_ENTRANT):
        return await trio.to_thread.run_sync(accept, await call.read_body(limits.UPLOAD_BYTES))


@route("GET", "/api/bots/{name}/versions/{number}", "entrant")
def get_build(call: Call, name: BotName, number: Number) -> m.BuildReport:
    """A version of one's own, with the log of its build and its trial."""
    return bots.build_report(call.contest, bots.own_version(call.contest, call.caller, name, number))


@route("DELETE", "/api/bots/{name}/versions/{number}/build", "entrant")
def cancel_build(call: Call, name: BotName, number: Number) -> m.Version:
    """Cancel the build of a pending version, which then counts as failed."""
    version = bots.own_version(call.contest, call.caller, name, number)
    return bots.cancel_build(
        call.contest, version, f"by {'the organiser' if call.caller.organiser else 'you'}"
    )


@route("GET", "/api/bots/{name}/versions/{number}/source", "entrant", gives=ZIP)
def get_source(call: Call, name: BotName, number: Number) -> Response:
    """A version of one's own, as it was uploaded."""
    path = call.contest.shared.upload(bots.own_version(call.contest, call.caller, name, number)["id"])
    if not path.exists():
        raise Refusal(404, "this version has no upload")
    return FileResponse(path, media_type=ZIP, filename=f"{name}-{number}.zip")


@route("GET", "/api/leaderboard")
def get_leaderboard(call: Call) -> list[m.LadderRow]:
    """The ladder, best first."""
    return ladder.leaderboard(call.contest)


@route("GET", "/api/matches")
def list_results(
    call: Call,
    limit: PageSize = 50,
    before: Number | None = None,
    bot: BotName | None = None,
    faults: bool = False,
    losses: bool = False,
    tournament: Number | None = None,
) -> m.MatchPage:
    """Results, highest number first.

    With `faults`, only the matches in which `bot` had one, and with `losses`, those that it lost.
    """
    return reports.results(
        call.contest, call.caller, limit, before, bot=bot, faults=faults, losses=losses, tournament=tournament
    )


@route("GET", "/api/queue")
def list_queue(call: Call, limit: PageSize = 50, after: Number = 0) -> m.MatchPage:
    """The matches that are waiting or being played, lowest number first."""
    return reports.queue(call.contest, call.caller, limit, after)


@route("POST", "/api/matches", "entrant", 202)
def queue_match(call: Call, body: m.NewMatch) -> m.MatchReport:
    """Queue a match, with the bots in the order of their seats."""
    return reports.match(
        call.contest, call.caller, match_queue.request_match(call.contest, call.caller, body)
    )


@route("GET", "/api/matches/{number}")
def get_match(call: Call, number: Number) -> m.MatchReport:
    """A match in any state."""
    return reports.match(call.contest, call.caller, number)


@route("DELETE", "/api/matches/{number}", "entrant", 204)
def cancel_match(call: Call, number: Number) -> None:
    """Cancel a match that is not over.

    One of a tournament's can be cancelled only after it has failed to be scored, and then counts as unscored.
    """
    if not (call.caller.organiser and results.give_up(call.contest, number)):
        match_queue.cancel_match(call.contest, call.caller, number)


@route("GET", "/api/matches/{number}/record", gives="application/zstd")
async def get_record(call: Call, number: Number) -> Response:
    """The record, for `arena view` and `arena debug`, without what the caller may not see."""
    data = await call.service.records.download(call.caller, number)
    return Response(data, media_type="application/zstd", headers=_attachment(f"match-{number}.arena"))


@route("GET", "/api/matches/{number}/stderr/{seat}", "entrant", gives="text/plain")
async def get_stderr(call: Call, number: Number, seat: Number) -> Response:
    """What one's own bot wrote to stderr."""
    return PlainTextResponse(await call.service.records.stderr(call.caller, number, seat))


@route("GET", "/api/tournaments")
def list_tournaments(call: Call) -> list[m.Tournament]:
    """Every tournament and final, newest first."""
    return tournaments.listing(call.contest)


@route("POST", "/api/tournaments", "organiser", 202)
def queue_tournament(call: Call, body: m.NewTournament) -> m.TournamentDetail:
    """Queue a tournament. It has ratings of its own, and does not touch the ladder's."""
    return tournaments.detail(call.contest, tournaments.start(call.contest, body))


@route("GET", "/api/final", "organiser")
def get_final_field(call: Call) -> m.FinalField:
    """Who would play a final that began now, and who would be left out."""
    return final.field(call.contest)


@route("POST", "/api/final", "organiser", 202)
def start_final(call: Call, body: m.NewFinal) -> m.TournamentDetail:
    """Freeze one version for each entrant, stop uploads and the ladder, and queue the final."""
    return tournaments.detail(call.contest, final.start(call.contest, body))


@route("GET", "/api/tournaments/{id}")
def get_tournament(call: Call, id: Number) -> m.TournamentDetail:
    """A tournament and its standings, which lag a little while it runs."""
    return tournaments.detail(call.contest, id)


@route("DELETE", "/api/tournaments/{id}", "organiser")
def cancel_tournament(call: Call, id: Number) -> m.TournamentDetail:
    """Cancel a tournament. Cancelling the final, even after its end, opens the contest again."""
    tournaments.cancel(call.contest, id)
    return tournaments.detail(call.contest, id)


@route("GET", "/api/tournaments/{id}/standings.csv", gives="text/csv")
def export_standings(call: Call, id: Number) -> Response:
    """The standings, for a spreadsheet."""
    data = to_csv(tournaments.csv_rows(tournaments.detail(call.contest, id)))
    return Response(data, media_type="text/csv", headers=_attachment(f"standings-{id}.csv"))
