"""Moves, inputs and clocks."""

import pytest

from games.core.room.records import PageWritten, Urgency
from tests.games.tables import Arena, Duel, Reversi, Room


@pytest.fixture
def reversi():
    return Room(Reversi).start("ada", "bo")


@pytest.mark.parametrize(
    ("who", "fields", "code"),
    [
        ("ada", {"action": "a1", "turn": 0}, "illegal_action"),
        ("ada", {"action": "", "turn": 0}, "illegal_action"),
        ("bo", {"action": "d3", "turn": 0}, "illegal_action"),
        ("ada", {"action": "d3", "turn": 1}, "stale_turn"),
        ("ada", {"action": "d3", "turn": 0, "match": "another"}, "stale_turn"),
        ("ada", {"action": "d3"}, "bad_message"),
        ("ada", {"action": "d3", "seq": 1}, "bad_message"),
    ],
)
def test_a_refused_move_changes_nothing(reversi, who, fields, code):
    assert reversi.send(who, "act", **fields) == code
    assert (reversi.effects.records, len(reversi.effects.deliveries)) == ([], 1)
    assert reversi.move("ada", "d3") is None


def test_a_move_may_be_typed_in_another_case(reversi):
    assert reversi.move("ada", " D3") is None
    assert reversi.last("bo", "frame")["view"]["transcript"] == "d3"


def test_a_resent_move_is_played_once():
    room = Room(Duel).start("ada", "bo")
    room.move("ada", "auto")
    assert room.send("ada", "act", action="auto", turn=0) == "stale_turn"
    room.move("bo", "auto")
    assert room.send("ada", "act", action="auto", turn=0) == "stale_turn"
    assert room.send("ada", "act", action="auto", turn=1) == "stale_turn"
    assert room.last("ada", "frame")["turn"] == 2


@pytest.mark.parametrize("order", [("ada", "bo"), ("bo", "ada")])
def test_seats_that_move_at_once_do_not_spoil_each_others_moves(order):
    room = Room(Duel, rules="clash").start("ada", "bo")
    assert [room.send(name, "act", action="auto", turn=0) for name in order] == [None, None]
    assert [room.send(name, "act", action="auto", turn=1) for name in order] == ["stale_turn"] * 2


def test_a_turn_must_be_stored_before_anybody_sees_it(reversi):
    reversi.move("ada", "d3")
    (record,) = reversi.effects.records
    assert (type(record), record.urgency) == (PageWritten, Urgency.NOW)


def test_only_the_movers_clock_runs_and_a_move_earns_the_increment(reversi):
    reversi.wait(7000)
    reversi.move("ada")
    reversi.wait(2000)
    reversi.enter("stranger")
    assert reversi.last("stranger", "frame")["clocks"] == [598_000, 598_000]


@pytest.mark.parametrize(("clock", "limit"), [("1+0", 60_000), ("none", 1_800_000)])
def test_out_of_time_loses(clock, limit):
    room = Room(Reversi, clock=clock).start("ada", "bo")
    room.move("ada")
    assert (room.last("ada", "frame")["clocks"] is None) == (clock == "none")
    room.wait(limit - 1)
    assert room.last("ada", "result") is None
    room.wait(1)
    assert room.ranks("ada") == ("timeout", {"ada": 1, "bo": 2})


def test_a_move_after_the_flag_fell_is_too_late_even_if_the_table_slept():
    room = Room(Reversi, clock="1+0").start("ada", "bo")
    room.now += 60_000
    assert room.move("ada") == "illegal_action"
    assert room.ranks("ada") == ("timeout", {"bo": 1, "ada": 2})


def test_the_duel_moves_for_a_late_player_and_the_third_time_forfeits():
    for seed in range(50):
        room = Room(Duel, seed, rules="clash").start("ada", "bo")
        for _ in range(3):
            if room.last("bo", "result") is None:
                room.move("bo")
                room.wait(30_000)
        if room.last("bo", "frame")["turn"] == 5:
            break
    assert room.ranks("bo") == ("timeout", {"bo": 1, "ada": 2})


def test_when_both_forfeit_together_nobody_wins():
    rooms = [Room(Duel, seed, rules="clash").start("ada", "bo") for seed in range(20)]
    for room in rooms:
        room.wait(90_000)
    assert {room.ranks("ada")[0] for room in rooms} - {"finished"} == {"aborted"}


def test_the_arena_sends_every_third_of_sixty_ticks_and_one_page_a_second():
    room = Room(Arena).start("ada", "bo")
    (pages,) = room.store.pages.values()
    before = len(pages)
    for seq in range(1, 31):
        room.send("ada", "act", action="ne"[seq % 2], seq=seq)
        assert all(record.urgency is Urgency.BACKGROUND for record in room.effects.records)
        room.wait(100)
    assert [frame["tick"] for frame in room.all("bo", "frame")] == list(range(0, 181, 3))
    assert len(pages) - before == 3


def test_an_input_takes_effect_at_the_tick_after_it_arrives():
    room = Room(Arena).start("ada", "bo")
    room.wait(70)
    room.send("bo", "act", action="n", seq=41)
    room.wait(30)
    assert room.last("ada", "frame")["acks"] == [[1, 41, 5]]


def test_seq_must_rise_and_starts_again_on_a_new_socket():
    room = Room(Arena).start("ada", "bo")
    assert room.send("ada", "act", action="n") == "bad_message"
    assert room.send("ada", "act", action="n", seq=5) is None
    assert room.send("ada", "act", action="s", seq=5) == "bad_message"
    room.enter("ada", "second tab")
    assert room.send("second tab", "act", action="s", seq=1) is None


def test_a_long_stall_is_not_played_out_unseen():
    room = Room(Arena).start("ada", "bo")
    room.now += 20_000
    room.enter("stranger")
    assert room.last("ada", "frame")["tick"] == 33
