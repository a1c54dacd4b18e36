"""The admin site's front page."""

from datetime import timedelta

import pytest
from django.utils import timezone

from lobby.admin import overview
from lobby.cluster import heartbeats
from lobby.models import Notice, Room, User, Worker
from tests.lobby.admin.test_admin import listed, play, queries, staff

pytestmark = pytest.mark.django_db

SIGNS = {
    "view_room": "XYZ789",
    "view_user": "Idler",
    "view_worker": "box-1",
    "view_notice": "Pizza",
    "view_switches": "Chat is on",
}


def everybody_is_online():
    heartbeats.report_online(heartbeats.Online(set(User.objects.values_list("pk", flat=True)), 3))


@pytest.fixture
def evening():
    play("XYZ789", "Bo", "<b>Cy</b>", over=False)
    User.objects.create_user("Idler")
    everybody_is_online()
    play("ABC234", "Gone home")
    worker = Worker.objects.create(name="box-1", seen_at=timezone.now() - timedelta(hours=1))
    Room.objects.open().update(worker=worker)
    Notice.objects.create(text="Pizza", shown_until=timezone.now() + timedelta(hours=1))


def test_it_shows_open_rooms_who_sits_where_and_the_workers(evening, admin_client):
    page = admin_client.get("/admin/")
    people = page.context["people"]["shown"]
    assert {user.username: [seat.room.code for seat in user.seats_taken] for user in people} == {
        "Bo": ["XYZ789"],
        "<b>Cy</b>": ["XYZ789"],
        "Idler": [],
    }
    assert listed(admin_client, User, online="yes") == list(people)
    (worker,) = page.context["workers"]["shown"]
    assert (worker.held, worker.silence // timedelta(minutes=59)) == (1, 1)
    for shown in ("Open rooms: 1", "3 logged in, 3 not", "&lt;b&gt;Cy", *SIGNS.values()):
        assert shown in page.text
    for hidden in ("ABC234", "Gone home", "<b>Cy"):
        assert hidden not in page.text


@pytest.mark.parametrize("permission", SIGNS)
def test_each_part_takes_its_own_permission(evening, client, permission):
    staff(client, permission)
    page = client.get("/admin/").text
    assert [sign for sign in SIGNS.values() if sign in page] == [SIGNS[permission]]


def test_it_says_when_no_worker_runs(admin_client):
    assert "No worker is running" in admin_client.get("/admin/").text


def test_a_crowd_takes_no_more_queries_and_is_cut_short(evening, admin_client, monkeypatch):
    monkeypatch.setattr(overview, "SHOWN", 3)
    few = queries(admin_client, "/admin/")
    for table in "DEF":
        play(table * 6, f"{table} one", f"{table} two", over=False)
    everybody_is_online()
    assert queries(admin_client, "/admin/") == few
    page = admin_client.get("/admin/").text
    assert "All open rooms" in page
    assert "Everybody online" in page
    assert "F two</bdi></a>" not in page
