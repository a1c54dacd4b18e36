"""Creating, finding and listing rooms."""

import pytest
from django.utils import timezone

from games.core.protocol import RefusedError
from lobby.models import Room, User
from lobby.rooms import creating, finding
from lobby.rooms.codes import spaced_code
from lobby.rooms.creating import create_room
from lobby.rooms.finding import NEW_FOR, find_room, public_rooms

pytestmark = pytest.mark.django_db


@pytest.fixture
def ada():
    return User.objects.create_user("Ada")


def close(room):
    Room.objects.filter(pk=room.pk).update(closed_at=timezone.now())


def test_options_are_filled_in_and_stored_as_the_game_spells_them(ada):
    assert create_room(ada, "arena", {}, private=False).options == {
        "seconds": 120,
        "seats": 4,
        "dash": "off",
    }
    room = create_room(ada, " Snake ", {"Seconds": " 60", "food": "ON"}, private=False)
    assert (room.game, room.options) == ("snake", {"seconds": 60, "food": "on"})


@pytest.mark.parametrize(
    ("game", "options", "code", "advice"),
    [
        ("chess", {}, "unknown_game", "arena, snake, reversi, duel"),
        ("arena", {"minutes": 2}, "bad_option", "seconds, seats"),
        ("arena", {"seconds": 61}, "bad_option", "120, 60, 30"),
    ],
)
def test_a_refusal_lists_what_would_work(ada, game, options, code, advice):
    with pytest.raises(RefusedError, match=advice) as refusal:
        create_room(ada, game, options, private=False)
    assert refusal.value.reply.code == code
    assert not Room.objects.exists()


def test_only_open_rooms_count_towards_the_limit(ada, settings):
    settings.PLAYHALL_MAX_ROOMS = 1
    first = create_room(ada, "duel", {}, private=True)
    with pytest.raises(RefusedError, match="Every room"):
        create_room(ada, "duel", {}, private=False)
    close(first)
    second = create_room(ada, "duel", {}, private=False)
    assert list(Room.objects.open()) == [second]


def test_a_code_is_never_used_twice(ada, monkeypatch):
    codes = iter(["AAAAAA", "AAAAAA", "BBBBBB"])
    monkeypatch.setattr(creating, "new_code", lambda private: next(codes))
    close(create_room(ada, "duel", {}, private=False))
    assert create_room(ada, "duel", {}, private=False).code == "BBBBBB"


def test_a_room_is_found_by_its_whole_code_while_it_is_open(ada):
    room = create_room(ada, "duel", {}, private=True)
    assert find_room(spaced_code(room.code).lower()) == room
    assert find_room(room.code[:-1]) is None
    close(room)
    assert find_room(room.code) is None


def test_the_list_leaves_out_private_and_closed_rooms(ada):
    create_room(ada, "duel", {}, private=True)
    close(create_room(ada, "duel", {}, private=False))
    room = create_room(ada, "arena", {"seats": 6}, private=False)
    [listing] = public_rooms().rooms
    assert (listing.code, listing.owner, listing.capacity) == (room.code, "Ada", 6)


def test_the_rooms_of_a_removed_game_are_neither_listed_nor_found(ada, settings):
    room = create_room(ada, "duel", {}, private=False)
    settings.PLAYHALL_GAMES = ["reversi"]
    assert public_rooms().rooms == []
    assert find_room(room.code) is None


def test_a_room_outlives_its_owner(ada):
    create_room(ada, "duel", {}, private=False)
    ada.delete()
    assert [listing.owner for listing in public_rooms().rooms] == [None]


def test_a_full_last_page_takes_one_query_and_has_no_next(db, django_assert_num_queries):
    for number in range(finding.PAGE_SIZE):
        create_room(User.objects.create_user(f"owner{number}"), "duel", {}, private=False)
    with django_assert_num_queries(1):
        page = public_rooms()
    assert (len(page.rooms), page.before) == (finding.PAGE_SIZE, None)


def test_a_room_that_nobody_enters_is_listed_only_while_it_is_new(ada):
    room = create_room(ada, "duel", {}, private=False)
    assert len(public_rooms().rooms) == 1
    Room.objects.update(created_at=room.created_at - NEW_FOR)
    assert public_rooms().rooms == []
