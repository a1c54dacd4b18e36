"""The card duel's bot."""

from collections.abc import Sequence

from games import Action, Bot, Level, Sight

from .cards import CARDS, clash
from .forecast import SUSPICION, forecast

WHIMS: dict[Level, int] = {"easy": 70, "normal": 25, "hard": 0}  # in 100, of playing any card
HITS = {(mine, theirs): clash(mine, theirs) for mine in CARDS for theirs in CARDS}
CUSHION = 2  # added to both healths when comparing them, since few hits are smaller


class DuelBot(Bot):
    thinks = True

    def choose(self, sight: Sight) -> Action:
        assert sight.secret is not None
        return f"play:{self._card(sight, sight.secret['hand'])}"

    def _card(self, sight: Sight, hand: Sequence[int]) -> int:
        rival = 1 - sight.seat
        mine, theirs = sight.view["health"][sight.seat], sight.view["health"][rival]
        whim = self.rng.below(100) < WHIMS[self.level]
        if sight.options["rules"] == "classic":
            return self.rng.choice(hand) if whim and max(hand) < theirs else max(hand)
        if whim:
            return self.rng.choice(hand)
        rounds, suspicion = (2, SUSPICION) if self.level == "hard" else (1, 0)
        played = sight.view["played"][rival]
        chances = _chances(hand, played, mine, theirs, rounds, suspicion)
        return max(hand, key=chances.__getitem__)


def _chances(
    hand: Sequence[int],
    played: Sequence[int],
    mine: int,
    theirs: int,
    rounds: int,
    suspicion: float,
) -> dict[int, float]:
    """The chance of winning a clash with each card, looking some rounds ahead without draws."""
    chances = dict.fromkeys(hand, 0.0)
    for reply, likelihood in forecast(played, suspicion).items():
        for card in hand:
            target, damage, _ = HITS[card, reply]
            health = mine - damage * (target == 0), theirs - damage * (target == 1)
            rest = [other for other in hand if other != card]
            if min(health) <= 0 or not rest:
                chance = float(health[0] > health[1])
            elif rounds == 1:
                chance = (health[0] + CUSHION) / (sum(health) + 2 * CUSHION)
            else:
                onward = _chances(rest, [*played, reply], *health, rounds - 1, suspicion)
                chance = max(onward.values())
            chances[card] += likelihood * chance
    return chances
