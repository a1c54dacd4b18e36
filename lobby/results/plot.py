"""Lays out a rating's history for a template to draw."""

from collections.abc import Sequence
from typing import NamedTuple

GRID = 50  # The scale starts and ends at a multiple of this.


class Plot(NamedTuple):
    """`points` fill a box of 100 by 100, with `top` and `bottom` the ratings at its edges."""

    points: list[str]
    top: int
    bottom: int
    ratings: Sequence[int]

    @property
    def matches(self) -> int:
        return len(self.ratings) - 1

    @property
    def lowest(self) -> int:
        return min(self.ratings)

    @property
    def highest(self) -> int:
        return max(self.ratings)


def plot(ratings: Sequence[int]) -> Plot:
    """Lay out two or more ratings."""
    bottom, top = (min(ratings) - 1) // GRID * GRID, (max(ratings) // GRID + 1) * GRID
    points = [
        f"{100 * index / (len(ratings) - 1):.1f},{100 * (top - rating) / (top - bottom):.1f}"
        for index, rating in enumerate(ratings)
    ]
    return Plot(points, top, bottom, ratings)
