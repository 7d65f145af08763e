"""The command line of an outside referee, filled in for one match."""

import re
import shlex
from collections.abc import Sequence

from arena.errors import UsageError

# After Arena's own spelling come cgarena's and psyleague's.
_SEED = r"(?<!\$)\{seed\}|%SEED%"
_ALL_BOTS = r"(?<!\$)\{(?:bots|players)\}|%ALL_PLAYERS%"
_ONE_BOT = r"(?<!\$)\{(?:bot|p)(\d{1,3})\}|%P(\d{1,3})%"
_PLACEHOLDER = re.compile(f"{_SEED}|{_ALL_BOTS}|{_ONE_BOT}", re.IGNORECASE)
_QUOTED = r"""'[^']*'|"(?:[^"\\]|\\.)*"|\\."""
_WORD = re.compile(rf"""(?:{_QUOTED}|[^\s'"\\;&|<>()])+""", re.DOTALL)
_PIECE = re.compile(rf"""{_QUOTED}|[^'"\\]+""", re.DOTALL)
# Outside quotes, the shell would pass such a word on as it is.
_LOOKS_LIKE_ONE = re.compile(r"(?<!\$)\{\w+\}")


def check_template(template: str, seats: int) -> None:
    """Raise `UsageError` unless the command names each of these seats, and no other."""
    try:
        if not shlex.split(template):
            raise ValueError("it is empty")
    except ValueError as error:
        raise UsageError(f"cannot read the referee's command: {str(error).lower()}") from None
    for word in _LOOKS_LIKE_ONE.findall(re.sub(_QUOTED, " ", template, flags=re.DOTALL)):
        if not _PLACEHOLDER.fullmatch(word):
            raise UsageError(
                f"the referee's command has {word}, which is none of {{seed}}, {{bots}}, {{bot1}}... "
                "Put it in quotes to pass it as it is"
            )
    if not _PLACEHOLDER.search(template):
        return
    named = {int(found[1] or found[2]) for found in re.finditer(_ONE_BOT, template, re.IGNORECASE)}
    everyone = set(range(1, seats + 1))
    if named - everyone:
        raise UsageError(f"the referee's command names bot {min(named - everyone)}, and a table has {seats}")
    if named != everyone and not re.search(_ALL_BOTS, template, re.IGNORECASE):
        raise UsageError(f"the referee's command has no {{bot{min(everyone - named)}}}, and no {{bots}}")


def fill(template: str, seed: int, bots: Sequence[str]) -> str:
    """A line of shell in which each bot is one argument, whatever it holds.

    A template with no placeholder gets the arguments that cg-brutaltester passes.
    """
    if not _PLACEHOLDER.search(template):
        players = [word for seat, bot in enumerate(bots, 1) for word in (f"-p{seat}", bot)]
        return f"{template} {shlex.join([*players, '-d', f'seed={seed}'])}"

    def fill_word(word: re.Match[str]) -> str:
        """A word with `{bots}` in it is repeated for each bot, as in `--bot={bots}`."""
        each = bots if re.search(_ALL_BOTS, word[0], re.IGNORECASE) else bots[:1]
        return " ".join("".join(fill_piece(piece, bot) for piece in _PIECE.findall(word[0])) for bot in each)

    def fill_piece(piece: str, bot: str) -> str:
        """Quotes that the user put round a placeholder are closed before it, and opened again."""
        quote = piece[0] if piece[0] in "'\"" else ""
        return _PLACEHOLDER.sub(lambda found: quote + shlex.quote(value(found, bot)) + quote, piece)

    def value(found: re.Match[str], bot: str) -> str:
        if number := found[1] or found[2]:
            return bots[int(number) - 1]
        return str(seed) if "seed" in found[0].lower() else bot

    return _WORD.sub(fill_word, template)
