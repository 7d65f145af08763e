"""Actions, events, prompts and whole positions as text, for the viewer and the terminal."""

from collections.abc import Mapping

from arena.games.catan.engine.geometry import EDGE_NODES, NODE_POINTS, TILE_POINTS, sea_point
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

Secrets = Mapping[int, tuple[dict[str, int], dict[str, int]]]

_LEGEND = "12 a node; 12s0 seat 0's settlement; 12C0 its city; =0= its road; #4 a tile"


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


def draw(position: Position, secrets: Secrets) -> str:
    """`secrets` has the hand and the development cards of each seat whose cards are shown."""
    seats = [line for seat in position.seats for line in _seat(position, seat, secrets)]
    bank = f"Bank: {counted(position.bank)}; {position.deck_size} development cards"
    return "\n".join([*_board(position), "", _LEGEND, _heading(position), *seats, bank])


def _heading(position: Position) -> str:
    if position.over:
        ending = "a draw" if position.winner is None else f"seat {position.winner} won"
        return f"After {position.turn} turns: {ending}"
    dice = f", last roll {sum(position.dice)}" if position.dice else ""
    return f"Turn {position.turn}{dice}: seat {position.actor} to move ({position.prompt})"


def _seat(position: Position, seat: int, secrets: Secrets) -> list[str]:
    marks = {
        ", Longest Road": position.longest_road == seat,
        ", Largest Army": position.largest_army == seat,
        ", ejected": position.ejected(seat),
    }
    summary = (
        f"Seat {seat}: points {position.public_points(seat)}, resources {position.hand_size(seat)}, "
        f"development cards {position.card_count(seat)}, knights {position.played(seat)['KNIGHT']}, "
        f"road {position.road_length(seat)}{''.join(mark for mark, earned in marks.items() if earned)}"
    )
    if seat not in secrets:
        return [summary]
    hand, cards = secrets[seat]
    return [summary, f"        holds {counted({**hand, **cards})}"]


def _labels(position: Position) -> list[tuple[float, float, str]]:
    board, seats = position.board, position.seats
    roads = {edge: f"={seat}=" for seat in seats for edge in position.roads(seat)}
    pieces = {node: f"s{seat}" for seat in seats for node in position.settlements(seat)}
    pieces |= {node: f"C{seat}" for seat in seats for node in position.cities(seat)}
    labels: list[tuple[float, float, str]] = [
        (*NODE_POINTS[node], f"{node}{pieces.get(node, '')}") for node in range(board.node_count)
    ]
    for edge in EDGE_NODES:
        if edge[1] < board.node_count:
            (x0, y0), (x1, y1) = NODE_POINTS[edge[0]], NODE_POINTS[edge[1]]
            line = "|" if x0 == x1 else "\\" if (x1 - x0) * (y1 - y0) > 0 else "/"
            labels.append(((x0 + x1) / 2, (y0 + y1) / 2, roads.get(edge, line)))
    for tile in board.tiles:
        x, y = TILE_POINTS[tile.id]
        labels += [(x, y - 1, f"#{tile.id}"), (x, y - 0.5, tile.resource.lower())]
        labels += [(x, y, str(tile.number or "")), (x, y + 0.5, "ROBBER" * (tile.id == position.robber))]
    for port in board.ports:
        rate = "3:1" if port.resource == "ANY" else port.resource.lower()
        labels.append((*sea_point(port.id), f"[{rate}]"))
    return labels


def _board(position: Position) -> list[str]:
    placed = [(round(2 * y), round(6 * x) - len(text) // 2, text) for x, y, text in _labels(position)]
    top, left = min(row for row, _, _ in placed), min(column for _, column, _ in placed)
    rows = [""] * (max(row for row, _, _ in placed) - top + 1)
    for row, column, text in sorted(placed):
        rows[row - top] = rows[row - top].ljust(column - left) + text
    return [row.rstrip() for row in rows]
