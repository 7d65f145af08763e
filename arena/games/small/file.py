"""A small game in a Python file, as given to `--game`."""

import io
import os
import re
import sys
import tokenize
from collections.abc import Callable
from functools import partial
from hashlib import blake2b
from pathlib import Path

import msgspec

from arena.errors import UsageError
from arena.games.interface import Game, Setup
from arena.games.small.descriptor import describe
from arena.games.small.state import Player, State
from arena.user_code import defined_classes, run_source
from arena_protocol.small import View

_TRIAL_STEPS = 40
_TRIAL_SEEDS = 100


def game_in(path: str, source: str, origin: Callable[[], Game]) -> Game:
    """Run a file's text, and describe its one subclass of `State`. The game is named after the file."""
    # An author's debugging must not end up in the JSON on stdout.
    module = run_source(f"arena_game_{_digest(source)}", path, source, print=partial(print, file=sys.stderr))
    found = [*defined_classes(module, State).values()]
    kinds = [kind for kind in found if not any(kind in other.__mro__[1:] for other in found)]
    if len(kinds) != 1:
        raise UsageError(
            f"{path} must define one subclass of arena.State, and it has {len(kinds)}. "
            "docs/adding-a-game.md has an example"
        )
    name = re.sub(r"[^\w-]+", "-", Path(path).stem).lower()
    try:
        game = describe(kinds[0], name, origin, int(_digest(_code_of(source)), 16))
    except (UsageError, TypeError, NameError) as error:
        raise UsageError(f"{os.path.basename(path)}: {error}") from None
    return msgspec.structs.replace(game, source=source)


def _digest(text: str) -> str:
    return blake2b(text.encode(), digest_size=6).hexdigest()


def _code_of(source: str) -> str:
    """The text without comments, empty lines and trailing spaces, which change no rule. Strings stay whole.

    A hash of the syntax tree would differ from one Python release to the next.
    """
    lines = io.StringIO(source, newline=None).readlines()
    for token in tokenize.generate_tokens(iter(tuple(lines)).__next__):
        row, column = token.start
        if token.type in (tokenize.COMMENT, tokenize.NL, tokenize.NEWLINE) and row <= len(lines):
            code = lines[row - 1][:column].rstrip()
            lines[row - 1] = code and f"{code}\n"
    return "".join(lines)


class _Cycling(Player):
    """Takes each move in turn, and keeps all that it was shown."""

    def __init__(self) -> None:
        self.seen: list[object] = []

    def choose(self, view: View) -> str:
        self.seen.append(vars(view))
        return view.moves[len(self.seen) % len(view.moves)]


def require_repeatable(game: Game) -> None:
    """Play the start of one game twice. Rules that differ from run to run would spoil every record."""

    seats, start = game.seats[0], game.starter()
    # Chance may end a game at the deal, but not on every seed.
    if not any(start(Setup(seats, seed, game.options())).to_move() for seed in range(_TRIAL_SEEDS)):
        raise UsageError(
            f"{game.name} is over before it begins: to_move() gives no seat. Is a `return` missing?"
        )

    def trial() -> object:
        player = _Cycling()
        match = start(Setup(seats, 0, game.options(), players=dict.fromkeys(range(seats), player)))
        for _ in range(_TRIAL_STEPS):
            if match.to_move():
                match.advance({seat: match.choose(seat) for seat in match.to_move()})
        return repr(player.seen), match.scene(), match.standings()

    if trial() != trial():
        raise UsageError(
            f"{game.name} played differently on the same seed and moves. Take all chance from an `rng` "
            "parameter of __init__, keep the position in `self`, and give moves a text that stays the same"
        )
