"""Who is asking: the organiser, entrants, and their tokens."""

import hashlib
import hmac
import os
import secrets
from pathlib import Path
from typing import NamedTuple

from msgspec import structs

from arena.contest.limits import Refusal
from arena.contest.models import Credential, Enrolment, Entrant, Identity, clean_name
from arena.contest.state.contest import Contest
from arena.contest.state.database import Row
from arena.errors import UsageError
from arena.files import read_text

TOKEN_FILE = "organiser.token"
_SHORTEST_TOKEN = 20


class Caller(NamedTuple):
    """Who sent a request: the organiser, the entrant whose id is `person`, or else a visitor."""

    organiser: bool = False
    person: int | None = None
    disqualified: bool = False

    @property
    def is_known(self) -> bool:
        return self.organiser or self.person is not None

    def owns(self, owner: int | None) -> bool:
        return self.organiser or (owner is not None and owner == self.person)


VISITOR = Caller()
ORGANISER = Caller(organiser=True)


def _new_token() -> str:
    return f"arena_{secrets.token_hex(24)}"


def _hash(token: str) -> bytes:
    """A token is random and long, so a slow hash would add nothing."""
    return hashlib.sha256(token.encode(errors="replace")).digest()


def organiser_token(folder: Path) -> str:
    """The organiser's token, made at the first start. To replace it, delete its file and restart."""
    path = folder / TOKEN_FILE
    if not path.exists():
        draft = path.with_suffix(".part")
        with open(draft, "w", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
            file.write(f"{_new_token()}\n")
        draft.replace(path)
    path.chmod(0o600)
    token = read_text(path).strip()
    if len(token) < _SHORTEST_TOKEN:
        raise UsageError(f"{path} holds no token of {_SHORTEST_TOKEN} characters: delete it to get a new one")
    return token


def recognise(contest: Contest, token: str, organisers: str) -> Caller:
    if hmac.compare_digest(_hash(token), _hash(organisers)):
        return ORGANISER
    row = contest.db.row("SELECT id, disqualified FROM people WHERE token_hash = ?", _hash(token))
    return Caller(False, row["id"], bool(row["disqualified"])) if row else VISITOR


def pick_of(version: Row) -> str:
    """A version as the API names it: `NAME:NUMBER`."""
    return f"{version['name']}:{version['number']}"


def finalist(contest: Contest, person: int) -> Row | None:
    """The version that the entrant chose or, failing that, their newest."""
    return contest.db.row(
        "SELECT * FROM roster WHERE owner = ?1 AND status = 'ready' AND NOT disqualified AND NOT retired "
        "ORDER BY id IS (SELECT finalist FROM people WHERE id = ?1) DESC, id DESC LIMIT 1",
        person,
    )


def has_chosen(contest: Contest, person: int | None) -> bool:
    """Whether the entrant chose a finalist that can still play."""
    chosen = contest.db.value("SELECT finalist FROM people WHERE id = ?", person)
    version = None if person is None else finalist(contest, person)
    return version is not None and version["id"] == chosen


def entrant(contest: Contest, id: int) -> Entrant:
    row = contest.db.row("SELECT * FROM people WHERE id = ?", id)
    if row is None:
        raise Refusal(404, f"there is no entrant {id}")
    version = finalist(contest, id)
    return Entrant(
        id,
        row["name"],
        row["token_hash"] is not None,
        bool(row["disqualified"]),
        version and pick_of(version),
    )


def entrants(contest: Contest) -> list[Entrant]:
    return [entrant(contest, id) for id in contest.db.column("SELECT id FROM people ORDER BY name")]


def identity(contest: Contest, caller: Caller) -> Identity:
    if caller.person is None:
        return Identity("organiser" if caller.organiser else "visitor", None)
    return Identity("entrant", entrant(contest, caller.person))


def enrol(contest: Contest, name: str) -> Credential:
    name = clean_name(name)
    if contest.db.row("SELECT 1 FROM people WHERE name = ?", name):
        raise Refusal(409, f"there is already an entrant named {name}")
    return issue_token(contest, contest.db.value("INSERT INTO people (name) VALUES (?) RETURNING id", name))


def enrol_all(contest: Contest, names: list[str], *, reissue: bool) -> Enrolment:
    """Add those who are not in yet. With `reissue`, the others get new tokens too."""
    enrolment = Enrolment([], [])
    for name in names:
        if (id := contest.db.value("SELECT id FROM people WHERE name = ?", name)) is None:
            enrolment.credentials.append(enrol(contest, name))
        elif reissue:
            enrolment.credentials.append(issue_token(contest, id))
        else:
            enrolment.existing.append(name)
    return enrolment


def issue_token(contest: Contest, id: int) -> Credential:
    token = _new_token()
    contest.db.execute("UPDATE people SET token_hash = ? WHERE id = ?", _hash(token), id)
    return Credential(entrant(contest, id), token)


def revoke_token(contest: Contest, id: int) -> Entrant:
    contest.db.execute("UPDATE people SET token_hash = NULL WHERE id = ?", id)
    return entrant(contest, id)


def remove(contest: Contest, id: int) -> Entrant:
    """Take back an entrant who was added by mistake."""
    gone = entrant(contest, id)
    if contest.db.row("SELECT 1 FROM bots WHERE owner = ?", id):
        raise Refusal(409, f"{gone.name} has uploaded a bot, whose results stay: disqualify them instead")
    contest.db.execute("DELETE FROM people WHERE id = ?", id)
    return structs.replace(gone, has_token=False)


def disqualify(contest: Contest, id: int, disqualified: bool) -> Entrant:
    contest.db.execute("UPDATE people SET disqualified = ? WHERE id = ?", disqualified, id)
    return entrant(contest, id)
