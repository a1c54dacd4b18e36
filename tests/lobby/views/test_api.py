"""The HTTP API."""

import pytest
from django.test import Client
from django.utils import timezone

from lobby.models import Match, Room, Token, User
from lobby.rooms.creating import create_room
from lobby.rooms.finding import PAGE_SIZE

pytestmark = pytest.mark.django_db

DUEL = {"game": "duel"}


@pytest.fixture
def ada():
    return User.objects.create_user("Ada")


@pytest.fixture
def stranger():
    return Client(enforce_csrf_checks=True)


@pytest.fixture
def script(ada):
    headers = {"Authorization": f"Bearer {Token.objects.issue(ada)}"}
    return Client(enforce_csrf_checks=True, headers=headers)


@pytest.fixture
def browser(ada):
    client = Client(enforce_csrf_checks=True)
    client.force_login(ada)
    client.get("/accounts/password/")  # any form sets the CSRF cookie
    return client


def post(client, body, **headers):
    return client.post("/api/rooms", body, "application/json", headers=headers)


def csrf(browser):
    return {"X-CSRFToken": browser.cookies["csrftoken"].value}


def error(response):
    """The status and code of an answer, which must have the shape of an error."""
    assert response.json().keys() == {"code", "message"}
    return response.status_code, response.json()["code"]


def test_games_are_listed_with_their_players_and_options(stranger):
    games = stranger.get("/api/games").json()["games"]
    assert [game["slug"] for game in games] == ["arena", "snake", "reversi", "duel"]
    assert games[1]["players"] == {"min": 1, "max": 32}
    assert games[1]["options"] == {"seconds": [180, 60, 30], "food": ["off", "on", "points"]}


@pytest.mark.parametrize("seconds", [60, "60"])
def test_a_token_creates_a_room(script, ada, seconds):
    response = post(script, {"game": "arena", "options": {"seconds": seconds}})
    room = Room.objects.get(owner=ada, private=False, options__seconds=60)
    assert response.status_code == 201
    assert response.json() == {
        "code": room.code,
        "url": f"http://testserver/rooms/{room.code}/",
        "socket": f"/ws/arena/{room.code}/",
        "watch": f"http://testserver/rooms/{room.code}/watch/",
        "watch_socket": f"/ws/arena/{room.code}/?watch",
    }


def test_a_rooms_url_is_on_the_public_address(script, settings):
    settings.PLAYHALL_URL = "https://play.example.org"
    room = post(script, DUEL).json()
    assert room["url"] == f"https://play.example.org/rooms/{room['code']}/"


@pytest.mark.parametrize(
    "label", ["application/x-www-form-urlencoded; charset=latin-1", "multipart/form-data", ""]
)
def test_a_body_is_json_whatever_its_label(browser, label):
    body = b'\xef\xbb\xbf{"game": "duel", "options": null}'
    response = browser.generic("POST", "/api/rooms/", body, label, headers=csrf(browser))
    assert response.status_code == 201


def test_creating_a_room_needs_a_login(stranger):
    response = post(stranger, DUEL)
    assert error(response) == (401, "login_required")
    assert response["WWW-Authenticate"] == "Bearer"


def test_a_cookie_needs_its_csrf_token_and_the_sites_origin(browser):
    elsewhere = csrf(browser) | {"Origin": "http://elsewhere.invalid"}
    for headers in ({}, {"X-CSRFToken": "a" * 32}, elsewhere, {"Authorization": "Basic YTpi"}):
        assert error(post(browser, DUEL, **headers)) == (403, "csrf_failed")
    assert not Room.objects.exists()
    assert post(browser, DUEL, **csrf(browser), Authorization="Basic YTpi").status_code == 201


@pytest.mark.parametrize("header", ["Bearer ph_wrong", "Bearer", "bearer é"])
def test_a_wrong_token_is_refused_even_beside_a_cookie(browser, header):
    assert error(post(browser, DUEL, **csrf(browser), Authorization=header)) == (401, "bad_token")
    assert error(browser.get("/api/games", headers={"Authorization": header})) == (401, "bad_token")


def test_a_token_outranks_a_cookie(browser):
    bo = User.objects.create_user("Bo")
    post(browser, DUEL, Authorization=f"Bearer {Token.objects.issue(bo)}")
    assert Room.objects.get().owner == bo


def test_an_inactive_account_can_do_nothing(script, browser):
    User.objects.update(is_active=False)
    assert error(post(script, DUEL)) == (401, "bad_token")
    assert error(post(browser, DUEL, **csrf(browser))) == (401, "login_required")


BAD_BODIES = {
    "empty": (b"", 400, "bad_request", "`game`"),
    "not JSON": (b"game=duel", 400, "bad_request", "malformed"),
    "not an object": (b"[]", 400, "bad_request", "Expected `object`"),
    "no game": (b"{}", 400, "bad_request", "`game`"),
    "wrong type": (b'{"game":"duel","private":"no"}', 400, "bad_request", "$.private"),
    "misspelt field": (b'{"game":"duel","privat":true}', 400, "bad_request", "`privat`"),
    "not UTF-8": (b'{"game":"du\xffel"}', 400, "bad_request", "UTF-8"),
    "half a character": (b'{"game":"\\udc00 duel"}', 400, "bad_request", "surrogate"),
    "deep": (b"[" * 4000, 400, "bad_request", "array"),
    "deep option": (b'{"options":{"a":' + b"[" * 4000, 400, "bad_request", "$.options"),
    "deep stray field": (b'{"a":' + b"[" * 4000, 400, "bad_request", "`a`"),
    "huge": (b" " * 3_000_000, 413, "too_large", "4096 bytes"),
    "unknown game": (b'{"game":"\\u0000"}', 400, "unknown_game", "reversi"),
    "unknown choice": (b'{"game":"duel","options":{"rules":1}}', 400, "bad_option", "clash"),
}


@pytest.mark.parametrize("kind", BAD_BODIES)
def test_a_bad_body_is_refused_with_its_cause(script, browser, kind, caplog):
    body, status, code, cause = BAD_BODIES[kind]
    for response in (post(script, body), post(browser, body, **csrf(browser))):
        assert error(response) == (status, code)
        assert cause in response.json()["message"]
    assert not Room.objects.exists()
    assert "Traceback" not in caplog.text


def test_a_full_site_refuses_another_room(script, settings):
    settings.PLAYHALL_MAX_ROOMS = 1
    post(script, DUEL)
    assert error(post(script, DUEL)) == (429, "too_many_rooms")


def test_public_rooms_are_listed_with_counts_and_private_ones_are_not(script, stranger):
    post(script, DUEL | {"private": True})
    code = post(script, DUEL).json()["code"]
    Room.objects.update(phase="playing", players=2, spectators=5, locked=True)
    counts = {"phase": "playing", "players": 2, "spectators": 5, "capacity": 2, "locked": True}
    room = {
        "code": code,
        "game": "duel",
        "owner": "Ada",
        "options": {"rules": "classic", "wins": 1},
    }
    assert stranger.get("/api/rooms").json() == {"rooms": [room | counts], "next": None}


def test_pages_run_newest_first_and_do_not_shift_when_a_room_opens(stranger, ada):
    codes = [create_room(None, "duel", {}, private=False).code for _ in range(PAGE_SIZE + 2)]
    first = stranger.get("/api/rooms").json()
    create_room(ada, "duel", {}, private=False)
    second = stranger.get(first["next"]).json()
    assert first["next"].startswith("http://testserver/api/rooms?")
    assert [room["code"] for room in first["rooms"] + second["rooms"]] == codes[::-1]
    assert second["next"] is None


@pytest.mark.parametrize("cursor", ["", "x", "-1", "1.5", "²", "9" * 5000, "%00", "%ff"], ids=len)
def test_a_bad_cursor_is_refused(stranger, cursor):
    assert error(stranger.get(f"/api/rooms?before={cursor}")) == (400, "bad_cursor")


def test_an_endless_query_is_refused(stranger):
    assert error(stranger.get("/api/rooms?" + "a=1&" * 2000)) == (400, "bad_request")


def test_a_match_is_shown_once_it_has_ended(stranger, ada):
    match = Match.objects.create(id="k3v9x2m7q4tb", game="reversi", version=1, seed=b"s" * 32)
    live, unknown = stranger.get(f"/api/matches/{match.id}"), stranger.get("/api/matches/other")
    assert error(live) == (404, "not_found")
    assert live.json() == unknown.json()

    loser = {"seat": 0, "name": "Ada", "rank": 2, "score": 24}
    winner = {"seat": 1, "name": "Bo", "rank": 1, "score": 40}
    match.results.create(user=ada, **loser)
    match.results.create(**winner)
    Match.objects.update(ended_at=timezone.now(), reason="finished")
    assert stranger.get(f"/api/matches/{match.id.upper()}").json() == {
        "match": "k3v9x2m7q4tb",
        "game": "reversi",
        "tick_rate": None,
        "reason": "finished",
        "standings": [winner, loser],
        "left": [],
        "ratings": [],
    }


@pytest.mark.parametrize("path", ["", "nothing", "games/duel", "matches/", "matches/%00", "a%0Ab"])
@pytest.mark.parametrize("method", ["GET", "POST", "OPTIONS"])
def test_an_unknown_address_is_a_json_404(stranger, method, path):
    assert error(stranger.generic(method, f"/api/{path}")) == (404, "not_found")


@pytest.mark.parametrize(
    ("method", "path", "allowed"),
    [("POST", "games", "GET, HEAD, OPTIONS"), ("DELETE", "rooms", "GET, POST, HEAD, OPTIONS")],
)
def test_a_wrong_method_is_told_the_right_ones(stranger, method, path, allowed):
    response = stranger.generic(method, f"/api/{path}")
    assert error(response) == (405, "method_not_allowed")
    assert response["Allow"] == allowed
