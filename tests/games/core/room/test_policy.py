"""A table obeys its room's policy."""

import pytest

from games.core.room.commands import CloseRoom
from games.core.room.policy import RoomPolicy
from games.core.room.records import Urgency
from lobby.rooms import policies
from tests.games.tables import Arena, Reversi, Room, Snake


def arrive(room, *names):
    for name in names:
        room.enter(name)
    return room


def test_only_the_first_match_is_rated_even_across_restarts():
    room = arrive(Room(Reversi).reserve("ada", "bo"), "ada", "bo")
    for _ in range(2):
        room.restart()
        arrive(room, "ada", "bo")
        for name in room.names("ada"):
            room.move(name)
        room.send("ada", "resign")
        room.restart()
        arrive(room, "ada", "bo")
        assert room.last("ada", "room")["phase"] == "finished"
        for name in ("ada", "bo"):
            room.send(name, "ready")
    assert room.store.rated == [True, False]


def test_an_aborted_match_is_not_rated():
    room = arrive(Room(Reversi).reserve("ada", "bo"), "ada", "bo")
    room.handle(CloseRoom())
    assert room.store.rated == [False]


def test_a_room_that_somebody_made_is_not_rated():
    room = Room(Reversi).start("ada", "bo")
    room.send("ada", "resign")
    assert room.store.rated == [False]


def test_reserved_seats_may_still_need_their_players_to_be_ready():
    room = arrive(Room(Reversi).under(RoomPolicy(reserved=True), "ada", "bo"), "ada", "bo")
    room.send("ada", "ready")
    assert room.last("ada", "room")["phase"] == "waiting"
    room.send("bo", "ready")
    assert room.last("ada", "room")["phase"] == "playing"


def test_a_match_that_starts_on_arrival_needs_no_ready():
    room = arrive(Room(Reversi).under(RoomPolicy(start="arrival"), "ada", "bo"), "ada", "bo")
    assert room.last("ada", "room")["phase"] == "playing"


def test_whoever_was_not_seated_in_advance_must_still_get_ready():
    room = arrive(Room(Reversi).under(policies.COMPUTER, "ada"), "ada").sit("bo")
    assert room.last("ada", "room")["phase"] == "waiting"
    room.send("bo", "ready")
    assert room.last("ada", "room")["phase"] == "playing"


def test_a_reserved_drop_in_round_waits_for_all_its_players():
    room = arrive(Room(Snake).reserve("ada", "bo"), "ada")
    assert room.last("ada", "room")["phase"] == "waiting"
    assert arrive(room, "bo").last("ada", "room")["phase"] == "playing"


@pytest.mark.parametrize("rules", [Arena, Snake])
@pytest.mark.parametrize("restarted", [False, True])
def test_a_room_without_rematches_plays_one_match(rules, restarted):
    room = Room(rules, seconds=30).under(RoomPolicy(rematches=False)).start("ada", "bo")
    room.send("ada", "act", action="e", seq=1)
    room.wait(31_000)
    if restarted:
        room.restart()
    arrive(room, "ada", "bo", "cy")
    assert [room.send(name, "ready") for name in ("ada", "bo")] == ["illegal_action"] * 2
    assert room.send("cy", "sit") == "illegal_action"
    room.wait(10_000)
    assert (len(room.store.opened), room.last("cy", "room")["phase"]) == (1, "finished")


def test_a_seat_is_kept_for_as_long_as_the_policy_says():
    room = Room(Reversi).under(RoomPolicy(grace_ms=300_000)).sit("ada", "bo")
    room.exit("bo")
    room.wait(299_999)
    assert room.names("ada") == ["ada", "bo"]
    room.wait(1)
    assert room.names("ada") == ["ada"]


@pytest.mark.parametrize(
    ("policy", "seated", "kept_ms"),
    [
        (RoomPolicy(reserved=True, arrival_ms=5000), ["ada", "bo"], 5000),
        (RoomPolicy(idle_ms=7000, empty_ms=1), ["ada"], 7000),
        (RoomPolicy(idle_ms=7000), [], 7000),
        (policies.QUEUE_DROP_IN, [], 40_000),
    ],
)
def test_a_room_is_kept_for_as_long_as_the_policy_says(policy, seated, kept_ms):
    room = Room(Reversi).under(policy, *seated)
    room.wait(kept_ms - 1)
    assert not room.store.closed
    room.wait(1)
    assert room.store.closed


def test_only_what_happens_in_the_middle_of_a_match_is_committed_at_once():
    room = Room(Arena).start("ada", "bo", "cy")
    urgencies = [max(record.urgency for record in room.effects.records)]
    for name in ("cy", "bo"):
        room.send(name, "resign")
        urgencies.append(max(record.urgency for record in room.effects.records))
    assert urgencies == [Urgency.SOON, Urgency.NOW, Urgency.SOON]
