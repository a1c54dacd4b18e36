"""Decides who in a queue plays whom."""

from collections.abc import Iterator, Sequence
from heapq import nsmallest
from typing import NamedTuple

FIRST_REACH = 100  # Two whose ratings are this close are matched at once.
REACH_PER_SECOND = 50
ALONE_AFTER = 1  # Seconds that people wait for a closer rival when nobody else is there.
SMALL_FIELD_AFTER = 10  # Seconds until a match starts with fewer players than preferred.


class Entrant(NamedTuple):
    user: int
    rating: int
    waited: float  # in seconds


def pair(queue: Sequence[Entrant], fewest: int, full: int) -> Iterator[list[Entrant]]:
    """Yield the groups that should play now. In the queue and each group, the oldest is first."""
    left = list(queue)
    for first in queue:
        if first not in left:
            continue
        alone = len(left) <= full and left[-1].waited >= ALONE_AFTER
        reach = FIRST_REACH + REACH_PER_SECOND * first.waited
        gaps = {each: abs(each.rating - first.rating) for each in left if each != first}
        near = [each for each, gap in gaps.items() if alone or gap <= reach]
        group = [first, *nsmallest(full - 1, near, key=gaps.__getitem__)]
        if len(group) >= (fewest if first.waited >= SMALL_FIELD_AFTER else full):
            yield [each for each in left if each in group]
            left = [each for each in left if each not in group]
