"""A game that is one Python file. The contest keeps its text, so a restart or a backup needs no other."""

from arena.contest.state.contest import Contest
from arena.files import write_atomic
from arena.games.interface import Game
from arena.games.registry import open_game


def load(contest: Contest, given: Game | None) -> list[str]:
    """Make the stored file's game known by its name. Returns remarks for the organiser.

    If `given` is an edited copy of it, that takes its place, unless a tournament has to keep its rules.
    """
    db, name, remarks = contest.db, contest.settings.game, []
    if not (source := db.value("SELECT game_source FROM contest")):
        return []
    if given and given.name == name and given.source != source:
        if contest.final or db.row("SELECT 1 FROM tournaments WHERE state = 'running'"):
            remarks.append(f"The file of {name} has changed. A tournament needs the old one, so that stays.")
        else:
            remarks.append(f"The file of {name} has changed. Matches from now on are played by the new one.")
            db.execute("UPDATE contest SET game_source = ?", source := given.source)
    path = contest.shared.folder / "game" / f"{name}.py"
    write_atomic(path, source.encode())
    open_game(path)
    return remarks
