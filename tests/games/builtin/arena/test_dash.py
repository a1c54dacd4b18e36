"""The arena's option `dash`."""

import json
import math
from collections import Counter
from hashlib import sha256
from itertools import pairwise, product

import pytest

from games.builtin.arena.dasher import Dasher
from games.builtin.arena.pieces import HEADINGS, PX, Kind, Pickup
from games.builtin.arena.rules import Arena
from games.core.protocol import TickFrame, encode
from tests.games.bots import new_game, seeded
from tests.games.builtin.arena.test_rules import place, run


def staged(*places, scores=(), seed=0):
    """A match with figures at these pixels, facing east, and no pickups unless coins scatter."""
    game = new_game(Arena, len(places), seed, dash="on")
    game.dashers = {seat: Dasher(x * PX, y * PX) for seat, (x, y) in enumerate(places)}
    game.figures = dict(game.dashers)
    game.pickups, game.missing, game.power_up_in = [], -100, 10_000
    game.scores = list(scores) or [100] * len(places)
    return game


def dash(game, seat, heading):
    for action in (heading, "dash", "stop"):
        game.apply(seat, action)


def views_of_random_play(options):
    game, hands = Arena(range(4), options, seeded("rules")), seeded("hands")
    while not game.outcome():
        game.apply(hands.below(4), hands.choice(game.legal(0)))
        run(game, 3)
        yield game.view()


@pytest.mark.parametrize("option", [{}, {"dash": "off"}], ids=["as stored by 0.1.0", "off"])
def test_without_the_dash_a_match_has_the_views_that_it_had_in_the_first_release(option):
    views = json.dumps(list(views_of_random_play({"seconds": 60, "seats": 4} | option)))
    assert sha256(views.encode()).hexdigest()[:16] == "7e287c9f342ea810"


def test_the_queue_has_the_dash_and_the_default_does_not():
    assert "dash" in new_game(Arena, **Arena.queue_options).legal(0)
    assert "dash" not in new_game(Arena).legal(0)


@pytest.mark.parametrize(
    ("heading", "after"), [("e", (568, 300)), ("n", (400, 132)), ("sw", (282.4, 417.6))]
)
def test_a_dash_goes_168_pixels_in_a_fifth_of_a_second_however_the_player_steers(heading, after):
    game = staged((400, 300), (20, 20))
    dash(game, 0, heading)
    game.apply(0, "w")
    run(game, 12)
    assert place(game) == after
    game.tick()
    assert place(game) == pytest.approx((after[0] - 4, after[1]))


def test_a_figure_that_stands_dashes_the_way_it_last_ran_and_at_first_inwards():
    game = new_game(Arena, dash="on")
    starts = [place(game, seat)[0] for seat in game.seats]
    for seat in game.seats:
        game.apply(seat, "dash")
    run(game, 12)
    assert {x: place(game, seat)[0] for seat, x in enumerate(starts)} == {250: 418, 550: 382}

    game = staged((400, 300), (20, 20))
    for action in ("s", "stop", "dash"):
        game.apply(0, action)
    run(game, 20)
    assert place(game) == (400, 468)


def test_a_dash_stops_at_a_wall_and_takes_the_pickups_on_its_way():
    game = staged((650, 300), (20, 20))
    game.pickups = [Pickup(720 * PX, 320 * PX, Kind.BONUS)]
    game.tick()
    dash(game, 0, "e")
    run(game, 12)
    assert (place(game), game.score(0)) == ((782, 300), 110)


def test_pressing_at_every_tick_dashes_once_in_two_and_a_half_seconds():
    game, starts = staged((400, 300), (20, 20)), []
    for tick in range(500):
        game.apply(0, "dash")
        game.tick()
        starts += [tick] * (game.dashers[0].dash_left == 11)
    assert starts == [0, 150, 300, 450]


@pytest.mark.parametrize(("early", "x"), [(15, 436), (16, 268)])
def test_a_press_up_to_a_quarter_of_a_second_early_is_kept(early, x):
    game = staged((100, 300), (20, 20))
    dash(game, 0, "e")
    run(game, 150 - early)
    game.apply(0, "dash")
    run(game, early)
    assert place(game) == (268, 300)
    run(game, 60)
    assert place(game) == (x, 300)


@pytest.mark.parametrize(("y", "scores"), [(343, [110, 80]), (344, [100, 100])])
def test_a_dash_hits_a_rival_from_under_44_pixels_and_goes_on(y, scores):
    game = staged((300, 300), (370, y))
    dash(game, 0, "e")
    run(game, 12)
    assert (game.scores, place(game)) == (scores, (468, 300))


def test_running_into_a_rival_does_nothing():
    game = staged((300, 300), (370, 300))
    game.apply(0, "e")
    run(game, 40)
    assert (game.scores, game.view()["h"]) == ([100, 100], [])


@pytest.mark.parametrize(
    ("before", "after", "coins"),
    [
        ([100, 100], [110, 80], 2),
        ([100, 105], [110, 75], 4),
        ([0, 15], [10, 0], 1),
        ([50, 5], [55, 0], 0),
        ([50, 0], [50, 0], 0),
    ],
)
def test_a_rival_loses_four_coins_or_six_if_ahead_and_the_hitter_catches_two(before, after, coins):
    game = staged((360, 300), (400, 300), scores=before)
    dash(game, 0, "n")
    run(game, 18)
    assert (game.scores, game.pickups) == (after, [])
    game.tick()
    assert [coin.kind for coin in game.pickups] == [Kind.PLAIN] * coins


@pytest.mark.parametrize("heading", HEADINGS[1:])
def test_coins_land_apart_on_the_field_and_beyond_the_rival_s_reach_even_in_a_corner(heading):
    for spot in product((18, 24, 26, 90, 400, 776, 782), (18, 24, 26, 300, 576, 582)):
        game = staged(spot, spot, scores=(0, 100))
        dash(game, 0, heading)
        run(game, 19)
        coins = {(coin.x / PX, coin.y / PX) for coin in game.pickups}
        assert len(coins) == 4
        assert all(30 <= x <= 770 and 30 <= y <= 570 for x, y in coins)
        assert all(70 < math.dist(coin, spot) < 135 for coin in coins)


def test_coins_that_were_knocked_out_score_again_and_are_not_replaced():
    game = staged((360, 300), (400, 300))
    dash(game, 0, "n")
    run(game, 19)
    missing = game.missing
    for coin in list(game.pickups):
        game.figures[0].x, game.figures[0].y, game.figures[0].skip_checks = coin.x, coin.y, 0
        game.tick()
    assert (game.scores, game.pickups, game.missing) == ([120, 80], [], missing)


def test_coins_that_nobody_fetches_stop_at_40():
    game = staged((400, 300), (400, 300), scores=(0, 1000))
    game.pickups = [Pickup(30 * PX, (30 + 10 * n) * PX, Kind.PLAIN) for n in range(38)]
    dash(game, 0, "n")
    run(game, 19)
    assert len(game.pickups) == 40


def test_a_rival_who_is_hit_can_neither_run_nor_dash_for_half_a_second():
    game = staged((360, 300), (400, 300))
    dash(game, 0, "n")
    game.tick()
    game.apply(1, "s")
    game.apply(1, "dash")
    run(game, 30)
    assert place(game, 1) == (400, 300)
    game.tick()
    assert place(game, 1) == (400, 304)


@pytest.mark.parametrize("late", range(3))
def test_two_who_dash_at_each_other_both_keep_their_coins(late):
    game = staged((300, 300), (450, 300))
    dash(game, 0, "e")
    run(game, late)
    dash(game, 1, "w")
    run(game, 30)
    assert game.scores == [100, 100]


def test_a_rival_whom_two_reach_at_once_is_hit_once_by_either():
    hitters = Counter()
    for seed in range(300):
        game = staged((300, 300), (500, 300), (400, 300), seed=seed)
        dash(game, 0, "e")
        dash(game, 1, "w")
        run(game, 12)
        [hit] = game.hits
        assert (game.score(hit.hitter), sorted(game.scores)) == (110, [80, 100, 110])
        hitters[hit.hitter] += 1
    assert all(120 < hitters[seat] < 180 for seat in (0, 1))


def test_a_dash_through_two_rivals_takes_the_same_from_either_seat():
    game = staged((300, 300), (400, 280), (400, 320), scores=(100, 105, 105))
    dash(game, 0, "e")
    run(game, 12)
    assert game.scores == [120, 75, 75]


def test_seven_rivals_can_hit_a_cornered_player_only_once_in_three_seconds():
    game, hit_at = staged(*[(782, 582)] * 8), []
    for tick in range(900):
        game.apply(1 + tick // 12 % 7, "dash")
        game.tick()
        hit_at += [tick for hit in game.hits if hit.rival == 0 and hit.age == 0]
    assert len(hit_at) >= 4
    assert min(later - tick for tick, later in pairwise(hit_at)) >= 180


def test_the_view_has_the_documented_form_and_coins_land_after_their_players_have_left():
    game = staged((360, 300), (400, 300), (20, 20))
    dash(game, 0, "n")
    run(game, 3)
    view = game.view()
    assert view["d"] == [147_01, 178_000_03, 3]
    [[*hit, first, second]] = view["h"]
    assert hit == [2, 0, 1, 2000, 1500, 10]
    game.leave(1)
    run(game, 57)
    view = game.view()
    assert (view["d"][1], view["p"], view["h"][0][0]) == (-1, [first, second], 59)
    game.tick()
    assert game.view()["h"] == []


def test_random_play_keeps_scores_whole_and_frames_small():
    views = list(views_of_random_play({"seconds": 120, "dash": "on"}))
    assert sum(bool(view["h"]) for view in views) > 20
    assert all(score >= 0 and score % 5 == 0 for view in views for score in view["s"][1::2])
    assert max(len(encode(TickFrame(7200, view, []))) for view in views) < 500
