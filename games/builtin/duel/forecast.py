"""Guesses a rival's next card in a clash from the cards that it has shown."""

from collections import Counter
from collections.abc import Mapping, Sequence
from functools import cache
from itertools import combinations

from .cards import CARDS
from .rules import CLASH_HAND

SUSPICION = 0.1  # the chance, before any card is shown, that a rival always plays its highest


def forecast(played: Sequence[int], suspicion: float = SUSPICION) -> dict[int, float]:
    """The chance of each card, from a rival that plays either its highest or any."""
    for turn, card in enumerate(played):
        if_highest = suspicion * _highest(frozenset(played[:turn])).get(card, 0)
        suspicion = if_highest / (if_highest + (1 - suspicion) / (len(CARDS) - turn))
    highest = _highest(frozenset(played))
    left = [card for card in CARDS if card not in played]
    return {card: suspicion * highest.get(card, 0) + (1 - suspicion) / len(left) for card in left}


@cache
def _highest(played: frozenset[int]) -> Mapping[int, float]:
    """The chance of each card from one who always plays the highest, and so holds lower ones."""
    left = [card for card in CARDS if card not in played]
    lower = [card for card in left if all(card < shown for shown in played)]
    plays = Counter(
        max(*kept, drawn)
        for kept in combinations(lower, min(CLASH_HAND - 1, len(left)))
        for drawn in [card for card in left if card not in kept] or kept
    )
    return {card: count / plays.total() for card, count in plays.items()}
