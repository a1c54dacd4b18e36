"""Bots at the table."""

import pytest

from games.core.bot import RandomBot
from games.core.room.bot_driver import PAUSE_MS
from tests.games.tables import GAMES, Arena, Duel, Reversi, Room, Snake


def against_bot(rules, /, **options):
    room = Room(rules, **options).sit("ada")
    assert room.send("ada", "add_bot", level="hard") is None
    room.send("ada", "ready")
    room.wait(room.last("ada", "room")["starts_in"] or 0)
    return room


def test_only_the_owner_adds_and_removes_bots_and_only_beside_a_person():
    room = Room(Arena)
    for name in ("ada", "bo", "stranger"):
        room.enter(name)
    assert room.send("ada", "add_bot") == "not_seated"
    room.send("bo", "sit")
    assert room.send("bo", "add_bot") == "not_owner"
    assert room.send("stranger", "add_bot") == "login_required"
    assert [room.send("ada", "add_bot") for _ in range(4)] == [None, None, None, "room_full"]
    assert room.send("bo", "remove_bot", seat=1) == "not_owner"
    assert room.send("ada", "remove_bot", seat=0) == "illegal_action"
    assert room.send("ada", "remove_bot", seat=1) is None
    assert room.names("bo") == ["bo", "Bot 2 (normal)", "Bot 3 (normal)"]
    assert room.last("bo", "room")["spectators"] == 2


def test_removing_a_bot_is_no_way_to_win():
    assert against_bot(Reversi).send("ada", "remove_bot", seat=1) == "illegal_action"


def test_a_bot_is_asked_once_and_sees_what_a_person_in_its_seat_would():
    room, people = against_bot(Duel, rules="clash"), Room(Duel, rules="clash").start("ada", "bo")
    room.wait(10_000)
    ((_, level, sight, game),) = room.bot_requests
    frame = people.last("bo", "frame")
    assert (level, game) == ("hard", None)
    assert (sight.view, sight.secret, sight.legal) == (
        frame["view"],
        frame["secret"],
        frame["legal"],
    )


def test_ticks_go_on_while_a_bot_thinks():
    room = against_bot(Arena)
    room.wait(1000)
    assert room.last("ada", "frame")["tick"] == 60
    (request,) = room.bot_requests
    room.answer(request, "n")
    room.wait(50)
    assert room.last("ada", "frame")["acks"] == [[1, 4, 61]]


def test_a_bot_that_drops_in_is_first_asked_about_a_frame_that_shows_it():
    room = Room(Snake).sit("ada")
    room.wait(150)
    room.send("ada", "add_bot")
    room.wait(100)
    assert [row[0] for row in room.bot_requests[0].sight.view["s"]] == [0, 1]


def test_an_answer_that_comes_too_late_is_dropped():
    room = against_bot(Duel, rules="clash")
    room.move("ada")
    room.wait(30_000)
    room.answer(room.bot_requests[0], "auto")
    assert room.last("ada", "frame")["turn"] == 2
    room.wait(PAUSE_MS)
    room.send("ada", "resign")
    room.send("ada", "ready")
    room.answer(room.bot_requests[1], "auto")
    assert room.last("ada", "frame")["turn"] == 0


def test_a_bots_moves_are_journalled_and_it_plays_on_after_a_restart():
    room = against_bot(Reversi)
    room.bot = RandomBot
    room.move("ada")
    room.wait(PAUSE_MS)
    transcript = room.last("ada", "frame")["view"]["transcript"]
    room.move("ada")
    room.restart()
    room.enter("ada")
    room.wait(PAUSE_MS)
    assert room.last("ada", "frame")["turn"] == 4
    assert room.last("ada", "frame")["view"]["transcript"][:4] == transcript


def test_a_bot_is_always_ready_for_a_rematch_but_never_starts_one():
    room = against_bot(Reversi)
    room.send("ada", "resign")
    room.wait(10_000)
    assert room.last("ada", "room")["phase"] == "finished"
    room.send("ada", "ready")
    assert room.names("ada") == ["Bot (hard)", "ada"]


@pytest.mark.parametrize("rules", GAMES)
@pytest.mark.parametrize("how", ["stand", "drop"])
def test_a_room_with_only_bots_left_closes_and_its_match_ends(rules, how):
    room = against_bot(rules)
    room.enter("stranger")
    room.send("ada", "stand") if how == "stand" else room.exit("ada")
    room.wait(60_000)
    assert room.store.closed
    assert room.store.results.keys() == room.store.opened.keys()
    reason = {"stand": "resigned", "drop": "abandoned"}[how]
    assert room.ranks("stranger")[0] == ("aborted" if rules is Snake else reason)
    assert room.last("stranger", "error")["code"] == "room_closed"
    assert room.closed_with["stranger"] == 4004
