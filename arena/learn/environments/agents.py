"""The PettingZoo environments: every seat is an agent, and `player_N` has seat N."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pettingzoo
from gymnasium import spaces
from gymnasium.utils.seeding import np_random

from arena.errors import IllegalAction, UsageError
from arena.games.registry import open_game
from arena.learn.environments.common import OneSession
from arena.learn.environments.encoding import Info, encoding_class
from arena.learn.environments.session import Replies

ByAgent = dict[str, Any]
Outcome = tuple[float, bool, bool]


class _Agents(OneSession):
    """Where actions are numbered, an observation holds the mask. Any other mask is in `info`."""

    def __init__(self, game: Any, players: int | None = None, **keywords: Any) -> None:
        rules = open_game(game)
        kind = self._configure(rules, encoding_class(rules).respell(keywords), players)
        self.metadata["name"] = f"{rules.name}_v0"
        self._session = kind(self._encoding)
        self._seats = {f"player_{seat}": seat for seat in range(self._encoding.seats)}
        self._session.begin(0, [None] * len(self._seats))
        self._rng, _ = np_random()
        self.possible_agents = list(self._seats)
        self.agents: list[str] = []
        self.observation_spaces: ByAgent = {}
        self.action_spaces: ByAgent = {}
        for agent in self._seats:
            seen, actions = self._encoding.spaces()
            self._numbered = isinstance(actions, spaces.Discrete)
            if isinstance(actions, spaces.Discrete):
                seen = spaces.Dict(observation=seen, action_mask=spaces.Box(0, 1, (int(actions.n),), np.int8))
            self.observation_spaces[agent], self.action_spaces[agent] = seen, actions

    def observation_space(self, agent: str) -> Any:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> Any:
        return self.action_spaces[agent]

    def _begin(self, seed: int | None, options: Mapping[str, Any] | None) -> None:
        if seed is not None:
            self._rng, _ = np_random(seed)
        match_seed = int(self._rng.integers(1 << self._encoding.config.game.seed_bits))
        self._session.begin(match_seed, [None] * len(self._seats), (options or {}).get("position"))
        if not self._session.waiting:
            raise UsageError("the game is over before anyone has moved")
        self.agents = list(self._seats)
        self._invalid = dict.fromkeys(self._seats, 0)

    def _see(self, agent: str, info: Info) -> Any:
        """An agent's observation. A mask that it does not hold is added to `info`."""
        observation, mask = self._session.observe(self._seats[agent])
        if self._numbered:
            return {"observation": observation, "action_mask": mask}
        if mask is not None:
            info["action_mask"] = mask
        return observation

    def _check(self, agent: str, action: Any, replies: Replies) -> tuple[Outcome | None, Info]:
        """Add the agent's reply to `replies`, or else return its penalty."""
        seat = self._seats[agent]
        try:
            replies[seat], info = self._session.reply(seat, action)
        except IllegalAction as error:
            penalty = self._settings.penalty(str(error), self._invalid[agent] + 1)
            self._invalid[agent] += 1
            return penalty, {"invalid_action": True, "invalid_reason": str(error)}
        return None, {**info, "invalid_action": False}

    def _play(self, replies: Replies) -> dict[str, Outcome]:
        self._session.play(replies)
        return {agent: self._settings.outcome(self._session, self._seats[agent]) for agent in self.agents}

    def _stand_still(self, penalties: Mapping[str, Outcome]) -> dict[str, Outcome]:
        """The outcomes of a step that changed nothing. An agent that is stuck ends the game for all."""
        stuck = any(truncated for _, _, truncated in penalties.values())
        return {
            agent: (penalties[agent][0] if agent in penalties else 0.0, False, stuck) for agent in self.agents
        }


class AECEnv(_Agents, pettingzoo.AECEnv):  # type: ignore[misc]
    """A game whose agents act one at a time. Those that move at once are asked in turn, and told nothing."""

    metadata = {**OneSession.metadata, "is_parallelizable": False}

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        self._begin(seed, options)
        self._replies: Replies = {}
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self.infos: dict[str, Info] = {agent: {} for agent in self.agents}
        self._skip_agent_selection = None
        self._move_on(self._stand_still({}))

    def observe(self, agent: str) -> Any:
        return self._see(agent, {})

    def step(self, action: Any) -> None:
        agent = self.agent_selection
        if self.terminations[agent] or self.truncations[agent]:
            self._was_dead_step(action)
            return
        penalty, self.infos[agent] = self._check(agent, action, self._replies)
        self._cumulative_rewards[agent] = 0.0
        if penalty is None and len(self._replies) == len(self._session.waiting):
            replies, self._replies = self._replies, {}
            self._move_on(self._play(replies))
        else:
            self._move_on(self._stand_still({} if penalty is None else {agent: penalty}))
        if self.render_mode == "human":
            self.render()

    def render(self) -> Any:
        """As the selected agent sees it."""
        return self._draw(self._session, self._seats[self.agent_selection])

    def _move_on(self, outcomes: Mapping[str, Outcome]) -> None:
        self.rewards, self.terminations, self.truncations = _by_part(outcomes)
        self._accumulate_rewards()
        unasked = [seat for seat in self._session.waiting if seat not in self._replies]
        self.agent_selection = self.possible_agents[unasked[0]] if unasked else self.agents[0]
        if not self._numbered:
            self._see(self.agent_selection, self.infos[self.agent_selection])
        self._deads_step_first()


class ParallelEnv(_Agents, pettingzoo.ParallelEnv):  # type: ignore[misc]
    """A game whose agents all act in one call. The action of an agent that is not to move is ignored."""

    def reset(
        self, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[ByAgent, ByAgent]:
        self._begin(seed, options)
        infos: ByAgent = {agent: {} for agent in self.agents}
        return {agent: self._see(agent, info) for agent, info in infos.items()}, infos

    def step(self, actions: Mapping[str, Any]) -> tuple[ByAgent, ByAgent, ByAgent, ByAgent, ByAgent]:
        """If any action is illegal, nobody moves."""
        if not self.agents:
            raise UsageError("no game is being played: call reset()")
        if strangers := actions.keys() - self._seats.keys():
            raise UsageError(
                f"there is no agent {strangers.pop()!r}; the agents are {', '.join(self.agents)}"
            )
        replies: Replies = {}
        penalties: dict[str, Outcome] = {}
        infos = {agent: {"invalid_action": False} for agent in self.agents}
        for seat in self._session.waiting:
            if (agent := self.possible_agents[seat]) in actions:
                penalty, infos[agent] = self._check(agent, actions[agent], replies)
                penalties |= {} if penalty is None else {agent: penalty}
            elif self._encoding.passing is None:
                raise UsageError(f"{agent} is to move, and has no action")
            else:
                replies[seat] = self._encoding.passing
                infos[agent] |= self._encoding.passing_notes
        outcomes = self._stand_still(penalties) if penalties else self._play(replies)
        self.agents = [agent for agent, (_, *ends) in outcomes.items() if not any(ends)]
        if self.render_mode == "human":
            self.render()
        return {agent: self._see(agent, info) for agent, info in infos.items()}, *_by_part(outcomes), infos

    def render(self) -> Any:
        """As the first agent that is to move sees it."""
        return self._draw(self._session, next(iter(self._session.waiting), 0))


def _by_part(outcomes: Mapping[str, Outcome]) -> tuple[ByAgent, ByAgent, ByAgent]:
    """The rewards, terminations and truncations."""
    rewards, terminations, truncations = (
        {agent: each[n] for agent, each in outcomes.items()} for n in range(3)
    )
    return rewards, terminations, truncations
