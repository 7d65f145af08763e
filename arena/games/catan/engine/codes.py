# compiled: catan
"""Actions as integers.

Every action but an offer is a code below `OFFER`, and `ACTIONS[code]` is its text. Each constant here is
the first code of its kind. An offer is `OFFER` with its counts in the higher bits.
"""

from functools import lru_cache
from typing import Final

from librt.vecs import vec
from mypy_extensions import i64

from arena.games.catan.engine.errors import IllegalAction, UnreadableAction
from arena.games.catan.engine.geometry import EDGE_NODES
from arena.games.catan.engine.piles import by_name, one, pile_of, squeezed, unsqueezed
from arena.text import excerpt
from arena_protocol.catan import MOST_OFFERED, RESOURCES, Action

ROLL: Final = 0
END_TURN: Final = 1
BUY_DEV: Final = 2
KNIGHT: Final = 3
ROAD_BUILDING: Final = 4
ACCEPT: Final = 5
REJECT: Final = 6
CANCEL: Final = 7
CONFIRM: Final = 8  # + seat
DISCARD: Final = CONFIRM + 4  # + resource
MONOPOLY: Final = DISCARD + 5  # + resource
YEAR_OF_PLENTY: Final = MONOPOLY + 5  # 15 pairs, then 5 single cards
BANK_TRADE: Final = YEAR_OF_PLENTY + 20  # + 20 * (rate - 2) + 4 * give + get, among the other four
SETTLEMENT: Final = BANK_TRADE + 60  # + node
CITY: Final = SETTLEMENT + 54  # + node
ROAD: Final = CITY + 54  # + edge
ROBBER: Final = ROAD + 72  # + 5 * tile + victim + 1
OFFER: Final = ROBBER + 95
# Events that are nobody's action.
GAIN: Final = OFFER + 1
EJECTED: Final = OFFER + 2

CODE_BITS: Final = 9
CODE_MASK: Final = 511


def _texts() -> list[str]:
    texts = ["ROLL", "END_TURN", "BUY_DEV", "KNIGHT", "ROAD_BUILDING", "ACCEPT", "REJECT", "CANCEL"]
    texts += [f"CONFIRM {seat}" for seat in range(4)]
    texts += [f"{kind} {resource}" for kind in ("DISCARD", "MONOPOLY") for resource in RESOURCES]
    texts += [f"YEAR_OF_PLENTY {RESOURCES[a]} {RESOURCES[b]}" for a in range(5) for b in range(a, 5)]
    texts += [f"YEAR_OF_PLENTY {resource}" for resource in RESOURCES]
    for rate in (2, 3, 4):
        texts += [f"BANK_TRADE {give} {rate} {get}" for give in RESOURCES for get in RESOURCES if get != give]
    texts += [f"{kind} {node}" for kind in ("SETTLEMENT", "CITY") for node in range(54)]
    texts += [f"ROAD {low} {high}" for low, high in EDGE_NODES]
    texts += [f"ROBBER {tile} {victim}" for tile in range(19) for victim in ("", "0", "1", "2", "3")]
    return texts


def _bank_exchange(action: Action) -> tuple[int, int]:
    units = [one(RESOURCES.index(resource)) for resource in action.resources]
    if action.kind == "DISCARD":
        return units[0], 0
    if action.rate is not None:
        return action.rate * units[0], units[1]
    return 0, sum(units) if action.kind == "YEAR_OF_PLENTY" else 0


ACTIONS: Final = [Action(text) for text in _texts()]
_CODES: Final[dict[str, int]] = {action: code for code, action in enumerate(ACTIONS)}
_FIRST: Final = {action.kind: _CODES[action] for action in reversed(ACTIONS)}
_KINDS: Final = vec[i64]([_FIRST[action.kind] for action in ACTIONS] + [OFFER, GAIN, EJECTED])
# The piles that a discard, a bank trade or a Year of Plenty gives to the bank and takes from it.
GIVES: Final = vec[i64]([_bank_exchange(action)[0] for action in ACTIONS])
TAKES: Final = vec[i64]([_bank_exchange(action)[1] for action in ACTIONS])


def kind_of(code: i64) -> i64:
    return _KINDS[code & CODE_MASK]


def robber_code(tile: i64, victim: i64) -> i64:
    """The victim is -1 for nobody."""
    return ROBBER + 5 * tile + victim + 1


def robber_tile(code: i64) -> i64:
    return (code - ROBBER) // 5


def robber_victim(code: i64) -> i64:
    return (code - ROBBER) % 5 - 1


def offer_code(give: i64, get: i64) -> i64:
    """From two piles."""
    return OFFER | (squeezed(give) | squeezed(get) << 25) << CODE_BITS


def offer_gives(code: i64) -> i64:
    return unsqueezed(code >> CODE_BITS)


def offer_gets(code: i64) -> i64:
    return unsqueezed(code >> CODE_BITS + 25)


def action_of(code: i64) -> Action:
    if code < OFFER:
        return ACTIONS[code]
    return Action.offer(by_name(offer_gives(code), RESOURCES), by_name(offer_gets(code), RESOURCES))


def reply_of(code: i64) -> bytes:
    """The action as it is sent."""
    return ACTIONS[code].encode() if code < OFFER else _offer_reply(code)


@lru_cache(maxsize=1024)
def _offer_reply(code: int) -> bytes:
    return action_of(code).encode()


def code_of(text: object) -> i64:
    """The code of an `Action` or of its text, however it is spelled."""
    if not isinstance(text, str):
        raise UnreadableAction(f"expected an Action or its text, not {excerpt(repr(text))}")
    code = _CODES.get(text)
    if code is not None:
        return code
    return _read_again(text) if len(text) <= _LONGEST_KEPT else _read(text)


def _read(text: str) -> int:
    try:
        action = Action(text)
    except ValueError as error:
        raise UnreadableAction(f"cannot read {excerpt(text)}: {error}") from None
    if action.give is not None and action.get is not None:
        give, get = list(action.give.values()), list(action.get.values())
        if max(give + get) > MOST_OFFERED:
            raise IllegalAction(f"{action}: no count may be over {MOST_OFFERED}")
        return offer_code(pile_of(give), pile_of(get))
    if action not in _CODES:
        raise IllegalAction(f"{action} is not legal in any game")
    return _CODES[action]


# Players make the same few offers over and over, and reading one takes longer than playing it.
_read_again: Final = lru_cache(maxsize=1024)(_read)
_LONGEST_KEPT: Final = 64
