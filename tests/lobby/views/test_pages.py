"""The hall and room pages, as a browser asks for them."""

import html
import json
import re
from itertools import product
from urllib.parse import quote

import pytest
from django.test import Client
from django.utils import timezone
from django.views.defaults import permission_denied, server_error

from games import registry
from lobby.models import Room, Ticket, User
from lobby.rooms import policies
from lobby.rooms.codes import spaced_code
from lobby.rooms.creating import create_room
from lobby.static_files.storage import site_storage
from tests.lobby.people import play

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
    assert (room.options, room.private, room.owner) == (
        {"seconds": 30, "seats": 4, "dash": "off"},
        True,
        ada,
    )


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


def test_a_closed_room_links_to_its_last_match(client, ada, private_room):
    *_, last = [play(ada, room=private_room) for _ in range(2)]
    Room.objects.update(closed_at=timezone.now())
    for address in (private_room.get_absolute_url(), private_room.watch_url):
        assert last.get_absolute_url() in links(client.get(address))


def test_nothing_that_a_private_rooms_watch_link_leads_to_holds_the_code(
    client, player, ada, private_room
):
    code, link = private_room.code, private_room.watch_url
    assert f'value="http://testserver{link}"' in player.get(private_room.get_absolute_url()).text
    match = play(ada, room=private_room, private=True)
    addresses = [link, link.rstrip("/"), f"/join/?code=http://lan{link}", match.get_absolute_url()]
    for closed_at in (None, timezone.now()):
        Room.objects.update(closed_at=closed_at)
        for visitor, address in product((client, player), addresses):
            page = visitor.get(address, follow=True)
            assert page.status_code == 200 or "That room has closed" in page.text
            everything = f"{address} {page.redirect_chain} {page.headers} {page.text}".upper()
            assert code not in everything.replace("-", "")
            assert 'class="qr"' not in page.text


def test_a_watch_link_opens_only_its_own_room_and_is_no_code(client, player, room, private_room):
    key = private_room.watch_key
    for wrong in (f"{room.pk}-{key.partition('-')[2]}", key[:-1], f"{'9' * 30}{key}", "%00"):
        assert client.get(f"/watch/{wrong}/").status_code == 404
    assert player.get(f"/rooms/{key}/").status_code == 404
    assert spaced_code(private_room.code) in client.get(f"/rooms/{private_room.code}/watch/").text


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


def test_the_menu_leads_to_ones_own_pages_and_asks_a_guest_for_a_password(player):
    hall = player.get("/")
    assert {"/leaderboard/", "/players/ada/", "/accounts/"} <= set(links(hall))
    player.force_login(User.objects.create_user("bo", "a password"))
    assert "Set a password" not in words(player.get("/"))
    player.force_login(User.objects.create_user("cy", is_guest=True))
    assert "Set a password" in words(player.get("/"))


@pytest.mark.parametrize("page", ["/join/?code={}", "/rooms/{}/", "/rooms/{}/watch/"])
def test_too_many_wrong_codes_get_one_answer_whatever_the_code(
    client, player, settings, ada, room, private_room, page
):
    settings.PLAYHALL_MAX_WRONG_CODES = 1
    closed = create_room(ada, "duel", {}, private=True)
    Room.objects.filter(pk=closed.pk).update(closed_at=timezone.now())
    assert client.get(page.format("ZZZ999")).status_code == 404
    answers = [client.get(page.format(code)) for code in ("Z" * 16, private_room.code, closed.code)]
    [(status, told)] = {(answer.status_code, words(answer)) for answer in answers}
    assert status == 429
    assert "Try again in ten minutes" in told
    assert client.get(page.format(room.code), follow=True).status_code == 200
    assert player.get(page.format(private_room.code), follow=True).status_code == 200


def test_a_called_off_room_leads_back_to_the_queue_only_those_with_a_ticket(client, player, ada):
    now, policy = timezone.now(), policies.for_queue_match("guest")
    room = create_room(None, "duel", {}, private=False, policy=policy)
    Room.objects.update(closed_at=now)
    assert player.get(room.get_absolute_url()).status_code == 404
    Ticket.objects.create(user=ada, game="duel", rating=1500, since=now, seen_at=now)
    assert "was called off" in words(player.get(room.get_absolute_url(), follow=True))
    assert client.get(room.get_absolute_url()).status_code == 404


@pytest.mark.parametrize(
    ("lan", "site", "warned"),
    [("", "http://localhost", True), ("http://192.168.1.9:8000", "http://192.168.1.9:8000", False)],
)
def test_an_invitation_works_from_another_device_or_says_why_not(
    client, settings, room, lan, site, warned
):
    settings.PLAYHALL_LAN_URL = lan
    page = client.get(f"/rooms/{room.code}/watch/", headers={"host": "localhost"})
    assert f'value="{site}/rooms/{room.code}/"' in page.text
    assert ("serve --host 0.0.0.0" in words(page)) == warned


@pytest.mark.parametrize("game", registry.installed())
def test_every_file_that_a_room_names_exists(player, ada, game):
    page = player.get(create_room(ada, game, {}, private=False).get_absolute_url())
    files = set(re.findall(r'"/static/([^"#]+)', page.text))
    own = ("renderer.js", "styles.css", "picture.svg")
    assert {f"installed/{game}/{name}" for name in own} <= files
    assert [file for file in files if not site_storage().get(file)] == []


def test_errors_have_pages_of_the_sites_own(client, rf):
    pages = {
        "made no sense": client.get("/join/?" + "a=1&" * 2000),
        "does not know that address": client.get("/", headers={"host": "elsewhere.test"}),
        "has expired": Client(enforce_csrf_checks=True).post("/rooms/"),
        "not allowed": permission_denied(rf.get("/"), PermissionError()),
        "broke on our side": server_error(rf.get("/")),
    }
    for told, page in pages.items():
        assert told in words(page)
        assert "Back to the hall" in words(page)
