"""An event's points and tiebreaks."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

Ranks = Sequence[int | None]  # They are by seat. A forfeit has None, which ties with nobody.
Teams = Sequence[int | None] | None  # They are by seat too.
EndedRoom = tuple[Sequence[int], Ranks, Teams]  # It begins with the members.

BYE_SHARES = {"party": 0.5, "swiss": 1.0, "round_robin": 0.0}
PARTY_WIN = 100
UNDECIDED = 0  # This rank, in a cooperative game, is neither a win nor a loss.
DIGITS = 9  # Sums of thirds must compare as equal in whatever order they were added.


class Score(NamedTuple):
    """Scores compare in the order in which they break ties."""

    points: float = 0
    buchholz: float = 0
    sonneborn_berger: float = 0


def points_in_room(event_format: str, ranks: Ranks, teams: Teams = None) -> list[float]:
    """Each player gets the share of the room's rivals that they beat. A tie counts half.

    If all play on one side, they get a win or nothing, or a half if the game was undecided.
    """
    points = []
    for seat, own in enumerate(ranks):
        results = [_against(own, ranks[rival]) for rival in rivals_of(seat, len(ranks), teams)]
        results = results or [0.5 if own == UNDECIDED else own == 1]
        points.append(_points(event_format, sum(results), len(results)))
    return points


def scores(event_format: str, rooms: Iterable[EndedRoom], byes: Iterable[int]) -> dict[int, Score]:
    """Score the members of the rooms that have ended, and those who had a bye."""
    points: defaultdict[int, float] = defaultdict(float)
    # For each member, these are the rivals met, and how well the member did against each.
    met: defaultdict[int, list[tuple[int, float]]] = defaultdict(list)
    for members, ranks, teams in rooms:
        for seat, earned in enumerate(points_in_room(event_format, ranks, teams)):
            points[members[seat]] += earned
            met[members[seat]] += [
                (members[rival], _against(ranks[seat], ranks[rival]))
                for rival in rivals_of(seat, len(ranks), teams)
            ]
    for member in byes:
        points[member] += _points(event_format, BYE_SHARES[event_format], 1)
        met[member].append((member, BYE_SHARES[event_format]))
    return {
        member: Score(
            tidy(points[member]),
            tidy(sum(points[rival] for rival, _ in rivals)),
            tidy(sum(points[rival] * share for rival, share in rivals)),
        )
        for member, rivals in met.items()
    }


def tidy(number: float) -> float:
    """A whole number is given as one, so that JSON and CSV show 1 and not 1.0."""
    rounded = round(number, DIGITS)
    return int(rounded) if rounded == int(rounded) else rounded


def is_cooperative(teams: Teams) -> bool:
    return set(teams or ()) == {0}


def tied_rank(teams: Teams) -> int:
    """Return the rank that players share when their match gave no result."""
    return UNDECIDED if is_cooperative(teams) else 1


def rivals_of(seat: int, seats: int, teams: Teams) -> list[int]:
    sides = teams or range(seats)
    return [other for other, side in enumerate(sides) if side != sides[seat]]


def _against(own: int | None, other: int | None) -> float:
    if own is None:
        return 0
    return 1 if other is None or own < other else 0.5 if own == other else 0


def _points(event_format: str, beaten: float, rivals: int) -> float:
    return int(PARTY_WIN * beaten / rivals + 0.5) if event_format == "party" else beaten / rivals
