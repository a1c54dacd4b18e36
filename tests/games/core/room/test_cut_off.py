"""Nobody loses time or a match to the network."""

import pytest

from games.core.protocol import Act
from games.core.room.commands import Ask, Quiet
from tests.games.tables import Arena, Duel, Reversi, Room, Snake

CUTS = {
    "closed": (Room.exit, Room.enter),
    "silent": tuple(lambda room, name, on=on: room.handle(Quiet(name, on)) for on in (True, False)),
}


def cut_everybody_off(room, how, ms):
    cut, restore = CUTS[how]
    for name in ("ada", "bo"):
        cut(room, name)
    room.wait(ms)
    for name in ("ada", "bo"):
        restore(room, name)


@pytest.mark.parametrize("how", CUTS)
def test_clocks_stand_still_while_every_player_is_cut_off(how):
    room = Room(Duel, rules="clash").start("ada", "bo")
    room.wait(4000)
    cut_everybody_off(room, how, 33_000)
    frame = room.last("bo", "frame")
    assert (frame["turn"], frame["clocks"]) == (0, [26_000, 26_000])
    room.wait(26_000)
    assert room.last("bo", "frame")["turn"] == 2


@pytest.mark.parametrize("how", CUTS)
@pytest.mark.parametrize("rules", [Arena, Snake])
def test_ticks_stand_still_while_every_player_is_cut_off(rules, how):
    room = Room(rules).start("ada", "bo")
    room.wait(1000)
    tick = room.last("ada", "frame")["tick"]
    cut_everybody_off(room, how, 33_000)
    assert (room.last("ada", "frame")["tick"], room.last("ada", "room")["starts_in"]) == (
        tick,
        3000,
    )
    room.wait(4000)
    assert room.last("ada", "frame")["tick"] == 2 * tick


def test_one_player_cannot_stop_the_clock_by_going_away():
    room = Room(Reversi, clock="1+0").start("ada", "bo")
    room.handle(Quiet("ada", True))
    room.wait(60_000)
    assert room.ranks("bo") == ("timeout", {"bo": 1, "ada": 2})


@pytest.mark.parametrize(
    ("lag", "took", "cost"), [(480, 500, 20), (0, 500, 500), (500, 100, 0), (9000, 2000, 1500)]
)
def test_lag_is_given_back_up_to_a_bound_and_never_adds_time(lag, took, cost):
    room = Room(Reversi, clock="1+0").start("ada", "bo")
    room.wait(took)
    room.handle(Ask("ada", Act("d3", turn=0), lag))
    assert room.last("bo", "frame")["clocks"][0] == 60_000 - cost
    room.restart()
    room.enter("bo")
    assert room.last("bo", "frame")["clocks"][0] == 60_000 - cost


def snake_of(room, seat):
    return next(row for row in room.last("bo", "frame")["view"]["s"] if row[0] == seat)


def test_a_snake_whose_player_has_gone_waits_where_it_was():
    room = Room(Snake).sit("ada", "bo")
    room.send("ada", "act", action="e", seq=1)
    room.wait(1000)
    head = snake_of(room, 0)[2]
    room.exit("ada")
    room.wait(5000)
    assert snake_of(room, 0) == [0, 0, head, 0, 5]
    room.enter("ada")
    room.send("ada", "act", action="n", seq=1)
    room.wait(100)
    assert snake_of(room, 0)[2] != head


def test_a_drop_in_round_does_not_wait_for_an_absent_player_after_a_restart():
    room = Room(Snake).sit("ada", "bo")
    room.send("ada", "act", action="e", seq=1)
    room.wait(2000)
    room.restart()
    room.enter("bo")
    room.wait(3500)
    assert room.last("bo", "room")["phase"] == "playing"
    assert snake_of(room, 0)[3] == 0


def test_everybody_is_told_when_the_clocks_stop_and_when_they_run_again():
    room = Room(Reversi, clock="1+0").start("ada", "bo")
    room.enter("stranger")
    room.wait(2000)
    for name in ("ada", "bo"):
        room.exit(name)
    room.wait(20_000)
    room.enter("bo")
    room.wait(14_999)
    assert room.last("stranger", "room")["clocks_stopped"]
    assert room.last("stranger", "frame")["clocks"] == [58_000, 60_000]
    room.inbox.clear()
    room.wait(1)
    state, frame = room.inbox["bo"]
    assert (state["clocks_stopped"], frame["clocks"]) == (False, [58_000, 60_000])
