"""An event's points and tiebreaks."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from lobby.events.scoring import Score, points_in_room, scores


@pytest.mark.parametrize(
    ("event_format", "ranks", "points"),
    [
        ("swiss", [2, 1], [0, 1]),
        ("round_robin", [1, 1], [0.5, 0.5]),
        ("swiss", [None, None], [0, 0]),
        ("party", [1, 2, 3, 4], [100, 67, 33, 0]),
        ("party", [1, 2, 3, 4, 4], [100, 75, 50, 13, 13]),
        ("party", [1, 1, None, None], [83, 83, 0, 0]),
    ],
)
def test_a_player_gets_the_share_of_rivals_beaten(event_format, ranks, points):
    assert points_in_room(event_format, ranks) == points


@given(st.lists(st.integers(1, 8), min_size=2, max_size=32))
def test_a_room_without_forfeits_gives_half_a_point_a_player(ranks):
    assert sum(points_in_room("swiss", ranks)) == pytest.approx(len(ranks) / 2)


@pytest.mark.parametrize(
    ("event_format", "points"), [("swiss", 1), ("party", 50), ("round_robin", 0)]
)
def test_a_bye_is_worth_what_the_format_says(event_format, points):
    assert scores(event_format, [], [7])[7][:2] == (points, points)


def test_tiebreaks_use_present_points_and_a_bye_counts_as_oneself():
    rooms = [([1, 2], [1, 2]), ([3, 1], [1, 1]), ([2, 3], [1, 2])]
    assert scores("swiss", rooms, [3, 2, 1]) == {
        1: Score(2.5, 2 + 1.5 + 2.5, 2 + 0.75 + 2.5),
        2: Score(2, 2.5 + 1.5 + 2, 1.5 + 2),
        3: Score(1.5, 2.5 + 2 + 1.5, 1.25 + 1.5),
    }


def test_thirds_that_add_up_to_the_same_are_a_tie():
    rooms = [([1, 2, 3, 4], ranks) for ranks in ([3, 1, 2, 4], [3, 4, 2, 1], [3, 4, 2, 1])]
    totals = scores("swiss", rooms, [])
    assert totals[1].points == totals[2].points == 1
