from collections import Counter

import pytest

from games import Rng


def test_the_sequence_never_changes_as_stored_journals_depend_on_it():
    rng = Rng(bytes(range(32)))
    cards = list(range(6))
    rng.shuffle(cards)
    assert (cards, rng.below(10**6), rng.choice("abcdef")) == ([4, 1, 5, 0, 3, 2], 683129, "b")


def test_every_order_is_as_likely():
    rng = Rng(b"seed")
    orders = Counter()
    for _ in range(12_000):
        rng.shuffle(items := [0, 1, 2])
        orders[tuple(items)] += 1
    assert len(orders) == 6
    assert all(abs(seen - 2000) < 165 for seen in orders.values())  # four standard deviations


def test_there_is_no_choice_from_nothing():
    with pytest.raises(ValueError, match="below 0"):
        Rng(b"seed").choice([])
