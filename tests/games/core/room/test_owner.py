"""Somebody is in charge of a room."""

import pytest

from games.core.room.commands import CloseRoom, Enter, UnbarUser
from tests.games.tables import Arena, Reversi, Room, Snake


def owner(room, socket="bo"):
    return room.last(socket, "room")["owner"]


def test_whoever_has_sat_longest_owns_the_room_while_its_maker_is_away():
    room = Room(Arena).sit("ada", "bo", "cy")
    room.exit("ada")
    room.wait(59_999)
    assert room.send("bo", "add_bot") == "not_owner"
    room.wait(1)
    assert (owner(room), room.send("bo", "add_bot"), room.send("cy", "hold")) == (
        "bo",
        None,
        "not_owner",
    )
    assert room.send("bo", "remove", name="ada") is None
    assert "ada" not in room.names("bo")
    room.enter("ada")
    assert (owner(room), room.send("ada", "sit")) == ("ada", None)


def test_a_room_of_the_queues_never_has_an_owner():
    room = Room(Reversi).reserve("ada", "bo")
    for name in ("ada", "bo"):
        room.enter(name)
    room.send("ada", "resign")
    room.wait(120_000)
    assert owner(room) is None


def test_a_waiting_room_keeps_its_makers_seat_and_bot():
    room = Room(Arena).sit("ada")
    room.send("ada", "add_bot")
    room.exit("ada")
    room.wait(600_000)
    room.enter("ada")
    assert room.names("ada") == ["ada", "Bot (normal)"]


def test_the_owner_starts_without_those_who_are_not_ready():
    room = Room(Arena).sit("ada", "bo", "cy", "di")
    assert room.send("ada", "start") == "illegal_action"
    for name in ("bo", "di"):
        room.send(name, "ready")
    room.exit("di")
    assert (room.send("bo", "start"), room.send("ada", "start")) == ("not_owner", None)
    assert (room.names("cy"), room.last("cy", "room")["phase"]) == (["ada", "bo"], "countdown")


@pytest.mark.parametrize("rules", [Reversi, Snake])
@pytest.mark.parametrize("release", ["hold", "start"])
def test_the_owner_holds_the_start_even_across_a_restart(rules, release):
    room = Room(rules)
    room.enter("ada")
    room.send("ada", "hold")
    room.restart()
    room.start("ada", "bo").wait(10_000)
    assert [room.last("bo", "room")[field] for field in ("phase", "held")] == ["waiting", True]
    room.send("ada", release, on=False)
    assert [room.last("bo", "room")[field] for field in ("phase", "held")] == ["playing", False]


@pytest.mark.parametrize("restarted", [False, True])
def test_a_removed_guests_browser_stays_out_until_the_bar_is_lifted(restarted):
    room = Room(Arena).sit("ada")
    room.enter("bo", browser="tablet")
    room.send("ada", "remove", name="bo")
    if restarted:
        room.restart()
    room.enter("bo again", browser="tablet")
    room.enter("ada", browser="tablet")
    room.enter("cy", browser="phone")
    assert room.closed_with.items() >= {"bo": 4003, "bo again": 4003}.items()
    assert {"ada", "cy"} <= room.listening
    room.handle(UnbarUser(room.player("bo").user))
    room.enter("bo", browser="tablet")
    assert "bo" in room.listening


def test_the_owner_sees_who_is_watching_and_can_remove_them():
    room = Room(Reversi).sit("ada")
    room.enter("cy")
    room.enter("stranger")
    for socket in ("tab", "other tab"):
        room.handle(Enter(socket, None, 0, room.player("bo")))
    room.wait(1000)
    assert sorted(room.last("ada", "room")["watchers"]) == ["bo", "cy"]
    assert room.send("ada", "remove", name="bo") is None
    assert room.closed_with == {"tab": 4003, "other tab": 4003}
    assert room.last("ada", "room")["watchers"] == ["cy"]


def test_a_locked_room_admits_only_those_who_were_in_it_and_watch_pages():
    room = Room(Arena).sit("ada", "bo")
    room.send("ada", "lock")
    room.restart()
    for name in ("ada", "bo", "cy", "stranger"):
        room.enter(name)
    assert (room.closed_with, room.last("cy", "error")["code"]) == ({"cy": 4003}, "room_locked")
    room.send("ada", "lock", on=False)
    assert room.sit("cy").names("cy") == ["ada", "bo", "cy"]


def test_an_owner_can_close_a_room_but_not_to_escape_a_match():
    room = Room(Reversi).start("ada", "bo")
    room.handle(CloseRoom(by_owner=True))
    assert not room.store.closed
    room.send("ada", "resign")
    room.handle(CloseRoom(by_owner=True))
    assert room.last("bo", "error")["key"] == "closed_by_owner"


def test_a_browser_is_barred_even_if_its_player_has_been_away_since_a_restart():
    room = Room(Reversi).sit("ada")
    room.enter("bo", browser="phone")
    room.send("bo", "sit")
    room.restart()
    room.enter("ada")
    room.send("ada", "remove", name="bo")
    room.enter("cy", browser="phone")
    assert room.last("cy", "error")["code"] == "removed"
