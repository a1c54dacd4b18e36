"""What pairing takes and gives."""

from typing import Literal, NamedTuple

Format = Literal["party", "swiss", "round_robin"]


class Entrant(NamedTuple):
    """Somebody to be paired. The IDs in `member` rise in the order of joining."""

    member: int
    points: float
    rating: int


class Pairings(NamedTuple):
    """One round. A room lists its members in seat order, and the first moves first."""

    rooms: list[list[int]]
    byes: list[int]


class NoPairingsError(Exception):
    """No further round obeys the format's rules."""
