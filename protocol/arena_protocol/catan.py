"""Catan's lines as values. spec/catan.md defines them."""

from __future__ import annotations

from functools import cache, lru_cache

TYPE_CHECKING = False  # importing typing would double a bot's start-up time
if TYPE_CHECKING:
    from collections.abc import Iterable, Mapping, Sequence

    Outcome = tuple[int, ...] | dict[str, int] | str | None

RESOURCES = ("WOOD", "BRICK", "SHEEP", "WHEAT", "ORE")
CARDS = ("KNIGHT", "YEAR_OF_PLENTY", "MONOPOLY", "ROAD_BUILDING", "VICTORY_POINT")
MOST_OFFERED = 19
LEGAL = b"\nlegal "

USAGES = {
    "ROLL": "",
    "END_TURN": "",
    "BUY_DEV": "",
    "KNIGHT": "",
    "ROAD_BUILDING": "",
    "ACCEPT": "",
    "REJECT": "",
    "CANCEL": "",
    "CONFIRM": "SEAT",
    "DISCARD": "RESOURCE",
    "MONOPOLY": "RESOURCE",
    "YEAR_OF_PLENTY": "RESOURCE [RESOURCE]",
    "BANK_TRADE": "RESOURCE COUNT RESOURCE",
    "SETTLEMENT": "NODE",
    "CITY": "NODE",
    "ROAD": "NODE NODE",
    "ROBBER": "TILE [SEAT]",
    "OFFER": " ".join(["COUNT"] * 10),
}


def named(counts: Iterable[int | str | bytes], names: Sequence[str] = RESOURCES) -> dict[str, int]:
    return dict(zip(names, map(int, counts), strict=False))


class Action(str):
    """A reply, which is its own text: `Action("road 4 3") == "ROAD 3 4"`. Raises ValueError on bad text.

    `kind` is the first word. What does not apply to a kind is None, or empty.
    """

    kind: str
    node: int | None = None
    edge: tuple[int, int] | None = None
    tile: int | None = None
    seat: int | None = None
    resources: tuple[str, ...] = ()
    rate: int | None = None
    give: dict[str, int] | None = None
    get: dict[str, int] | None = None

    def __new__(cls, text: str) -> Action:
        kind, *words = text.upper().split(None, 12) or [""]
        _check_usage(kind, words)
        words = [word if word in RESOURCES else str(int(word)) for word in words]
        if kind == "ROAD":
            words.sort(key=int)
        elif kind == "YEAR_OF_PLENTY":
            words.sort(key=RESOURCES.index)
        action = super().__new__(cls, " ".join([kind, *words]))
        action.kind = kind
        action.resources = tuple(word for word in words if word in RESOURCES)
        action._name_numbers([int(word) for word in words if word not in RESOURCES])
        return action

    @classmethod
    def offer(cls, give: Mapping[str, int], get: Mapping[str, int]) -> Action:
        """`Action.offer({"WOOD": 2}, {"ORE": 1})`."""
        if unknown := {*give, *get} - {*RESOURCES}:
            raise ValueError(f"{unknown.pop()!r} is not one of {', '.join(RESOURCES)}")
        counts = (side.get(resource, 0) for side in (give, get) for resource in RESOURCES)
        return cls(f"OFFER {' '.join(map(str, counts))}")

    def _name_numbers(self, numbers: list[int]) -> None:
        if self.kind in ("SETTLEMENT", "CITY"):
            self.node = numbers[0]
        elif self.kind == "ROAD":
            self.edge = (numbers[0], numbers[1])
        elif self.kind == "ROBBER":
            self.tile, self.seat = numbers[0], numbers[1] if len(numbers) > 1 else None
        elif self.kind == "CONFIRM":
            self.seat = numbers[0]
        elif self.kind == "BANK_TRADE":
            self.rate = numbers[0]
        elif self.kind == "OFFER":
            self.give, self.get = named(numbers[:5]), named(numbers[5:])


def _check_usage(kind: str, words: list[str]) -> None:
    if kind not in USAGES:
        raise ValueError(f"a reply starts with one of {', '.join(USAGES)}")
    slots = USAGES[kind].split()
    fits = len(slots) - USAGES[kind].count("[") <= len(words) <= len(slots) and all(
        word in RESOURCES if "RESOURCE" in slot else word.isascii() and word.isdigit() and len(word) < 10
        for slot, word in zip(slots, words, strict=False)
    )
    if not fits:
        raise ValueError(f"the form is: {kind} {USAGES[kind]}".rstrip())


@cache
def _listed(line: bytes) -> Action:
    """Any action but an offer: there are few, so each is parsed once."""
    return Action(line.decode())


@lru_cache(maxsize=2048)
def read_legal(text: bytes) -> tuple[Action, ...]:
    """The actions in all that follows `LEGAL` in a frame. There are none if it is cut short or goes on."""
    count, *lines = text.split(b"\n")
    if not lines or lines.pop() or len(lines) != int(count):
        return ()
    return tuple(map(_listed, lines))


class Value:
    """Compares and prints by its fields."""

    def __eq__(self, other: object) -> bool:
        return type(other) is type(self) and vars(other) == vars(self)

    def __repr__(self) -> str:
        fields = ", ".join(f"{name}={value!r}" for name, value in vars(self).items())
        return f"{type(self).__name__}({fields})"


class Tile(Value):
    """The desert has the resource `DESERT` and the number 0."""

    def __init__(self, id: int, resource: str, number: int, cube: Sequence[int], nodes: Sequence[int]):
        self.id, self.resource, self.number = id, resource, number
        self.cube, self.nodes = tuple(cube), tuple(nodes)

    @property
    def pips(self) -> int:
        """How many of the 36 rolls give its number."""
        return 6 - abs(7 - self.number) if self.number else 0

    def line(self) -> str:
        return " ".join(map(str, ("tile", self.id, self.resource, self.number, *self.cube, *self.nodes)))


class Port(Value):
    """A 3:1 port has the resource `ANY`."""

    def __init__(self, id: int, resource: str, nodes: Sequence[int]):
        self.id, self.resource, self.nodes = id, resource, tuple(nodes)

    def line(self) -> str:
        return " ".join(map(str, ("port", self.id, self.resource, *self.nodes)))


class Seat(Value):
    """What everyone knows of a seat."""

    def __init__(self, seat: int, points: int, hand: int, cards: int, knights: int, road_length: int):
        self.seat, self.points, self.hand_size, self.card_count = seat, points, hand, cards
        self.knights, self.road_length = knights, road_length


class Event(Value):
    """Something that happened. `action` is None for the kinds GAIN and EJECTED.

    `outcome` is the two dice of a ROLL, the card of a BUY_DEV, the resource of a ROBBER, the cards that a
    MONOPOLY took by seat, or the resources of a GAIN. It is None where there is none, or it was not seen.
    """

    def __init__(self, seat: int, kind: str, action: Action | None = None, outcome: Outcome = None):
        self.seat, self.kind, self.action, self.outcome = seat, kind, action, outcome


def read_setup(lines: Iterable[bytes]) -> tuple[list[Tile], list[Port]]:
    tiles, ports = [], []
    for line in lines:
        kind, number, resource, *rest = line.decode().split()
        numbers = [*map(int, rest)]
        if kind == "tile":
            tiles.append(Tile(int(number), resource, numbers[0], numbers[1:4], numbers[4:]))
        else:
            ports.append(Port(int(number), resource, numbers))
    return tiles, ports


def read_event(line: bytes) -> Event:
    seat, kind, *words = line.split()
    event = Event(int(seat), kind.decode())
    if kind == b"GAIN":
        event.outcome = named(words)
    elif kind != b"EJECTED":
        if kind in (b"ROLL", b"MONOPOLY"):
            kept = kind == b"MONOPOLY"
            words, event.outcome = words[:kept], tuple(map(int, words[kept:]))
        elif kind == b"BUY_DEV" or (kind == b"ROBBER" and len(words) > 1):
            card = words.pop().decode()
            event.outcome = None if card == "?" else card
        text = b" ".join([kind, *words])
        event.action = Action(text.decode()) if kind == b"OFFER" else _listed(text)
    return event


class Frame:
    """The lines of one frame, as one text. A line is parsed when asked for: a bot pays for what it reads."""

    def __init__(self, text: bytes) -> None:
        self._text = text

    @property
    def turn(self) -> int:
        return self._number(0, 1)

    @property
    def current(self) -> int:
        """The seat whose turn it is."""
        return self._number(0, 2)

    @property
    def prompt(self) -> str:
        return self._words(0)[3].decode()

    @property
    def offers_left(self) -> int:
        return self._number(0, 4)

    @property
    def discards_left(self) -> int:
        return self._number(0, 5)

    @property
    def hand(self) -> dict[str, int]:
        return named(self._words(1)[1:])

    @property
    def cards(self) -> dict[str, int]:
        """Unplayed development cards."""
        return named(self._words(2)[1:], CARDS)

    @property
    def bank(self) -> dict[str, int]:
        return named(self._words(3)[1:])

    @property
    def deck_size(self) -> int:
        return self._number(3, 6)

    @property
    def robber(self) -> int:
        return self._number(4, 1)

    @property
    def longest_road(self) -> int | None:
        return self._holder(2)

    @property
    def largest_army(self) -> int | None:
        return self._holder(3)

    @property
    def open_offer(self) -> Action | None:
        """What the current seat offers."""
        offer = Action(b" ".join(self._words(5)).decode())
        return offer if offer.give and any(offer.give.values()) else None

    @property
    def seats(self) -> list[Seat]:
        lines = self._text.partition(b"\nevents ")[0].splitlines()[6:]
        return [Seat(*map(int, line.split()[1:])) for line in lines]

    @property
    def events(self) -> list[Event]:
        """All that happened since the last frame."""
        lines = self._text.partition(b"\nevents ")[2].partition(LEGAL)[0].splitlines()
        return [*map(read_event, lines[1:])]

    @property
    def legal(self) -> list[Action]:
        """Every legal reply but offers."""
        return [*read_legal(self._text.rpartition(LEGAL)[2])]

    def _words(self, line: int) -> list[bytes]:
        return self._text.split(b"\n", line + 1)[line].split()

    def _number(self, line: int, word: int) -> int:
        return int(self._words(line)[word])

    def _holder(self, word: int) -> int | None:
        seat = self._number(4, word)
        return None if seat < 0 else seat
