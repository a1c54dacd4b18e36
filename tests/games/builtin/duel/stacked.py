"""Duels whose cards come in a chosen order."""

from games import Rng
from games.builtin.duel.rules import Duel


class Stacker(Rng):
    """Shuffles chosen cards to the top of seat 0's deck, then of seat 1's, duel by duel."""

    def __init__(self, *tops):
        self.tops = iter(tops)

    def shuffle(self, items):
        top = next(self.tops)
        items[:] = top + [card for card in items if card not in top]


def stacked(rules, *tops, **options):
    return Duel([0, 1], {"rules": rules, **options}, Stacker(*tops))
