"""A party: rooms in which people meet those whom they have met least."""

from collections.abc import Sequence
from random import Random

from lobby.events.pairing.matching import Cost, price
from lobby.events.pairing.record import FORBIDDEN, SAME_SIDE, UNBALANCED, Record
from lobby.events.pairing.rooms import BYE, in_twos, split, with_bye
from lobby.events.pairing.types import Pairings

# Each of these outweighs any number of the next.
EXTRA_BYE, REPEAT, UNFAIR_FIRST_MOVE = 1_000_000, 1_000, 1
SWAPS_PER_PLAYER, MOST_SWAPS = 20, 1_000


def pair(shuffled: Sequence[int], record: Record) -> Pairings:
    place = {player: place for place, player in enumerate(shuffled)}
    fewest_byes = min(record.byes.values())
    clashes = record.clashes()
    # Strict alternation splits a party into halves that only meet each other. Looking ahead makes
    # up for that among a few players, but among more it leads to early repeats.
    worth_avoiding = SAME_SIDE if len(shuffled) < 10 else UNBALANCED

    def cost(a: int, b: int) -> Cost:
        if b == BYE:
            return EXTRA_BYE * (record.byes[a] - fewest_byes), 0, 0
        clash = clashes[a][b]
        faults = REPEAT * record.met[a][b] + UNFAIR_FIRST_MOVE * (clash == FORBIDDEN)
        return faults, clash if clash >= worth_avoiding else 0, place[b] - place[a]

    field = with_bye(shuffled)
    return in_twos(field, record, price(field, cost))


def mix(shuffled: Sequence[int], record: Record, sizes: range, random: Random) -> Pairings:
    """Start from random rooms, and swap players for as long as that may separate old rivals."""
    rooms = split(shuffled, record, sizes)
    room_of = {player: number for number, room in enumerate(rooms) for player in room}
    # Squares make a third meeting worse than two second ones.
    cost = {a: {b: times**2 for b, times in record.met[a].items()} for a in room_of}
    cost_in = {a: [sum(cost[a][b] for b in room) for room in rooms] for a in room_of}

    for _ in range(min(SWAPS_PER_PLAYER * len(room_of), MOST_SWAPS)):
        with_old_rivals = [player for player, room in room_of.items() if cost_in[player][room]]
        if not with_old_rivals or len(rooms) == 1:
            break
        a = random.choice(with_old_rivals)
        here, costs = room_of[a], cost_in[a]
        changes = {
            b: costs[there] - costs[here] + cost_in[b][here] - cost_in[b][there] - 2 * cost[a][b]
            for b, there in room_of.items()
            if there != here
        }
        least = min(changes.values())
        # A swap that gains nothing is made too, because it may lead to one that does.
        if least <= 0:
            b = random.choice([b for b, change in changes.items() if change == least])
            there = room_of[b]
            room_of[a], room_of[b] = there, here
            for player, costs in cost_in.items():
                change = cost[b][player] - cost[a][player]
                costs[here] += change
                costs[there] -= change

    mixed = [[p for p, room in room_of.items() if room == number] for number in range(len(rooms))]
    return record.seat_all(mixed)
