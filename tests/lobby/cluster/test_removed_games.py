"""The rooms and matches of a game that is taken off the list."""

from datetime import timedelta

import pytest
from asgiref.sync import sync_to_async
from django.db.models import F

from games.core.match.journal import Player
from games.core.protocol import RefusedError
from games.core.room.commands import AbortMatch, CloseRoom
from lobby.cluster import housekeeping
from lobby.matchmaking import tickets
from lobby.models import Match, Room, Seat, User
from lobby.rooms import limits, policies
from lobby.rooms.creating import create_room, seat_in_advance
from lobby.worker import leases
from tests.lobby.people import users
from tests.lobby.worker.rig import claim


@pytest.fixture
async def room(rig, settings):
    """In the middle of a match, with its worker stopped and its game gone."""
    room, _ = await rig.start_match("reversi")
    await rig.stop_worker(rig.workers[0])
    settings.PLAYHALL_GAMES = ["duel"]
    return await sync_to_async(Room.objects.get)(pk=room.pk)


def sweep_after(hours):
    Room.objects.update(game_missing_since=F("game_missing_since") - timedelta(hours=hours))
    housekeeping.sweep()
    return Room.objects.open().count()


def test_a_live_match_is_kept_for_a_day_and_then_recorded_as_aborted(room, client, caplog):
    Room.objects.update(created_at=F("created_at") - timedelta(days=9))
    assert [sweep_after(0), sweep_after(23)] == [1, 1]
    assert caplog.text.count("PLAYHALL_GAMES lacks reversi") == 1
    assert "not available" in client.get(f"/rooms/{room.code}/watch/").text
    assert sweep_after(2) == 0
    match = Match.objects.get()
    assert (match.reason, Seat.objects.count()) == ("aborted", 0)
    assert {result.user for result in match.results.all()} == set(User.objects.all())

    client.force_login(User.objects.create_superuser("root"))
    name = room.owner.username
    for path in (
        *(f"{api}/matches/{match.id}/" for api in ("", "/api")),
        *(f"{api}/players/{name}/" for api in ("", "/api")),
        f"/api/matches/{match.id}/replay",
        "/admin/lobby/match/?game=reversi",
        f"/admin/lobby/match/{match.id}/change/",
    ):
        assert match.id in client.get(path).text, path
    assert room.code in client.get(f"/admin/lobby/room/{room.pk}/change/").text


def test_a_room_that_another_worker_holds_is_left_alone_and_its_day_begins_anew(room, settings):
    sweep_after(0)
    settings.PLAYHALL_GAMES = ["reversi"]
    leases.renew("newer")
    assert claim("newer", room.code)
    settings.PLAYHALL_GAMES = ["duel"]
    assert [sweep_after(0), sweep_after(12)] == [1, 1]
    leases.release("newer")
    assert sweep_after(13) == 1
    leases.renew("newer")
    Room.objects.update(worker="newer")
    assert sweep_after(99) == 1


@pytest.mark.parametrize("kind", ["close", "abort"])
def test_an_administrator_need_not_wait(room, kind):
    room.send(AbortMatch("an-earlier-one"))
    assert sweep_after(0) == 1
    room.send(CloseRoom() if kind == "close" else AbortMatch(Match.objects.get().id))
    assert sweep_after(0) == 0
    assert Match.objects.get().reason == "aborted"


def test_its_rooms_count_against_nobody(db, settings):
    settings.PLAYHALL_MAX_ROOMS_PER_USER = 1
    [ada] = users("ada")
    create_room(ada, "reversi", {}, private=False)
    policy = policies.for_queue_match("guest")
    seat_in_advance(
        create_room(None, "reversi", {}, private=False, policy=policy), [Player("ada", ada.pk)]
    )
    Room.objects.update(started=True, phase="playing")
    with pytest.raises(RefusedError):
        tickets.check_may_queue(ada)
    settings.PLAYHALL_GAMES = ["duel"]
    tickets.check_may_queue(ada)
    limits.check_new_room(ada, "")
