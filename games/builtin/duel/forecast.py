"""Predicts a rival's next card in a clash from the cards that the rival has played."""

from collections import Counter
from collections.abc import Mapping, Sequence
from functools import cache
from itertools import combinations

from .cards import CARDS
from .rules import CLASH_HAND

GREEDY_PRIOR = 0.1  # The initial chance that a rival always plays the highest card.


def forecast(played: Sequence[int], greedy: float = GREEDY_PRIOR) -> dict[int, float]:
    """Return each card's chance, from a rival who plays either the highest card or at random."""
    for turn, card in enumerate(played):
        if_highest = greedy * _highest(frozenset(played[:turn])).get(card, 0)
        greedy = if_highest / (if_highest + (1 - greedy) / (len(CARDS) - turn))
    highest = _highest(frozenset(played))
    left = [card for card in CARDS if card not in played]
    return {card: greedy * highest.get(card, 0) + (1 - greedy) / len(left) for card in left}


@cache
def _highest(played: frozenset[int]) -> Mapping[int, float]:
    """Return each card's chance from a rival who plays the highest, and so kept lower cards."""
    left = [card for card in CARDS if card not in played]
    lower = [card for card in left if all(card < shown for shown in played)]
    plays = Counter(
        max(*kept, drawn)
        for kept in combinations(lower, min(CLASH_HAND - 1, len(left)))
        for drawn in [card for card in left if card not in kept] or kept
    )
    return {card: count / plays.total() for card, count in plays.items()}
