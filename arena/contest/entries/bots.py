"""Bots and their versions. A version never changes once it is ready."""

import hashlib
import re
import shutil
import time
from collections.abc import Iterable
from math import sqrt

from msgspec import UNSET, structs

from arena.contest import limits
from arena.contest.entries import people
from arena.contest.entries.people import ORGANISER, Caller
from arena.contest.limits import Refusal
from arena.contest.models import BotChange, BotDetail, BotSummary, BuildReport, Version, moment
from arena.contest.state.contest import Contest
from arena.contest.state.database import Row
from arena.errors import UsageError
from arena.files import write_atomic
from arena.games.builtins import choose_builtin
from arena.match.bots import BotSpec
from arena.stats.intervals import Z95, Estimate
from arena.stats.openskill import MU, SIGMA
from arena.text import excerpt

_SUMMARIES = """
SELECT bots.id, bots.name, owner, people.name AS entrant, retired, versions.number AS current,
    bots.disqualified OR coalesce(people.disqualified, 0) AS disqualified,
    coalesce(people.disqualified, 0) AS entrant_disqualified
FROM bots LEFT JOIN people ON owner = people.id LEFT JOIN versions ON current = versions.id
"""


def rating(row: Row) -> Estimate:
    mu, margin = row["mu"], Z95 * sqrt(row["variance"])
    return Estimate(round(mu, 3), round(mu - margin, 3), round(mu + margin, 3))


def version_of(row: Row) -> Version:
    figures = (row["matches"], row["wins"], row["faults"])
    return Version(row["name"], row["number"], row["status"], moment(row["uploaded"]), rating(row), *figures)


def _summary(row: Row) -> BotSummary:
    return BotSummary(
        row["name"], row["entrant"], bool(row["retired"]), bool(row["disqualified"]), row["current"]
    )


def summaries(contest: Contest, owner: int | None = None) -> list[BotSummary]:
    rows = contest.db.rows(f"{_SUMMARIES} WHERE ?1 IS NULL OR owner = ?1 ORDER BY bots.name", owner)
    return list(map(_summary, rows))


def find_bot(contest: Contest, name: str) -> Row:
    row = contest.db.row(f"{_SUMMARIES} WHERE bots.name = ?", name)
    if row is None:
        raise Refusal(404, f"there is no bot {excerpt(name)}")
    return row


def detail(contest: Contest, name: str) -> BotDetail:
    bot = find_bot(contest, name)
    versions = contest.db.rows("SELECT * FROM roster WHERE bot = ? ORDER BY number DESC", bot["id"])
    return BotDetail(**structs.asdict(_summary(bot)), versions=list(map(version_of, versions)))


def find_version(contest: Contest, name: str, number: int) -> Row:
    row = contest.db.row("SELECT * FROM roster WHERE name = ? AND number = ?", name, number)
    if row is None:
        raise Refusal(404, f"there is no version {number} of {excerpt(name)}")
    return row


def own_version(contest: Contest, caller: Caller, name: str, number: int) -> Row:
    version = find_version(contest, name, number)
    _require_owner(caller, version)
    return version


def _require_owner(caller: Caller, row: Row) -> None:
    if not caller.owns(row["owner"]):
        raise Refusal(403, f"the bot {row['name']} belongs to somebody else")


def roster(contest: Contest, ids: Iterable[int]) -> dict[int, Row]:
    """These versions by id, each with its bot's name and owner."""
    listed = ",".join(map(str, set(ids)))
    return {row["id"]: row for row in contest.db.rows(f"SELECT * FROM roster WHERE id IN ({listed})")}


def playable(contest: Contest, pick: str) -> Row:
    """The version that `NAME` or `NAME:NUMBER` stands for, if it may play."""
    name, colon, number = pick.strip().partition(":")
    if colon and not re.fullmatch(r"[0-9]{1,9}", number):
        raise UsageError(f"{excerpt(pick)} is neither NAME nor NAME:NUMBER")
    wanted = int(number) if colon else find_bot(contest, name)["current"]
    if wanted is None:
        raise Refusal(409, f"{name} has no version that is ready")
    version = find_version(contest, name, wanted)
    if version["disqualified"] or version["status"] != "ready":
        raise Refusal(409, f"{pick} is {'disqualified' if version['disqualified'] else version['status']}")
    return version


def choices(contest: Contest, caller: Caller, wanted: str | None) -> list[Row]:
    """The versions that a caller may seat, in the order in which a form would fill its seats.

    One of their own comes first, then the bot that is `wanted`, then the others, and their older ones last.
    """
    rows = contest.db.rows(
        "SELECT *, id IN (SELECT current FROM bots) AND NOT retired AS on_ladder, owner IS ?1 AS own "
        "FROM roster WHERE status = 'ready' AND NOT disqualified AND (on_ladder OR own OR name = ?2) "
        "ORDER BY on_ladder DESC, name IS ?2 DESC, name, number DESC",
        *(caller.person, wanted),
    )
    first = next((row for row in rows if caller.owns(row["owner"])), None)
    return [first, *(row for row in rows if row is not first)] if first else []


def as_bot(contest: Contest, version: Row) -> BotSpec:
    """The only place where an upload becomes something to run, and it is confined."""
    if version["builtin"]:
        return BotSpec(version["builtin"], version["name"])
    name, folder = f"{version['name']} v{version['number']}", contest.shared.build_folder(version["id"])
    return BotSpec(version["name"], name, str(folder), confined=True)


def build_report(contest: Contest, version: Row) -> BuildReport:
    log = contest.db.value("SELECT text FROM build_logs WHERE version = ?", version["id"])
    return BuildReport(version_of(version), log or "")


def check_upload(contest: Contest, caller: Caller, name: str) -> None:
    """Refuse what can be refused before the archive is opened."""
    db = contest.db
    bot = db.row("SELECT * FROM bots WHERE name = ?", name)
    if bot and bot["owner"] != caller.person:
        raise Refusal(403, f"the bot {bot['name']} belongs to somebody else: {limits.NAME_ADVICE}")
    if bot and bot["disqualified"]:
        raise Refusal(403, f"{name} is disqualified")
    if bot and db.row("SELECT 1 FROM versions WHERE bot = ? AND builtin IS NOT NULL", bot["id"]):
        raise Refusal(409, f"{name} is a built-in: {limits.NAME_ADVICE}")
    if contest.final or not caller.organiser:
        contest.require_open()
    if caller.organiser:
        return
    query = "SELECT count(DISTINCT bot), count(*), total(status = 'pending') FROM roster WHERE owner = ?"
    bots, uploads, pending = db.rows(query, caller.person)[0]
    if not bot and bots >= limits.BOTS_AN_ENTRANT:
        raise Refusal(409, f"an entrant may have {limits.BOTS_AN_ENTRANT} bots: upload to one of yours")
    if uploads >= limits.UPLOADS_AN_ENTRANT:
        raise Refusal(409, f"an entrant may upload {limits.UPLOADS_AN_ENTRANT} times")
    if pending >= limits.PENDING_BUILDS_AN_ENTRANT:
        raise Refusal(429, f"{pending:.0f} of your uploads are still to be built: wait for one, or cancel it")


def add_upload(contest: Contest, caller: Caller, name: str, archive: bytes) -> Version:
    """Add a version that is to be built. A bot that was retired comes back."""
    with contest.db.transaction():
        check_upload(contest, caller, name)
        version = _add_version(contest, caller, name, None, {"upload": hashlib.sha256(archive).hexdigest()})
        _bring_back(contest, name)
        write_atomic(contest.shared.upload(version["id"]), archive)
        contest.announce("version", version_of(version))
        return version_of(version)


def add_builtin(contest: Contest, command: str, *, bring_back: bool = True) -> Version:
    """Enter a built-in as one of the organiser's bots. One that is in already comes back, if `bring_back`."""
    chosen = choose_builtin(contest.game, command)
    if chosen.builtin.interactive:
        raise UsageError(f"@{chosen.builtin.name} is played by a person")
    chosen.create()  # refuses bad arguments
    command = f"@{chosen.name}"
    version = contest.db.row("SELECT * FROM roster WHERE builtin = ?", command)
    if version is None:
        name = re.sub(r"[^A-Za-z0-9_.-]", "-", command[1:])[:30]
        if contest.db.row("SELECT 1 FROM bots WHERE name = ?", name):
            raise Refusal(409, f"{command} cannot be entered, because another bot is named {name}")
        id = _add_version(contest, ORGANISER, name, command, {})["id"]
        version = conclude_build(contest, id, True, "")
    elif bring_back:
        if version["disqualified"]:
            raise Refusal(409, f"{version['name']} is disqualified: reinstate it on its page")
        _bring_back(contest, version["name"])
    return version_of(version)


def _bring_back(contest: Contest, name: str) -> None:
    if contest.db.rows("UPDATE bots SET retired = 0 WHERE name = ? AND retired RETURNING id", name):
        contest.announce("bot", _summary(find_bot(contest, name)))


def _add_version(
    contest: Contest, caller: Caller, name: str, builtin: str | None, identity: dict[str, str]
) -> Row:
    db = contest.db
    db.execute("INSERT OR IGNORE INTO bots (name, owner) VALUES (?, ?)", name, caller.person)
    bot = find_bot(contest, name)
    number = db.value("SELECT count(*) + 1 FROM versions WHERE bot = ?", bot["id"])
    id = db.store.add_entrant(f"{bot['name']}:{number}", builtin or bot["name"], identity)
    db.execute(
        "INSERT INTO versions (id, bot, number, builtin, status, uploaded, mu, variance) "
        "VALUES (?, ?, ?, ?, 'pending', ?, ?, ?)",
        *(id, bot["id"], number, builtin, time.time(), MU, SIGMA**2),
    )
    return roster(contest, [id])[id]


def conclude_build(contest: Contest, id: int, passed: bool, log: str) -> Row:
    """Store the verdict on a version, unless its build was cancelled meanwhile."""
    db = contest.db
    with db.transaction():
        version = roster(contest, [id])[id]
        if version["status"] == "pending":
            finalist = people.finalist(contest, version["owner"])
            db.execute("UPDATE versions SET status = ? WHERE id = ?", "ready" if passed else "failed", id)
            if passed:
                db.execute(
                    "UPDATE bots SET current = max(ifnull(current, 0), ?) WHERE id = ?", id, version["bot"]
                )
                _archive_old_versions(contest, version["bot"])
                log += _finalist_remark(finalist, people.finalist(contest, version["owner"]))
            db.execute("INSERT INTO build_logs VALUES (?, ?)", id, log)
            version = roster(contest, [id])[id]
            contest.announce("version", version_of(version))
        if version["status"] == "failed":
            _discard_build(contest, id)
    return version


def _finalist_remark(before: Row | None, after: Row | None) -> str:
    if after is None:
        return ""
    if before and before["id"] == after["id"]:
        return f"\nYour finalist is still {people.pick_of(after)}."
    replaced = f", in place of {people.pick_of(before)}" if before else ""
    return f"\nYour finalist is now {people.pick_of(after)}{replaced}."


def pending(contest: Contest) -> list[Row]:
    """The versions that are being built or wait for it, oldest first."""
    return contest.db.rows("SELECT * FROM roster WHERE status = 'pending' ORDER BY id")


def cancel_build(contest: Contest, version: Row, why: str) -> Version:
    """Fail a pending version. The builder sees that, and stops the build if it has begun."""
    if version["status"] != "pending":
        raise Refusal(409, f"the build of {people.pick_of(version)} is over")
    return version_of(conclude_build(contest, version["id"], False, f"The build was cancelled {why}."))


def _archive_old_versions(contest: Contest, bot: int) -> None:
    """Delete the built files of a bot's old versions. Their uploads and results stay."""
    old = contest.db.column(
        """
        UPDATE versions SET status = 'archived'
        WHERE id IN (
            SELECT id FROM versions WHERE bot = ? AND status = 'ready' ORDER BY id DESC LIMIT -1 OFFSET ?
        ) AND id NOT IN (
            SELECT finalist FROM people WHERE finalist IS NOT NULL
            UNION SELECT value FROM queue, json_each(lineup) WHERE tournament IS NULL
            UNION SELECT value FROM tournaments, json_each(field) WHERE state = 'running' OR final
        ) RETURNING id
        """,
        *(bot, limits.BUILT_VERSIONS_A_BOT),
    )
    for id in old:
        _discard_build(contest, id)


def _discard_build(contest: Contest, id: int) -> None:
    contest.db.after_commit(lambda: shutil.rmtree(contest.shared.build_folder(id), ignore_errors=True))


def change(contest: Contest, caller: Caller, name: str, wanted: BotChange) -> None:
    bot = find_bot(contest, name)
    _require_owner(caller, bot)
    if wanted.disqualified is not UNSET:
        if not caller.organiser:
            raise Refusal(403, "only the organiser disqualifies and reinstates")
        if not wanted.disqualified and bot["entrant_disqualified"]:
            raise Refusal(409, f"its entrant, {bot['entrant']}, is disqualified: reinstate them first")
        contest.db.execute("UPDATE bots SET disqualified = ? WHERE id = ?", wanted.disqualified, bot["id"])
    if wanted.retired is not UNSET:
        if not caller.organiser:
            contest.require_open()
        if not wanted.retired and find_bot(contest, name)["disqualified"]:
            raise Refusal(409, f"{bot['name']} is disqualified, so it cannot come back")
        contest.db.execute("UPDATE bots SET retired = ? WHERE id = ?", wanted.retired, bot["id"])
    contest.announce("bot", _summary(find_bot(contest, name)))


def choose_finalist(contest: Contest, caller: Caller, pick: str | None) -> None:
    if caller.person is None:
        raise Refusal(403, "only an entrant has a finalist")
    contest.require_open()
    version = None if pick is None else playable(contest, pick)
    if version:
        _require_owner(caller, version)
        if version["retired"]:
            raise Refusal(409, f"{version['name']} is retired")
    contest.db.execute(
        "UPDATE people SET finalist = ? WHERE id = ?", version and version["id"], caller.person
    )
