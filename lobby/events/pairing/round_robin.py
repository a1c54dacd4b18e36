"""A round robin: a fixed schedule while the field stays the same, and matching once it changes."""

from collections.abc import Iterator, Sequence
from itertools import combinations

from lobby.events.pairing.matching import Cost, choices, price
from lobby.events.pairing.record import FORBIDDEN, Record
from lobby.events.pairing.types import NoPairingsError, Pairings

# With no more matches than this left, each choice of round is tried by playing on to the end.
FEW_MATCHES = 30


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

    led = {(room[0], room[-1]): number for number, r in enumerate(history) for room in r.rooms}
    options = _options(players, record, meetings, led)
    if sum(_matches_left(record, meetings).values()) > 2 * FEW_MATCHES:
        return next(options)
    return min(options, key=lambda option: _play_out(players, record, meetings, led, option))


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
        player: sum(meetings - times for times in met.values() if times < meetings) - meetings
        for player, met in record.met.items()
    }


def _options(
    players: Sequence[int], record: Record, meetings: int, led: dict[tuple[int, int], int]
) -> Iterator[Pairings]:
    """Yield good next rounds, the likeliest first. `led` has when one last led against another."""
    left = _matches_left(record, meetings)
    most = max(left.values())
    place = {player: place for place, player in enumerate(players)}
    clashes = record.clashes()
    forced = {player: moves.forced for player, moves in record.first_moves.items()}

    def swapped(a: int, b: int) -> list[int] | None:
        """The seats of the last meeting the other way round, if there was one and rules allow."""
        if not record.met[a][b]:
            return None
        if led.get((a, b), -1) > led.get((b, a), -1):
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

    costs = price(players, cost)
    # Two who must both take the same side wait, for as long as any other match can be played.
    fair = {(a, b): cost for (a, b), cost in costs.items() if clashes[a][b] != FORBIDDEN}
    for pairs in choices(players, fair or costs):
        rooms, byes = record.seat_all(pairs)
        yield Pairings([swapped(*room) or room for room in rooms], byes)


def _play_out(
    players: Sequence[int],
    record: Record,
    meetings: int,
    led: dict[tuple[int, int], int],
    pairings: Pairings,
) -> tuple[int, int]:
    """Play this round and all that follow. Count the unfair first moves, and then the rounds."""
    unfair = 0
    while pairings.rooms:
        clashes = record.clashes()
        unfair += sum(clashes[a][b] == FORBIDDEN for a, b in pairings.rooms)
        led = led | {(room[0], room[1]): record.rounds for room in pairings.rooms}
        record = record.after(pairings)
        pairings = next(_options(players, record, meetings, led))
    return unfair, record.rounds
