import pytest
from hypothesis import given
from hypothesis import strategies as st

from lobby.matchmaking.pairing import Entrant, pair


@pytest.mark.parametrize(
    ("queue", "full", "groups"),
    [
        pytest.param([(1500, 0), (1550, 0)], 2, [[0, 1]], id="close ratings at once"),
        pytest.param([(900, 0.5), (2400, 0.5)], 2, [], id="far apart, a moment's wait"),
        pytest.param([(900, 1), (2400, 1)], 2, [[0, 1]], id="two alone whatever their ratings"),
        pytest.param([(1500, 9), (1900, 5), (1520, 0)], 2, [[0, 2]], id="the closest"),
        pytest.param([(1000, 7), (1500, 2), (2000, 2)], 2, [], id="out of reach"),
        pytest.param([(1000, 8), (1500, 2), (2000, 2)], 2, [[0, 1]], id="reach widens"),
        pytest.param([(1500, 0)] * 5, 4, [[0, 1, 2, 3]], id="four at once"),
        pytest.param([(1500, 9.9)] * 3, 4, [], id="three wait for a fourth"),
        pytest.param([(1500, 10), (2500, 1)], 4, [[0, 1]], id="two after ten seconds"),
        pytest.param([(1500, 600)], 4, [], id="never alone"),
    ],
)
def test_who_plays_whom(queue, full, groups):
    entrants = [Entrant(user, *facts) for user, facts in enumerate(queue)]
    assert [[each.user for each in group] for group in pair(entrants, 2, full)] == groups


@given(st.lists(st.tuples(st.integers(0, 3000), st.floats(0, 100))), st.sampled_from([2, 4]))
def test_nobody_is_in_two_groups_and_no_two_wait_for_ever(queue, full):
    entrants = [Entrant(user, *facts) for user, facts in enumerate(queue)]
    entrants.sort(key=lambda each: -each.waited)
    groups = list(pair(entrants, 2, full))
    placed = [each for group in groups for each in group]
    assert len(placed) == len(set(placed))
    assert all(2 <= len(group) <= full for group in groups)
    assert sum(each.waited > 60 for each in set(entrants) - set(placed)) <= 1


@given(st.lists(st.sampled_from([1400, 1450, 1500, 1500, 1550, 1600, 1900])), st.integers(2, 4))
def test_the_oldest_gets_the_nearest_ratings_and_among_equals_the_oldest(ratings, full):
    left = [Entrant(user, rating, 60) for user, rating in enumerate(ratings)]
    for group in pair(list(left), 2, full):
        first, *others = left
        others.sort(key=lambda each: abs(each.rating - first.rating))
        assert group == sorted([first, *others[: full - 1]])
        left = [each for each in left if each not in group]
    assert len(left) < 2
