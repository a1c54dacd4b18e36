"""Turn games as PettingZoo environments."""

import os
import subprocess
import sys

import numpy as np
import pytest
from pettingzoo.test import api_test, seed_test

from examples.spades.rules import Spades
from games import Result
from games.pettingzoo import env
from tests.games.check.phased import Together
from tests.games.check.samples import Pile, Rally
from tests.games.outside import from_the_manual, write
from tests.site import ROOT


class Podium(Pile):
    players = range(1, 7)

    def outcome(self):
        ranks = enumerate([1, 1, 5, 9, 9, 9][: len(self.taken)])
        return None if self.pile else {seat: Result(rank, 7) for seat, rank in ranks}


class TeamPodium(Podium):
    players = range(3, 7)
    team_count = 3


class Counter(Pile):
    """Its actions never repeat."""

    def legal(self, seat):
        return [str(self.name)]

    def __init__(self, *arguments):
        super().__init__(*arguments)
        self.name = self.rng.below(2**60)

    def apply(self, seat, action):
        self.pile = 0


@pytest.fixture
def short_survey(monkeypatch):
    for name, moves in {"FEATURE_MOVES": 50, "QUIET_MOVES": 50, "MAX_MOVES": 300}.items():
        monkeypatch.setattr(f"games.pettingzoo.survey.{name}", moves)


def play(environment, seed=0):
    """Always takes the first legal action, and returns each agent's whole reward."""
    environment.reset(seed=seed)
    rewards = {}
    for agent in environment.agent_iter():
        observation, reward, terminated, truncated, _ = environment.last()
        rewards[agent] = rewards.get(agent, 0) + reward
        environment.step(None if terminated or truncated else observation["action_mask"].argmax())
    return [rewards[agent] for agent in environment.possible_agents]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("game", "options", "actions"),
    [
        ("reversi", {}, 60),
        ("duel", {}, 11),
        ("duel", {"rules": "clash"}, 11),
        ("connect-four", {}, 7),
        (ROOT / "examples/spades", {}, 52 + 14),
    ],
)
def test_a_game_passes_pettingzoos_own_tests(tmp_path, game, options, actions):
    if game == "connect-four":
        game = write(tmp_path / game, from_the_manual("adding-a-game", "python"))
    api_test(environment := env(game, options=options), num_cycles=200)
    seed_test(lambda: env(game, options=options))
    assert len(environment.actions) == actions


@pytest.mark.slow
def test_the_manuals_example_runs_without_djangos_settings():
    variables = {k: v for k, v in os.environ.items() if k != "DJANGO_SETTINGS_MODULE"}
    script = from_the_manual("pettingzoo", "python")
    output = subprocess.check_output([sys.executable, "-c", script], env=variables, text=True)
    assert sum(float(line.split()[1]) for line in output.splitlines()) == 0 < len(output)


@pytest.mark.slow
def test_hidden_cards_change_nothing_that_an_agent_gets_and_pauses_are_skipped(monkeypatch):
    games, deal = [], Spades.deal
    monkeypatch.setattr(Spades, "deal", lambda self: (games.append(self), deal(self)))
    spades = env(Spades)
    spades.reset(seed=3)
    for _ in range(4 + 52):
        game, agent = games[-1], spades.agent_selection
        other = spades.agents[game.turn - 1]
        hands = list(game.hands)
        before, others_before = spades.observe(agent), spades.observe(other)
        game.redraw(game.turn)
        assert np.array_equal(spades.observe(agent)["observation"], before["observation"])
        if len(hands[0]) > 6:
            assert (spades.observe(other)["observation"] != others_before["observation"]).any()
        assert not others_before["action_mask"].any()
        game.hands = hands
        spades.step(before["action_mask"].argmax())
    assert spades.infos["player_0"]["view"]["hands_played"] == 1
    assert play(spades) in ([1, -1, 1, -1], [-1, 1, -1, 1])


@pytest.mark.parametrize(
    ("rules", "players", "size", "rewards"),
    [
        (Podium, 2, 12, [0, 0]),
        (Podium, 4, 12, [2 / 3, 2 / 3, -1 / 3, -1]),
        (Podium, 1, 12, [7]),
        (TeamPodium, 5, 12, [0.5, 0.5, -1, 0.5, 0.5]),
        (Together, 3, 12, [1, 1, 1]),
        (Together, 3, 9, [-1, -1, -1]),
    ],
)
def test_rewards_follow_ties_and_teams(short_survey, rules, players, size, rewards):
    assert play(env(rules, players=players, options={"size": size})) == pytest.approx(rewards)


def test_an_endless_match_is_truncated(short_survey):
    assert play(env(Rally, max_moves=9)) == [0, 0]


def test_declared_actions_keep_their_order_and_a_masked_one_changes_nothing(short_survey):
    pile = env(Pile, actions=["2", "9", "1"], render_mode="ansi")
    pile.reset()
    assert list(pile.observe("player_0")["action_mask"]) == [1, 0, 1]
    for action in (1, -1, 3, None):
        with pytest.raises(ValueError, match=r"may take \[0, 2\]"):
            pile.step(action)
    pile.step(0)
    assert '"pile": 10' in pile.render()
    named = dict(zip(pile.features, pile.observe("player_1")["observation"], strict=False))
    assert [named[name] for name in ("view.pile", "view.taken[1]?", "seat=0")] == [10, 1, 0]


@pytest.mark.parametrize(
    ("game", "arguments", "said"),
    [
        (ROOT / "examples/quips", {}, "has the offer 'say'"),
        ("snake", {}, "real-time game"),
        (Counter, {}, "cannot be listed"),
        (Pile, {"actions": ["1"]}, "has the action '2'"),
        ("duel", {"options": {"rules": "odd"}}, "has no rules='odd'"),
        ("duel", {"players": 3}, "takes 2 to 2 players"),
    ],
)
def test_what_cannot_be_an_environment_gets_the_reason(short_survey, game, arguments, said):
    with pytest.raises(ValueError, match=said):
        env(game, **arguments)
