"""The arena's rules."""

import math
import random
import zlib
from collections import Counter
from itertools import combinations, pairwise

import pytest

from games import Result, Rng
from games.builtin.arena.pieces import HEADINGS, PX, Figure, Kind, Pickup
from games.builtin.arena.rules import Arena
from games.core.protocol import TickFrame, encode


def arena(players=2, seed=0, seconds=120):
    return Arena(range(players), {"seconds": seconds, "seats": 8}, Rng(seed.to_bytes(32)))


def staged(places, pickups=(), seed=0):
    """A match with figures and pickups at these pixels, to which no pickup is added."""
    game = arena(len(places), seed)
    game.figures = {seat: Figure(round(x * PX), y * PX) for seat, (x, y) in enumerate(places)}
    game.pickups = [Pickup(x * PX, y * PX, kind) for x, y, kind in pickups]
    game.missing = -100
    return game


def run(game, ticks):
    for _ in range(ticks):
        game.tick()


def place(game, seat=0):
    return game.figures[seat].x / PX, game.figures[seat].y / PX


def scoring(game):
    return [pickup for pickup in game.pickups if pickup.kind is not Kind.SPEED]


def test_a_room_seats_four_unless_its_option_says_otherwise():
    assert [Arena.capacity({"seats": n}) for n in Arena.choices["seats"]] == [4, 2, 3, 5, 6, 7, 8]


@pytest.mark.parametrize(
    ("action", "after"),
    [
        ("n", (400, 60)),
        ("ne", (568, 132)),
        ("e", (640, 300)),
        ("se", (568, 468)),
        ("s", (400, 540)),
        ("sw", (232, 468)),
        ("w", (160, 300)),
        ("nw", (232, 132)),
        ("stop", (400, 300)),
    ],
)
def test_a_direction_held_for_a_second_moves_up_to_240_pixels(action, after):
    game = staged([(400, 300), (20, 20)])
    assert action in game.legal(0)
    game.apply(0, action)
    run(game, 60)
    assert place(game) == after
    assert math.dist((400, 300), after) <= 240


@pytest.mark.parametrize(
    ("start", "action", "after"),
    [
        ((20, 300), "w", (18, 300)),
        ((780, 300), "e", (782, 300)),
        ((400, 20), "n", (400, 18)),
        ((400, 580), "s", (400, 582)),
        ((20, 300), "nw", (18, 272)),
        ((780, 580), "se", (782, 582)),
    ],
)
def test_a_figure_stops_at_a_wall_and_slides_along_it(start, action, after):
    game = staged([start, (100, 100)])
    game.apply(0, action)
    run(game, 10)
    assert place(game) == after


def test_a_player_who_disconnects_stops():
    game = staged([(400, 300), (20, 20)])
    game.apply(0, "e")
    game.tick()
    game.let_go(0)
    run(game, 10)
    assert place(game) == (404, 300)


@pytest.mark.parametrize(
    ("start", "kind", "score"),
    [
        ((429.8, 300), Kind.PLAIN, 5),
        ((370.2, 300), Kind.BONUS, 10),
        ((430, 300), Kind.PLAIN, 0),
        ((400, 330), Kind.PLAIN, 0),
        ((418, 324), Kind.PLAIN, 0),
        ((417.8, 324), Kind.PLAIN, 5),
    ],
)
def test_a_pickup_is_taken_from_under_30_pixels(start, kind, score):
    game = staged([start, (20, 20)], [(400, 300, kind)])
    run(game, 2)
    assert game.score(0) == score
    assert len(game.pickups) == (0 if score else 1)


def test_two_pickups_in_reach_are_both_taken():
    game = staged([(400, 300), (20, 20)], [(380, 300, Kind.PLAIN), (420, 300, Kind.BONUS)])
    game.tick()
    assert game.scores == [15, 0]


@pytest.mark.parametrize("nearer", [0, 1])
def test_the_nearer_after_both_have_moved_takes_the_pickup(nearer):
    places = [(431, 300), (372, 300)]
    game = staged(places[::-1] if nearer else places, [(400, 300, Kind.PLAIN)])
    game.apply(nearer, "w")
    game.tick()
    assert (game.score(nearer), game.score(1 - nearer)) == (5, 0)


def test_exact_ties_favour_no_seat():
    takers = Counter()
    for seed in range(600):
        game = staged([(380, 300), (420, 300), (400, 320)], [(400, 300, Kind.PLAIN)], seed)
        game.tick()
        assert sorted(game.scores) == [0, 0, 5]
        takers[game.scores.index(5)] += 1
    assert all(160 < takers[seat] < 240 for seat in range(3))


@pytest.mark.parametrize("players", Arena.players)
def test_every_seat_starts_at_every_place_about_as_often(players):
    starts = Counter()
    for seed in range(60 * players):
        game = arena(players, seed)
        assert len({place(game, seat) for seat in game.seats}) == players
        starts.update((seat, place(game, seat)) for seat in game.seats)
    assert len(starts) == players**2
    assert all(35 < count < 85 for count in starts.values())


def test_ten_pickups_start_apart_and_out_of_reach_and_three_in_ten_are_bonuses():
    kinds = Counter()
    for seed in range(200):
        game = arena(8, seed)
        assert len(game.pickups) == 10
        for one, other in combinations([*game.pickups, *game.figures.values()], 2):
            assert math.dist((one.x, one.y), (other.x, other.y)) >= 30 * PX
        assert all(0 < pickup.x < 800 * PX and 0 < pickup.y < 600 * PX for pickup in game.pickups)
        kinds.update(pickup.kind for pickup in game.pickups)
    assert kinds.keys() == {Kind.PLAIN, Kind.BONUS}
    assert 540 < kinds[Kind.BONUS] < 660


def test_one_pickup_is_added_a_tick_while_fewer_than_five_are_left():
    game = arena()
    figure = game.figures[0]
    game.pickups[:8] = [Pickup(figure.x + offset, figure.y, Kind.PLAIN) for offset in range(8)]
    counts = []
    for _ in range(5):
        game.tick()
        counts.append(len(game.pickups))
    assert counts == [3, 4, 5, 5, 5]


def test_a_power_up_appears_about_every_15_seconds_in_place_of_the_last():
    game = arena()
    appeared = {}
    for tick in range(1, 7201):
        game.tick()
        power_ups = [pickup for pickup in game.pickups if pickup.kind is Kind.SPEED]
        assert len(power_ups) <= 1
        for pickup in power_ups:
            appeared.setdefault(pickup, tick)
    assert 7 <= len(appeared) <= 9
    assert all(720 <= later - tick <= 1080 for tick, later in pairwise([0, *appeared.values()]))


def test_a_power_up_is_half_as_fast_again_for_five_seconds_and_scores_nothing():
    game = staged([(400, 300), (20, 20)], [(400, 300, Kind.SPEED)])
    game.tick()
    steps = []
    for tick in range(302):
        before = place(game)
        game.apply(0, "ew"[tick % 2])
        game.tick()
        steps.append(math.dist(before, place(game)))
    assert steps == [6] * 300 + [4] * 2
    assert game.score(0) == 0


def test_power_ups_do_not_stack():
    game = staged([(100, 300), (20, 20)], [(100, 300, Kind.SPEED), (190, 300, Kind.SPEED)])
    game.tick()
    game.apply(0, "e")
    run(game, 11)
    assert (game.pickups, game.figures[0].boost) == ([], 300)
    game.tick()
    assert place(game) == (172, 300)


@pytest.mark.parametrize("seconds", Arena.choices["seconds"])
def test_a_match_in_which_nobody_scores_is_a_draw_when_time_is_up(seconds):
    game = arena(seconds=seconds)
    assert game.view()["t"] == seconds
    run(game, seconds * 60 - 1)
    assert (game.outcome(), game.view()["t"]) == (None, 1)
    game.tick()
    assert (game.outcome(), game.view()["t"]) == ({0: Result(1, 0), 1: Result(1, 0)}, 0)


def test_the_highest_score_wins_and_equal_scores_share_a_rank():
    game = arena(4)
    game.scores, game.ticks_left = [10, 25, 25, 5], 0
    assert [result.rank for result in game.outcome().values()] == [3, 1, 1, 4]


def test_a_leaver_keeps_the_score_and_takes_nothing_more():
    game = staged([(400, 300), (20, 20), (90, 20)], [(400, 300, Kind.BONUS)])
    game.tick()
    game.leave(0)
    game.pickups = [Pickup(400 * PX, 300 * PX, Kind.PLAIN)]
    game.tick()
    assert (game.view()["s"][:2], game.score(0), len(game.pickups)) == ([-1, 10], 10, 1)


def test_the_view_has_the_documented_form():
    game = staged([(250, 190), (550, 410)], [(70, 30, Kind.PLAIN), (770, 570, Kind.SPEED)])
    game.apply(1, "e")
    game.figures[1].boost, game.scores[1] = 7, 15
    assert game.view() == {
        "t": 120,
        "p": [703, 27757],
        "s": [950 * 4000 + 1250, 0, ((7 * 9 + 3) * 3000 + 2050) * 4000 + 2750, 15],
    }


def test_a_busy_match_of_four_keeps_its_pickups_and_its_frames_small():
    game, hands = arena(4), Rng(b"hands")
    acks, frames = {}, []
    for tick in range(1, 7201):
        for seat in game.seats:
            if (tick + seat) % 6 == 0:
                game.apply(seat, hands.choice(HEADINGS))
                acks[seat] = (seat, tick // 6 + 1, tick)
        game.tick()
        assert 3 <= len(scoring(game)) <= 10
        if tick % 3 == 0:
            frames.append(encode(TickFrame(tick, game.view(), list(acks.values()))))
    assert len(scoring(game)) == 5
    assert sum(map(len, frames)) / len(frames) < 200
    assert max(map(len, frames)) <= 300
    assert len(zlib.compress("".join(frames).encode())) < 100_000


@pytest.mark.parametrize("seed", range(5))
def test_skipping_the_search_for_pickups_changes_nothing(seed):
    dice = random.Random(seed)
    hasty, thorough = (Arena(range(4), {"seconds": 60}, Rng(bytes([seed]))) for _ in range(2))
    while not hasty.outcome():
        seat, heading = dice.randrange(40), dice.choice(HEADINGS)
        for game in (hasty, thorough):
            if seat < 4:
                game.apply(seat, heading)
                game.figures[seat].boost += 10 * seat
            game.tick()
        for figure in thorough.figures.values():
            figure.skip_checks = 0
        assert hasty.view() == thorough.view()
    assert sum(hasty.scores) > 0
