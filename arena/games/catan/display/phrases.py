"""Actions, events and prompts in plain words, for the viewer and the terminal."""

from collections.abc import Mapping

from arena.games.catan.library.position import Position
from arena_protocol.catan import Action, Event

_CARD_NAMES = {
    "KNIGHT": "a knight",
    "YEAR_OF_PLENTY": "Year of Plenty",
    "MONOPOLY": "Monopoly",
    "ROAD_BUILDING": "Road Building",
    "VICTORY_POINT": "a victory point",
}

# Each kind's verb, its past tense, and the rest.
_PHRASES = {
    "ROLL": ("roll", "rolled", "the dice"),
    "END_TURN": ("end", "ended", "the turn"),
    "BUY_DEV": ("buy", "bought", "a development card"),
    "KNIGHT": ("play", "played", "a knight"),
    "ROAD_BUILDING": ("play", "played", "Road Building"),
    "MONOPOLY": ("play", "played", "Monopoly on {resources}"),
    "YEAR_OF_PLENTY": ("play", "played", "Year of Plenty for {resources}"),
    "ACCEPT": ("accept", "accepted", "the offer"),
    "REJECT": ("reject", "rejected", "the offer"),
    "CANCEL": ("withdraw", "withdrew", "the offer"),
    "CONFIRM": ("trade", "traded", "with seat {action.seat}"),
    "DISCARD": ("discard", "discarded", "{resources}"),
    "BANK_TRADE": ("trade", "traded", "{action.rate} {names[0]} for 1 {names[1]}"),
    "SETTLEMENT": ("build", "built", "a settlement at {action.node}"),
    "CITY": ("build", "built", "a city at {action.node}"),
    "ROAD": ("build", "built", "a road from {action.edge[0]} to {action.edge[1]}"),
    "ROBBER": ("move", "moved", "the robber to tile {action.tile}"),
    "OFFER": ("offer", "offered", "{give} for {get}"),
}

_PROMPTS = {
    "SETUP_SETTLEMENT": "Place a starting settlement",
    "SETUP_ROAD": "Place a road beside it",
    "ROLL": "Roll, or play a development card first",
    "PLAY": "Build, trade or end your turn",
    "ROBBER": "Move the robber",
    "FREE_ROAD": "Place a free road",
    "CONFIRM": "Choose whom to trade with",
}


def counted(cards: Mapping[str, int]) -> str:
    return ", ".join(f"{n} {name.lower().replace('_', ' ')}" for name, n in cards.items() if n) or "nothing"


def _phrase(action: Action, past: bool) -> str:
    present_verb, past_verb, rest = _PHRASES[action.kind]
    names = [resource.lower() for resource in action.resources]
    give, get = counted(action.give or {}), counted(action.get or {})
    rest = rest.format(action=action, names=names, resources=" and ".join(names), give=give, get=get)
    if action.kind == "ROBBER" and action.seat is not None:
        rest += f" and {'robbed' if past else 'rob'} seat {action.seat}"
    return f"{past_verb if past else present_verb.capitalize()} {rest}"


def action_text(action: Action) -> str:
    return _phrase(action, past=False)


def event_text(event: Event) -> str:
    """The public part, to follow the seat's name."""
    outcome = event.outcome
    if isinstance(outcome, dict):
        return f"collected {counted(outcome)}"
    if event.action is None:
        return "was ejected"
    if event.kind == "ROLL" and isinstance(outcome, tuple):
        return f"rolled {sum(outcome)}"
    return _phrase(event.action, past=True) + (
        f" and took {sum(outcome)}" if isinstance(outcome, tuple) else ""
    )


def secret_text(event: Event) -> str | None:
    """The part that not every seat sees, if the event has it."""
    if event.action is None or not isinstance(event.outcome, str):
        return None
    if event.kind == "BUY_DEV":
        return f"drew {_CARD_NAMES[event.outcome]}"
    return f"stole {event.outcome.lower()} from seat {event.action.seat}"


def prompt_text(position: Position) -> str:
    offer = position.open_offer
    if position.prompt == "DISCARD":
        return f"Discard a card ({position.discards_left} to go)"
    if position.prompt == "ANSWER" and offer is not None:
        return (
            f"Seat {position.current} offers {counted(offer.give or {})} for your {counted(offer.get or {})}"
        )
    return _PROMPTS[position.prompt]
