# compiled: catan
"""The journal: all that happened in a match, as a short text from which its scenes are built later.

It holds outcomes and their effects as well as moves, so reading it takes no rule and outlives a change of
the rules. docs/records.md has the format. Stored records depend on it, and on the numbers in `codes`.
"""

from collections.abc import Iterator
from typing import Any, Final, final

from librt.random import Random
from librt.strings import BytesWriter
from librt.vecs import vec
from msgspec import Raw, convert
from mypy_extensions import i64, u8

from arena.bounded import TooLarge
from arena.errors import UsageError
from arena.games.catan.descriptor import GAME
from arena.games.catan.display.scene import SceneBuilder
from arena.games.catan.engine.board import HARBORS, TERRAINS, Board, lay_out
from arena.games.catan.engine.codes import (
    ACCEPT,
    CITY,
    CODE_BITS,
    CODE_MASK,
    EJECTED,
    GAIN,
    OFFER,
    ROAD,
    ROBBER,
    ROLL,
    SETTLEMENT,
    kind_of,
    reply_of,
    robber_tile,
)
from arena.games.catan.engine.events import code_in, replay_entry, seat_in
from arena.games.catan.engine.geometry import HIGH_BIT, LOW_BIT
from arena.games.catan.engine.legal import Moves, allows, is_asked, list_legal
from arena.games.catan.engine.piles import size
from arena.games.catan.engine.rules import BY_CHANCE, apply, eject
from arena.games.catan.engine.state import ANSWERING, CONFIRMING, OVER, Rules, State, new_state
from arena.games.catan.options import Options
from arena.games.record import CompactRecord, Reply, Step

MAX_EVENTS: Final = 1_000_000
MAX_EVENTS_A_STEP: Final = 250_000
_TOO_MANY_EVENTS: Final = f"has more than the limit of {MAX_EVENTS:,} events, or {MAX_EVENTS_A_STEP:,} a step"

_ALPHABET: Final = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/"
_CHARACTERS: Final = vec[i64](list(_ALPHABET))
_DIGITS: Final = vec[i64]([_ALPHABET.find(byte) for byte in range(256)])
_MORE: Final = 32  # the bit of a digit that says that another follows
_END: Final = 0  # of a step's events, and of its changes

_HEAD_BITS: Final = CODE_BITS + 2  # a log entry's code and seat
_HEAD_MASK: Final = (1 << _HEAD_BITS) - 1
_OUTCOME_MASK: Final = (1 << 50) - 1
_GAME_FIELDS: Final = 6
_SEAT_FIELDS: Final = 6
_FIELD_MASK: Final = (1 << 48) - 1


def _read_fields(state: State, fields: vec[i64]) -> None:
    """The numbers that a scene shows and that no event spells out."""
    supply = state.bank
    at: i64 = _GAME_FIELDS
    for seat in state.seats:
        supply += seat.hand
        fields[at] = seat.hand
        fields[at + 1] = seat.cards
        fields[at + 2] = seat.played
        fields[at + 3] = seat.points
        fields[at + 4] = seat.road_length
        fields[at + 5] = seat.discards
        at += _SEAT_FIELDS
    fields[0] = state.turn
    fields[1] = supply  # it stands for the bank, which would change with every hand
    fields[2] = size(state.deck)
    fields[3] = state.winner + 1
    fields[4] = state.road_holder + 1
    fields[5] = state.army_holder + 1


def _set_fields(state: State, fields: vec[i64]) -> None:
    state.turn, state.bank, state.deck = fields[0], fields[1], fields[2]
    state.winner, state.road_holder, state.army_holder = fields[3] - 1, fields[4] - 1, fields[5] - 1
    at: i64 = _GAME_FIELDS
    for seat in state.seats:
        seat.hand, seat.cards, seat.played = fields[at], fields[at + 1], fields[at + 2]
        seat.points, seat.road_length, seat.discards = fields[at + 3], fields[at + 4], fields[at + 5]
        state.bank -= seat.hand
        at += _SEAT_FIELDS


def _no_fields(players: i64) -> vec[i64]:
    return vec[i64]([0] * (_GAME_FIELDS + _SEAT_FIELDS * players))


def _collect(fields: vec[i64], entry: i64) -> None:
    """Add a GAIN to its seat's hand."""
    at = _GAME_FIELDS + _SEAT_FIELDS * seat_in(entry)
    fields[at] = fields[at] + (entry >> _HEAD_BITS) & _FIELD_MASK


def write(match: Any) -> str:
    """The journal of a `CatanMatch`. Its log is played again, to find the steps and what each changed."""
    played: State = match.game.state
    state, moves, log = State(played.rules, played.board, played.copy_rng), Moves(), played.log
    writer = _Writer(state)
    for index in range(played.logged):
        entry = log[index]
        code = code_in(entry)
        if code == EJECTED or (code != GAIN and is_asked(state, moves)):
            writer.end_step()
        writer.event(entry)
        replay_entry(state, entry)
    writer.end_step()
    return writer.out.getvalue().decode()


@final
class _Writer:
    def __init__(self, state: State) -> None:
        self.out = BytesWriter()
        self._state = state
        self._written = _no_fields(state.rules.players)
        self._current = _no_fields(state.rules.players)
        for part in (state.board.terrain, state.board.numbers, state.board.harbors):
            self._number(len(part))
            for number in part:
                self._number(number)

    def event(self, entry: i64) -> None:
        outcome = entry >> _HEAD_BITS
        self._number(1 + ((entry & _HEAD_MASK) << 1 | min(outcome, i64(1))))
        if outcome:
            self._number(outcome)
            if code_in(entry) == GAIN:
                _collect(self._written, entry)

    def end_step(self) -> None:
        state, written, current = self._state, self._written, self._current
        self._number(_END)
        self._number(state.phase << 4 | state.current << 2 | state.actor)
        _read_fields(state, current)
        for index in range(len(current)):
            change = current[index] - written[index]
            if change:
                written[index] = current[index]
                self._number(index + 1)
                self._number(change << 1 if change > 0 else -change << 1 | 1)
        self._number(_END)

    def _number(self, number: i64) -> None:
        out = self.out
        while number >= _MORE:
            out.append(u8(_CHARACTERS[number & _MORE - 1 | _MORE]))
            number >>= 5
        out.append(u8(_CHARACTERS[number]))


def read(record: CompactRecord) -> Iterator[Step]:
    """The first scene, as a step without replies, and then each step of the match."""
    try:
        reader = _Reader(record)
        yield reader.opening(sum(greeting.text is None for greeting in record.greetings))
        while reader.has_more():
            yield reader.step()
    except TooLarge:
        raise
    except (LookupError, ValueError, TypeError, OverflowError) as error:
        raise UsageError(f"its journal cannot be read ({error})") from None


@final
class _Reader:
    """`_shown` is a state with only what a scene shows, set from the journal.

    The legal moves of a prompt are too many to store. They come from `_ruled`, on which the moves are played
    for as long as today's rules give the same events.
    """

    def __init__(self, record: CompactRecord) -> None:
        self._text = record.journal.encode()
        self._at: i64 = 0
        self._faults = [player.fault for player in record.result.players]
        players = len(self._faults)
        if players not in GAME.seats:
            raise ValueError(f"it has {players} seats")
        goal = Options(vps_to_win=record.options["vps_to_win"])
        self._shown = State(Rules(players, goal), self._board(), Random(0))
        self._shown.start_log()
        self._fields = _no_fields(players)
        self._step_start: i64 = 0
        self._moves = Moves()
        self._ruled: State | None = None
        if record.rules_version == GAME.rules_version:
            self._ruled = new_state(players, convert(record.options, Options), record.result.seed)
        self._scenes = SceneBuilder(self._shown)
        self._scenes.ruled = self._ruled

    def has_more(self) -> bool:
        return self._at < len(self._text)

    def opening(self, ejections: int) -> Step:
        for _ in range(1 + ejections):
            self._read_step()
        return Step(0, [], Raw(self._scenes.whole(0)))

    def step(self) -> Step:
        shown = self._shown
        turn, first = shown.turn, shown.logged
        self._read_step()
        if shown.logged == first:
            raise ValueError("a step has no event")
        seat, code = seat_in(shown.log[first]), code_in(shown.log[first])
        if code == EJECTED:
            reply = Reply(seat, None, 0.0, self._faults[seat])
        else:
            reply = Reply(seat, reply_of(code).decode(), 0.0)
        changes = self._scenes.changes(self._step_start)
        self._step_start = shown.logged
        return Step(turn, [reply], Raw(changes))

    def _board(self) -> Board:
        terrain, numbers, harbors = self._numbers(), self._numbers(), self._numbers()
        return lay_out([TERRAINS[kind] for kind in terrain], numbers, [HARBORS[kind] for kind in harbors])

    def _read_step(self) -> None:
        shown, fields = self._shown, self._fields
        limit = min(shown.logged + MAX_EVENTS_A_STEP, i64(MAX_EVENTS))
        while (head := self._number() - 1) >= 0:
            if shown.logged >= limit:
                raise TooLarge(_TOO_MANY_EVENTS)
            outcome = self._number() & _OUTCOME_MASK if head & 1 else i64(0)
            self._show(head >> 1 & _HEAD_MASK | outcome << _HEAD_BITS)
        prompt = self._number()
        shown.phase, shown.current, shown.actor = prompt >> 4, prompt >> 2 & 3, prompt & 3
        if shown.phase not in (ANSWERING, CONFIRMING):
            shown.offer = 0
        last: i64 = -1
        while (index := self._number() - 1) > last:
            change = self._number()
            fields[index] = fields[index] + (-(change >> 1) if change & 1 else change >> 1) & _FIELD_MASK
            last = index
        _set_fields(shown, fields)

    def _show(self, entry: i64) -> None:
        """Note what an event says in so many words."""
        shown, code = self._shown, code_in(entry)
        seat, kind, logged = shown.seats[seat_in(entry)], kind_of(code), shown.logged
        shown.record(seat.index, entry >> 2 & CODE_MASK, entry >> _HEAD_BITS)
        if shown.logged == logged:
            raise ValueError("a gain is empty")
        if kind == GAIN:
            _collect(self._fields, entry)
        elif kind == ROLL:
            shown.dice = entry >> _HEAD_BITS
        elif kind == OFFER:
            shown.offer, shown.accepted = code, 0
        elif kind == ACCEPT:
            shown.accepted |= 1 << seat.index
        elif kind == ROBBER:
            shown.robber = robber_tile(code)
        elif kind == ROAD:
            seat.roads_low |= LOW_BIT[code - ROAD]
            seat.roads_high |= HIGH_BIT[code - ROAD]
            seat.road_count += 1
        elif kind == SETTLEMENT:
            seat.settlements |= 1 << code - SETTLEMENT
        elif kind == CITY:
            seat.settlements &= ~(1 << code - CITY)
            seat.cities |= 1 << code - CITY
        elif kind == EJECTED:
            shown.ejected |= 1 << seat.index
        if not self._rules_agree(entry, logged):
            self._ruled = self._scenes.ruled = None

    def _rules_agree(self, entry: i64, index: i64) -> bool:
        """Play the event at this index of the log by today's rules."""
        ruled, code = self._ruled, code_in(entry)
        if ruled is None:
            return False
        if code == EJECTED:
            eject(ruled, seat_in(entry))
        elif code != GAIN and ruled.phase != OVER:
            list_legal(ruled, self._moves)
            if allows(ruled, self._moves, code):
                apply(ruled, code, BY_CHANCE)
        return index < ruled.logged and ruled.log[index] == entry

    def _numbers(self) -> list[int]:
        return [self._number() for _ in range(min(self._number(), i64(64)))]

    def _number(self) -> i64:
        number: i64 = 0
        for shift in range(i64(0), 55, 5):
            digit = _DIGITS[self._text[self._at]] if self.has_more() else i64(-1)
            if digit < 0:
                break
            self._at += 1
            number |= (digit & _MORE - 1) << shift
            if digit < _MORE:
                return number
        raise ValueError(f"there is no number at character {self._at}")
