"""Changing a contest's settings, from the site or by the flags of `arena serve`."""

from typing import Any

import msgspec
from msgspec import UNSET, structs

from arena.contest.limits import Refusal
from arena.contest.models import Settings, SettingsChange, clean_name
from arena.contest.state.contest import Contest
from arena.games.registry import find_game


def _given(change: SettingsChange) -> dict[str, Any]:
    values = structs.asdict(change)
    return {name: values[name] for name in Settings.__struct_fields__ if values[name] is not UNSET}


def change(contest: Contest, wanted: SettingsChange) -> None:
    """Matches and tournaments that are queued already keep the rules that they were queued under."""
    given, db = _given(wanted), contest.db
    with db.transaction():
        before = contest.settings
        _require_expected(before, wanted.expected)
        game = find_game(given.pop("game", before.game))
        name = clean_name(given.pop("name", before.name))
        if game.name != before.game:
            if db.row("SELECT 1 FROM versions LIMIT 1"):
                raise Refusal(409, f"this contest has {before.game} bots: start another in a new folder")
            db.execute("UPDATE contest SET game_source = ?", game.source or None)
            given = {"options": {}, "seats": max(2, game.seats[0]), **given}
        after = structs.replace(before, game=game.name, name=name, **given)
        sizes = after.table_sizes
        after.seats = sizes[0] if len(sizes) == 1 else sizes
        db.execute("UPDATE contest SET settings = ?", msgspec.json.encode(after).decode())
        for seats in sizes:
            contest.config.start(seats, 0)  # refuses what cannot be played
        db.store.put_settings(game=game.name)
        contest.announce("contest", after)


def _require_expected(settings: Settings, expected: dict[str, Any]) -> None:
    present = msgspec.to_builtins(settings)
    if stale := [name.replace("_", " ") for name, value in expected.items() if present.get(name) != value]:
        raise Refusal(
            409,
            f"the {' and '.join(stale)} changed since you last looked, so nothing was saved: reload the page",
        )


def apply_flags(contest: Contest, flags: SettingsChange) -> list[str]:
    """Apply the flags that are new, and return a remark for each of the others that would change something.

    A command that is merely run again must not undo what has since been changed on the site.
    """
    given, db = _given(flags), contest.db
    with db.transaction():
        stored = db.value("SELECT flags FROM contest")
        # Format 1 did not note its flags, so any of them may be an old one.
        earlier = given if stored is None else _given(msgspec.json.decode(stored, type=SettingsChange))
        new = {name: value for name, value in given.items() if earlier.get(name, UNSET) != value}
        if new.get("game", contest.settings.game) != contest.settings.game:
            # Another game starts from its own options and seats, so there is no change to keep.
            new |= {name: given[name] for name in ("options", "seats") if name in given}
        change(contest, SettingsChange(**new))
        db.execute("UPDATE contest SET flags = ?", msgspec.json.encode(earlier | given).decode())
        settings = structs.asdict(contest.settings)
    return [
        f"The setting for {name.replace('_', ' ')} stays {_shown(settings[name])}, as stored in the contest, "
        f"and not {_shown(value)}. Change it on the Organise page."
        for name, value in given.items()
        if name not in new and settings[name] != value
    ]


def _shown(value: object) -> str:
    return "unset" if value is None else msgspec.json.encode(value).decode()
