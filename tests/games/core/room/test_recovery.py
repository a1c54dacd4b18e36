"""A table that takes over from what another stored."""

import pytest

from tests.games.tables import Arena, Duel, Reversi, Room, Snake


def come_back(room, *names):
    for name in names:
        room.enter(name)


def test_a_turn_game_goes_on_with_the_same_hands_and_pays_nothing_for_the_downtime():
    room = Room(Duel, rules="clash").start("ada", "bo")
    room.wait(4000)
    room.move("ada")
    before = room.last("bo", "frame")
    room.now += 3_600_000
    room.restart()
    come_back(room, "ada", "bo")
    assert room.last("bo", "frame") == before
    assert room.send("ada", "act", action="auto", turn=0) == "stale_turn"
    assert room.move("bo") is None


def test_a_clean_stop_keeps_the_time_used():
    room = Room(Reversi).start("ada", "bo")
    room.wait(9000)
    room.suspend()
    room.restart()
    room.enter("ada")
    assert room.last("ada", "frame")["clocks"] == [591_000, 600_000]


@pytest.mark.parametrize("rules", [Arena, Snake])
@pytest.mark.parametrize("clean", [True, False])
def test_a_ticked_game_waits_for_its_players_and_counts_down(rules, clean):
    room = Room(rules).start("ada", "bo")
    room.send("ada", "act", action="e", seq=1)
    room.wait(2900)
    seen = {frame["tick"]: frame for frame in room.all("ada", "frame")}
    if clean:
        room.suspend()
    room.restart()
    room.enter("stranger")
    frame = room.last("stranger", "frame")
    assert frame["view"] == seen[frame["tick"]]["view"]
    assert max(seen) - frame["tick"] <= (0 if clean else rules.tick_rate)
    if not rules.drop_in:  # A drop-in round waits only for its first player.
        room.enter("bo")
    room.wait(30_000)
    assert room.last("stranger", "room")["phase"] == "paused"
    room.enter("ada")
    assert room.last("ada", "room")["starts_in"] == 3000
    room.wait(3100)
    assert 0 < room.last("ada", "frame")["tick"] - frame["tick"] <= rules.tick_rate // 10
    assert room.send("ada", "act", action="n", seq=1) is None


def test_a_paused_game_goes_on_without_somebody_who_never_returns():
    room = Room(Arena).start("ada", "bo", "cy")
    room.restart()
    come_back(room, "ada", "bo")
    room.wait(63_000)
    assert room.last("ada", "room")["phase"] == "playing"
    assert room.names("ada") == ["ada", "bo"]


def test_somebody_who_resigned_is_not_put_back_in():
    room = Room(Arena).start("ada", "bo", "cy")
    room.send("cy", "resign")
    room.restart()
    come_back(room, "ada", "bo")
    assert [seat["playing"] for seat in room.last("ada", "room")["seats"]] == [True, True, False]
    assert room.last("ada", "room")["phase"] == "countdown"


def test_seats_and_the_last_result_come_back():
    room = Room(Reversi).start("ada", "bo")
    room.send("bo", "resign")
    room.send("ada", "ready")
    room.restart()
    room.enter("bo", "again")
    assert room.ranks("again") == ("resigned", {"ada": 1, "bo": 2})
    assert [seat["ready"] for seat in room.last("again", "room")["seats"]] == [True, False]


@pytest.mark.parametrize(
    ("version", "tries", "why"), [(2, 0, "rules changed"), (1, 3, "could not be rebuilt")]
)
def test_a_match_that_cannot_be_rebuilt_is_aborted_and_says_why(version, tries, why):
    room = Room(Reversi).start("ada", "bo")
    room.rules = type("Newer", (Reversi,), {"version": version})
    room.restart(tries)
    room.enter("ada")
    assert room.ranks("ada") == ("aborted", {})
    assert why in room.last("ada", "result")["detail"]
    assert room.store.last_players == ["ada", "bo"]


@pytest.mark.parametrize(("away", "paid"), [(9000, 0), (20_000, 5000)])
def test_a_clock_waits_a_while_for_its_player_to_find_the_server_again(away, paid):
    room = Room(Reversi, clock="1+0").start("ada", "bo")
    room.wait(50_000)
    room.suspend()
    room.restart()
    room.enter("bo")
    room.wait(away)
    room.enter("ada")
    assert room.last("ada", "frame")["clocks"] == [10_000 - paid, 60_000]
    room.wait(9999 - paid)
    assert room.last("ada", "result") is None
    room.wait(1)
    assert room.ranks("ada")[0] == "timeout"


def test_a_room_from_before_its_rules_had_an_option_gets_the_default():
    room = Room(Arena).sit("ada")
    room.options = {"seconds": 60, "gone": 1}
    room.restart()
    room.enter("ada")
    assert room.last("ada", "room")["options"] == {"seconds": 60, "seats": 4, "dash": "off"}


def test_a_socket_that_missed_a_rounds_result_is_sent_it_with_the_state():
    room = Room(Snake, seconds=30).sit("ada")
    room.wait(30_500)
    result = room.last("ada", "result")
    room.inbox.clear()
    for name in ("ada", "newcomer"):
        room.enter(name)
    assert [each["type"] for each in room.inbox["ada"]] == ["result", "room", "frame"]
    assert room.last("ada", "result") == result
    assert room.last("newcomer", "result") is None


def test_a_new_socket_is_told_how_the_last_round_ended_and_when():
    room = Room(Snake, seconds=30).sit("ada", "bo")
    first = room.last("ada", "room")
    assert "last_round" not in first
    room.send("ada", "stand")  # Her colour is now in no seat.
    room.wait(42_000)
    room.enter("bo", socket="reloaded")
    last_round = room.all("reloaded", "room")[0]["last_round"]
    assert last_round["result"] == room.last("bo", "result") | {"view": None}
    assert last_round["colours"] == [seat["colour"] for seat in first["seats"]]
    assert last_round["ended_ago"] == pytest.approx(12_000, abs=100)
    assert not any("last_round" in each for each in room.all("ada", "room"))
