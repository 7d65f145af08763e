"""A person at the terminal."""

from arena.bots.terminal import ask, say
from arena.errors import UsageError
from arena.games.catan.display.text import action_text, event_text, prompt_text, secret_text
from arena.games.catan.engine.codes import code_of
from arena.games.catan.engine.legal import allows, objection
from arena.games.catan.library.game import View
from arena.games.catan.library.player import Player
from arena_protocol.catan import Action

_OFFER_HELP = (
    "or OFFER, five counts to give and five to get (wood brick sheep wheat ore): OFFER 2 0 0 0 0 0 0 0 0 1"
)


class Human(Player):
    """Shows the board, and asks for each move."""

    is_person = True  # so a match against outside bots asks for secretly forced moves too

    def __init__(self) -> None:
        self._told = 0

    def reset(self) -> None:
        self._told = 0

    def decide(self, view: View, actions: list[Action]) -> str:
        say(f"\n{view}\n")
        for event in view.events(self._told):
            secret = secret_text(event)
            say(f"Seat {event.seat} {event_text(event)}{f' ({secret})' if secret else ''}")
            self._told += 1
        say(f"\nYou are seat {view.seat}. {prompt_text(view)}:")
        for number, action in enumerate(actions):
            say(f"{number:3}  {action:28} {action_text(action)}")
        if view.offers_left:
            say(f"     {_OFFER_HELP}")
        return ask("Type a number or a reply:", lambda line: _understood(line.strip(), view, actions))


def _understood(text: str, view: View, actions: list[Action]) -> str:
    numbered = {str(number): action for number, action in enumerate(actions)}
    if not text or text.isdigit():
        if text not in numbered:
            raise UsageError(f"the numbers go from 0 to {len(actions) - 1}")
        return numbered[text]
    code, state = code_of(text), view.deal()
    if not allows(state, view.moves, code):
        raise UsageError(objection(state, view.moves, code))
    return text
