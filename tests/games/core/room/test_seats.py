"""Sitting, readiness, rematches and rounds."""

import pytest

from tests.games.tables import GAMES, IDLE_MS, Arena, Duel, Reversi, Room, Snake


def test_a_match_starts_only_when_enough_sit_and_all_are_ready():
    room = Room(Reversi).sit("ada")
    room.send("ada", "ready")
    room.sit("bo")
    assert room.last("ada", "room")["phase"] == "waiting"
    room.send("bo", "ready")
    assert room.last("ada", "room")["phase"] == "playing"
    assert room.last("ada", "frame")["legal"] == ["d3", "c4", "f5", "e6"]
    assert room.last("bo", "frame")["legal"] == []


def test_a_match_does_not_start_without_somebody_who_was_ready():
    room = Room(Reversi).sit("ada", "bo")
    room.send("ada", "ready")
    room.exit("ada")
    room.send("bo", "ready")
    assert room.last("bo", "room")["phase"] == "waiting"
    room.enter("ada")
    assert room.last("bo", "room")["phase"] == "playing"


def test_sitting_twice_takes_one_seat():
    room = Room(Reversi).sit("ada")
    assert room.send("ada", "sit") is None
    assert room.names("ada") == ["ada"]


def test_a_stranger_may_only_watch():
    room = Room(Reversi)
    room.enter("stranger")
    assert room.send("stranger", "sit") == "login_required"


@pytest.mark.parametrize(("seats", "begun"), [(2, False), (4, True)])
def test_whoever_finds_the_room_full_or_running_watches(seats, begun):
    room = Room(Arena, seats=seats)
    room.start("ada", "bo") if begun else room.sit("ada", "bo")
    room.enter("cy")
    assert room.send("cy", "sit") == "room_full"
    assert room.names("cy") == ["ada", "bo"]
    assert room.last("cy", "room")["spectators"] == 1


@pytest.mark.parametrize("kind", ["ready", "stand", "resign"])
def test_a_spectator_has_no_say(kind):
    room = Room(Reversi).start("ada", "bo")
    room.enter("cy")
    assert room.send("cy", kind) == "not_seated"
    assert room.send("cy", "act", action="d3", turn=0) == "not_seated"


@pytest.mark.parametrize("kind", ["stand", "resign"])
def test_somebody_who_gave_up_cannot_move_and_ranks_last(kind):
    room = Room(Arena, seconds=30).start("ada", "bo", "cy")
    room.send("cy", kind)
    assert room.send("cy", "act", action="n", seq=1) == "not_seated"
    room.wait(30_000)
    assert room.ranks("ada") == ("finished", {"ada": 1, "bo": 1, "cy": 3})


@pytest.mark.parametrize("kind", ["stand", "resign"])
@pytest.mark.parametrize("rules", [Arena, Reversi, Duel])
def test_the_one_who_stays_wins(rules, kind):
    room = Room(rules).start("ada", "bo")
    room.send("ada", kind)
    assert room.ranks("bo") == ("resigned", {"bo": 1, "ada": 2})
    assert room.last("bo", "room")["phase"] == "finished"


def test_the_leader_who_resigns_loses():
    room = Room(Reversi).start("ada", "bo")
    room.move("ada", "d3")
    room.send("ada", "resign")
    standings = room.last("bo", "result")["standings"]
    assert [(each["name"], each["score"]) for each in standings] == [("bo", 1), ("ada", 4)]


def test_a_rematch_needs_everybody_and_rotates_who_goes_first():
    room = Room(Reversi).start("ada", "bo")
    first = room.last("ada", "room")
    room.send("ada", "resign")
    room.send("ada", "ready")
    assert room.last("ada", "room")["phase"] == "finished"
    room.send("bo", "ready")
    second = room.last("ada", "room")
    assert second["match"] != first["match"]
    assert [(s["seat"], s["name"], s["colour"]) for s in second["seats"]] == [
        (0, "bo", "#111111"),
        (1, "ada", first["seats"][1]["colour"]),
    ]
    assert room.last("bo", "frame")["legal"]


def test_a_ready_repeated_during_a_match_asks_for_no_rematch():
    room = Room(Reversi).start("ada", "bo")
    room.send("ada", "ready")
    room.send("bo", "resign")
    room.send("bo", "ready")
    assert room.last("bo", "room")["phase"] == "finished"


def test_a_newcomer_after_a_match_sits_behind_whoever_stayed():
    room = Room(Reversi).start("ada", "bo")
    room.send("ada", "stand")
    room.sit("cy")
    state = room.last("cy", "room")
    assert (state["phase"], state["match"]) == ("waiting", room.last("cy", "result")["match"])
    assert [(seat["seat"], seat["name"]) for seat in state["seats"]] == [(0, "bo"), (1, "cy")]


def test_the_arena_counts_down_and_shows_where_people_will_start():
    room = Room(Arena).sit("ada", "bo")
    room.send("ada", "ready")
    room.send("bo", "ready")
    counting = room.last("ada", "room")
    assert (counting["phase"], counting["starts_in"]) == ("countdown", 3000)
    room.wait(2999)
    room.enter("stranger")
    assert room.last("stranger", "room")["starts_in"] == 1
    assert room.send("ada", "act", action="n", seq=1) == "illegal_action"
    assert room.last("ada", "frame") is None
    room.wait(1)
    assert room.last("ada", "frame") == {
        "type": "frame",
        "tick": 0,
        "view": counting["preview"],
        "acks": [],
    }


def test_standing_up_in_the_countdown_calls_the_match_off():
    room = Room(Arena).sit("ada", "bo")
    room.send("ada", "ready")
    room.send("bo", "ready")
    room.send("bo", "stand")
    room.wait(5000)
    assert room.last("ada", "room")["phase"] == "waiting"
    assert room.store.opened == {}


@pytest.mark.parametrize("rules", GAMES)
def test_a_full_room_has_distinct_colours(rules):
    options = {"seats": 8} if rules is Arena else {}
    room = Room(rules, **options).sit(*(f"p{n}" for n in range(rules.players[-1])))
    assert len({seat["colour"] for seat in room.last("p0", "room")["seats"]}) == rules.players[-1]


def test_snake_starts_on_sitting_and_never_gives_a_seat_to_two_players_in_a_round():
    room = Room(Snake).sit("ada", "bo")
    room.send("ada", "stand")
    room.sit("cy")
    state = room.last("bo", "room")
    assert state["phase"] == "playing"
    assert [(seat["seat"], seat["name"]) for seat in state["seats"]] == [(1, "bo"), (2, "cy")]


def test_snake_rounds_follow_at_once_with_new_seats_and_the_same_colours_and_places():
    room = Room(Snake, seconds=30).sit("ada", "bo")
    room.send("ada", "resign")
    room.send("bo", "act", action="e", seq=1)
    before = room.last("bo", "room")
    room.wait(30_000)
    last, result, after, first = room.inbox["bo"][-4:]
    assert room.ranks("bo") == ("finished", {"ada": 1, "bo": 1})
    assert result["match"] == before["match"] != after["match"]
    assert after["seats"] == [{**before["seats"][0], "seat": 0}]
    assert (last["tick"], first["tick"]) == (300, 0)
    assert first["view"]["s"][0][2:] == last["view"]["s"][0][2:]


def test_snake_stops_when_the_last_person_leaves():
    room = Room(Snake).sit("ada")
    room.send("ada", "stand")
    assert room.ranks("ada") == ("aborted", {})
    frames = len(room.all("ada", "frame"))
    room.wait(5000)
    assert len(room.all("ada", "frame")) == frames


def test_one_person_cannot_fill_a_rounds_standings():
    room = Room(Snake, seconds=30).sit("ada", "bo")
    for _ in range(10):
        room.send("bo", "stand")
        refusal = room.send("bo", "sit")
    assert refusal == "rate_limited"
    room.wait(30_000)
    assert room.send("bo", "sit") is None


def test_a_crowd_of_spectators_is_announced_once():
    room = Room(Reversi).start("ada", "bo")
    before = len(room.inbox["ada"])
    for number in range(200):
        room.enter(f"stranger{number}")
    room.wait(1000)
    assert [message["spectators"] for message in room.inbox["ada"][before:]] == [200]


def test_an_idle_room_closes_and_those_in_it_are_told():
    room = Room(Reversi).sit("ada")
    room.wait(IDLE_MS - 1)
    room.send("ada", "ready")
    room.wait(IDLE_MS - 1)
    assert not room.store.closed
    room.wait(1)
    assert room.last("ada", "error")["code"] == "room_closed"
    assert room.closed_with == {"ada": 4004}


def test_drop_in_rounds_that_nobody_plays_do_not_go_on_for_ever():
    room = Room(Snake).sit("ada")
    room.wait(IDLE_MS)
    assert room.store.closed
    assert room.store.results.keys() == room.store.opened.keys()


def test_a_long_think_is_not_idleness():
    room = Room(Reversi, clock="none").start("ada", "bo")
    room.wait(IDLE_MS + 60_000)
    assert room.ranks("bo")[0] == "timeout"
    assert not room.store.closed
