"""Who may open which socket, on a real server."""

import re

import httpx
import pytest
from websockets.exceptions import InvalidStatus

from lobby.rooms.codes import spaced_code
from lobby.sockets.identity import from_own_site
from tests.client import Guest


@pytest.fixture
def room(scripts, tokens):
    return scripts.room(tokens[0], "reversi")


@pytest.fixture(scope="module")
def cookie(site):
    with httpx.Client(base_url=site.url, timeout=60) as browser:
        form = browser.get("/accounts/signup/").text
        fields = {
            "csrfmiddlewaretoken": re.search(r'csrfmiddlewaretoken" value="(\w+)', form)[1],
            "username": "Cookie Owner",
            **dict.fromkeys(["password1", "password2"], "a long enough password"),
        }
        browser.post("/accounts/signup/", data=fields)
        return f"sessionid={browser.cookies['sessionid']}"


def test_a_stranger_is_welcomed_and_told_the_room(scripts, room):
    socket = scripts.open(room["socket"])
    assert socket.next() == {"type": "welcome", "protocol": 1, "name": None}
    state = socket.next()
    assert (state["phase"], state["seats"], state["spectators"]) == ("waiting", [], 1)
    socket.send("sit")
    assert socket.until("error")["code"] == "login_required"


def test_a_cookie_counts_only_from_the_sites_own_page(scripts, site, room, cookie):
    own = scripts.open(room["socket"], headers={"Cookie": cookie, "Origin": site.url})
    assert own.next()["name"] == "Cookie Owner"
    assert scripts.open(room["socket"], headers={"Cookie": cookie}).next()["name"] is None


@pytest.mark.parametrize("origin", ["http://example.org", "http://127.0.0.1:1", "null", "https"])
def test_a_socket_from_another_origin_is_refused(scripts, site, room, origin):
    origin = site.url.replace("http", "https") if origin == "https" else origin
    for path in (room["socket"], "/ws/hall/"):
        with pytest.raises(InvalidStatus, match="403"):
            scripts.open(path, headers={"Origin": origin})


@pytest.mark.parametrize(
    ("public", "hosts", "host", "origin", "ours"),
    [
        ("", ["localhost"], "rebound.example:8000", "http://rebound.example:8000", False),
        ("", ["*"], "laptop.local:8000", "http://laptop.local:8000", True),
        ("", ["*"], "laptop.local:8000", "http://example.org", False),
        ("https://play.example", ["play.example"], "127.0.0.1:8000", "https://play.example", True),
        ("https://play.example", ["play.example"], "play.example", "http://play.example", False),
    ],
)
def test_the_origin_must_be_the_site_itself(settings, public, hosts, host, origin, ours):
    settings.PLAYHALL_URL, settings.ALLOWED_HOSTS = public, hosts
    assert from_own_site({"host": host, "origin": origin}) is ours


def test_a_wrong_token_is_told_so(scripts, room):
    socket = scripts.open(room["socket"], "ph_wrong")
    assert socket.next()["code"] == "bad_token"
    assert socket.close_code() == 4003


@pytest.mark.parametrize(
    "path", ["/ws/reversi/ZZZZZZ/", "/ws/duel/{}/", "/ws/x/%00/", "/", "/ws/queue/x/"]
)
def test_an_address_without_a_room_is_closed_for_good(scripts, room, path):
    socket = scripts.open(path.format(room["code"]))
    assert socket.next()["code"] == "no_such_room"
    assert socket.close_code() == 4004


def test_a_code_works_in_any_spelling(scripts, room):
    socket = scripts.open(f"/ws/reversi/{spaced_code(room['code']).lower()}/")
    assert socket.next()["type"] == "welcome"


def test_a_second_socket_takes_the_seat_but_a_watching_one_does_not(scripts, tokens):
    room, (black, white) = scripts.start_match("reversi", tokens[:2])
    white.until("frame")
    watching = scripts.open(room["socket"] + "?watch", tokens[0])
    assert "legal" not in watching.until("frame")
    black.send("act", action="d3", turn=0)
    white.until("frame", turn=1)
    assert scripts.enter(room, tokens[0]).next()["legal"] == []
    assert black.close_code() == 4001


def test_a_private_rooms_watch_socket_neither_seats_nor_tells_the_code(scripts):
    *tokens, nosy = scripts.tokens(3)
    room, (black, _) = scripts.start_match("reversi", tokens, private=True)
    assert room["code"] not in (room["watch"] + room["watch_socket"]).upper()
    watcher = scripts.open(room["watch_socket"], nosy)
    watcher.until("frame")
    black.send("resign")
    watcher.until("result")
    watcher.send("sit")
    assert watcher.until("error")["code"] == "login_required"
    assert room["code"] not in str(watcher.received)
    for wrong in (("/watch", ""), ("reversi", "duel"), ("-", "-0")):
        assert scripts.open(room["watch_socket"].replace(*wrong)).next()["code"] == "no_such_room"


def test_a_removed_guests_browser_stays_out_under_a_new_name(scripts, site):
    (token,) = scripts.tokens(1)
    room = scripts.room(token, "duel")
    owner, pest, friend = scripts.enter(room, token), Guest(scripts), Guest(scripts)
    for guest in (pest, friend):
        guest.http.get(room["url"])
    socket = pest.open(room["socket"])
    socket.until("room")
    owner.send("remove", name=pest.name)
    assert socket.until("error")["code"] == "removed"

    assert pest.post("/accounts/logout/", for_good="").status_code == 302
    pest.log_in()
    pest.http.get(room["url"])
    assert pest.open(room["socket"]).until("error")["code"] == "removed"
    assert friend.open(room["socket"]).next()["type"] == "welcome"
    assert pest.http.cookies["browser"] not in str(site.query("select access from lobby_room"))
