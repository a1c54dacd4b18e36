"""The queue's tickets."""

from datetime import timedelta

import pytest
from django.db.models import F

from games import registry
from games.core.match.journal import Player
from games.core.protocol import RefusedError
from games.core.room.commands import UnseatUser
from lobby.matchmaking import tickets
from lobby.models import Room, Ticket, User
from lobby.rooms.creating import create_room, seat_in_advance
from lobby.rooms.signals import rooms_changed

pytestmark = pytest.mark.django_db


def enter(game, *names):
    for name in names:
        user = User.objects.filter(username=name).first() or User.objects.create_user(name)
        tickets.enter([tickets.Arrival(user.pk, game, f"{name}'s")])
    return tickets.match_up(game)


def seated():
    return [[seat.name for seat in room.seats.all()] for room in Room.objects.order_by("pk")]


def room_of(name):
    return Ticket.objects.get(user__username=name).room


def player(name):
    return Player(name, User.objects.get(username=name).pk)


def call_off(room, blameless):
    rooms_changed.send(None, playing={}, closed={room.pk: [player(blameless).user]})


def age(**time):
    Ticket.objects.update(since=F("since") - timedelta(**time))


def test_the_first_in_the_queue_gets_seat_0():
    User.objects.create_user("bo")
    enter("reversi", "ada", "bo", "cy")
    assert seated() == [["ada", "bo"]]
    assert tickets.waiting("reversi").count() == 1


def test_the_duels_queue_plays_clash_to_two_wins():
    enter("duel", "ada", "bo")
    assert Room.objects.get().options == {"rules": "clash", "wins": 2}


def test_the_arena_starts_with_four_or_with_two_after_ten_seconds():
    enter("arena", *"abcdef")
    assert seated() == [list("abcd")]
    age(seconds=10)
    enter("arena")
    assert seated() == [list("abcd"), list("ef")]


def test_snake_fills_a_room_before_it_opens_another():
    enter("snake", *(f"p{number}" for number in range(33)))
    enter("snake")
    assert sorted(room.tickets.count() for room in Room.objects.all()) == [1, 32]


def test_snake_passes_over_private_rooms_and_those_that_removed_you():
    enter("snake", "ada")
    room_of("ada").barred.add(User.objects.create_user("bo"))
    enter("snake", "bo")
    Room.objects.update(private=True)
    enter("snake", "cy")
    assert Room.objects.count() == 3


def test_when_every_room_is_in_use_people_keep_their_places(settings):
    settings.PLAYHALL_MAX_ROOMS = 1
    assert not enter("reversi", *"abcde")
    assert not enter("snake", "f")
    Room.objects.update(closed_at=F("created_at"))
    enter("reversi")
    assert seated() == [list("ab"), list("cd")]


def test_whoever_came_for_a_match_that_is_called_off_returns_to_the_front():
    enter("reversi", "ada", "absent")
    tickets.leave(["ada's", "absent's"])
    enter("reversi", "bo")
    call_off(room_of("ada"), "ada")
    assert tickets.waiting("reversi").count() == 1
    enter("reversi", "cy", "ada")
    assert seated()[-1] == ["ada", "bo"]
    assert not Ticket.objects.filter(user__username="absent").exists()


def test_an_old_timeout_leaves_the_new_match_alone():
    enter("reversi", "ada", "absent")
    old = room_of("ada")
    tickets.leave(["ada's"])
    enter("reversi", "ada", "bo")
    new = room_of("ada")
    call_off(old, "ada")
    assert room_of("ada") == room_of("bo") == new != old


def test_the_tickets_of_a_process_that_died_match_nobody():
    enter("reversi", "ada")
    Ticket.objects.update(seen_at=F("seen_at") - tickets.HELD_FOR)
    enter("reversi", "bo")
    assert seated() == []
    tickets.keep_alive(["ada's"])
    enter("reversi")
    assert seated() == [["ada", "bo"]]


def test_entering_twice_on_one_socket_does_not_undo_its_match():
    enter("reversi", "ada", "bo")
    enter("reversi", "ada", "bo")
    assert seated() == [["ada", "bo"]]


def test_queueing_again_gives_up_the_seat_that_was_reserved():
    enter("reversi", "ada", "bo")
    first = room_of("ada")
    tickets.enter([tickets.Arrival(player("ada").user, "duel", "another tab")])
    row = first.commands.get()
    assert row.command == UnseatUser(player("ada").user, unless_playing=True, id=row.pk)


def test_entering_the_snake_queue_again_and_again_opens_one_room():
    user = User.objects.create_user("ada")
    for number in range(5):
        tickets.enter([tickets.Arrival(user.pk, "snake", f"tab {number}")])
        tickets.match_up("snake")
    assert Room.objects.count() == 1


def test_one_user_cannot_be_in_any_number_of_the_queues_matches(settings):
    settings.PLAYHALL_MAX_ROOMS_PER_USER = 1
    enter("reversi", "ada", "bo")
    ada = User.objects.get(username="ada")
    Room.objects.update(started=True, phase="playing")
    with pytest.raises(RefusedError, match="too many matches"):
        tickets.check_may_queue(ada)
    assert not tickets.seats_on_entry(ada, Room.objects.get())
    Room.objects.update(phase="finished")
    tickets.check_may_queue(ada)


@pytest.mark.parametrize("guest", [False, True])
def test_a_match_is_rated_only_between_accounts(guest):
    User.objects.create_user("bo", is_guest=guest)
    enter("reversi", "ada", "bo")
    assert Room.objects.get().policy.rated is not guest


def test_a_match_for_one_player_is_not_rated(monkeypatch):
    monkeypatch.setattr(registry.installed()["reversi"].rules, "players", range(1, 2))
    enter("reversi", "ada")
    assert (seated(), Room.objects.get().policy.rated) == ([["ada"]], False)


def test_a_room_whose_owner_was_deleted_is_not_taken_for_the_queues():
    room = create_room(User.objects.create_user("owner"), "reversi", {}, private=False)
    User.objects.create_user("ada")
    seat_in_advance(room, [player("ada")])
    Room.objects.update(phase="finished")
    room.owner.delete()
    room.commands.all().delete()
    enter("duel", "ada")
    assert not room.commands.exists()


def test_those_who_enter_together_keep_their_order_and_a_users_newest_socket_wins():
    bo, ada = (User.objects.create_user(name).pk for name in ("bo", "ada"))
    arrivals = [(ada, "duel", "old"), (ada, "reversi", "new"), (bo, "reversi", "bo's")]
    tickets.enter([tickets.Arrival(*each) for each in arrivals])
    tickets.match_up("reversi")
    assert seated() == [["ada", "bo"]]
    assert Ticket.objects.get(user=ada).socket == "new"


@pytest.mark.parametrize(("game", "rooms"), [("reversi", 50), ("snake", 4)])
def test_a_crowd_enters_and_gets_its_rooms_in_a_few_queries(
    game, rooms, django_assert_max_num_queries
):
    users = User.objects.bulk_create(User(username=f"p{n}", key=f"p{n}") for n in range(100))
    with django_assert_max_num_queries(45):
        tickets.enter([tickets.Arrival(user.pk, game, user.username) for user in users])
        assert tickets.match_up(game)
    assert Room.objects.count() == rooms
    assert not Ticket.objects.filter(room=None).exists()


def test_a_round_of_a_drop_in_game_opens_a_limited_number_of_rooms(monkeypatch):
    monkeypatch.setattr(tickets, "ROOMS_AT_A_TIME", 1)
    assert enter("snake", *(f"p{number}" for number in range(33)))
    assert Room.objects.count() == 1
    assert tickets.match_up("snake")
    assert Room.objects.count() == 2
