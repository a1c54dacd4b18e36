"""The ways to start playing, for those logged in and for strangers."""

import html
import re

import pytest
from django.test import Client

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
    assert (room.options, room.private) == ({"rules": "clash", "wins": 2}, True)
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


def test_both_forms_preselect_the_queues_options_and_explain_each_choice(client):
    forms = re.findall(r'<dialog id="duel-.*?</dialog>', client.get("/").text, re.S)
    assert len(forms) == 2
    for form in forms:
        assert re.findall(r'value="(\w+)" selected', form) == ["clash", "2"]
        assert re.findall(r"<b>(\w+):</b> \w", form) == ["classic", "clash"]


def test_the_computer_plays_with_the_chosen_options_and_fills_the_chosen_seats(player):
    player.post("/computer/", {"game": "duel", "option-rules": "classic"})
    player.post("/computer/", {"game": "arena", "option-seats": "6"})
    duel, arena = Room.objects.order_by("pk")
    assert duel.options == {"rules": "classic", "wins": 2}
    assert arena.seats.count() == 6


def test_a_room_can_be_opened_without_sitting_down(player):
    page = player.post("/rooms/", {"game": "snake", "spectate": "on"}, follow=True)
    assert '"wantsSeat": false' in page.text
    assert f'href="/rooms/{Room.objects.get().code}/?spectate"' in player.get("/").text


@pytest.mark.parametrize(
    ("game", "phase", "out", "sent_back"),
    [
        ("reversi", "playing", False, True),
        ("arena", "paused", False, True),
        ("arena", "playing", True, False),
        ("reversi", "finished", False, False),
        ("snake", "playing", False, False),
    ],
)
def test_the_queues_page_leads_back_to_a_match_that_could_be_lost(
    player, game, phase, out, sent_back
):
    room = Room.objects.create(code="ABC234", game=game, phase=phase)
    room.seats.create(number=0, user=User.objects.get(), out=out)
    assert player.get("/queue/duel/").get("Location") == ("/rooms/ABC234/" if sent_back else None)


def test_only_its_owner_closes_a_room_and_not_during_a_match(player):
    player.post("/rooms/", {"game": "duel"})
    room = Room.objects.get()
    close = f"/rooms/{room.code}/close/"
    assert f'formaction="{close}"' in player.get("/").text
    other = Client()
    assert other.post(close).url.startswith("/accounts/login/")
    other.force_login(User.objects.create_user("bo"))
    assert other.post(close).status_code == 404
    assert player.get(close).status_code == 405
    Room.objects.update(phase="playing")
    assert "Wait until the match is over" in player.post(close, follow=True).text
    assert not room.commands.exists()

    Room.objects.update(phase="waiting")
    player.post(close)
    assert room.commands.get().command.by_owner
