"""A round robin: a fixed schedule while the field stays the same, and matching once it changes."""

from collections.abc import Iterator, Sequence
from itertools import chain, combinations

from lobby.events.pairing.matching import Cost, choices, price
from lobby.events.pairing.record import FORBIDDEN, Record
from lobby.events.pairing.types import NoPairingsError, Pairings

# With no more matches than this left, each choice of round is tried by playing on to the end.
FEW_MATCHES = 30
# With more unfinished players than this, trying other rounds than the likeliest takes too long.
FEW_PLAYERS = 64


def round_robin_rounds(players: int, meetings: int) -> int:
    """The number of rounds that a field takes if it does not change."""
    return (players - 1 + players % 2) * meetings if players > 1 else 0


def pair(
    players: Sequence[int], record: Record, history: Sequence[Pairings], meetings: int, repeat: bool
) -> Pairings:
    fewest = min(record.met[a][b] for a, b in combinations(players, 2))
    if fewest >= meetings:
        if not repeat:
            raise NoPairingsError
        meetings = fewest + 1
    if all(
        sorted(past.rooms) == sorted(_scheduled(players, number).rooms)
        for number, past in enumerate(history)
    ):
        return _scheduled(players, len(history))

    left = _matches_left(record, meetings)
    unfinished = [player for player in players if left[player]]
    if len(unfinished) > FEW_PLAYERS:
        rooms = next(_options(players, record, meetings))
    else:
        # Those who have finished would only slow the search down.
        record = Record.of(unfinished, history)
        options = _options(players, record, meetings)
        if sum(left.values()) <= 2 * FEW_MATCHES:
            rooms = min(options, key=lambda rooms: _play_out(players, record, meetings, rooms))
        else:
            first = next(options)
            safe = (r for r in chain([first], options) if not _strands(record, meetings, r))
            rooms = next(safe, first)
    return Pairings(rooms, sorted(set(players).difference(*rooms)))


def _scheduled(players: Sequence[int], number: int) -> Pairings:
    """Make a round by the circle method. An even field's last player is outside the circle."""
    size = round_robin_rounds(len(players), 1)
    cycle, turn = divmod(number, size)
    # Each cycle starts one turn later than the last, or some would move first three times running.
    turn = (turn + cycle) % size
    rooms = [
        [players[(turn + step) % size], players[(turn - step) % size]][:: (-1) ** (step + cycle)]
        for step in range(1, size // 2 + 1)
    ]
    if len(players) % 2:
        return Pairings(rooms, [players[turn]])
    return Pairings([[players[turn], players[-1]][:: (-1) ** (turn + cycle)], *rooms], [])


def _matches_left(record: Record, meetings: int) -> dict[int, int]:
    return {
        player: sum(max(0, meetings - times) for rival, times in met.items() if rival != player)
        for player, met in record.met.items()
    }


def _options(players: Sequence[int], record: Record, meetings: int) -> Iterator[list[list[int]]]:
    """Yield the rooms of good next rounds, the likeliest first."""
    left = _matches_left(record, meetings)
    unfinished = [player for player in players if left.get(player)]
    most = max(left.values())
    place = {player: place for place, player in enumerate(players)}
    clashes = record.clashes()
    forced = {player: moves.forced for player, moves in record.first_moves.items()}

    def swapped(a: int, b: int) -> list[int] | None:
        """The seats of the last meeting the other way round, if there was one and rules allow."""
        if not record.met[a][b]:
            return None
        if (a, b) in record.last_seats:
            a, b = b, a
        return [a, b] if forced[a] >= 0 >= forced[b] else None

    def cost(a: int, b: int) -> Cost | None:
        met = record.met[a][b]
        if met >= meetings:
            return None
        return (
            0,
            # Those with the most matches left decide how many rounds remain, so they play first.
            (left[a] < most) + (left[b] < most),
            2 * most - left[a] - left[b],
            met + (met > 0 and not swapped(a, b)),
            clashes[a][b],
            # This prefers the pairs of one turn of the circle, which fit together.
            (place[a] + place[b] - 2 * record.rounds) % len(players),
        )

    costs = price(unfinished, cost)
    # Two who must both take the same side wait, for as long as any other match can be played.
    fair = {(a, b): cost for (a, b), cost in costs.items() if clashes[a][b] != FORBIDDEN}
    for number, pairs in enumerate(choices(unfinished, fair or costs)):
        rooms = [swapped(*room) or room for room in record.seat_all(pairs).rooms]
        yield rooms
        if number == 0:
            for board, (a, b) in enumerate(rooms):
                if forced[b] >= 0 >= forced[a]:
                    yield [*rooms[:board], [b, a], *rooms[board + 1 :]]


def _strands(record: Record, meetings: int, rooms: list[list[int]]) -> bool:
    """True if this round leaves two with only each other to meet, and the same side to take."""
    record = record.after(Pairings(rooms, []))
    left, clashes = _matches_left(record, meetings), record.clashes()
    return any(
        0 < left[a] == left[b] == meetings - record.met[a][b] and clashes[a][b] == FORBIDDEN
        for a, b in combinations(left, 2)
    )


def _play_out(
    players: Sequence[int], record: Record, meetings: int, rooms: list[list[int]]
) -> tuple[int, int, int]:
    """Play this round and all that follow.

    Count the unfair first moves, the rounds, and the meetings with the same seats as the last.
    """
    unfair = same_seats = 0
    while rooms:
        clashes = record.clashes()
        unfair += sum(clashes[a][b] == FORBIDDEN for a, b in rooms)
        same_seats += sum((a, b) in record.last_seats for a, b in rooms)
        record = record.after(Pairings(rooms, []))
        rooms = next(_options(players, record, meetings))
    return unfair, record.rounds, same_seats
