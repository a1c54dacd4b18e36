"""Events in the admin site."""

import pytest
from django.contrib.auth.models import Group

from games.core.room.commands import CloseRoom, EndMatch, SetControls
from lobby.events import controls, members
from lobby.events.summary import EventRecord
from lobby.models import Event, Match, Member, Pairing, Room
from tests.lobby.admin.forms import Page
from tests.lobby.admin.test_admin import delete_all, list_url, listed, queries, staff, url
from tests.lobby.events.stored import account, new_event, play_round, start_round

pytestmark = pytest.mark.django_db


@pytest.fixture
def event():
    """Its first round has ended, and its second is on."""
    event = new_event("Ada", "Bo", "Cy", "Дима", title="Вечер <b>(1)", listed=True)
    play_round(event)
    start_round(event)
    return event


def act(client, event, action, **more):
    fields = {"action": action, "_selected_action": event.pk, **more}
    return client.post(list_url(Event), fields, follow=True)


def sent_to(rooms):
    return [[type(each.command) for each in room.commands.order_by("pk")] for room in rooms]


def test_search_and_filters_find_events(admin_client, event):
    other = new_event("Ed", "Flo", host="Other", format="party", game="duel", rounds=1)
    play_round(other)
    link = f"https://play.example.org/events/{event.code}/results/"
    for typed in (event.code.lower(), link, "вечер", "<b>(", "host", "ДИМ"):
        assert listed(admin_client, Event, q=typed) == [event]
    assert listed(admin_client, Event, state="live") == [event]
    for query in ({"state": "over"}, {"format__exact": "party"}, {"listed__exact": 0}):
        assert listed(admin_client, Event, **query) == [other]
    assert listed(admin_client, Event, game="duel") == [other]


def test_its_page_shows_members_and_rooms_in_a_fixed_number_of_queries(admin_client, event):
    page = admin_client.get(url(event)).text
    for shown in (account("Дима"), *Room.objects.all(), *Match.objects.all()):
        assert f'href="{url(shown)}"' in page
    assert f'href="/events/{event.code}/results/"' in page
    assert "<b>(1)" not in page + admin_client.get(list_url(Event)).text
    few = [queries(admin_client, each) for each in (url(event), list_url(Event), "/admin/")]
    larger = new_event(*"ABCDEFG")
    start_round(larger)
    assert [
        queries(admin_client, each) for each in (url(larger), list_url(Event), "/admin/")
    ] == few


def test_saving_changes_only_what_was_edited_and_tells_the_rooms(admin_client, event):
    fields = Page(admin_client.get(url(event))).fields("_save")
    controls.change_settings(event, controls.Settings(title="Renamed", locked=True))
    controls.pause(event, "Pizza")
    version = event.version
    del fields["chat"], fields["listed"]
    assert admin_client.post(url(event), fields | {"wait_seconds": 5}).status_code == 302
    event.refresh_from_db()
    assert (event.title, event.locked, event.paused) == ("Renamed", True, True)
    assert (event.chat, event.wait_seconds, event.version) == (False, 5, version + 1)
    sent = [row.command.controls for room in event.rooms() for row in room.commands.all()]
    assert sent == [event.controls] * 2
    assert not Match.objects.filter(private=False).exists()


@pytest.mark.parametrize("edit", [{"wait_seconds": 0}, {"title": " "}, {"title": "x" * 81}])
def test_a_bad_edit_is_refused_beside_its_field(admin_client, event, edit):
    fields = Page(admin_client.get(url(event))).fields("_save")
    answer = admin_client.post(url(event), fields | edit)
    assert answer.context["adminform"].form.errors.keys() == edit.keys()
    assert Event.objects.get().version == event.version


def test_unlisting_hides_the_event_and_its_matches(admin_client, event):
    assert "Unlisted" in act(admin_client, event, "unlist").text
    assert not Event.objects.get().listed
    assert {*Match.objects.values_list("private"), *Room.objects.values_list("private")} == {
        (True,)
    }
    assert "nothing was changed" in act(admin_client, event, "unlist").text


def test_finishing_asks_first_and_then_ends_the_matches(admin_client, event):
    assert "cannot be reopened" in act(admin_client, event, "finish").text
    assert Event.objects.get().state() == "playing"
    act(admin_client, event, "finish", answered="yes")
    assert Event.objects.get().state() == "finished"
    assert sent_to(event.rooms()) == [[EndMatch, SetControls]] * 2


@pytest.mark.parametrize("from_list", [False, True])
def test_deleting_an_event_closes_its_rooms_and_keeps_its_matches(client, event, from_list):
    staff(client, "view_event", "delete_event")
    if from_list:
        assert "rooms are closed" in delete_all(client, Event).text
        delete_all(client, Event, post="yes")
    else:
        client.post(url(event, "delete"), {"post": "yes"})
    assert [model.objects.count() for model in (Event, Member, Pairing, Match)] == [0, 0, 0, 2]
    assert sent_to(Room.objects.open()) == [[CloseRoom]] * 2


def test_looking_at_events_allows_no_change(client, event):
    staff(client, "view_event")
    assert "Open events: 1" in client.get("/admin/").text
    assert "Дима" in client.get(url(event)).text
    assert [act(client, event, each).status_code for each in ("unlist", "finish")] == [403, 403]
    assert client.post(url(event), {"title": "Mine"}).status_code == 403
    assert client.post(url(event, "delete"), {"post": "yes"}).status_code == 403


def test_what_an_event_refers_to_can_still_be_deleted(client, event):
    group = Group.objects.create(name="7b")
    Event.objects.update(for_group=True, group=group)
    members.set_cohost(event, "Bo", on=True)
    points = [each.points for each in EventRecord(event).summary().standings]
    room, match = Room.objects.exclude(closed_at=None).first(), Match.objects.last()
    staff(client, "view_event", *(f"delete_{m}" for m in ("user", "group", "room", "match")))
    pages = [url(each, "delete") for each in (account("Host"), account("Bo"), room, match)]
    for page in [*pages, f"/admin/auth/group/{group.pk}/delete/"]:
        assert client.post(page, {"post": "yes"}).status_code == 302, page
    event.refresh_from_db()
    assert (event.host, event.group, Match.objects.count()) == (None, None, 1)
    assert [each.points for each in EventRecord(event).summary().standings] == points
    assert "its group was deleted" in client.get(url(event)).text
    assert client.get(f"/events/{event.code}/results/").status_code == 200
