"""What two cards do when they meet."""

from itertools import permutations

import pytest

from games.builtin.duel.cards import CARDS, Hit, clash


@pytest.mark.parametrize(("high", "low"), [(2, 1), (7, 1), (7, 3), (8, 4), (10, 4), (10, 9)])
def test_the_higher_card_hits_for_its_number(high, low):
    assert clash(high, low) == Hit(target=1, damage=high, turned=False)
    assert clash(low, high) == Hit(target=0, damage=high, turned=False)


@pytest.mark.parametrize("low", [1, 2, 3])
@pytest.mark.parametrize("high", [8, 9, 10])
def test_a_low_card_turns_a_high_one_back_on_its_owner(high, low):
    assert clash(high, low) == Hit(target=0, damage=high, turned=True)
    assert clash(low, high) == Hit(target=1, damage=high, turned=True)


def test_no_other_pair_is_turned_back():
    assert sum(clash(*pair).turned for pair in permutations(CARDS, 2)) == 2 * 3 * 3


def test_equal_cards_do_nothing():
    assert {clash(card, card) for card in CARDS} == {Hit(target=None, damage=0, turned=False)}
