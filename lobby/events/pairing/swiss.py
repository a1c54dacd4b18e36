"""A Swiss: pairs by points and then rating, or heats by standing."""

from collections.abc import Sequence
from itertools import groupby

from lobby.events.pairing.matching import Cost, price
from lobby.events.pairing.record import FORBIDDEN, Record
from lobby.events.pairing.rooms import BYE, in_twos, split, with_bye
from lobby.events.pairing.types import Entrant, NoPairingsError, Pairings

# When rules must be broken, a second bye is worse than one repeated pairing and better than two.
# The rules of first moves give way last.
REPEAT, SECOND_BYE, UNFAIR_FIRST_MOVE = 2, 3, 100_000


def pair(entrants: Sequence[Entrant], record: Record, repeat: bool) -> Pairings:
    standing = [entrant.member for entrant in entrants]
    from_last = {player: place for place, player in enumerate(reversed(standing))}
    ranked = sorted(entrants, key=lambda entrant: (-entrant.points, -entrant.rating))
    place = {entrant.member: place for place, entrant in enumerate(ranked)}
    points = {entrant.member: entrant.points for entrant in entrants}
    playing = {player for room in split(standing, record, range(2, 3)) for player in room}
    ideal = _ideal_rivals([entrant for entrant in ranked if entrant.member in playing])
    wanted = {player: place[ideal.get(player, player)] for player in place}
    clashes = record.clashes()

    def cost(a: int, b: int) -> Cost:
        if b == BYE:
            return SECOND_BYE * record.byes[a], from_last[a], 0, 0, from_last[a]
        clash = clashes[a][b]
        return (
            REPEAT * record.met[a][b] + UNFAIR_FIRST_MOVE * (clash == FORBIDDEN),
            0,
            round(2 * (points[a] - points[b])) ** 2,
            clash,
            (wanted[a] - place[b]) ** 2 + (wanted[b] - place[a]) ** 2,
        )

    field = with_bye(list(place))
    pairings = in_twos(field, record, price(field, cost))
    pairs = [*pairings.rooms, *([player, BYE] for player in pairings.byes)]
    if not repeat and any(cost(a, b)[0] for a, b in pairs):
        raise NoPairingsError
    return pairings


def heats(standing: Sequence[int], record: Record, sizes: range) -> Pairings:
    return record.seat_all(split(standing, record, sizes))


def _ideal_rivals(ranked: Sequence[Entrant]) -> dict[int, int]:
    """Pair the top half of each score group with its bottom half, as if no rule were in the way.

    The last of an odd group meets the first of the next.
    """
    pairs: list[tuple[int, int]] = []
    left_over = None
    for _, entrants in groupby(ranked, key=lambda entrant: entrant.points):
        group = [entrant.member for entrant in entrants]
        if left_over is not None:
            pairs.append((left_over, group.pop(0)))
        left_over = group.pop() if len(group) % 2 else None
        half = len(group) // 2
        pairs += zip(group[:half], group[half:], strict=True)
    return dict(pairs) | {b: a for a, b in pairs}
