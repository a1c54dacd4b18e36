"""Estimates a position's final disc margin from weights that were fitted by self-play."""

import gzip
import json
from collections.abc import Sequence
from functools import cache
from pathlib import Path

from .bitboard import EVERY_SQUARE, SQUARES, moves

WEIGHTS_FILE = Path(__file__).with_name("weights.json.gz")  # Made by tests/bench/fit_reversi.py.
DISC = 32  # One disc of margin, in the units of the weights.
STAGES = 3

# Each arrangement of discs on a shape has a weight, which the shape's mirror images share.
SHAPES = (
    "a1 b1 c1 d1 e1 f1 g1 h1",
    "a1 b1 c1 a2 b2 c2 a3 b3",
    "a1 b1 a2 b2",
    "a1 b2 c3 d4 e5 f6 g7 h8",
    "b2 c2 d2 e2 f2 g2",
    "b3 c3 d3 e3 f3 g3",
)
COUNTS = 5  # A stage's first weights are for the numbers that `counts` returns.
_NOT_A, _NOT_H = 0xFEFEFEFEFEFEFEFE, 0x7F7F7F7F7F7F7F7F


class Placement(dict[int, int]):
    """One placement of a shape on the board. It maps the discs there to their weight's index."""

    def __init__(self, orders: Sequence[Sequence[int]], first_weight: int) -> None:
        self.orders = orders  # Its squares in order. A symmetrical shape has several orders.
        self.first_weight = first_weight

    def __missing__(self, discs: int) -> int:
        self[discs] = self.first_weight + min(
            sum(
                3**digit * ((discs >> square & 1) + (discs >> square + 63 & 2))
                for digit, square in enumerate(order)
            )
            for order in self.orders
        )
        return self[discs]


def _lay_out() -> tuple[list[tuple[int, Placement]], int]:
    """Return every placement with its bit mask, and the number of weights in a stage."""
    places, size = [], COUNTS
    for shape in SHAPES:
        squares = [SQUARES.index(name) for name in shape.split()]
        transposed = [square % 8 * 8 + square // 8 for square in squares]
        orders: dict[int, list[list[int]]] = {}
        for image in (squares, transposed):
            for mirror in (0, 0o07, 0o70, 0o77):
                order = [square ^ mirror for square in image]
                orders.setdefault(sum(1 << square for square in order), []).append(order)
        places += [(mask | mask << 64, Placement(found, size)) for mask, found in orders.items()]
        size += 3 ** len(squares)
    return places, size


PLACEMENTS, STAGE_SIZE = _lay_out()


@cache
def fitted_weights() -> list[list[float]]:
    weights: list[list[float]] = json.loads(gzip.decompress(WEIGHTS_FILE.read_bytes()))
    return weights


def stage(own: int, other: int) -> int:
    discs = (own | other).bit_count()
    return (discs > 28) + (discs > 46)


def patterns(own: int, other: int) -> list[int]:
    """Return the index of the weight that applies at each placement."""
    discs = own | other << 64
    return [place[discs & mask] for mask, place in PLACEMENTS]


def counts(own: int, other: int) -> tuple[float, float, int, int, int]:
    """Return each side's mobility, the difference in frontier discs, and the parity."""
    empty = EVERY_SQUARE ^ (own | other)
    beside = empty | empty << 1 & _NOT_A | empty >> 1 & _NOT_H
    beside |= beside << 8 | beside >> 8
    odd = empty.bit_count() & 1
    return (
        _MOBILITY[moves(own, other).bit_count()],
        _MOBILITY[moves(other, own).bit_count()],
        (own & beside).bit_count() - (other & beside).bit_count(),
        odd,
        1 - odd,
    )


def evaluate(own: int, other: int, weights: Sequence[Sequence[float]]) -> float:
    """Estimate the final margin of `own`, who is to move, multiplied by DISC."""
    weight = weights[stage(own, other)]
    mine, theirs, frontier, odd, even = counts(own, other)
    total = weight[0] * mine + weight[1] * theirs + weight[2] * frontier
    total += weight[3] * odd + weight[4] * even
    discs = own | other << 64
    for mask, place in PLACEMENTS:
        total += weight[place[discs & mask]]
    return total


# Mobility has diminishing returns. It is rounded to eighths, which add up exactly on any machine.
_MOBILITY = [round(16 * count**0.5) / 8 - 5 for count in range(65)]
