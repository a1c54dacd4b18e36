"""The form that makes an event, and the ways into one, without a browser."""

import re

import pytest
from django.contrib.auth.models import Group
from django.test import Client

from lobby.events import members
from lobby.events.creating import EventRequest, create_event
from lobby.models import Event, Room, User
from lobby.rooms.creating import create_room
from tests.lobby.events.stored import new_event, start_round
from tests.lobby.people import log_in, users
from tests.lobby.views.test_starting import send_form

pytestmark = pytest.mark.django_db

SWISS = {"title": "Friday", "format": "swiss", "game": "reversi"}


@pytest.fixture
def host():
    client = Client()
    client.user = User.objects.create_user("hedy")
    client.force_login(client.user)
    return client


@pytest.fixture
def event(host):
    return create_event(host.user, EventRequest(**SWISS))


def joined(event):
    return list(event.members.values_list("user__username", flat=True))


def selected(page, field):
    select = re.search(rf'<select id="{field}".*?</select>', page.text, re.S)[0]
    return re.search(r'value="([^"]*)" selected', select)[1]


def test_the_form_makes_an_event_and_leads_to_the_hosts_page(host):
    group = Group.objects.create(name="Class 7b")
    fields = {"option-clock": "3+2", "rounds": " 4 ", "rated": "on", "group": "class 7B"}
    answer = host.post("/events/new/", {**SWISS, **fields, "plays": "on", "listed": "on"})
    event = Event.objects.get()
    assert answer.url == f"/events/{event.code}/host/"
    assert (event.options, event.planned_rounds, event.group) == ({"clock": "3+2"}, 4, group)
    assert (event.rated, event.listed, joined(event)) == (True, True, ["hedy"])


@pytest.mark.parametrize(
    ("chosen", "kept"),
    [
        ("party", (3, False, False)),
        ("swiss", (3, False, True)),
        ("round_robin", (None, True, True)),
    ],
)
def test_fields_that_do_not_fit_the_format_are_ignored(host, chosen, kept):
    host.post(
        "/events/new/", SWISS | {"format": chosen, "rounds": 3, "double": "on", "rated": "on"}
    )
    assert Event.objects.values_list("planned_rounds", "double", "rated").get() == kept
    assert joined(Event.objects.get()) == []


def test_the_form_preselects_the_queues_options_with_the_most_seats(host):
    page = host.get("/events/new/")
    assert selected(page, "duel-event-rules") == "clash"
    assert selected(page, "duel-event-wins") == "2"
    assert selected(page, "snake-event-food") == "points"
    assert selected(page, "arena-event-seats") == "8"


@pytest.mark.parametrize(
    ("wrong", "reason"),
    [
        ({"group": "Owls"}, "Owls"),
        ({"rounds": "0"}, "greater than or equal to 1"),
        ({"rounds": "five"}, "Enter a whole number"),
        ({"format": "cup"}, "cup is not one of"),
    ],
)
def test_a_refused_form_says_why_and_keeps_what_was_typed(host, wrong, reason):
    page = host.post("/events/new/", SWISS | {"option-clock": "1+0", "plays": "on"} | wrong)
    assert reason in re.search(r'class="errorlist.*?</ul>', page.text)[0]
    assert 'value="Friday"' in page.text
    assert selected(page, "reversi-event-clock") == "1+0"
    assert re.search(r'name="plays"[^>]* checked', page.text)
    assert not Event.objects.exists()


def test_only_staff_are_shown_groups_that_they_are_not_in(host):
    host.user.groups.add(Group.objects.create(name="Owls"))
    Group.objects.create(name="Larks")
    assert [group.name for group in host.get("/events/new/").context["groups"]] == ["Owls"]
    User.objects.update(is_staff=True)
    assert len(host.get("/events/new/").context["groups"]) == 2


def test_a_nickname_is_all_that_it_takes_to_join(client, event):
    url = event.get_absolute_url()
    assert "Friday" in client.get(url.lower(), follow=True).text
    assert client.post(url, {"nickname": "Émile"}).url == url
    assert joined(event) == ["Émile"]
    assert client.get(url).context["has_joined"]


def test_opening_the_page_joins_nobody(client, event):
    client.force_login(*users("ada"))
    assert "Join as" in client.get(event.get_absolute_url()).text
    assert joined(event) == []


def test_a_guest_who_is_turned_away_leaves_no_account(client, event, monkeypatch):
    url = event.get_absolute_url()
    assert "taken" in client.post(url, {"nickname": "HEDY"}).text
    monkeypatch.setattr(members, "MAX_MEMBERS", 0)
    assert "This event is full" in client.post(url, {"nickname": "bo"}).text
    Event.objects.update(locked=True)
    page = client.post(url, {"nickname": "bo"})
    assert "has locked this event" in page.text
    assert 'value="bo"' in page.text
    assert User.objects.count() == 1


def test_a_removed_guest_cannot_come_back_under_another_name(client, event):
    url = event.get_absolute_url()
    client.get(url)
    client.post(url, {"nickname": "bo"})
    members.remove(event, "bo")
    client.post("/accounts/logout/", {"for_good": ""})
    assert "removed you" in client.post(url, {"nickname": "cy"}).text


@pytest.mark.parametrize("why", ["group", "no guests"])
def test_whoever_must_log_in_joins_by_doing_so(client, event, settings, why):
    (ada,) = users("ada")
    if why == "group":
        Event.objects.update(for_group=True, group=ada.groups.create(name="Owls"))
    else:
        settings.PLAYHALL_SIGNUP = "closed"
    url = event.get_absolute_url()
    assert "Nickname" not in client.get(url).text
    login_page = client.post(url, {"nickname": "bo"}, follow=True)
    assert "Nickname" not in login_page.text
    resumed = client.get(log_in(client, "ada", next=login_page.context["next"]).url)
    assert send_form(client, resumed).url == url
    assert joined(event) == ["ada"]


def test_somebody_outside_the_group_is_told_so_at_once(client, event):
    Event.objects.update(for_group=True, group=Group.objects.create(name="Owls"))
    client.force_login(*users("ada"))
    page = client.get(event.get_absolute_url())
    assert "you are not in it" in page.text
    assert "Join as" not in page.text


def test_only_hosts_get_the_hosts_page(client, host, event):
    url = f"/events/{event.code}/host/"
    assert client.get(url).url == event.get_absolute_url()
    client.force_login(*users("ada"))
    assert client.get(url).url == event.get_absolute_url()
    members.set_cohost(event, "ada", on=True)
    assert client.get(url).status_code == host.get(url).status_code == 200


def test_resigning_promises_a_rematch_only_outside_an_event(client):
    start_round(new_event("ada", "bo"))
    ada = User.objects.get(username="ada")
    client.force_login(ada)
    promise = "keep your seat for a rematch"
    assert promise not in client.get(Room.objects.get().get_absolute_url()).text
    assert (
        promise in client.get(create_room(ada, "reversi", {}, private=True).get_absolute_url()).text
    )
