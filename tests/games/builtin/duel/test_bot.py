"""The duel's bot, and its forecast of a rival's card."""

import pytest

from games import LEVELS
from games.builtin.duel.bot import DuelBot
from games.builtin.duel.forecast import forecast
from games.builtin.duel.rules import Duel
from tests.games.bots import HighestPlayer, RandomPlayer, new_game, play, seeded, sight


def choices(level, hand, rules, health=15, shown=()):
    game = new_game(Duel, rules=rules)
    game.sides[0].health, game.sides[0].hand = health, hand
    game.sides[1].health, game.sides[1].played = health, list(shown)
    return {DuelBot(level, seeded(seed)).choose(sight(game, 0)) for seed in range(40)}


def test_in_classic_hard_plays_its_highest_card_and_easy_may_not():
    assert choices("hard", [9, 4], "classic") == {"play:9"}
    assert choices("easy", [9, 4], "classic") == {"play:9", "play:4"}


@pytest.mark.parametrize("level", LEVELS)
def test_in_classic_no_level_misses_a_winning_card(level):
    assert choices(level, [9, 4], "classic", health=9) == {"play:9"}


def test_hard_turns_back_the_high_cards_that_must_come():
    assert choices("hard", [7, 2, 5], "clash", health=8, shown=range(1, 8)) == {"play:2"}


def test_hard_plays_high_once_no_card_can_turn_it_back():
    assert choices("hard", [4, 10, 6], "clash", health=10, shown=[1, 2, 3]) == {"play:10"}


@pytest.mark.parametrize("played", [[], [10], [9, 7, 8], [2, 9], [10, 9, 8, 7, 6, 5, 4, 3, 2]])
def test_a_forecast_shares_all_chance_among_the_cards_left(played):
    chances = forecast(played)
    assert sorted([*chances, *played]) == list(range(1, 11))
    assert sum(chances.values()) == pytest.approx(1)


def test_a_card_that_cannot_have_been_the_highest_ends_suspicion():
    assert len(set(forecast([10, 9, 1]).values())) == 1
    assert forecast([10, 9, 7])[8] > 2 * forecast([10, 9, 7])[1]


@pytest.mark.parametrize(("rival", "share"), [("random", 0.58), ("highest", 0.7)])
def test_one_hard_bot_wins_clashes_against_either_habit(rival, share):
    players = [
        DuelBot("hard", seeded()),
        RandomPlayer(seeded(rival)) if rival == "random" else HighestPlayer(),
    ]
    outcomes = [play(new_game(Duel, seed=seed, rules="clash"), players) for seed in range(600)]
    assert sum(outcome[1].rank == 2 for outcome in outcomes) > share * len(outcomes)
