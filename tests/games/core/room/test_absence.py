"""Dropped connections, second tabs and the grace period."""

import pytest

from tests.games.check.samples import Pile
from tests.games.tables import Arena, Duel, Reversi, Room, Snake


def test_a_reconnect_returns_the_same_seat_and_hand():
    room = Room(Duel, rules="clash").start("ada", "bo")
    before = room.last("bo", "frame")
    room.exit("bo")
    assert [seat["connected"] for seat in room.last("ada", "room")["seats"]] == [True, False]
    room.enter("bo", "again")
    assert [message["type"] for message in room.inbox["again"]] == ["room", "frame"]
    assert room.last("again", "frame") == before


def test_the_board_is_right_after_the_opponent_moved_in_an_outage():
    room = Room(Reversi).start("ada", "bo")
    room.exit("bo")
    room.move("ada", "f5")
    room.enter("bo")
    assert room.last("bo", "frame")["view"]["transcript"] == "f5"
    assert room.move("bo") is None


def test_whoever_comes_after_the_end_gets_the_result():
    room = Room(Reversi).start("ada", "bo")
    room.send("bo", "resign")
    room.enter("stranger")
    assert room.inbox["stranger"][1:] == [room.last("ada", "result")]


@pytest.mark.parametrize("rules", [Reversi, Arena])
def test_outstaying_the_grace_period_loses(rules):
    room = Room(rules).start("ada", "bo")
    room.exit("ada")
    room.wait(59_999)
    assert room.last("bo", "result") is None
    room.wait(1)
    assert room.ranks("bo") == ("abandoned", {"bo": 1, "ada": 2})
    assert room.names("bo") == ["bo"]


def test_coming_back_ends_the_grace_period():
    room = Room(Reversi).start("ada", "bo")
    room.exit("ada")
    room.wait(59_000)
    room.enter("ada")
    room.wait(120_000)
    assert room.last("bo", "result") is None


@pytest.mark.parametrize("rules", [Reversi, Snake])
def test_a_match_that_everybody_left_counts_for_nobody(rules):
    room = Room(rules).start("ada", "bo")
    room.enter("stranger")
    room.exit("ada")
    room.wait(4000)
    room.exit("bo")
    room.wait(60_000)
    assert room.ranks("stranger") == ("aborted", {})


def test_leaving_loses_even_if_the_opponent_stops_waiting():
    room = Room(Reversi).start("ada", "bo")
    room.enter("stranger")
    room.exit("ada")
    room.wait(50_000)
    room.exit("bo")
    room.wait(10_000)
    assert room.ranks("stranger") == ("abandoned", {"bo": 1, "ada": 2})


def test_an_absent_persons_seat_in_a_waiting_room_comes_free():
    room = Room(Reversi).sit("cy", "bo")
    room.exit("cy")
    room.wait(60_000)
    (seat,) = room.last("bo", "room")["seats"]
    assert (seat["seat"], seat["name"]) == (0, "bo")


def test_a_player_who_drops_stops_moving():
    room = Room(Arena).start("ada", "bo")
    room.send("ada", "act", action="e", seq=1)
    room.wait(100)
    room.exit("ada")
    room.wait(400)
    places = [frame["view"]["s"][0] for frame in room.all("bo", "frame")]
    assert places[0] != places[-1] == places[3]


def test_the_newer_tab_plays_and_the_older_is_told():
    room = Room(Reversi).start("ada", "bo")
    room.enter("ada", "newer")
    assert room.closed_with == {"ada": 4001}
    room.exit("ada")
    assert room.last("bo", "room")["seats"][0]["connected"]
    assert room.move("newer") is None


def test_the_newer_tab_wins_even_if_the_table_hears_of_it_first():
    room = Room(Reversi)
    room.enter("ada", "newer", opened=2)
    room.enter("ada", "older", opened=1)
    assert room.closed_with == {"older": 4001}


@pytest.mark.parametrize("rules", ["classic", "clash"])
def test_only_its_own_socket_gets_a_seats_hand(rules):
    room = Room(Duel, rules=rules)
    room.enter("stranger early")
    room.start("ada", "bo")
    room.move("ada")
    room.enter("stranger late")
    for stranger in ("stranger early", "stranger late"):
        for frame in room.all(stranger, "frame"):
            assert frame.keys() == {"type", "match", "turn", "view", "waiting_on", "clocks"}
    assert [frame["turn"] for frame in room.all("bo", "frame")] == [0, 1]
    assert all(frame["secret"]["hand"] for frame in room.all("bo", "frame"))


def test_nothing_that_others_receive_depends_on_a_face_down_card():
    def received(choice):
        room = Room(Duel, rules="clash")
        room.enter("stranger")
        room.start("ada", "bo")
        room.move("ada", room.last("ada", "frame")["legal"][choice])
        room.exit("bo")
        room.enter("bo")
        return room.inbox["bo"], room.inbox["stranger"], room.inbox["ada"]

    first, second = received(0), received(1)
    assert first[:2] == second[:2]
    assert first[2] != second[2]


def test_nothing_that_a_spectator_receives_depends_on_the_deal():
    def received(seed):
        room = Room(Duel, rules="clash")
        room.entropy = lambda size: bytes([seed if size == 32 else 0]) * size  # one ID, two deals
        room.restart()
        room.enter("stranger")
        room.start("ada", "bo").move("ada")
        return room.inbox["stranger"], room.last("ada", "frame")["secret"]

    (public, hand), (other_public, other_hand) = received(1), received(2)
    assert public == other_public
    assert hand != other_hand


@pytest.mark.parametrize("then", ["resign", "stand", "exit"])
def test_a_seat_that_timed_out_can_go_without_harm_to_the_rest(then):
    room = Room(Pile).start("ada", "bo", "cy")
    room.wait(30 * 60_000 + 1)
    assert [seat["playing"] for seat in room.last("bo", "room")["seats"]] == [False, True, True]
    room.exit("ada") if then == "exit" else room.send("ada", then)
    room.wait(61_000)
    assert (room.faults, room.last("bo", "result")) == ([], None)


def test_a_seat_that_the_rules_put_out_between_frames_is_a_spectator_at_once():
    class Harsh(Arena):
        def apply(self, seat, action):
            self.leave(seat) if action == "n" else super().apply(seat, action)

    room = Room(Harsh).start("ada", "bo", "cy")
    assert room.send("ada", "act", action="n", seq=1) is None
    assert room.send("ada", "act", action="s", seq=2) == "not_seated"
    assert room.send("ada", "resign") == "illegal_action"
    assert (room.faults, room.last("bo", "result")) == ([], None)


@pytest.mark.parametrize("plays_on", [False, True])
def test_rules_may_play_on_with_fewer_than_they_need_to_start(plays_on):
    class ForThree(Pile):
        players = range(3, 5)

        def can_go_on(self):
            return len(self.seats) > 1 if plays_on else super().can_go_on()

    room = Room(ForThree).start("ada", "bo", "cy")
    room.send("ada", "resign")
    assert (room.last("cy", "result") is None) == plays_on
