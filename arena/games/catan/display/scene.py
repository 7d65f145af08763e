# compiled: catan
"""What a viewer draws. Beside the common keys of `arena.games.scene`, a scene has these.

board      never changes. Points have y downwards, the centre at 0, 0, and edges of length 1.
  nodes      [[x, y], ...] by id
  tiles      [{"id", "x", "y", "resource" (or "DESERT"), "number" (0: none), "pips", "nodes": [6 ids]}]
  ports      [{"resource" (or "ANY"), "rate", "nodes": [a, b], "x", "y"}]; the point is out at sea
  goal       the points that win
buildings  {"NODE": {"seat", "city": true | false}}
roads      {"LOW-HIGH": seat}
robber     a tile id
current    the seat whose turn it is
dice       the last roll, [a, b]; [] before the first
bank       {"WOOD": n, ...}
deck       the number of development cards left
players    {"SEAT": {"points" (public), "resources" (count), "cards" (count), "knights", "road_length",
           "longest_road", "largest_army", "ejected" (booleans), "played": {"KNIGHT": n, ...},
           "stock": {"roads", "settlements", "cities"}}}
offer      while one is open: {"seat", "give": {"WOOD": n, ...}, "get": {...}, "accepted": [seats]}
winner     once there is one: a seat. `scores` then count victory point cards
events     each text starts with a verb, to follow the name of its `seat`: "rolled 8"
private    {"SEAT": {...}}:
  hand       {"WOOD": n, ...}
  cards      {"KNIGHT": n, ...}, unplayed
  points     with victory point cards
  events     what only this seat saw in the last step
  prompt     only while this seat is asked: {"kind" (a PROMPT of spec/catan.md), "text",
             "offers" (how many more it may make), "legal": [{"reply", "kind", "text", ...}]}

A legal entry's `reply` is the line to send, and its `kind` is that line's first word. It may also have
`node`, `nodes`, `tile`, `seat` (a victim or a partner), `resources` and `count`. An offer is not listed:
it is `OFFER`, then five counts to give and five to get, in the order WOOD BRICK SHEEP WHEAT ORE.
"""

from typing import Any, Final, final

from msgspec import Raw
from msgspec.json import encode
from mypy_extensions import i64

from arena.games.catan.display.text import action_text, event_text, prompt_text, secret_text
from arena.games.catan.engine.codes import ACTIONS, BUY_DEV, offer_gets, offer_gives
from arena.games.catan.engine.events import code_in, is_theft, read_entry
from arena.games.catan.engine.geometry import NODE_POINTS, TILE_POINTS, members, popcount, sea_point
from arena.games.catan.engine.legal import Moves, list_legal, offers_left
from arena.games.catan.engine.piles import KNIGHT_CARD, by_name, count, size
from arena.games.catan.engine.state import MAX_CITIES, MAX_ROADS, MAX_SETTLEMENTS, NOBODY, OVER, Seat, State
from arena.games.catan.library.position import Position
from arena.games.scene import difference
from arena_protocol.catan import CARDS, RESOURCES

Json = dict[str, Any]

_SEATS: Final = ["0", "1", "2", "3"]
_HALF_WIDTH: Final = 0.8660254
_NOTABLE: Final = ("SETTLEMENT", "CITY", "MONOPOLY", "CONFIRM", "EJECTED")
_AWARDS: Final = (("longest_road", "Longest Road"), ("largest_army", "Largest Army"))
# Encoded once, as they come up again and again.
_LEGAL_ENTRIES: Final[dict[int, Raw]] = {}
_PUBLIC_EVENTS: Final[dict[int, Raw]] = {}
_MOST_KEPT: Final = 20_000


@final
class SceneBuilder:
    """Builds the scenes of one game as it goes on. `since` is where the last step starts in its log.

    A prompt's legal moves and offers are those of `ruled`, which is the same state unless it is set.
    """

    def __init__(self, state: State) -> None:
        self._position = position = Position(state)
        self._state = state
        self.ruled: State | None = state
        self._moves = Moves()
        self._pieces: Json = {}
        self._pieces_placed: i64 = -1
        # A part that has not changed is the same object again, which is quick to leave out of a patch.
        self._piles: dict[int, Json] = {}
        self._players: dict[int, Json] = {}
        self._privates: list[Json] = [{} for _ in position.seats]  # with no event and no prompt
        self._prompts: dict[int, str] = {}
        self._shown: Json = {}  # the latest scene, and the one before it, without the board
        self._before: Json = {}
        self._shown_at: i64 = -1
        self._holders: i64 = -1

    def whole(self, since: i64) -> bytes:
        self._catch_up(since)
        return encode({"board": _board(self._position), **self._shown})

    def changes(self, since: i64) -> bytes:
        self._catch_up(since)
        patch = difference(self._before, self._shown)
        patch["events"] = self._shown["events"]  # two steps in a row may have done the same
        return encode(patch)

    def _catch_up(self, since: i64) -> None:
        if self._shown_at != self._state.logged:
            self._shown_at = self._state.logged
            self._before = self._shown
            if len(self._piles) + len(self._players) + len(self._prompts) > _MOST_KEPT:
                self._piles, self._players, self._prompts = {}, {}, {}
            self._shown = self._scene(since)

    def _scene(self, since: i64) -> Json:
        position, state = self._position, self._state
        scene: Json = {
            **self._placed(),
            "turn": state.turn,
            "scores": [seat.score() if state.phase == OVER else seat.points for seat in state.seats],
            "robber": state.robber,
            "current": state.current,
            "dice": position.dice or (),
            "bank": self._named(state.bank, True),
            "deck": position.deck_size,
            "players": {_SEATS[seat.index]: self._player(seat) for seat in state.seats},
            "private": {_SEATS[seat.index]: self._private(seat, since) for seat in state.seats},
        }
        if state.offer:
            scene["offer"] = {
                "seat": state.current,
                "give": self._named(offer_gives(state.offer), True),
                "get": self._named(offer_gets(state.offer), True),
                "accepted": members(state.accepted),
            }
        events: list[object] = [_public_event(state, state.log[at]) for at in range(since, state.logged)]
        scene["events"] = events
        # Right after the choice: at the end, an award would show where the forced moves stopped.
        holders = (state.road_holder + 1) << 3 | state.army_holder + 1
        if holders != self._holders:
            self._holders = holders
            events[1:1] = self._awards(scene["players"])
        if state.winner != NOBODY:
            scene["winner"] = state.winner
            events.append({"seat": state.winner, "text": "won", "notable": True})
        return scene

    def _named(self, pile: i64, resources: bool) -> Json:
        key = pile if resources else ~pile
        named = self._piles.get(key)
        if named is None:
            named = self._piles[key] = by_name(pile, RESOURCES if resources else CARDS)
        return named

    def _player(self, seat: Seat) -> Json:
        state = self._state
        # With the pieces as they are, these numbers decide the rest.
        key = self._pieces_placed << 8 | size(seat.hand)
        key = (key << 8 | size(seat.cards)) << 8 | size(seat.played)
        key = ((key << 4 | state.ejected) << 3 | state.army_holder + 1) << 2 | seat.index
        player = self._players.get(key)
        if player is None:
            player = self._players[key] = _player(state, seat)
        return player

    def _awards(self, players: Json) -> list[Json]:
        return [
            {"seat": int(seat), "text": f"took {title}", "notable": True}
            for seat, before in self._before.get("players", {}).items()
            for key, title in _AWARDS
            if players[seat][key] and not before[key]
        ]

    def _placed(self) -> Json:
        position = self._position
        placed: i64 = 0
        for owner in self._state.seats:
            placed += owner.road_count + popcount(owner.settlements) + 2 * popcount(owner.cities)
        if placed != self._pieces_placed:
            buildings: Json = {}
            for seat in position.seats:
                for city, nodes in ((False, position.settlements(seat)), (True, position.cities(seat))):
                    buildings.update({str(node): {"seat": seat, "city": city} for node in nodes})
            roads = {f"{low}-{high}": seat for seat in position.seats for low, high in position.roads(seat)}
            self._pieces = {"buildings": buildings, "roads": roads}
            self._pieces_placed = placed
        return self._pieces

    def _private(self, seat: Seat, since: i64) -> Json:
        state = self._state
        hand, cards = self._named(seat.hand, True), self._named(seat.cards, False)
        private = self._privates[seat.index]
        if (
            private.get("hand") is not hand
            or private["cards"] is not cards
            or private["points"] != seat.score()
        ):
            private = {"hand": hand, "cards": cards, "points": seat.score(), "events": []}
            self._privates[seat.index] = private
        secrets = _secrets(state, seat.index, since)
        if secrets:
            private = private.copy()
            private["events"] = secrets
        if state.actor == seat.index and state.phase != OVER:
            self._moves.count = 0
            if self.ruled is not None:
                list_legal(self.ruled, self._moves)
            private = private.copy()
            private["prompt"] = {
                "kind": self._position.prompt,
                "text": self._prompt_text(),
                "offers": 0 if self.ruled is None else offers_left(self.ruled),
                "legal": [_legal_entry(self._moves.codes[index]) for index in range(self._moves.count)],
            }
        return private

    def _prompt_text(self) -> str:
        state = self._state
        detail = state.offer if state.offer else state.seats[state.actor].discards
        key = (int(detail) << 2 | int(state.current)) << 4 | int(state.phase)
        text = self._prompts.get(key)
        if text is None:
            text = self._prompts[key] = prompt_text(self._position)
        return text


def _point(x: float, y: float) -> Json:
    return {"x": round(x * _HALF_WIDTH, 4), "y": y / 2}


def _board(position: Position) -> Json:
    board = position.board
    tiles = [
        {"id": tile.id, "resource": tile.resource, "number": tile.number, "pips": tile.pips}
        | {"nodes": tile.nodes, **_point(*TILE_POINTS[tile.id])}
        for tile in board.tiles
    ]
    ports = [
        {"resource": port.resource, "rate": 3 if port.resource == "ANY" else 2}
        | {"nodes": port.nodes, **_point(*sea_point(port.id))}
        for port in board.ports
    ]
    nodes = [list(_point(x, y).values()) for x, y in NODE_POINTS[: board.node_count]]
    return {"nodes": nodes, "tiles": tiles, "ports": ports, "goal": position.options.vps_to_win}


def _player(state: State, seat: Seat) -> Json:
    return {
        "points": seat.points,
        "resources": size(seat.hand),
        "cards": size(seat.cards),
        "knights": count(seat.played, KNIGHT_CARD),
        "road_length": seat.road_length,
        "longest_road": state.road_holder == seat.index,
        "largest_army": state.army_holder == seat.index,
        "ejected": state.ejected >> seat.index & 1 == 1,
        "played": by_name(seat.played, CARDS),
        "stock": {
            "roads": MAX_ROADS - seat.road_count,
            "settlements": MAX_SETTLEMENTS - popcount(seat.settlements),
            "cities": MAX_CITIES - popcount(seat.cities),
        },
    }


def _public_event(state: State, entry: i64) -> Raw:
    shown = _PUBLIC_EVENTS.get(entry)
    if shown is None:
        if len(_PUBLIC_EVENTS) > _MOST_KEPT:
            _PUBLIC_EVENTS.clear()
        event = read_entry(state, entry, NOBODY)
        told: Json = {"seat": event.seat, "text": event_text(event)}
        if event.kind in _NOTABLE:
            told["notable"] = True
        shown = _PUBLIC_EVENTS[entry] = Raw(encode(told))
    return shown


def _secrets(state: State, viewer: i64, since: i64) -> list[Json]:
    secrets: list[Json] = []
    for index in range(since, state.logged):
        code = code_in(state.log[index])
        if code == BUY_DEV or is_theft(code):
            event = read_entry(state, state.log[index], viewer)
            if event.outcome is not None:
                secrets.append({"seat": event.seat, "text": secret_text(event)})
    return secrets


def _legal_entry(code: i64) -> Raw:
    entry = _LEGAL_ENTRIES.get(code)
    if entry is None:
        action = ACTIONS[code]
        details = {"node": action.node, "nodes": action.edge, "tile": action.tile, "seat": action.seat}
        parts: Json = {"reply": str(action), "kind": action.kind, "text": action_text(action), **details}
        parts |= {"resources": action.resources or None, "count": action.rate}
        given = {key: value for key, value in parts.items() if value is not None}
        entry = _LEGAL_ENTRIES[code] = Raw(encode(given))
    return entry
