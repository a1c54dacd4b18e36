"""Results, seats and rooms follow a change to an account."""

import pytest
from django.db import IntegrityError

from games.core.match.journal import Player
from lobby.accounts import operations
from lobby.models import Order, Result, Seat, User
from lobby.models.matches import DELETED_NAME
from lobby.rooms.creating import create_room, reserve_seats
from tests.lobby.people import play, users

pytestmark = pytest.mark.django_db


@pytest.fixture
def ada():
    """She has played Bo, sits with him in two rooms, and owns a third without sitting there."""
    ada, bo = users("Ada", "Bo")
    play(ada, bo)
    for _ in range(2):
        room = create_room(bo, "reversi", {}, private=False)
        reserve_seats(room, [Player(user.username, user.pk) for user in (ada, bo)])
    create_room(ada, "duel", {}, private=False)
    return ada


def names():
    return [sorted(set(model.objects.values_list("name", flat=True))) for model in (Result, Seat)]


def orders():
    return sorted(Order.objects.values_list("room", "kind", "user"))


def withdrawals(user):
    return sorted((seat.room_id, "withdraw", user.pk) for seat in Seat.objects.filter(user=user))


@pytest.mark.parametrize("fields", [None, ["username"]])
def test_a_new_name_reaches_results_and_seats(ada, fields):
    ada.username = " Ada  L "
    ada.save(update_fields=fields)
    assert names() == [["Ada L", "Bo"]] * 2
    assert not orders()


def test_what_is_not_saved_changes_nothing(ada):
    ada.username, ada.is_active = "BO", False
    ada.save(update_fields=["last_login"])
    with pytest.raises(IntegrityError):
        ada.save()
    assert names() == [["Ada", "Bo"]] * 2
    assert not orders()


@pytest.mark.parametrize(
    "delete",
    [User.delete, operations.delete_account, lambda user: User.objects.filter(pk=user.pk).delete()],
)
def test_a_deleted_account_leaves_its_seats_and_takes_only_its_name(ada, delete):
    expected = withdrawals(ada)
    delete(ada)
    assert names() == [[DELETED_NAME, "Bo"]] * 2
    assert User.objects.get().careers.get().losses == 1
    assert orders() == expected
    assert len(expected) == 2


def test_a_ban_gives_up_each_seat_once(ada):
    ada.is_active = False
    ada.save()
    ada.save()
    assert orders() == withdrawals(ada) != []
