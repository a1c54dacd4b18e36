"""What matches do to ratings, in seeded simulations that need no database."""

import random
from itertools import count

import pytest

from lobby.models import PlayerStats
from lobby.results import skill

_ids = count(1)


def newcomer():
    return PlayerStats(user_id=next(_ids))


def established(rating=1500):
    mu = 25 + (rating - 1500) / skill.POINTS_PER_MU
    fields = {"rating": rating, "mu": mu, "sigma": 4.0, "weighted_matches": 50}
    return PlayerStats(user_id=next(_ids), provisional=False, **fields)


def beat(winner, loser):
    """Returns the winner's gain."""
    before = winner.rating
    skill.rate([winner, loser], [1, 2])
    return winner.rating - before


def honest_player(seed, rivals, matches):
    """Wins three in four, on a new site where the others are equals and all play as often."""
    dice = random.Random(seed)
    player, others = newcomer(), [newcomer() for _ in range(rivals)]
    for _ in range(matches // 4):
        for won in dice.sample([True, True, True, False], 4):
            rival, *rest = dice.sample(others, rivals)
            beat(*((player, rival) if won else (rival, player)))
            for pair in zip(rest[::2], rest[1::2], strict=True):
                beat(*pair)
    return player


def cheat(accomplices):
    player = newcomer()
    for accomplice in accomplices:
        beat(player, accomplice)
    return player


@pytest.mark.parametrize(("rivals", "matches"), [(29, 20), (7, 100)])
def test_no_accomplices_lift_a_cheat_past_somebody_who_wins_three_in_four(rivals, matches):
    cheats = [
        cheat([newcomer()] * 20),
        cheat([established()] * 200),
        cheat(newcomer() for _ in range(200)),
        cheat(each for _ in range(50) for each in [newcomer()] * 4),
    ]
    honest = [honest_player(seed, rivals, matches) for seed in range(5)]
    assert all(each.provisional for each in cheats)
    assert not any(each.provisional for each in honest)
    best_cheat = max(each.rating for each in cheats)
    assert best_cheat < 1650 < min(each.rating for each in honest)


def test_wins_over_one_rival_or_over_new_accounts_count_less_and_less():
    ada, bo, cy = newcomer(), newcomer(), newcomer()
    assert [beat(ada, bo) for _ in range(6)] == [63, 49, 9, 2, 1, 0]
    assert [beat(cy, newcomer()) for _ in range(6)] == [63, 54, 12, 3, 0, 0]


def test_a_rival_counts_again_after_matches_against_others():
    ada, bo = established(), established()
    assert [beat(ada, bo) for _ in range(6)][-1] <= 1
    for _ in range(25):
        skill.rate([ada, established(ada.rating)], [1, 1])
    before = ada.weighted_matches
    assert beat(ada, bo) > 0
    assert ada.weighted_matches == pytest.approx(before + 1)


@pytest.mark.parametrize("in_a_row", [1, 10, 30])
def test_two_accomplices_who_take_turns_establish_no_rating(in_a_row):
    accomplices = established(), established()
    player = cheat(accomplices[match // in_a_row % 2] for match in range(200))
    assert player.provisional
    assert player.rating < 1775


def test_a_class_of_newcomers_is_established_after_ten_rounds():
    pupils = [newcomer() for _ in range(20)]
    for round_number in range(10):
        assert all(each.provisional for each in pupils)
        for desk in range(10):
            beat(pupils[desk], pupils[10 + (desk + round_number) % 10])
    assert not any(each.provisional for each in pupils)


def test_of_two_who_play_only_each_other_the_one_who_now_wins_goes_ahead():
    ada, bo = newcomer(), newcomer()
    for winner, loser in [(ada, bo)] * 20 + [(bo, ada)] * 20:
        beat(winner, loser)
    assert ada.rating < bo.rating < 1650


@pytest.mark.parametrize("rating", [1550, 1800, 2600])
def test_a_draw_draws_unequal_players_together_by_less_than_an_upset_would(rating):
    strong, weak = established(rating), newcomer()
    skill.rate([strong, weak], [1, 1])
    upset = beaten, winner = established(rating), newcomer()
    skill.rate(upset, [2, 1])
    assert beaten.rating < strong.rating < rating
    assert 1500 < weak.rating < min(winner.rating, strong.rating)


def test_a_win_beside_a_strong_partner_is_worth_less():
    gains = []
    for partner in (1200, 1500, 1800):
        players = [established(), established(), established(partner), established()]
        skill.rate(players, [1, 2, 1, 2], [0, 1, 0, 1])
        gains.append(players[0].rating - 1500)
        assert players[1].rating == players[3].rating == 1500 - gains[-1]
    assert gains[0] > gains[1] > gains[2] > 0
