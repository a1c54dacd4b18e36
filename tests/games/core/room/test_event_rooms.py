"""A room of an event: no-shows, the host's pause, and ending a match early."""

import pytest

from games.core.room.commands import CloseRoom, EndMatch, UnseatUser
from lobby.rooms import policies
from tests.games.tables import GAMES, Arena, Reversi, Room, Snake

HOUR = 3_600_000


def event_room(rules, seated, came):
    room = Room(rules).under(policies.for_event_match(None), *seated)
    room.control(arrival_ms=120_000)
    for name in came:
        room.enter(name)
    return room


def playing(rules, names=("ada", "bo")):
    room = event_room(rules, names, names)
    room.wait(4000)
    assert room.last("ada", "room")["phase"] == "playing"
    return room


def blameless(room):
    return [player.name for player in room.store.closed.blameless]


@pytest.mark.parametrize("rules", [Arena, Snake])
def test_those_who_came_play_without_the_rest_after_the_whole_wait(rules):
    room = event_room(rules, ["ada", "bo", "cy"], ["ada", "cy"])
    room.wait(119_999)
    assert room.names("ada") == ["ada", "bo", "cy"]
    room.wait(1)
    assert (room.names("ada"), room.last("ada", "room")["phase"]) == (["ada", "cy"], "countdown")
    room.wait(3000)
    room.enter("bo")
    assert room.send("bo", "sit") == "room_full"


@pytest.mark.parametrize("rules", GAMES)
@pytest.mark.parametrize("came", [[], ["bo"]])
def test_nobody_plays_alone(rules, came):
    room = event_room(rules, ["ada", "bo"], came)
    room.wait(120_000)
    assert (blameless(room), room.store.opened) == (came, {})


def test_a_changed_wait_counts_from_the_start_of_the_round():
    room = event_room(Reversi, ["ada", "bo"], ["ada"])
    room.wait(100_000)
    room.control(arrival_ms=HOUR)
    assert room.last("ada", "room")["wait_left"] == HOUR - 100_000
    room.wait(HOUR // 2 + 1000)
    assert not room.store.closed
    room.control(arrival_ms=60_000)
    assert blameless(room) == ["ada"]


def test_a_player_whose_rival_withdraws_is_not_to_blame_even_before_arriving():
    room = event_room(Reversi, ["ada", "bo"], [])
    room.handle(UnseatUser(room.player("ada").user))
    assert blameless(room) == ["bo"]


def test_a_room_that_an_administrator_closes_blames_nobody():
    room = event_room(Reversi, ["ada", "bo"], ["ada"])
    room.handle(CloseRoom())
    assert room.store.closed.blameless is None


@pytest.mark.parametrize("rules", GAMES)
@pytest.mark.parametrize("restarted", [False, True])
def test_nothing_moves_and_nobody_forfeits_during_a_pause(rules, restarted):
    room = playing(rules)
    room.control(pause="Listen")
    before = room.last("ada", "frame")
    room.exit("bo")
    room.wait(HOUR)
    if restarted:
        room.restart()
        room.enter("ada")
        room.wait(HOUR)
    assert room.send("ada", "act", action="n", turn=0, seq=1) == "paused"
    assert room.last("ada", "room")["pause"] == "Listen"
    after = room.last("ada", "frame")
    assert [after.get(key) for key in ("tick", "turn", "clocks")] == [
        before.get(key) for key in ("tick", "turn", "clocks")
    ]

    room.control()
    room.wait(10_000)
    assert (room.names("ada"), room.last("ada", "room")["phase"]) == (["ada", "bo"], "playing")
    assert not room.store.results


def test_a_clock_goes_on_from_where_the_pause_stopped_it():
    room = playing(Reversi)
    room.control(pause="")
    black, white = room.last("ada", "frame")["clocks"]
    assert black == white - 4000
    room.wait(HOUR)
    room.control()
    room.wait(black - 1)
    assert not room.store.results
    room.wait(1)
    assert room.ranks("bo") == ("timeout", {"bo": 1, "ada": 2})


@pytest.mark.parametrize("came", [["ada"], ["ada", "bo"]])
def test_a_pause_holds_back_the_wait_and_the_countdown(came):
    room = event_room(Arena, ["ada", "bo"], came)
    room.wait(1000)
    room.control(pause="")
    room.wait(HOUR)
    room.enter("bo")
    assert (room.last("bo", "room")["phase"], room.store.opened) == ("waiting", {})
    room.control()
    room.wait(3000)
    assert room.last("bo", "room")["phase"] == "playing"


@pytest.mark.parametrize("rules", GAMES)
@pytest.mark.parametrize("pause", [None, ""])
def test_a_match_that_the_host_ends_has_ranks_and_no_rating(rules, pause):
    room = playing(rules)
    room.control(pause=pause)
    room.handle(EndMatch())
    reason, ranks = room.ranks("ada")
    assert (reason, sorted(ranks), room.store.rated) == ("stopped", ["ada", "bo"], [False])
    room.wait(30_000)
    assert (len(room.store.opened), bool(room.store.closed)) == (1, True)


def test_a_snake_that_leaves_loses_and_its_last_rival_need_not_play_on():
    room = playing(Snake)
    room.send("ada", "resign")
    assert room.ranks("bo") == ("resigned", {"bo": 1, "ada": 2})
