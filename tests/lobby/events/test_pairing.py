"""Pairing, checked against a plain reading of its rules and against brute force."""

from collections import Counter, defaultdict
from itertools import combinations
from random import Random

import pytest

from lobby.events.pairing import Entrant, NoPairingsError, Pairings, pair, round_robin_rounds

TWO = range(2, 3)


def field(count):
    return [Entrant(member, 0, 2000 - member) for member in range(1, count + 1)]


def meetings_in(history):
    return Counter(
        frozenset(two) for past in history for room in past.rooms for two in combinations(room, 2)
    )


def byes_in(history):
    return Counter(member for past in history for member in past.byes)


def sides_in(history):
    sides = defaultdict(str)
    for past in history:
        for room in past.rooms:
            if len(room) == 2:
                sides[room[0]] += "F"
                sides[room[1]] += "s"
    return sides


def may_take(sides, side):
    return not sides.endswith(side * 2) and 2 * sides.count(side) - len(sides) < 2


def is_fair(sides, first, second):
    return may_take(sides[first], "F") and may_take(sides[second], "s")


def first_moves_are_fair(history):
    return all(
        may_take(sides[:game], side)
        for sides in sides_in(history).values()
        for game, side in enumerate(sides)
    )


def every_round(members):
    """Yield every way to put the members into pairs, with one bye if their number is odd."""
    if len(members) % 2:
        for bye in members:
            for other in every_round([member for member in members if member != bye]):
                yield Pairings(other.rooms, [bye])
    elif not members:
        yield Pairings([], [])
    else:
        for rival in members[1:]:
            for other in every_round([member for member in members[1:] if member != rival]):
                yield Pairings([[members[0], rival], *other.rooms], [])


def judge(history):
    """Return a function that counts a round's unfair first moves, repeats and second byes."""
    met, byes, sides = meetings_in(history), byes_in(history), sides_in(history)

    def faults(pairings):
        return (
            sum(not (is_fair(sides, a, b) or is_fair(sides, b, a)) for a, b in pairings.rooms),
            sum(met[frozenset(room)] for room in pairings.rooms),
            sum(byes[member] for member in pairings.byes),
        )

    return faults


class Event:
    """An event in which people arrive, withdraw, sit out, draw and forfeit."""

    def __init__(self, seed, players, changes=0.3, swaps=0.0):
        self.random = Random(seed)
        self.changes, self.swaps = changes, swaps
        self.ratings = {member: self.random.randint(1200, 1900) for member in range(players)}
        self.present = set(self.ratings)
        self.points = Counter()
        self.history = []

    @property
    def entrants(self):
        standing = sorted(self.present, key=lambda member: (-self.points[member], member))
        return [Entrant(m, self.points[m], self.ratings[m]) for m in standing]

    def play(self, pairings):
        placed = [member for room in pairings.rooms for member in room] + pairings.byes
        assert sorted(placed) == sorted(self.present)
        assert pairings.rooms
        if self.random.random() < self.swaps:
            a, b = self.random.sample(placed, 2)
            swap = {a: b, b: a}
            rooms = [[swap.get(member, member) for member in room] for room in pairings.rooms]
            pairings = Pairings(rooms, [swap.get(member, member) for member in pairings.byes])
        self.history.append(pairings)
        self.points.update(pairings.byes)
        for room in pairings.rooms:
            # The last result is a forfeit by both.
            first, second = self.random.choice([(1, 0), (0, 1)] * 3 + [(0.5, 0.5), (0, 0)])
            self.points.update({room[0]: first, room[1]: second})
        while self.random.random() < self.changes:
            self.change_the_field()

    def change_the_field(self):
        absent = sorted(self.ratings.keys() - self.present)
        if len(self.present) > 2 and self.random.random() < 0.5:
            self.present.remove(self.random.choice(sorted(self.present)))
        elif absent and self.random.random() < 0.5:
            self.present.add(self.random.choice(absent))
        else:
            self.present.add(len(self.ratings))
            self.ratings[len(self.ratings)] = 1500


def unordered(pairings):
    return sorted(sorted(room) for room in pairings.rooms)


# Swiss


def test_a_swiss_opens_with_the_top_half_against_the_bottom_half():
    assert pair("swiss", field(9), [], TWO) == ([[1, 5], [6, 2], [3, 7], [8, 4]], [9])


def test_a_large_swiss_opens_in_the_same_way():
    assert unordered(pair("swiss", field(120), [], TWO)) == [[n, n + 60] for n in range(1, 61)]


def test_a_swiss_pairs_by_points_and_then_by_rating():
    scores = [(2, 1500), (2, 1900), (2, 1700), (1, 1400), (1, 1800), (1, 1300), (1, 1600), (1, 900)]
    entrants = [Entrant(member, *score) for member, score in enumerate(scores, 1)]
    assert unordered(pair("swiss", entrants, [], TWO)) == [[1, 5], [2, 3], [4, 8], [6, 7]]


@pytest.mark.parametrize("players", [*range(2, 17), 21, 32, 47, 64])
def test_a_whole_swiss_obeys_the_rules(players):
    event = Event(players, players)
    for _ in range(9):
        try:
            event.play(pair("swiss", event.entrants, event.history, TWO))
        except NoPairingsError:
            assert len(event.present) <= 12
            break
    assert set(meetings_in(event.history).values()) == {1}
    assert set(byes_in(event.history).values()) <= {1}
    assert first_moves_are_fair(event.history)


@pytest.mark.parametrize("seed", range(18))
def test_a_swiss_runs_out_only_if_brute_force_does_and_then_breaks_least(seed):
    event = Event(seed, 2 + seed % 6, swaps=0.3)
    while len(event.history) < 8 and len(event.present) < 10:
        entrants, faults = event.entrants, judge(event.history)
        standing = [entrant.member for entrant in entrants]
        possible = [(faults(other), other.byes) for other in every_round(standing)]
        lawful_byes = [byes for broken, byes in possible if not any(broken)]
        pairings = pair("swiss", entrants, event.history, TWO, repeat=True)
        if lawful_byes:
            assert pair("swiss", entrants, event.history, TWO) == pairings
            assert pairings.byes == lawful_byes[-1]
        else:
            with pytest.raises(NoPairingsError):
                pair("swiss", entrants, event.history, TWO)
        unfair, repeats, byes = faults(pairings)
        assert (unfair, 2 * repeats + 3 * byes) == min(
            (u, 2 * r + 3 * b) for (u, r, b), _ in possible
        )
        sides = sides_in(event.history)
        assert sum(not is_fair(sides, *room) for room in pairings.rooms) == unfair
        event.play(pairings)


def test_a_swiss_repeats_a_pairing_rather_than_give_three_first_moves_running():
    history = [Pairings([[1, 3], [2, 4]], []), Pairings([[1, 4], [2, 3]], [])]
    with pytest.raises(NoPairingsError):
        pair("swiss", field(4), history, TWO)
    assert first_moves_are_fair([*history, pair("swiss", field(4), history, TWO, repeat=True)])


def test_a_large_swiss_finds_the_only_lawful_round_however_far_apart_its_pairs_are():
    # One room of 41 stands for many rounds: its members have met, so each needs one of the others.
    history = [Pairings([list(range(1, 42))], [])]
    pairings = pair("swiss", field(82), history, TWO)
    assert all(low <= 41 < high for low, high in unordered(pairings))
    with pytest.raises(NoPairingsError):
        pair("swiss", field(80), history, TWO)
    assert judge(history)(pair("swiss", field(80), history, TWO, repeat=True)) == (0, 1, 0)


@pytest.mark.parametrize(("players", "rounds"), [(4, 3), (5, 4), (6, 5), (7, 6), (8, 6)])
def test_a_small_swiss_keeps_its_later_rounds_possible(players, rounds):
    for seed in range(6):
        event = Event(seed, players, changes=0)
        for _ in range(rounds):
            event.play(pair("swiss", event.entrants, event.history, TWO))
        assert len(meetings_in(event.history)) == players // 2 * rounds


def test_heats_go_by_standing():
    pairings = pair("swiss", field(10), [], range(2, 5))
    assert pairings == ([[1, 2, 3, 4], [5, 6, 7], [8, 9, 10]], [])


def test_heats_pass_round_the_first_seat_and_the_bye():
    history = []
    for _ in range(5):
        history.append(pair("swiss", field(5), history, range(4, 5)))
    assert [past.byes for past in history] == [[5], [4], [3], [2], [1]]
    assert sorted(past.rooms[0][0] for past in history) == [1, 2, 3, 4, 5]


# Round robin


def finish_round_robin(event, meetings):
    while True:
        try:
            event.play(pair("round_robin", event.entrants, event.history, TWO, meetings=meetings))
        except NoPairingsError:
            return


@pytest.mark.parametrize("meetings", [1, 2])
@pytest.mark.parametrize("players", [*range(2, 15), 25, 32])
def test_a_fixed_round_robin_takes_the_fewest_rounds(players, meetings):
    event = Event(0, players, changes=0)
    finish_round_robin(event, meetings)
    rounds = (players if players % 2 else players - 1) * meetings
    assert len(event.history) == rounds == round_robin_rounds(players, meetings)
    everybody = range(players)
    assert meetings_in(event.history) == {
        frozenset(p): meetings for p in combinations(everybody, 2)
    }
    assert byes_in(event.history) == (dict.fromkeys(everybody, meetings) if players % 2 else {})
    seatings = [tuple(room) for past in event.history for room in past.rooms]
    assert len(set(seatings)) == len(seatings)
    assert first_moves_are_fair(event.history)


@pytest.mark.parametrize("players", range(2, 11))
def test_a_round_robin_goes_on_into_further_cycles_if_the_host_chooses(players):
    history = []
    for _ in range(round_robin_rounds(players, 5)):
        history.append(pair("round_robin", field(players), history, TWO, repeat=True))
    assert set(meetings_in(history).values()) == {5}
    assert first_moves_are_fair(history)


@pytest.mark.parametrize(
    ("players", "meetings", "seed"),
    [
        *((players, meetings, players) for players in range(2, 11) for meetings in (1, 2)),
        # Without care, these leave two players who must both take the same side.
        (20, 1, 25),
        (20, 1, 28),
        pytest.param(24, 2, 5, marks=pytest.mark.slow),
        pytest.param(64, 1, 0, marks=pytest.mark.slow),
    ],
)
def test_a_changing_round_robin_goes_on_until_all_have_met(players, meetings, seed):
    event = Event(seed, players, changes=0.4)
    for _ in range(players // 2 + 1):
        try:
            event.play(pair("round_robin", event.entrants, event.history, TWO, meetings=meetings))
        except NoPairingsError:
            break
    event.changes, played, met = 0, len(event.history), meetings_in(event.history)
    busiest = max(
        sum(meetings - met[frozenset((a, b))] for b in event.present - {a}) for a in event.present
    )
    finish_round_robin(event, meetings)
    met = meetings_in(event.history)
    assert {met[frozenset(two)] for two in combinations(event.present, 2)} == {meetings}
    assert max(met.values()) == meetings
    assert len(event.history) - played <= busiest + 2 * meetings
    assert first_moves_are_fair(event.history)


def test_a_round_robin_makes_up_for_the_hosts_swaps():
    event = Event(0, 8, changes=0, swaps=0.5)
    finish_round_robin(event, 1)
    assert len(meetings_in(event.history)) == 28


def test_the_last_two_of_a_round_robin_meet_even_if_both_are_due_to_move_second():
    history = [Pairings([[1, 3], [2, 4]], []), Pairings([[1, 4], [2, 3]], [])]
    assert unordered(pair("round_robin", field(2), history, TWO)) == [[1, 2]]


# Party


@pytest.mark.parametrize("players", [*range(2, 14), 28, 64])
def test_a_party_has_few_and_even_rooms_and_shares_out_its_byes(players):
    event = Event(players, players, swaps=0.2)
    for _ in range(8):
        count, byes = len(event.present), byes_in(event.history)
        least = event.random.randint(2, min(count, 5))
        most = least + event.random.choice([0, 0, 1, 4])
        pairings = pair("party", event.entrants, event.history, range(least, most + 1))
        sizes = [len(room) for room in pairings.rooms]
        assert least <= min(sizes) <= max(sizes) <= min(most, min(sizes) + 1)
        assert (len(pairings.byes), len(sizes)) == min(
            (max(0, count - rooms * most), rooms) for rooms in range(1, count // least + 1)
        )
        fewest = sorted(byes[member] for member in event.present)[: len(pairings.byes)]
        assert sorted(byes[member] for member in pairings.byes) == fewest
        event.play(pairings)


@pytest.mark.parametrize("seed", range(12))
def test_a_party_in_twos_repeats_no_more_than_it_must(seed):
    event = Event(seed, 2 + seed % 6, swaps=0.2)
    while len(event.history) < 8 and len(event.present) < 10:
        faults = judge(event.history)
        pairings = pair("party", event.entrants, event.history, TWO, seed=seed)
        assert faults(pairings)[::-1] == min(
            faults(other)[::-1] for other in every_round(sorted(event.present))
        )
        event.play(pairings)


@pytest.mark.parametrize("players", [2, 3, 4, 6, 9, 28])
def test_a_party_in_twos_balances_first_moves(players):
    history = []
    for _ in range(8):
        history.append(pair("party", field(players), history, TWO))
    assert first_moves_are_fair(history)


@pytest.mark.parametrize(
    ("players", "size", "rounds"), [(14, 2, 10), (9, 3, 4), (16, 4, 2), (28, 4, 4)]
)
def test_a_party_brings_strangers_together(players, size, rounds):
    history = []
    for _ in range(rounds):
        history.append(pair("party", field(players), history, range(2, size + 1)))
    assert set(meetings_in(history).values()) == {1}


@pytest.mark.parametrize("sizes", [TWO, range(2, 5)])
def test_a_party_is_mixed_by_its_seed(sizes):
    first, again, other = (pair("party", field(21), [], sizes, seed=seed) for seed in (1, 1, 2))
    assert first == again
    assert unordered(first) != unordered(other)


@pytest.mark.slow
@pytest.mark.parametrize("format_", ["swiss", "party", "round_robin"])
def test_the_largest_event_obeys_the_rules(format_):
    event = Event(0, 499, changes=0.6)
    for _ in range(4):
        pairings = pair(format_, event.entrants, event.history, TWO)
        assert len(pairings.byes) <= 1
        event.play(pairings)
    assert set(meetings_in(event.history).values()) == {1}
    assert first_moves_are_fair(event.history)
