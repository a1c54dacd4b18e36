"""Results, seats and rooms follow a change to an account."""

import pytest
from django.db import IntegrityError
from msgspec.structs import replace

from games.core.match.journal import Player
from games.core.room.commands import RenameUser, UnseatUser
from lobby.accounts import operations
from lobby.models import Result, RoomCommand, Seat, User
from lobby.models.matches import DELETED_NAME
from lobby.rooms.creating import create_room, seat_in_advance
from tests.lobby.people import play, users

pytestmark = pytest.mark.django_db


@pytest.fixture
def ada():
    """She has played Bo, sits with him in two rooms, and owns a third without sitting there."""
    ada, bo = users("Ada", "Bo")
    play(ada, bo)
    for _ in range(2):
        room = create_room(bo, "reversi", {}, private=False)
        seat_in_advance(room, [Player(user.username, user.pk) for user in (ada, bo)])
    create_room(ada, "duel", {}, private=False)
    return ada


def names():
    return [sorted(set(model.objects.values_list("name", flat=True))) for model in (Result, Seat)]


def commands():
    return [
        (row.room_id, replace(row.command, id=0))
        for row in RoomCommand.objects.order_by("room", "pk")
    ]


def withdrawals(user):
    return [(seat.room_id, UnseatUser(user.pk)) for seat in user.seat_set.order_by("room")]


@pytest.mark.parametrize("fields", [None, ["username"]])
def test_a_new_name_reaches_results_and_seats(ada, fields):
    ada.username = " Ada  L "
    ada.save(update_fields=fields)
    assert names() == [["Ada L", "Bo"]] * 2
    assert [command for _, command in commands()] == [RenameUser(ada.pk, "Ada L")] * 3


def test_what_is_not_saved_changes_nothing(ada):
    ada.username, ada.is_active = "BO", False
    ada.save(update_fields=["last_login"])
    with pytest.raises(IntegrityError):
        ada.save()
    assert names() == [["Ada", "Bo"]] * 2
    assert not commands()


@pytest.mark.parametrize(
    "delete",
    [User.delete, operations.delete_account, lambda user: User.objects.filter(pk=user.pk).delete()],
)
def test_a_deleted_account_leaves_its_seats_and_takes_only_its_name(ada, delete):
    expected, renamed = withdrawals(ada), RenameUser(ada.pk, DELETED_NAME)
    delete(ada)
    assert names() == [[DELETED_NAME, "Bo"]] * 2
    assert User.objects.get().stats.get().losses == 1
    assert [each for each in commands() if each[1] != renamed] == expected
    assert [command for _, command in commands()].count(renamed) == 3
    assert len(expected) == 2


def test_a_ban_gives_up_each_seat_once(ada):
    ada.is_active = False
    ada.save()
    ada.save()
    assert commands() == withdrawals(ada) != []
