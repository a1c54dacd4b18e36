"""A challenge starts only once everybody has accepted it, and until then costs nobody anything."""

import pytest
from hypothesis import given, settings

from games.core.room.commands import AcceptChallenge, CloseRoom, EndChallenge, UnseatUser
from games.core.room.records import ChallengeEnded
from games.core.room.state import AFTER_ACCEPTING_MS, COUNTDOWN_MS
from lobby.rooms.policies import CHALLENGE_MS, FIRST_INPUT_MS, FIRST_MOVE_MS, for_challenge
from tests.games.core.room.test_any_commands import perform, steps
from tests.games.tables import Arena, Reversi, Room, Snake


def challenge(rules=Reversi, names=("ada", "bo"), rated=True, **options):
    """Ada sends it, and everybody opens the room."""
    room = Room(rules, **options).under(for_challenge(rated=rated), *names)
    for name in {"ada": None, **dict.fromkeys(names)}:
        room.enter(name)
    if "ada" in names:
        room.send("ada", "ready")
    return room


@pytest.mark.parametrize("rules", [Reversi, Arena, Snake])
def test_opening_the_room_is_not_accepting_but_ready_is(rules):
    room = challenge(rules)
    room.wait(CHALLENGE_MS // 2)
    waiting = room.last("bo", "room")
    assert (waiting["phase"], waiting["challenger"], waiting["rated"]) == ("waiting", "ada", True)
    room.send("bo", "ready")
    room.wait(COUNTDOWN_MS)
    playing = room.last("bo", "room")
    assert (playing["phase"], playing["challenger"]) == ("playing", None)


def test_the_challenger_cannot_force_a_start_and_nobody_else_can_sit():
    room = challenge(Arena, ["ada", "bo", "cy"])
    room.send("bo", "ready")
    for request in ("start", "add_bot", "lock"):
        assert room.send("ada", request) == "not_owner"
    room.enter("di")
    assert room.send("di", "sit") == "room_full"
    assert room.send("di", "stand") == "not_seated"
    assert not room.store.opened
    assert not room.store.closed


@pytest.mark.parametrize(
    ("end", "outcome", "sentence"),
    [
        (lambda room: room.send("bo", "stand"), "declined", "bo declined the challenge."),
        (lambda room: room.handle(EndChallenge(2)), "declined", "bo declined the challenge."),
        (lambda room: room.send("ada", "stand"), "withdrawn", "The challenge was withdrawn."),
        (lambda room: room.handle(CloseRoom(True)), "withdrawn", "The challenge was withdrawn."),
        (lambda room: room.wait(CHALLENGE_MS), "expired", "The challenge expired."),
        (lambda room: room.handle(EndChallenge()), "called_off", "The challenge was called off."),
        (lambda room: room.handle(UnseatUser(2)), "called_off", "The challenge was called off."),
    ],
)
def test_everybody_is_told_how_a_challenge_ended(end, outcome, sentence):
    room = challenge()
    end(room)
    assert room.store.challenge == ChallengeEnded(outcome, 2 if outcome == "declined" else None)
    assert [room.last(name, "error")["message"] for name in ("ada", "bo")] == [sentence] * 2
    assert room.store.closed
    assert not room.store.opened


def test_an_acceptance_survives_a_restart_and_waits_for_the_challenger():
    room = challenge()
    room.exit("ada")
    room.handle(AcceptChallenge(2))
    room.restart()
    room.enter("bo")
    room.wait(CHALLENGE_MS - 1)
    assert room.last("bo", "room")["phase"] == "waiting"
    room.enter("ada")
    assert room.last("bo", "room")["phase"] == "playing"


def test_accepting_at_the_last_moment_leaves_time_to_come_but_only_once():
    room = challenge()
    room.exit("ada")
    room.wait(CHALLENGE_MS - 1)
    room.send("bo", "ready")
    room.wait(AFTER_ACCEPTING_MS - 1)
    room.send("bo", "ready")
    assert not room.store.closed
    room.wait(1)
    assert room.store.challenge.outcome == "expired"


def test_a_late_answer_neither_ends_the_match_nor_asks_for_a_rematch():
    room = challenge()
    room.send("bo", "ready")
    room.handle(EndChallenge(1))
    assert room.last("bo", "room")["phase"] == "playing"
    room.send("ada", "resign")
    room.handle(AcceptChallenge(2))
    room.send("ada", "ready")
    assert room.last("bo", "room")["phase"] == "finished"


def test_a_maker_who_does_not_play_watches_and_may_withdraw():
    room = challenge(names=["bo", "cy"])
    room.send("bo", "ready")
    assert room.send("ada", "ready") == "not_seated"
    room.handle(EndChallenge(room.player("ada").user))
    assert room.store.challenge.outcome == "withdrawn"


@pytest.mark.parametrize(
    ("rules", "options", "wait"),
    [
        (Reversi, {"clock": "1+0"}, FIRST_MOVE_MS),
        (Arena, {"seconds": 30}, COUNTDOWN_MS + FIRST_INPUT_MS),
    ],
)
def test_a_challenger_who_walked_away_loses_nothing(rules, options, wait):
    room = challenge(rules, **options)
    room.send("bo", "ready")
    room.wait(wait - 5000)
    room.send("bo", "act", action="e", seq=1, turn=0)
    room.wait(5000)
    result = room.last("bo", "result")
    assert (result["reason"], result["standings"], result["rated"]) == ("aborted", [], False)


def test_a_real_time_match_in_which_all_have_moved_is_played_out():
    room = challenge(Arena, seconds=30)
    room.send("bo", "ready")
    room.wait(COUNTDOWN_MS)
    for name in ("ada", "bo"):
        room.send(name, "act", action="e", seq=1)
    room.wait(30_000)
    assert (room.ranks("bo")[0], room.store.rated) == ("finished", [True])


@pytest.mark.parametrize("rules", [Reversi, Snake])
@settings(max_examples=20)
@given(steps=steps)
def test_whatever_the_others_do_nobody_plays_who_has_not_accepted(rules, steps):
    room = challenge(rules)
    for verb, name, number in steps:
        if not room.store.closed and (verb, name) != ("ready", "bo"):
            perform(room, verb, name, number)
    room.wait(CHALLENGE_MS)
    assert room.store.challenge
    assert not room.store.opened
