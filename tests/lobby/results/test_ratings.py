"""Which matches count, and for how much."""

from collections import ChainMap

import pytest

from games.core.match.journal import Player, Setup
from games.core.protocol import MatchResult, Standing
from games.core.room import effects
from lobby.models import Career, Match, Result, User
from lobby.rooms.creating import create_room, reserve_seats
from lobby.worker import leases, store
from tests.lobby.worker.rig import claim

pytestmark = pytest.mark.django_db


class Table:
    def __init__(self, *users, queued=True, begun=True):
        self.players = [Player(user.username, user.pk) for user in users]
        room = create_room(None if queued else users[0], "arena", {}, private=False)
        reserve_seats(room, self.players)
        leases.renew("worker")
        self.lease = claim("worker", room.code)
        if begun:
            self.begin()

    def begin(self):
        self.match = f"match{Match.objects.count()}"
        store.commit({self.lease: [effects.MatchOpened(Setup(self.match, b"", {}), 1)]})
        return self

    def ending(self, *ranks):
        standings = [Standing(seat, "", rank, 0) for seat, rank in enumerate(ranks)]
        result = MatchResult(self.match, "finished" if ranks else "aborted", standings)
        return {
            self.lease: [effects.MatchEnded(result, self.players, ["red"] * len(self.players), b"")]
        }

    def end(self, *ranks):
        store.commit(self.ending(*ranks))
        return self


@pytest.fixture
def ada():
    return User.objects.create_user("ada")


@pytest.fixture
def bo():
    return User.objects.create_user("bo")


def career(user):
    found = Career.objects.filter(user=user).first() or Career()
    return found.rating, found.rated_matches, (found.wins, found.draws, found.losses)


def test_a_queued_match_moves_both_ratings_and_its_results_say_by_how_much(ada, bo):
    Table(ada, bo).end(1, 2)
    assert (career(ada), career(bo)) == ((1563, 1, (1, 0, 0)), (1437, 1, (0, 0, 1)))
    changes = Result.objects.order_by("seat").values_list("rating_before", "rating_after")
    assert list(changes) == [(1500, 1563), (1500, 1437)]


def test_a_match_of_four_with_a_tie_moves_ratings_by_place():
    users = [User.objects.create_user(name) for name in "abcd"]
    Table(*users).end(1, 1, 3, 4)
    assert [career(user)[0] - 1500 for user in users] == [42, 42, -21, -63]


def test_a_draw_between_equals_moves_nobody(ada, bo):
    Table(ada, bo).end(1, 1)
    assert career(ada) == career(bo) == (1500, 1, (0, 1, 0))


def test_a_rematch_and_a_room_of_ones_own_count_in_the_record_alone(ada, bo):
    Table(ada, bo).end(1, 1).begin().end(1, 2)
    Table(ada, bo, queued=False).end(1, 2)
    assert career(ada) == (1500, 1, (2, 1, 0))


def test_a_match_with_a_guest_is_rated_for_nobody(ada):
    Table(ada, User.objects.create_user("guest", is_guest=True)).end(1, 2)
    assert career(ada) == (1500, 0, (1, 0, 0))


def test_an_aborted_match_counts_for_nobody(ada, bo):
    Table(ada, bo).end()
    assert career(ada) == (1500, 0, (0, 0, 0))
    assert not Match.objects.get().rated


def test_two_matches_of_one_player_that_end_together_both_count(ada, bo):
    first, second = Table(ada, bo), Table(ada, User.objects.create_user("cy"))
    store.commit(first.ending(1, 2) | second.ending(1, 2))
    one, two = ada.results.order_by("pk")
    assert 1500 < one.rating_after == two.rating_before < two.rating_after
    assert career(ada) == (two.rating_after, 2, (2, 0, 0))


def test_a_result_cannot_be_counted_twice(ada, bo):
    table = Table(ada, bo).end(1, 2)
    with pytest.raises(Match.DoesNotExist):
        table.end(1, 2)
    assert career(ada) == (1563, 1, (1, 0, 0))


def test_deleting_ones_account_does_not_cheat_the_winner(ada, bo):
    table = Table(ada, bo)
    bo.delete()
    table.end(1, 2)
    assert career(ada) == (1563, 1, (1, 0, 0))
    assert Result.objects.get(seat=1).name == "(deleted)"


def test_matches_that_end_together_take_as_many_queries_as_one(django_assert_num_queries):
    users = (User.objects.create_user(f"user{number}") for number in range(8))
    alone, *others = [Table(one, next(users)) for one in users]
    with django_assert_num_queries(99, exact=False) as for_one:
        alone.end(1, 2)
    with django_assert_num_queries(len(for_one)):
        store.commit(ChainMap(*(table.ending(1, 2) for table in others)))
    assert sorted(Career.objects.values_list("rating", flat=True)) == [1437] * 4 + [1563] * 4


def test_a_match_and_its_rematch_in_one_commit_count_as_in_two(ada, bo):
    table, records = Table(ada, bo, begun=False), []
    for table.match in ("first", "second"):
        records += [effects.MatchOpened(Setup(table.match, b"", {}), 1)]
        records += table.ending(1, 2)[table.lease]
    store.commit({table.lease: records})
    assert career(ada) == (1563, 1, (2, 0, 0))
