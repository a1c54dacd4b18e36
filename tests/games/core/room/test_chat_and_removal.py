"""Chat, removal, administrators' commands, and the wait for those whom the queue has matched."""

import pytest

from games.core.room.commands import AbortMatch, CloseRoom, RemoveUser, UnseatUser
from tests.games.tables import Arena, Duel, Reversi, Room, Snake


def heard(room, socket):
    return [(said["name"], said["text"]) for said in room.all(socket, "chat")]


def test_spectators_words_reach_the_players_only_between_matches():
    room = Room(Duel).start("ada", "bo")
    for name in ("cy", "stranger"):
        room.enter(name)
    room.send("cy", "chat", text="play the nine")
    room.send("ada", "chat", text="good luck")
    room.send("bo", "resign")
    room.send("cy", "chat", text="well played")
    assert heard(room, "bo") == [("ada", "good luck"), ("cy", "well played")]
    assert heard(room, "stranger") == heard(room, "bo")
    assert heard(room, "cy") == [("cy", "play the nine"), *heard(room, "bo")]
    assert room.send("stranger", "chat", text="hello") == "login_required"


@pytest.mark.parametrize("text", ["<b>&amp;</b>", "שלום", "👩‍👩‍👧", "=1+1", "x" * 300])
def test_chat_stays_as_it_was_typed(text):
    room = Room(Duel).sit("ada")
    room.send("ada", "chat", text=f" {text}\n")
    assert heard(room, "ada") == [("ada", text)]


@pytest.mark.parametrize(
    ("text", "why"),
    [
        (" ", "empty"),
        ("x" * 301, "300"),
        ("a\0", "U+0000"),
        ("\u200b\u3164", "empty"),
        ("a" + "\u0301" * 20, "marks"),
    ],
)
def test_chat_that_cannot_be_shown_is_refused_with_the_reason(text, why):
    room = Room(Duel).sit("ada")
    assert room.send("ada", "chat", text=text) == "bad_message"
    assert why in room.last("ada", "error")["message"]


def test_chat_is_limited_for_each_person_even_across_sockets():
    room = Room(Duel).sit("ada", "bo")
    assert [room.send("ada", "chat", text="hi") for _ in range(5)] == [None] * 5
    room.enter("ada", "again")
    assert room.send("again", "chat", text="hi") == "rate_limited"
    assert room.send("bo", "chat", text="hi") is None
    room.wait(10_000)
    assert room.send("again", "chat", text="hi") is None


@pytest.mark.parametrize("seated", [True, False])
def test_the_owner_removes_somebody_for_good(seated):
    room = Room(Arena).sit("ada")
    room.sit("bo") if seated else room.enter("bo")
    assert room.send("bo", "remove", name="ada") == "not_owner"
    assert room.send("ada", "remove", name="ada") == "illegal_action"
    assert room.send("ada", "remove", name=" BO") is None
    assert room.last("bo", "error")["code"] == "removed"
    room.enter("bo", "again")
    assert room.closed_with == {"bo": 4003, "again": 4003}
    assert room.names("ada") == ["ada"]


@pytest.mark.parametrize(("rules", "refusal"), [(Reversi, "illegal_action"), (Snake, None)])
def test_removing_the_opponent_is_no_way_to_win(rules, refusal):
    assert Room(rules).start("ada", "bo").send("ada", "remove", name="bo") == refusal


def test_an_administrator_removes_a_player_who_then_loses():
    room = Room(Reversi).start("ada", "bo")
    room.handle(RemoveUser(user=room.player("ada").user))
    assert room.ranks("bo") == ("resigned", {"bo": 1, "ada": 2})
    assert room.closed_with == {"ada": 4003}


def test_a_withdrawn_player_loses_the_seat_but_may_come_back():
    room = Room(Reversi).sit("ada", "bo")
    room.handle(UnseatUser(user=room.player("bo").user))
    assert room.names("ada") == ["ada"]
    assert room.send("bo", "sit") is None


def test_a_command_to_abort_spares_a_later_match():
    room = Room(Reversi).start("ada", "bo")
    room.handle(AbortMatch(match="an earlier one"))
    assert room.last("ada", "result") is None
    room.handle(AbortMatch(match=room.last("ada", "room")["match"]))
    assert room.ranks("ada") == ("aborted", {})
    assert not room.store.closed


def test_closing_a_room_aborts_its_match_first():
    room = Room(Arena).start("ada", "bo")
    room.handle(CloseRoom())
    assert [message["type"] for message in room.inbox["ada"][-2:]] == ["result", "error"]
    assert room.closed_with == {"ada": 4004, "bo": 4004}


def test_a_renamed_player_ends_the_match_under_the_new_name():
    room = Room(Reversi).start("ada", "bo")
    room.exit("ada")
    room._users["ada lovelace"] = room.player("ada").user
    room.enter("ada lovelace")
    room.send("bo", "resign")
    assert room.last("bo", "room")["owner"] == "ada lovelace"
    assert room.ranks("bo") == ("resigned", {"ada lovelace": 1, "bo": 2})


def test_the_site_limits_rooms_with_bots_and_a_room_its_own():
    room = Room(Snake).sit("ada")
    room.space_for_bots = False
    assert room.send("ada", "add_bot") == "too_many_bots"
    room.space_for_bots = True
    assert [room.send("ada", "add_bot") for _ in range(8)] == [None] * 7 + ["too_many_bots"]


def test_reserved_seats_start_the_match_on_arrival_and_keep_others_out():
    room = Room(Arena).reserve("ada", "bo")
    for name in ("bo", "cy"):
        room.enter(name)
    assert room.send("cy", "sit") == "room_full"
    room.wait(19_000)
    room.enter("ada")
    room.wait(3000)
    assert room.last("ada", "room")["phase"] == "playing"
    assert room.names("ada") == ["ada", "bo"]
    assert not room.store.closed


@pytest.mark.parametrize("absence", ["never comes", "stands", "stands in the countdown"])
def test_when_somebody_is_missing_the_others_go_back_to_the_queue(absence):
    room = Room(Arena).reserve("ada", "bo", "cy")
    room.enter("ada")
    if absence == "never comes":
        room.wait(19_999)
        assert not room.store.closed
        room.wait(1)
    else:
        if absence == "stands in the countdown":
            room.enter("bo")
        room.enter("cy")
        room.send("cy", "stand")
    expected = ["ada"] if absence == "never comes" else ["ada", "bo"]
    assert [player.name for player in room.store.closed.blameless] == expected
    assert room.last("ada", "error")["code"] == "called_off"
    assert room.store.opened == {}


def test_the_queues_room_closes_once_everybody_has_left_it():
    room = Room(Reversi).reserve("ada", "bo")
    for name in ("ada", "bo"):
        room.enter(name)
    room.handle(UnseatUser(user=room.player("ada").user, unless_playing=True))
    assert room.names("bo") == ["ada", "bo"]
    room.send("ada", "resign")
    room.handle(UnseatUser(user=room.player("ada").user, unless_playing=True))
    assert (room.names("bo"), room.store.closed) == (["bo"], None)
    room.send("bo", "stand")
    assert room.store.closed


def test_a_request_that_changes_nothing_is_answered_to_its_sender_alone():
    room = Room(Reversi).start("ada", "bo")
    before = {name: len(room.inbox[name]) for name in ("ada", "bo")}
    for kind in ("sit", "ready"):
        room.send("ada", kind)
    assert [len(room.inbox[name]) - before[name] for name in before] == [2, 0]
