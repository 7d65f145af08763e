"""Halite for PettingZoo: every seat is an agent, and all move at once."""

from collections.abc import Callable, Mapping
from string import ascii_lowercase, ascii_uppercase
from typing import Any

import numpy as np
from gymnasium import spaces
from gymnasium.utils import EzPickle
from gymnasium.utils.seeding import np_random
from pettingzoo import ParallelEnv

from arena.errors import UsageError
from arena.games.halite.descriptor import GAME
from arena.games.halite.features import MOVES, NUMBERS, PLANES, Encoder
from arena.games.halite.match import HaliteMatch
from arena.games.halite.state import BUILD, STILL, Orders, Seat, State
from arena.games.interface import Setup
from arena.games.registry import parse_options
from arena.learn.datasets.rows import returns
from arena.learn.painting import RENDER_MODES, canvas, checked_mode, rendered, seat_color

DEFAULT_SIDE = 32
ByAgent = dict[str, Any]


class HaliteParallelEnv(ParallelEnv, EzPickle):  # type: ignore[misc]
    """Any further keyword is a game option. The map has one size throughout, as the spaces must."""

    metadata = {"name": "halite_v0", "render_modes": RENDER_MODES, "render_fps": 10}
    plane_names, feature_names, move_names = PLANES, NUMBERS, MOVES

    def __init__(
        self,
        players: int = 2,
        reward_function: Callable[[State, int], float] | None = None,
        render_mode: str | None = None,
        **options: Any,
    ) -> None:
        EzPickle.__init__(self, players, reward_function, render_mode, **options)
        self.render_mode = checked_mode(render_mode, self.metadata)
        given = parse_options(GAME, options)
        side = given.width or given.height or DEFAULT_SIDE
        self._options = parse_options(
            GAME, {**options, "width": given.width or side, "height": given.height or side}
        )
        self.match = HaliteMatch(Setup(players, 0, self._options))
        self._reward_function = reward_function
        self._rng, _ = np_random()
        self.possible_agents = [f"player_{seat}" for seat in range(players)]
        self.agents: list[str] = []
        grid, most = (self.match.state.height, self.match.state.width), float(np.finfo(np.float32).max)
        self.observation_spaces = {
            agent: spaces.Dict(
                planes=spaces.Box(0, most, (len(PLANES), *grid)), numeric=spaces.Box(0, most, (len(NUMBERS),))
            )
            for agent in self.possible_agents
        }
        self.action_spaces = {
            agent: spaces.Dict(
                moves=spaces.MultiDiscrete(np.full(grid, len(MOVES))), spawn=spaces.Discrete(2)
            )
            for agent in self.possible_agents
        }

    def observation_space(self, agent: str) -> spaces.Space[Any]:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Space[Any]:
        return self.action_spaces[agent]

    def reset(
        self, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[ByAgent, ByAgent]:
        if seed is not None:
            self._rng, _ = np_random(seed)
        map_seed = int(self._rng.integers(1 << GAME.seed_bits))
        self.match = HaliteMatch(Setup(len(self.possible_agents), map_seed, self._options))
        self.agents = list(self.possible_agents)
        return self._observations(), {agent: {} for agent in self.agents}

    def step(self, actions: Mapping[str, Any]) -> tuple[ByAgent, ByAgent, ByAgent, ByAgent, ByAgent]:
        """An agent without an action passes. `info["dropped"]` counts purchases that it could not make."""
        state, agents = self.match.state, self.agents
        if not agents:
            raise UsageError("no game is being played: call reset()")
        if strangers := actions.keys() - agents:
            raise UsageError(f"there is no agent {strangers.pop()!r}; the agents are {', '.join(agents)}")
        orders = {
            agent: _orders(state, seat, actions[agent]) if agent in actions else (Orders(), 0)
            for agent, seat in zip(agents, state.seats, strict=True)
        }
        for seat, (given, _) in zip(state.seats, orders.values(), strict=True):
            seat.orders = given
        self.match.advance({})
        if self.render_mode == "human":
            self.render()
        if state.over:
            self.agents = []
        return (
            self._observations(),
            dict(zip(agents, self._rewards(), strict=True)),
            dict.fromkeys(agents, state.over),
            dict.fromkeys(agents, False),
            {agent: {"dropped": dropped} for agent, (_, dropped) in orders.items()},
        )

    def render(self) -> Any:
        return render(self.match.state, self.render_mode)

    def _rewards(self) -> list[float]:
        state = self.match.state
        if self._reward_function is not None:
            return [float(self._reward_function(state, seat.number)) for seat in state.seats]
        if not state.over:
            return [0.0] * len(state.seats)
        return [float(each) for each in returns(standing.rank for standing in self.match.standings())]

    def _observations(self) -> ByAgent:
        encoder = Encoder(self.match.state)
        return {
            agent: {
                "numeric": np.array(encoder.numbers(seat), np.float32),
                "planes": encoder.planes(seat).astype(np.float32),
            }
            for seat, agent in enumerate(self.possible_agents)
        }


def _orders(state: State, seat: Seat, action: Mapping[str, Any]) -> tuple[Orders, int]:
    """No mask can say which purchases the bank covers together, so those that it doesn't are left out."""
    grid = np.asarray(action["moves"])
    if grid.shape != (state.height, state.width) or grid.dtype.kind not in "iu":
        raise UsageError(
            f"`moves` is {state.height} x {state.width} whole numbers, not {grid.dtype} {grid.shape}"
        )
    orders, bank, dropped = Orders(), seat.bank, 0
    for ship, move in zip(seat.ships, grid.ravel()[[ship.cell for ship in seat.ships]].tolist(), strict=True):
        if not STILL <= move <= BUILD:
            raise UsageError(f"a move is from {STILL} to {BUILD}, not {move}")
        if move == BUILD:
            if state.structure_on[ship.cell] is not None or state.dropoff_cost(ship) > bank:
                dropped += 1
                continue
            bank -= state.dropoff_cost(ship)
        orders.give(ship.id, move)
    if action["spawn"] and bank >= state.constants.ship_cost:
        orders.spawn()
    elif action["spawn"]:
        dropped += 1
    return orders, dropped


_PICTURE_SIDE = 512
_SHADES = " .:+*#"


def render(state: State, mode: str | None) -> Any:
    return rendered(mode, lambda: _text(state), lambda: _picture(state))


def _text(state: State) -> str:
    """Seat 0's ships are `a` and its structures `A`. A denser sign is more halite."""
    signs = [_SHADES[min(halite // 150, len(_SHADES) - 1)] for halite in state.halite]
    for seat in state.seats:
        for structure in seat.structures:
            signs[structure.cell] = ascii_uppercase[seat.number]
    for ship in state.ships.values():
        signs[ship.cell] = ascii_lowercase[ship.owner]
    rows = [" ".join(signs[start : start + state.width]) for start in range(0, len(signs), state.width)]
    banks = ", ".join(f"{ascii_uppercase[seat.number]} {seat.bank}" for seat in state.seats)
    return "\n".join([*rows, f"Turn {state.turn}: {banks}"])


def _picture(state: State) -> Any:
    scale = max(1, _PICTURE_SIDE // max(state.width, state.height))
    image, pen = canvas(state.width * scale, state.height * scale)

    def box(cell: int, inset: int = 0) -> tuple[int, int, int, int]:
        left, top = cell % state.width * scale, cell // state.width * scale
        return left + inset, top + inset, left + scale - 1 - inset, top + scale - 1 - inset

    for cell, halite in enumerate(state.halite):
        glow = min(1.0, halite / 1000) ** 0.6
        pen.rectangle(box(cell), (int(20 + 170 * glow), int(24 + 185 * glow), int(31 + 190 * glow)))
    for seat in state.seats:
        for structure in seat.structures:
            pen.rectangle(box(structure.cell), seat_color(seat.number), "white")
    for ship in state.ships.values():
        pen.ellipse(box(ship.cell, scale // 8), seat_color(ship.owner), "black")
    return np.array(image)
