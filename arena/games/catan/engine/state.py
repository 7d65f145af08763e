# compiled: catan
"""All that there is to know about a game, hidden cards included. `rules.apply` changes it.

The deck has no order: a card is picked blind when it is bought. Dice and picks come from separate
ChaCha8 generators, so past rolls tell nothing of later ones, and the rolls do not depend on the play.
"""

from typing import Any, Final, final

from librt.random import Random
from librt.strings import BytesWriter, write_i64_le
from librt.vecs import extend, vec
from mypy_extensions import i64

from arena.games.catan.engine.board import PIPS, Board, generate
from arena.games.catan.engine.codes import CODE_BITS, GAIN
from arena.games.catan.engine.geometry import HALF, MINI_HIGH, MINI_LOW, NODES
from arena.games.catan.engine.piles import FULL_BANK, FULL_DECK, ONE_OF_EACH, POINT_CARD, count, one, size
from arena.games.catan.options import Options
from arena.games.seeds import derive_seed

# Phases: what the actor is asked.
SETUP_SETTLEMENT: Final = 0
SETUP_ROAD: Final = 1
ROLLING: Final = 2
PLAYING: Final = 3
DISCARDING: Final = 4
ROBBING: Final = 5
FREE_ROAD: Final = 6
ANSWERING: Final = 7
CONFIRMING: Final = 8
OVER: Final = 9
PROMPTS: Final = (
    *("SETUP_SETTLEMENT", "SETUP_ROAD", "ROLL", "PLAY", "DISCARD"),
    *("ROBBER", "FREE_ROAD", "ANSWER", "CONFIRM", "OVER"),
)

NOBODY: Final = -1
EVERYONE: Final = 4  # a viewer who sees every card. NOBODY sees only what is public
MAX_ROADS: Final = 15
MAX_SETTLEMENTS: Final = 5
MAX_CITIES: Final = 4

# `State.claims` has the pile of each number and seat, then each tile's shares: a byte a seat.
SHARES: Final = 13 * 4
_NO_CLAIMS: Final = vec[i64]([0] * (SHARES + 19))
_NO_LOG: Final = vec[i64]()
_MORE_LOG: Final = vec[i64]([0] * 2048)  # copying zeros is many times quicker than making them from a list
_SEEDS: Final = 1 << 61


@final
class Rules:
    """What the rules read from the options, as native numbers."""

    def __init__(self, players: i64, options: Options) -> None:
        self.options = options
        self.players = players
        self.goal: i64 = options.vps_to_win
        self.discard_limit: i64 = options.discard_limit
        self.friendly_robber: bool = options.friendly_robber
        self.offers_per_turn: i64 = options.offers_per_turn if options.player_trades else 0
        self.turn_limit: i64 = options.turn_limit


@final
class Seat:
    """One player's things. Only the kinds in `hand` and `cards` are secret."""

    def __init__(self, index: i64) -> None:
        self.index = index
        self.points: i64 = 0  # without victory point cards
        self.discards: i64 = 0  # still owed
        self.road_count: i64 = 0
        self.road_length: i64 = 0
        # Piles.
        self.hand: i64 = 0
        self.cards: i64 = 0  # development cards, unplayed
        self.played: i64 = 0
        self.rates: i64 = 4 * ONE_OF_EACH  # at the bank
        self.production: i64 = 0  # in 36 rolls, without the robber
        # Masks of nodes.
        self.settlements: i64 = 0
        self.cities: i64 = 0
        self.reach: i64 = 0  # touched by its roads or buildings
        # Masks of edges.
        self.roads_low: i64 = 0
        self.roads_high: i64 = 0
        self.links_low: i64 = 0  # where its roads may go on, if the edge is free
        self.links_high: i64 = 0

    def copy_from(self, other: "Seat") -> None:
        self.points = other.points
        self.discards = other.discards
        self.road_count = other.road_count
        self.road_length = other.road_length
        self.hand = other.hand
        self.cards = other.cards
        self.played = other.played
        self.rates = other.rates
        self.production = other.production
        self.settlements = other.settlements
        self.cities = other.cities
        self.reach = other.reach
        self.roads_low = other.roads_low
        self.roads_high = other.roads_high
        self.links_low = other.links_low
        self.links_high = other.links_high

    def score(self) -> i64:
        """Points, with victory point cards."""
        return self.points + count(self.cards, POINT_CARD)


@final
class State:
    """A position: the pieces, every card, whose move it is, and the generators of its luck.

    A new one is a game before its first ply (one seat's action). It keeps no log until `start_log`, which
    suits a search.
    """

    def __init__(self, rules: Rules, board: Board, rng: Random) -> None:
        self.rules = rules
        self.board = board
        self.seats = vec[Seat]([Seat(index) for index in range(rules.players)])
        self.claims = _NO_CLAIMS  # shared between copies, so it is replaced and never changed
        self.dice_rng = rng
        self.card_rng = rng
        self.copy_rng = rng  # for copies, which must neither foresee nor disturb this game's luck

        self.turn: i64 = 1
        self.phase: i64 = SETUP_SETTLEMENT
        self.current: i64 = 0  # whose turn it is
        self.actor: i64 = 0  # who moves next
        self.winner: i64 = NOBODY
        self.ejected: i64 = 0  # a mask of seats

        self.bank: i64 = FULL_BANK
        self.deck: i64 = FULL_DECK
        self.robber: i64 = board.desert
        self.road_holder: i64 = NOBODY
        self.army_holder: i64 = NOBODY
        self.buildings: i64 = 0
        self.free_nodes: i64 = (1 << board.node_count) - 1  # that the distance rule allows
        self.free_low: i64 = (1 << HALF) - 1 if board.node_count == NODES else MINI_LOW
        self.free_high: i64 = (1 << HALF) - 1 if board.node_count == NODES else MINI_HIGH
        self.dice: i64 = 0  # the last roll: 8 times one die, plus the other

        # This turn.
        self.rolled = False
        self.card_played = False
        self.bought: i64 = 0  # a pile of development cards, as secret as `Seat.cards`
        self.last_node: i64 = 0  # the starting settlement that awaits its road
        self.free_roads: i64 = 0
        self.offers_made: i64 = 0
        self.offer: i64 = 0  # the open offer's code
        self.accepted: i64 = 0  # a mask of seats

        self.log = _NO_LOG
        self.logged: i64 = 0
        self.log_room: i64 = -1  # how far `log` may be written in place

    def copy_from(self, other: "State") -> None:
        """Take the position of a state with the same rules and board. The log and the luck stay."""
        for index in range(len(self.seats)):
            self.seats[index].copy_from(other.seats[index])
        self.claims = other.claims
        self.turn = other.turn
        self.phase = other.phase
        self.current = other.current
        self.actor = other.actor
        self.winner = other.winner
        self.ejected = other.ejected
        self.bank = other.bank
        self.deck = other.deck
        self.robber = other.robber
        self.road_holder = other.road_holder
        self.army_holder = other.army_holder
        self.buildings = other.buildings
        self.free_nodes = other.free_nodes
        self.free_low = other.free_low
        self.free_high = other.free_high
        self.dice = other.dice
        self.rolled = other.rolled
        self.card_played = other.card_played
        self.bought = other.bought
        self.last_node = other.last_node
        self.free_roads = other.free_roads
        self.offers_made = other.offers_made
        self.offer = other.offer
        self.accepted = other.accepted

    def copy(self) -> "State":
        """The same position and past, with luck of its own."""
        twin = State(self.rules, self.board, self.copy_rng)
        twin.copy_from(self)
        twin.log = self.log
        twin.logged = self.logged
        twin.log_room = self.logged if self.log_room >= 0 else i64(-1)
        return twin

    def seed_luck(self, seeds: Random) -> None:
        self.copy_rng = Random(seeds.randrange(_SEEDS))
        self.dice_rng = Random(seeds.randrange(_SEEDS))
        self.card_rng = Random(seeds.randrange(_SEEDS))

    def key(self, viewer: i64) -> bytes:
        """All that decides how the game can go on, without its past and its luck.

        Of a pile that the viewer cannot see, it has only the size.
        """
        out, rules = BytesWriter(), self.rules
        out.write(self.board.key)
        _write(out, viewer, rules.players, rules.goal, rules.discard_limit)
        _write(out, rules.offers_per_turn, rules.turn_limit, i64(rules.friendly_robber), self.turn)
        _write(out, self.phase, self.current, self.actor, self.winner)
        _write(out, self.ejected, self.robber, self.road_holder, self.army_holder)
        _write(out, self.bank, _seen(self.deck, NOBODY, viewer), self.offer, self.accepted)
        _write(out, i64(self.rolled), i64(self.card_played), self.free_roads, self.offers_made)
        write_i64_le(out, _seen(self.bought, self.current, viewer))
        write_i64_le(out, self.last_node if self.phase == SETUP_ROAD else i64(NOBODY))
        for seat in self.seats:
            hand, cards = _seen(seat.hand, seat.index, viewer), _seen(seat.cards, seat.index, viewer)
            _write(out, hand, cards, seat.played, seat.discards)
            _write(out, seat.settlements, seat.cities, seat.roads_low, seat.roads_high)
        return out.getvalue()

    def __reduce__(self) -> tuple[Any, ...]:
        """As plain values, because vectors and generators cannot be pickled. It gets luck of its own."""
        board = self.board
        vectors = [list(each) for each in (board.terrain, board.numbers, board.harbors, self.claims)]
        parts: list[Any] = [self, *self.seats]
        numbers = [{k: v for k, v in part.__getstate__().items() if type(v) in (int, bool)} for part in parts]
        seed = self.copy_rng.randrange(1 << 53)
        return _unpickled, (self.rules.options, [*vectors, list(self.log[: self.logged])], numbers, seed)

    def start_log(self) -> None:
        self.log_room = self.logged

    def record(self, seat: i64, code: i64, outcome: i64) -> None:
        """Log an event, which `arena.games.catan.engine.events` reads."""
        if self.logged >= self.log_room:
            if self.log_room < 0:
                return
            self._grow_log()
        self.log[self.logged] = (code | outcome << CODE_BITS) << 2 | seat
        # An empty gain is written over: whether a seat gains is a branch that no processor predicts.
        self.logged += min(outcome, i64(1)) if code == GAIN else i64(1)

    def _grow_log(self) -> None:
        log = extend(vec[i64](capacity=2 * self.logged + len(_MORE_LOG)), self.log[: self.logged])
        while len(log) <= 2 * self.logged:
            log = extend(log, _MORE_LOG)
        self.log, self.log_room = log, len(log)

    def shares(self, tile: i64, seat: i64) -> i64:
        """The cards that the tile pays the seat: one a settlement and two a city."""
        return self.claims[SHARES + tile] >> 8 * seat & 255

    def production(self, seat: Seat) -> i64:
        """The pile that the seat collects in 36 rolls, with the robber where it is."""
        blocked = self.shares(self.robber, seat.index) * PIPS[self.board.numbers[self.robber]]
        return seat.production - blocked * one(self.board.terrain[self.robber])


def _write(out: BytesWriter, first: i64, second: i64, third: i64, fourth: i64) -> None:
    write_i64_le(out, first)
    write_i64_le(out, second)
    write_i64_le(out, third)
    write_i64_le(out, fourth)


def _seen(pile: i64, owner: i64, viewer: i64) -> i64:
    return pile if viewer in (owner, EVERYONE) else size(pile)


def _unpickled(options: Options, vectors: list[list[int]], numbers: list[dict[str, Any]], seed: int) -> State:
    terrain, tokens, harbors, claims, log = [vec[i64](each) for each in vectors]
    state = State(Rules(len(numbers) - 1, options), Board(terrain, tokens, harbors), Random(seed))
    state.claims, state.log = claims, log
    for part, fields in zip([state, *state.seats], numbers, strict=True):
        for name, value in fields.items():
            setattr(part, name, value)
    return state.copy()  # which knows that the log is full


def new_state(players: i64, options: Options, seed: int, board: Board | None = None) -> State:
    """A game with a log. Its board, dice and cards each have a generator that hides the others."""
    seeds = Random(derive_seed(seed, "catan", 63))
    board_rng = Random(seeds.randrange(_SEEDS))
    if board is None:
        board = generate(options.map, options.number_placement == "official_spiral", board_rng)
    state = State(Rules(players, options), board, seeds)
    state.seed_luck(seeds)
    state.start_log()
    return state
