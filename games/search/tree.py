"""The statistics of an information-set Monte Carlo tree search.

A node stands for a sequence of actions, whatever was dealt or rolled on the way. An action may
therefore be legal on only some visits, and is measured against those.
"""

from collections import defaultdict
from dataclasses import dataclass
from math import inf, log, sqrt

from games.core.contract import Action, Legal, Seat
from games.core.offers import Offer
from games.core.rng import Rng

EXPLORATION = 0.5  # It is a share of the range of the values that the search has seen.
WIDENING = 2  # An offer has this many samples, times the square root of its node's visits.


@dataclass(slots=True)
class Move:
    """One seat's action at one node."""

    visits: int = 0
    available: int = 0  # On so many visits to the node, the action was legal.
    total: float = 0
    wins_at_once: int = 0

    @property
    def always_wins(self) -> bool:
        return self.wins_at_once >= max(1, self.visits)


class Node:
    """Seats that decide together share a node, so none of them can answer another's choice."""

    def __init__(self) -> None:
        self.visits = 0
        self.moves = defaultdict[Seat, defaultdict[Action, Move]](lambda: defaultdict(Move))
        self.children = defaultdict[tuple[tuple[Seat, Action], ...], Node](Node)
        self._samples = defaultdict[tuple[Seat, Offer], list[Action]](list)

    def select(self, seat: Seat, legal: Legal, value_range: float, rng: Rng) -> Action:
        """Take a sure win, else an action not yet tried, else the highest upper bound (UCB1)."""
        moves = {action: self.moves[seat][action] for action in self._actions(seat, legal, rng)}
        for move in moves.values():
            move.available += 1
        if sure := [action for action, move in moves.items() if move.always_wins]:
            return sure[0]
        if untried := [action for action, move in moves.items() if not move.visits]:
            return rng.choice(untried)

        def bound(action: Action) -> float:
            move = moves[action]
            doubt = sqrt(log(move.available) / move.visits)
            return move.total / move.visits + EXPLORATION * value_range * doubt

        # Ties are broken at random, or seats that decide together would move in step.
        return _best(list(map(bound, moves)), list(moves), rng)

    def best(self, seat: Seat, rng: Rng) -> Action | None:
        """The action that was tried most often, and of those the one that did best."""
        moves = {action: move for action, move in self.moves[seat].items() if move.visits}
        most = max((move.visits for move in moves.values()), default=0)
        totals = [move.total if move.visits == most else -inf for move in moves.values()]
        return _best(totals, list(moves), rng) if moves else None

    def _actions(self, seat: Seat, legal: Legal, rng: Rng) -> list[Action]:
        actions = []
        for each in legal:
            if isinstance(each, Offer):
                if len(samples := self._samples[seat, each]) <= WIDENING * sqrt(self.visits):
                    samples.append(each.sample(rng))
                actions += samples
            else:
                actions.append(each)
        return actions


def _best(values: list[float], actions: list[Action], rng: Rng) -> Action:
    most = max(values)
    return rng.choice([each for each, value in zip(actions, values, strict=True) if value == most])
