"""The cards, and what they do when played."""

from typing import NamedTuple

from games import Seat

CARDS = range(1, 11)
LOW = range(1, 4)
HIGH = range(8, 11)


class Hit(NamedTuple):
    target: Seat | None  # None when equal cards meet
    damage: int
    turned: bool = False  # True if a low card sent a high one back to its owner.


def clash(first: int, second: int) -> Hit:
    """Return the result of seat 0's card meeting seat 1's."""
    if first == second:
        return Hit(None, 0)
    lower, higher = sorted((first, second))
    owner = 0 if first == higher else 1
    turned = lower in LOW and higher in HIGH
    return Hit(owner if turned else 1 - owner, higher, turned)
