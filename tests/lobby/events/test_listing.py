"""Events in the hall, on profiles and on matches' pages, and who may learn of them there."""

import re
from datetime import timedelta

import pytest
from django.utils import timezone

from lobby.events import controls, listing, members
from lobby.models import Event, Match
from tests.lobby.admin.test_admin import queries
from tests.lobby.events.stored import account, end, new_event, play_round, start_round

pytestmark = pytest.mark.django_db


def in_hall(client):
    context = client.get("/").context
    return [[event.title for event in context[name]] for name in ("own_events", "listed_events")]


def places(client, name, **query):
    page = client.get(f"/players/{name}/", query).text
    section = re.search('<section id="events".*?</section>', page, re.DOTALL)
    return re.findall(r'class="outcome".*?>\s*(.*?)\s*<', section[0]) if section else []


def test_the_hall_shows_recent_listed_events_and_one_s_own_however_idle(client):
    idle = [new_event("Ada", title="Idle", listed=True), new_event(title="Forgotten")]
    new_event("Ada", title="Secret", host="Other")
    start_round(new_event("Bo", "Cy", title="<i>Open</i>", host="Other", listed=True))
    controls.finish(new_event("Ada", title="Over", listed=True))
    for days, event in enumerate(idle, 8):
        long_ago = timezone.now() - timedelta(days=days)
        Event.objects.filter(pk=event.pk).update(changed_at=long_ago)
    assert in_hall(client) == [[], ["<i>Open</i>"]]
    page = client.get("/").text
    for shown in ('href="/events/new/"', "&lt;i&gt;Open", "Round 1 is on", "2 players"):
        assert shown in page
    client.force_login(account("Ada"))
    assert in_hall(client) == [["Secret"], ["<i>Open</i>"]]
    client.force_login(account("Bo"))
    assert in_hall(client) == [["<i>Open</i>"], []]
    client.force_login(account("Host"))
    assert in_hall(client) == [["Idle", "Forgotten"], ["<i>Open</i>"]]
    assert f"/events/{idle[1].code}/host/" in client.get("/").text


def test_many_events_take_no_more_queries_and_are_cut_short(client, monkeypatch):
    monkeypatch.setattr(listing, "IN_HALL", 2)
    monkeypatch.setattr(listing, "EVENTS_A_PAGE", 3)
    play_round(new_event("Ada", "Bo", title="0", listed=True))
    few = [queries(client, page) for page in ("/", "/players/Ada/")]
    for title in "123":
        play_round(new_event("Ada", "Bo", title=title, listed=True))
    assert [queries(client, page) for page in ("/", "/players/Ada/")] == few
    assert in_hall(client) == [[], ["3", "2"]]
    assert [len(places(client, "Ada", events=page)) for page in (1, 2, "x", 99)] == [3, 1, 3, 1]


def test_a_profile_s_place_follows_results_corrections_and_removals(client):
    event = new_event(*"ABCD", listed=True)
    pairings = start_round(event)
    assert (places(client, "A"), places(client, "Host")) == (["Joined"], ["Host"])
    end(pairings[0])
    assert sorted(places(client, name)[0] for name in "ABCD") == [
        "1 of 4",
        "2 of 4",
        *["3 of 4"] * 2,
    ]
    end(pairings[1])
    assert (places(client, "A"), places(client, "D")) == (["1 of 4"], ["3 of 4"])
    controls.finish(event)
    for pairing in pairings:
        controls.correct_result(event, 1, pairing.number, [1, 1])
    assert places(client, "D") == ["1 of 4"]
    members.remove(event, "A")
    assert (places(client, "A"), places(client, "D")) == ([], ["1 of 3"])


@pytest.mark.parametrize("viewer", [None, "Outsider", "Removed"])
@pytest.mark.parametrize("once_listed", [False, True])
def test_nothing_tells_an_outsider_of_an_unlisted_event(client, viewer, once_listed):
    event = new_event("Ada", "Bo", "Removed", title="Surprise", rated=True, listed=once_listed)
    members.remove(event, "Removed")
    (match,) = play_round(event)
    (live,) = start_round(event, repeat=True)
    controls.change_settings(event, controls.Settings(listed=False))
    assert Match.objects.get().private
    if viewer:
        client.force_login(account(viewer))
    people = [f"/players/{name}/" for name in ("Ada", "Host", "Removed")]
    lists = ["/", "/api/rooms", "/api/players/Ada", "/leaderboard/reversi/", *people]
    of_match = [match.get_absolute_url(), f"/api/matches/{match.id}"]
    for address in lists + of_match:
        answer = client.get(address)
        assert answer.status_code == 200
        for secret in (event.code, event.title, live.room.code, match.room.code):
            assert secret not in answer.text, address
        assert (match.id in answer.text) <= (address in of_match)
    # The rating counts, and its curve names no match.
    (record,) = client.get("/players/Ada/").context["records"]
    assert record.plot.ratings == [1500, record.stats.rating]
    assert record.stats.rating > 1500


@pytest.mark.parametrize(("viewer", "listed"), [("Ada", False), ("Host", False), (None, True)])
def test_a_match_and_a_profile_lead_to_an_event_that_the_viewer_knows(client, viewer, listed):
    event = new_event("Ada", "Bo", listed=listed)
    (match,) = play_round(event)
    if viewer:
        client.force_login(account(viewer))
    results = f'href="/events/{event.code}/results/'
    assert f'{results}#round-1"' in client.get(match.get_absolute_url()).text
    assert results in client.get(f"/players/{viewer or 'Ada'}/").text


def test_an_event_whose_host_was_deleted_stays_in_the_hall(client):
    new_event("Ada", title="Orphan", listed=True)
    Event.objects.update(host=None)
    assert in_hall(client) == [[], ["Orphan"]]
    client.force_login(account("Ada"))
    assert in_hall(client) == [["Orphan"], []]
