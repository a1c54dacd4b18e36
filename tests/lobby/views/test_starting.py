"""The ways to start playing, for those logged in and for strangers."""

import html
import re

import pytest

from lobby.models import Room, Ticket, User

pytestmark = pytest.mark.django_db


@pytest.fixture
def player(client):
    client.force_login(User.objects.create_user("ada"))
    return client


def send_form(client, page):
    form = re.search(r'<form id="resumed-form".*?</form>', page.text, re.S)[0]
    fields = re.findall(r'name="([^"]*)" value="([^"]*)"', form)
    action = re.search(r'action="([^"]*)"', form)[1]
    return client.post(action, {name: html.unescape(value) for name, value in fields})


@pytest.mark.parametrize("game", ["duel", " Duel"])
def test_the_computer_plays_at_the_chosen_level_with_the_queues_options(player, game):
    response = player.post("/computer/", {"game": game, "level": "hard"})
    room = Room.objects.get()
    assert response.url == room.get_absolute_url()
    assert (room.options, room.private) == ({"rules": "clash"}, True)
    assert [seat.bot for seat in room.seats.all()] == ["", "hard"]


@pytest.mark.parametrize(
    ("form", "reason"),
    [({"game": "duel", "level": "divine"}, "easy, normal or hard"), ({}, "There is no game")],
)
def test_a_refused_match_against_the_computer_is_explained_in_the_hall(player, form, reason):
    assert reason in player.post("/computer/", form, follow=True).text
    assert not Room.objects.exists()


@pytest.mark.parametrize("way", ["/rooms/", "/computer/"])
def test_rooms_count_against_their_makers_address(player, settings, way):
    settings.PLAYHALL_MAX_ROOMS_PER_ADDRESS = 1
    player.post(way, {"game": "duel"})
    assert "from your network" in player.post(way, {"game": "duel"}, follow=True).text
    player.post(way, {"game": "duel"}, REMOTE_ADDR="192.0.2.7")
    assert Room.objects.count() == 2


def test_a_stranger_gets_the_room_they_asked_for_after_picking_a_name(client):
    login = client.post("/rooms/", {"game": "arena", "option-seconds": "30", "private": "on"})
    assert login.url == "/accounts/login/?next=/resume/"
    page = client.post("/accounts/guest/", {"nickname": "bo", "next": "/resume/"}, follow=True)
    assert not Room.objects.exists()
    send_form(client, page)
    room = Room.objects.get()
    assert (room.owner.username, room.options["seconds"], room.private) == ("bo", 30, True)
    assert client.get("/resume/").url == "/"


def test_no_link_makes_anything(player):
    player.cookies["kept_form"] = "/rooms/?game=duel"  # not signed
    assert player.get("/resume/?game=duel").url == "/"
    for way in ("/rooms/", "/computer/"):
        assert player.get(way, {"game": "duel"}).status_code == 405
    assert player.get("/queue/duel/").status_code == 200
    assert not Room.objects.exists()
    assert not Ticket.objects.exists()


def test_a_queue_needs_a_game_and_a_login(client):
    assert client.get("/queue/chess/").status_code == 404
    assert client.get("/queue/duel/").url == "/accounts/login/?next=/queue/duel/"
