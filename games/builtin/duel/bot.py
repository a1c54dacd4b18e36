"""The card duel's bot."""

from collections.abc import Sequence

from games import Action, Bot, Level, Sight

from .cards import CARDS, clash
from .forecast import GREEDY_PRIOR, forecast

# The percent of random plays. In classic, half of them are the better of the two cards anyway.
RANDOMNESS: dict[int | str, dict[Level, int]] = {
    "classic": {"easy": 100, "normal": 50, "hard": 0},
    "clash": {"easy": 70, "normal": 25, "hard": 0},
}
HITS = {(mine, theirs): clash(mine, theirs) for mine in CARDS for theirs in CARDS}
SMOOTHING = 2  # This is added to both healths when comparing them, since few hits are smaller.


class DuelBot(Bot):
    thinks = True

    def choose(self, sight: Sight) -> Action:
        assert sight.secret is not None
        return f"play:{self._card(sight, sight.secret['hand'])}"

    def _card(self, sight: Sight, hand: Sequence[int]) -> int:
        rival = 1 - sight.seat
        mine, theirs = sight.view["health"][sight.seat], sight.view["health"][rival]
        at_random = self.rng.below(100) < RANDOMNESS[sight.options["rules"]][self.level]
        if sight.options["rules"] == "classic":
            return self.rng.choice(hand) if at_random and max(hand) < theirs else max(hand)
        if at_random:
            return self.rng.choice(hand)
        rounds, greedy = (2, GREEDY_PRIOR) if self.level == "hard" else (1, 0)
        played = sight.view["played"][rival]
        chances = _chances(hand, played, mine, theirs, rounds, greedy)
        return max(hand, key=chances.__getitem__)


def _chances(
    hand: Sequence[int],
    played: Sequence[int],
    mine: int,
    theirs: int,
    rounds: int,
    greedy: float,
) -> dict[int, float]:
    """Return each card's chance of winning, looking `rounds` ahead and ignoring new cards."""
    chances = dict.fromkeys(hand, 0.0)
    for reply, likelihood in forecast(played, greedy).items():
        for card in hand:
            target, damage, _ = HITS[card, reply]
            health = mine - damage * (target == 0), theirs - damage * (target == 1)
            rest = [other for other in hand if other != card]
            if min(health) <= 0 or not rest:
                chance = float(health[0] > health[1])
            elif rounds == 1:
                chance = (health[0] + SMOOTHING) / (sum(health) + 2 * SMOOTHING)
            else:
                onward = _chances(rest, [*played, reply], *health, rounds - 1, greedy)
                chance = max(onward.values())
            chances[card] += likelihood * chance
    return chances
