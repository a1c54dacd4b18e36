"""Decides who in a queue plays whom."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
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
    left = dict(enumerate(queue))  # The keys are places in the queue.
    # Each of these lists leads away from any rating, and has the oldest first among equals.
    sorted_by = {
        sign: sorted((sign * each.rating, place) for place, each in left.items())
        for sign in (1, -1)
    }
    for place, first in enumerate(queue):
        if place not in left:
            continue
        alone = len(left) <= full and left[max(left)].waited >= ALONE_AFTER
        reach = FIRST_REACH + REACH_PER_SECOND * first.waited
        nearest = {
            (abs(queue[other].rating - first.rating), other)
            for sign, ratings in sorted_by.items()
            for start in [bisect_left(ratings, (sign * first.rating,))]
            for _, other in ratings[start : start + full]
        }
        nearest.discard((0, place))
        near = [other for gap, other in sorted(nearest) if alone or gap <= reach]
        group = sorted([place, *near[: full - 1]])
        if len(group) >= (fewest if first.waited >= SMALL_FIELD_AFTER else full):
            yield [left.pop(each) for each in group]
            for sign, ratings in sorted_by.items():
                for each in group:
                    del ratings[bisect_left(ratings, (sign * queue[each].rating, each))]
