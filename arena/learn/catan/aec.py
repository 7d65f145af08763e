"""Catan for PettingZoo: every seat is an agent, and they take turns."""

from operator import index
from typing import Any

import numpy as np
from gymnasium import spaces
from gymnasium.utils import EzPickle
from gymnasium.utils.seeding import np_random
from pettingzoo import AECEnv

from arena.games.catan.descriptor import GAME
from arena.games.catan.engine.codes import action_of
from arena.games.catan.features.names import ACTION_NAMES, tensor_channels
from arena.games.catan.library.game import EVERY_SEAT, Game
from arena.learn.catan.games import ACTION_COUNT, DEFAULT_OPTIONS, RewardFunction, observation_space, outcome
from arena.learn.catan.observations import ObservationBuffer
from arena.learn.catan.picture import METADATA, render
from arena.learn.painting import checked_mode


class CatanAECEnv(AECEnv, EzPickle):  # type: ignore[misc]
    """An agent is selected only when it has a choice. Any further keyword is a game option."""

    metadata = {**METADATA, "name": "catan_v0", "is_parallelizable": False}
    action_names = ACTION_NAMES

    def __init__(
        self,
        players: int = 4,
        representation: str = "vector",
        reward_function: RewardFunction | None = None,
        render_mode: str | None = None,
        **options: Any,
    ) -> None:
        EzPickle.__init__(self, players, representation, reward_function, render_mode, **options)
        self.render_mode = checked_mode(render_mode, METADATA)
        self._options = DEFAULT_OPTIONS | options
        self.game = Game([None] * players, **self._options)
        self._reward_function = reward_function or outcome
        self._rng, _ = np_random()
        self._seats = {f"player_{seat}": seat for seat in range(players)}
        self.possible_agents = list(self._seats)
        self._buffers = {agent: ObservationBuffer(players, representation) for agent in self._seats}
        self.action_spaces = {agent: spaces.Discrete(ACTION_COUNT) for agent in self._seats}
        self.observation_spaces = {
            agent: spaces.Dict(
                observation=observation_space(buffer), action_mask=spaces.Box(0, 1, (ACTION_COUNT,), np.int8)
            )
            for agent, buffer in self._buffers.items()
        }
        self.feature_names = tuple(self._buffers["player_0"].features)
        self.channel_names = tuple(tensor_channels(players))

    def observation_space(self, agent: str) -> spaces.Space[Any]:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Space[Any]:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        if seed is not None:
            self._rng, _ = np_random(seed)
        self.game = Game([None] * len(self._seats), self._rng.integers(1 << GAME.seed_bits), **self._options)
        for agent, buffer in self._buffers.items():
            buffer.encoders[0].begin(self.game.state, self._seats[agent])
        self.agents = list(self.possible_agents)
        self.rewards = dict.fromkeys(self.agents, 0.0)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self.terminations = dict.fromkeys(self.agents, False)
        self.truncations = dict.fromkeys(self.agents, False)
        self.infos: dict[str, dict[str, Any]] = {agent: {} for agent in self.agents}
        self.agent_selection = self.agents[0]

    def observe(self, agent: str) -> dict[str, Any]:
        buffer, loop = self._buffers[agent], self.game.loop()
        loop.run(EVERY_SEAT)  # only lists the moves: `step` has played those that were forced
        buffer.encoders[0].update(loop.state, loop.moves)
        return {"observation": buffer.observation(), "action_mask": buffer.mask.copy()}

    def step(self, action: Any) -> None:
        """An illegal action raises `IllegalAction`, and changes nothing."""
        agent, game = self.agent_selection, self.game
        if self.terminations[agent] or self.truncations[agent]:
            self._was_dead_step(action)
            return
        game.apply(action_of(self._buffers[agent].encoders[0].code(index(action))))
        game.loop().run(EVERY_SEAT)
        self._cumulative_rewards[agent] = 0.0
        self.rewards = {each: float(self._reward_function(game, seat)) for each, seat in self._seats.items()}
        self._accumulate_rewards()
        if game.over:
            (self.truncations if game.winner is None else self.terminations).update(
                dict.fromkeys(self.agents, True)
            )
        self.agent_selection = self.possible_agents[game.state.actor]
        if self.render_mode == "human":
            self.render()

    def render(self) -> Any:
        """As the selected agent sees it."""
        return render(self.game.view(self._seats[self.agent_selection]), self.render_mode)

    def close(self) -> None:
        pass
