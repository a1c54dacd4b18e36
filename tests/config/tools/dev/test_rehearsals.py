"""What becomes of a rehearsal's match when the server starts under edited rules."""

import pytest
from django.utils import timezone

from config.tools.dev import rehearsals
from games import Offer, registry
from games.builtin.reversi.rules import Reversi
from games.builtin.snake.rules import Snake
from games.core.match.journal import (
    Acted,
    ActedOptionally,
    DeadlinePassed,
    Player,
    Started,
    write_page,
)
from games.core.protocol import RefusedError
from lobby.models import Match, Replay, Room
from lobby.rooms import creating
from tests.site import ROOT

pytestmark = pytest.mark.django_db


def play(room, *moves, **fields):
    """Stores a match as a worker would have."""
    match = Match.objects.create(
        id="m", room=room, game=room.game, version=1, options=room.options, seed=b"s" * 32, **fields
    )
    players = [Player(seat.name, seat.user_id) for seat in room.seats.all()]
    acts = [
        Acted(0, n % 2, move) if isinstance(move, str) else move for n, move in enumerate(moves)
    ]
    match.journal.create(entries=write_page([Started(0, players, ["red", "blue"]), *acts]))
    Room.objects.update(phase="finished" if match.ended_at else "playing")
    return match


def restart(room):
    rehearsals.replay_under_edited_rules()
    room.refresh_from_db()
    return rehearsals.notes.pop(room.code, None)


def test_a_match_whose_moves_are_still_legal_goes_on():
    room = rehearsals.begin("reversi", {}, 2)
    match = play(room, "d3", "c3")
    assert "same moves" in restart(room)
    assert (room.phase, room.matches.get(ended_at=None)) == ("playing", match)


def test_a_match_that_a_fault_stopped_is_taken_up_again():
    room = rehearsals.begin("reversi", {}, 2)
    match = play(room, "d3", ended_at=timezone.now(), reason="aborted", detail_key="rules_failed")
    Replay.objects.create(match=match, format=1, data=b"")
    match.results.create(seat=0, score=0)
    restart(room)
    assert (room.phase, room.matches.get(ended_at=None)) == ("playing", match)
    assert (Replay.objects.count(), match.results.count()) == (0, 0)


@pytest.mark.parametrize(
    ("name", "value", "reason", "seats"),
    [
        ("legal", lambda self, seat: ["d3"], "move 2, “c3”, is no longer legal", 2),
        ("waiting_on", lambda self: [0], "move 2, “c3”, is no longer legal", 2),
        ("outcome", Reversi.ranked_by_score, "move 1, “d3”, is no longer legal", 2),
        ("version", 2, "version", 2),
        ("choices", {"clock": ["10+5"], "size": [8]}, "options changed", 2),
        ("players", range(3, 5), "players changed", 3),
    ],
)
def test_a_match_that_no_longer_fits_the_rules_begins_afresh(
    monkeypatch, name, value, reason, seats
):
    room = rehearsals.begin("reversi", {}, 2)
    play(room, "d3", "c3")
    monkeypatch.setattr(Reversi, name, value)
    assert reason in restart(room)
    assert (room.phase, room.matches.count()) == ("waiting", 0)
    assert room.options == Reversi.with_defaults({})
    assert [seat.ready for seat in room.seats.all()] == [True] * seats


@pytest.mark.parametrize(
    ("edit", "note"),
    [
        ({}, "same moves"),
        ({"legal": lambda self, seat: [Offer.text("say", 4)]}, "move 1, “say:a: b c”, is no"),
        ({"optional_actions": lambda self, seat: []}, "move 5, “cheer:👏”, is no longer legal"),
        ({"set_deadline": lambda self, milliseconds: None}, "move 3 was a deadline that is no"),
    ],
)
def test_values_optional_actions_and_deadlines_are_held_to_the_edited_rules(
    monkeypatch, settings, edit, note
):
    settings.PLAYHALL_GAMES = [str(ROOT / "examples/quips")]
    room = rehearsals.begin("quips", {}, 3)
    phases = DeadlinePassed(60_000), DeadlinePassed(90_000)
    play(room, "say:a: b c", "say:d", *phases, ActedOptionally(90_000, 2, "cheer:👏"))
    for name, method in edit.items():
        monkeypatch.setattr(registry.installed()["quips"].rules, name, method)
    assert note in restart(room)


def test_a_finished_match_is_kept_and_followed_by_a_new_one():
    room = rehearsals.begin("reversi", {}, 2)
    match = play(room, "d3", ended_at=timezone.now(), reason="resigned")
    assert "was over" in restart(room)
    assert (room.phase, room.matches.get()) == ("waiting", match)


def test_a_ticked_game_begins_afresh_with_everybody_who_began():
    room = rehearsals.begin("snake", {"seconds": 30}, 3)
    play(room)
    room.seats.all().delete()  # as after a fault in a drop-in game
    assert "real-time" in restart(room)
    assert room.options == Snake.with_defaults({"seconds": 30})
    assert [seat.name for seat in room.seats.all()] == ["Player 0", "Player 1", "Player 2"]


def test_other_rooms_are_left_to_the_usual_recovery():
    room = creating.create_room(rehearsals.player(0), "snake", {}, private=False)
    play(room)
    assert (restart(room), room.phase, rehearsals.find(room.code)) == (None, "playing", None)


@pytest.mark.parametrize("players", [1, 5])
def test_the_number_of_players_must_suit_the_options(players):
    with pytest.raises(RefusedError, match="from 2 to 4 players"):
        rehearsals.begin("arena", {"seats": 4}, players)
    assert not Room.objects.exists()


def test_nobody_can_log_in_as_a_player():
    assert not rehearsals.player(0).has_usable_password()
