"""The hall, room and match pages, as a browser asks for them."""

import html
import json
import re
from urllib.parse import quote

import pytest
from django.contrib.staticfiles import finders
from django.test import Client
from django.utils import timezone
from django.views.defaults import permission_denied, server_error

from games import registry
from lobby.codes import spaced_code
from lobby.models import Match, Room, User
from lobby.rooms import create_room

pytestmark = pytest.mark.django_db


@pytest.fixture
def ada():
    return User.objects.create_user("ada")


@pytest.fixture
def player(ada):
    client = Client()
    client.force_login(ada)
    return client


@pytest.fixture
def room(ada):
    return create_room(ada, "reversi", {}, private=False)


@pytest.fixture
def private_room(ada):
    return create_room(ada, "reversi", {}, private=True)


def words(response):
    return " ".join(html.unescape(re.sub("<[^>]*>", " ", response.text)).split())


def links(response):
    return [html.unescape(link) for link in re.findall(r'<a [^>]*href="([^"]*)"', response.text)]


def setup_of(response):
    return json.loads(re.search(r'<script id="setup"[^>]*>(.*?)</script>', response.text)[1])


def ended_match(room, *standings, reason="finished", **fields):
    match = Match.objects.create(
        **{"id": "k3v9x2m7q4tb", "game": room.game, "ended_at": timezone.now(), **fields},
        room=room,
        version=1,
        options=room.options,
        private=room.private,
        reason=reason,
    )
    for seat, (name, rank, score) in enumerate(standings):
        match.results.create(seat=seat, name=name, rank=rank, score=score)
    return match


def test_a_stranger_sees_every_game_in_the_hall(client):
    hall = words(client.get("/"))
    for game in registry.installed().values():
        assert game.rules.title in hall
        assert game.rules.summary in hall


def test_the_hall_shows_only_installed_games(client, settings):
    settings.PLAYHALL_GAMES = ["duel"]
    assert re.findall(r"<h3[^>]*>(.*?)</h3>", client.get("/").text) == ["Card duel"]


def test_numbers_are_offered_in_order_with_the_default_chosen(player):
    seats = re.search(r'name="option-seats">(.*?)</select>', player.get("/").text, re.S)[1]
    assert re.findall(r'value="(\d)"', seats) == list("2345678")
    assert re.findall(r'value="(\d)" selected', seats) == ["4"]


def test_the_hall_leads_back_to_ones_own_seat_and_nobody_elses(client, player, ada, private_room):
    private_room.seats.create(number=0, user=ada, name="ada")
    assert private_room.get_absolute_url() in links(player.get("/"))
    client.force_login(User.objects.create_user("bo"))
    assert private_room.code not in client.get("/").text


def test_a_room_is_created_as_the_form_asks(player, ada):
    response = player.post("/rooms/", {"game": "arena", "option-seconds": "30", "private": "on"})
    room = Room.objects.get()
    assert response.url == f"/rooms/{room.code}/"
    assert (room.options, room.private, room.owner) == ({"seconds": 30, "seats": 4}, True, ada)


@pytest.mark.parametrize(
    ("form", "reason"),
    [
        ({"game": "chess"}, "There is no game “chess”"),
        ({}, "There is no game"),
        ({"game": "arena", "option-seconds": "7"}, "“seconds” cannot be “7”"),
        ({"game": "<b>"}, "There is no game “<b>”"),
    ],
)
def test_a_refused_room_is_explained_in_the_hall(player, form, reason):
    assert reason in words(player.post("/rooms/", form, follow=True))
    assert not Room.objects.exists()


def test_a_stranger_cannot_create_a_room(client):
    assert client.post("/rooms/", {"game": "arena"}).url == "/accounts/login/?next=/"
    assert not Room.objects.exists()


@pytest.mark.parametrize("page", ["", "watch/"])
def test_a_code_in_any_case_or_spacing_leads_to_the_clean_address(client, room, page):
    for typed in (room.code.lower(), spaced_code(room.code), " ".join(room.code)):
        assert client.get(f"/rooms/{quote(typed)}/{page}").url == f"/rooms/{room.code}/{page}"


def test_the_join_form_takes_a_code_or_a_whole_link(client, room):
    for typed in (f" {spaced_code(room.code).lower()} ", f"http://lan:8000/rooms/{room.code}/"):
        assert client.get("/join/", {"code": typed}).url == room.get_absolute_url()


@pytest.mark.parametrize("typed", ["ZZZ-999", "", "???", '"><script>', "\x00"])
def test_an_unknown_code_is_handed_back_to_be_corrected(client, typed):
    response = client.get("/join/", {"code": typed})
    assert response.status_code == 404
    assert "No room has that code" in words(response)
    assert f'value="{html.escape(typed)}"' in response.text


@pytest.mark.parametrize("page", ["", "watch/"])
def test_a_closed_room_says_so_before_asking_anybody_to_log_in(client, room, page):
    Room.objects.update(closed_at=timezone.now())
    response = client.get(f"/rooms/{room.code}/{page}")
    assert response.status_code == 404
    assert "That room has closed" in words(response)


def test_the_login_before_a_room_keeps_the_way_and_offers_watching(client, room):
    onward = f"?next=%2Frooms%2F{room.code}%2F"
    login = client.get(room.get_absolute_url(), follow=True)
    mistaken = client.post("/accounts/login/", {"next": room.get_absolute_url()})
    for page in (login, mistaken, client.get(f"/accounts/signup/{onward}")):
        assert f"/rooms/{room.code}/watch/" in links(page)
        assert f"/accounts/signup/{onward}" in links(page)


@pytest.mark.parametrize("onward", ["", "/", "/nowhere/", "//example.org/rooms/ABC234/"])
def test_any_other_login_offers_no_watching(client, onward):
    assert "Watch without" not in words(client.get("/accounts/login/", {"next": onward}))


def test_a_closed_sign_up_is_not_offered(client, settings):
    assert "/accounts/signup/" in links(client.get("/"))
    settings.PLAYHALL_SIGNUP = "closed"
    assert "/accounts/signup/" not in links(client.get("/"))


def test_only_staff_are_shown_the_admin_site(player):
    assert "/admin/" not in links(player.get("/"))
    User.objects.update(is_staff=True)
    assert "/admin/" in links(player.get("/"))


def test_only_the_watch_page_asks_for_a_socket_that_just_watches(client, player, room):
    assert setup_of(player.get(f"/rooms/{room.code}/"))["socket"] == room.socket_path
    for visitor in (client, player):
        page = visitor.get(f"/rooms/{room.code}/watch/")
        assert setup_of(page)["socket"] == f"{room.socket_path}?watch"


@pytest.mark.parametrize("game", registry.installed())
def test_every_file_that_a_room_names_exists(player, ada, game):
    page = player.get(create_room(ada, game, {}, private=False).get_absolute_url())
    files = set(re.findall(r'"/static/([^"#]+)', page.text))
    assert {f"games/{game}.{kind}" for kind in ("js", "css", "svg")} <= files
    assert [file for file in files if not finders.find(file)] == []


@pytest.mark.parametrize(
    ("standings", "fields", "told"),
    [
        ([("ada", 2, 24), ("bo", 1, 40)], {}, "bo won Played to the end."),
        ([("ada", 2, 24), ("bo", 1, 40)], {}, "1 bo 40 2 ada 24"),
        ([("ada", 1, 2), ("bo", 2, 9)], {"reason": "timeout"}, "ada won A clock ran out."),
        ([("ada", 1, 32), ("bo", 1, 32)], {}, "a draw"),
        ([("ada", 1, 5), ("bo", 1, 5), ("cy", 3, 0)], {}, "ada, bo share the win"),
        ([("ada", 1, 0)], {}, "Round over"),
        ([("<b>", 1, 1), ("bo", 2, 0)], {}, "<b> won"),
        ([], {"reason": "aborted", "detail": "Everybody left."}, "Match stopped Everybody left."),
        ([("ada", 1, 1), ("bo", 2, 0)], {"game": "uninstalled"}, "uninstalled ada won"),
    ],
)
def test_a_match_page_tells_how_it_ended(client, room, standings, fields, told):
    assert told in words(client.get(ended_match(room, *standings, **fields).get_absolute_url()))


def test_a_live_or_unknown_match_has_no_page(client, room):
    for address in (ended_match(room, ended_at=None).get_absolute_url(), "/matches/none/"):
        response = client.get(address)
        assert response.status_code == 404
        assert "There is nothing here" in words(response)


def test_a_match_page_leads_to_its_room_while_that_is_open(client, room):
    address = ended_match(room).get_absolute_url()
    assert room.get_absolute_url() in links(client.get(address))
    Room.objects.update(closed_at=timezone.now())
    assert room.code not in client.get(address).text


def test_a_match_page_never_holds_a_private_code(player, private_room):
    page = player.get(ended_match(private_room, ("ada", 1, 3)).get_absolute_url())
    assert page.status_code == 200
    assert private_room.code not in page.text.replace("-", "")


def test_errors_have_pages_of_the_sites_own(client, rf):
    pages = {
        "made no sense": client.get("/", headers={"host": "elsewhere.test"}),
        "has expired": Client(enforce_csrf_checks=True).post("/rooms/"),
        "not allowed": permission_denied(rf.get("/"), PermissionError()),
        "broke on our side": server_error(rf.get("/")),
    }
    for told, page in pages.items():
        assert told in words(page)
        assert "Back to the hall" in words(page)
