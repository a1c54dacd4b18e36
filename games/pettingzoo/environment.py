"""A match as PettingZoo's AEC environment, in which agents act one after another."""

import json
import secrets
from operator import index
from statistics import fmean
from typing import Any
from zlib import crc32

import numpy as np
from gymnasium import spaces
from pettingzoo import AECEnv

from games.core.contract import Options, Seat, TurnGame
from games.core.protocol import MatchResult
from games.core.rng import Rng
from games.pettingzoo.features import features_of, seen_by
from games.pettingzoo.survey import Survey, listed_actions
from games.random_play import OfflineMatch

SPARE_FEATURES = 64  # Features that the survey never met share these places, by their hashes.
LARGEST = float(np.finfo(np.float32).max)

Observation = dict[str, np.ndarray[Any, Any]]


class Environment(AECEnv):  # type: ignore[misc]
    metadata: dict[str, Any] = {"render_modes": ["ansi", "human"], "is_parallelizable": False}

    def __init__(
        self,
        rules: type[TurnGame],
        players: int,
        options: Options,
        survey: Survey,
        max_moves: int,
        render_mode: str | None,
    ) -> None:
        super().__init__()
        self.metadata = {**self.metadata, "name": f"{rules.slug}_v{rules.version}"}
        self.render_mode = render_mode
        self.actions, self.features = survey
        self.possible_agents = [f"player_{seat}" for seat in range(players)]
        self.action_spaces = {a: spaces.Discrete(len(self.actions)) for a in self.possible_agents}
        self.observation_spaces = {a: self._new_space() for a in self.possible_agents}
        self._rules, self._options, self._max_moves = rules, options, max_moves
        self._action_numbers = {action: number for number, action in enumerate(self.actions)}
        self._feature_numbers = {name: number for number, name in enumerate(self.features)}
        self._seeds = Rng(secrets.token_bytes(32))

    def action_space(self, agent: str) -> spaces.Space[Any]:
        return self.action_spaces[agent]

    def observation_space(self, agent: str) -> spaces.Space[Any]:
        return self.observation_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        """`options` is ignored, because the game's options decide the sizes of the spaces."""
        if seed is not None:
            self._seeds = Rng(b"%d" % seed)
        self.agents = list(self.possible_agents)
        match_seed = b"%d" % self._seeds.below(2**64)
        self._match = OfflineMatch(self._rules, len(self.agents), self._options, match_seed)
        self._moves = 0
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self._skip_agent_selection = None
        self._follow_match()

    def step(self, action: int | None) -> None:
        if self.terminations[self.agent_selection] or self.truncations[self.agent_selection]:
            self._was_dead_step(action)
            return
        if action is None or index(action) not in self._legal:
            raise ValueError(f"{self.agent_selection} may take {self._legal}, but not {action}.")
        self._match.move(self.actions[action])
        self._moves += 1
        self._follow_match()
        if self.render_mode == "human":
            self.render()

    def observe(self, agent: str) -> Observation:
        seat, known = self.possible_agents.index(agent), len(self.features)
        values = np.zeros(known + SPARE_FEATURES, np.float32)
        for name, value in features_of(seen_by(self._match, seat)).items():
            if (number := self._feature_numbers.get(name)) is None:
                number = known + crc32(name.encode()) % SPARE_FEATURES
            values[number] += value
        mask = np.zeros(len(self.actions), np.int8)
        mask[self._legal if seat == self._match.mover else []] = 1
        return {"observation": values, "action_mask": mask}

    def render(self) -> str | None:
        """Show the view, which is what a spectator sees."""
        text = json.dumps(self._match.view, ensure_ascii=False)
        if self.render_mode == "human":
            print(text)
        return text if self.render_mode == "ansi" else None

    def close(self) -> None:
        """It holds no resource, but PettingZoo wants this method wherever there is a `render`."""

    def _new_space(self) -> spaces.Dict:
        size = len(self.features) + SPARE_FEATURES
        return spaces.Dict(
            observation=spaces.Box(-LARGEST, LARGEST, (size,), np.float32),
            action_mask=spaces.Box(0, 1, (len(self.actions),), np.int8),
        )

    def _follow_match(self) -> None:
        """An agent that the rules knock out stays until the end, when its rank is known."""
        match, seats = self._match, list(enumerate(self.agents))
        legal = listed_actions(match, self._action_numbers)
        self._legal = sorted(self._action_numbers[action] for action in legal)
        self.agent_selection = self.agents[match.mover]
        self.terminations = dict.fromkeys(self.agents, match.result is not None)
        too_long = match.result is None and self._moves >= self._max_moves
        self.truncations = dict.fromkeys(self.agents, too_long)
        self.rewards = {agent: _reward(match.result, seat) for seat, agent in seats}
        self.infos = {agent: seen_by(match, seat) for seat, agent in seats}
        self._accumulate_rewards()


def _reward(result: MatchResult | None, seat: Seat) -> float:
    """This is the share of the rivals that the seat beat, less the share that beat it."""
    if not (result and result.standings):
        return 0.0
    own = next(each for each in result.standings if each.seat == seat)
    rivals = {
        each.seat if each.team is None else each.team: each.rank
        for each in result.standings
        if each is not own and (own.team is None or each.team != own.team)
    }
    if rivals:
        return fmean((rank > own.rank) - (rank < own.rank) for rank in rivals.values())
    if own.team is None:  # A lone player always has rank 1.
        return float(own.score)
    return 1.0 if own.rank == 1 else -1.0
