"""How long a login lasts, what it outlives, and what its holder is told."""

from datetime import timedelta

import httpx
import pytest
from django.contrib.auth import get_user
from django.contrib.auth.hashers import MD5PasswordHasher
from django.contrib.sessions.models import Session
from django.core.management import call_command
from django.test import Client
from django.utils import timezone

from lobby.accounts import logins
from lobby.accounts.cookies import own_name
from lobby.cluster import housekeeping
from lobby.models import Token, User
from lobby.sockets.identity import identify
from tests.lobby.people import PASSWORD, be_guest, log_in, play, users
from tests.release.pages import Reader
from tests.site import PATIENCE

NEW_PASSWORD = "eight grey wagtails"
NEW = dict.fromkeys(["new_password1", "new_password2"], NEW_PASSWORD)


@pytest.fixture
def ada(db):
    return User.objects.create_user("Ada", PASSWORD)


@pytest.mark.parametrize(("enter", "name", "days"), [(be_guest, "Bo", 365), (log_in, "Ada", 14)])
def test_a_login_lasts_from_its_last_use(client, ada, monkeypatch, enter, name, days):
    lifetime = timedelta(days=days)
    assert enter(client, name).cookies["sessionid"]["max-age"] == lifetime.total_seconds()
    assert "sessionid" not in client.get("/").cookies
    Session.objects.update(expire_date=timezone.now() + timedelta(hours=1))
    monkeypatch.setattr(logins, "RENEW_AFTER_SECONDS", -1)
    visited = timezone.now()
    assert client.get("/").cookies["sessionid"]["max-age"] == lifetime.total_seconds()
    assert Session.objects.get().expire_date >= visited + lifetime


def test_a_guest_who_only_watches_is_kept_while_they_come_back(client, db, monkeypatch):
    be_guest(client, "Ada")
    be_guest(Client(), "Bo")
    long_ago = timezone.now() - timedelta(days=2)
    User.objects.update(date_joined=long_ago, last_login=long_ago)
    monkeypatch.setattr(logins, "RENEW_AFTER_SECONDS", -1)
    client.get("/")
    housekeeping.sweep()
    assert User.objects.get().username == "Ada"


def test_two_sites_on_one_host_keep_their_logins(site, own_site, scripts):
    with Reader(site) as first, Reader(own_site) as second:
        second.cookies = first.cookies.jar
        first.sign_up("Of the first")
        second.sign_up("Of the second")
        assert "Of the first" in first.open("/").text
        assert "Of the second" in second.open("/").text
        second.press(second.open("/"), "Log out")
        assert "Of the second" not in second.open("/").text
        assert "Of the first" in first.open("/").text


def test_a_plain_cookie_is_taken_over_and_another_sites_is_left_alone(client, ada):
    client.force_login(ada)
    Session.objects.save(
        client.session.session_key,
        {key: value for key, value in client.session.items() if key.startswith("_auth")},
        timezone.now() + timedelta(days=1),
    )
    assert "Ada" in client.get("/").text
    client.cookies["sessionid"] = "ofanothersite"
    assert "Ada" in client.get("/").text
    assert "Ada" in client.get("/", headers={"Host": "testserver:8001"}).text
    assert "sessionid" not in client.post("/accounts/logout/").cookies
    assert "Ada" not in client.get("/").text


def enter(scripts, room, browser):
    cookies = "; ".join(f"{name}={value}" for name, value in browser.cookies.items())
    socket = scripts.open(room["socket"], headers={"Cookie": cookies, "Origin": scripts.site.url})
    socket.name = socket.until("welcome")["name"]
    return socket


def test_a_match_goes_on_when_its_player_sets_and_changes_a_password(site, scripts):
    (token,) = scripts.tokens(1)
    room = scripts.room(token, "reversi")
    with Reader(site) as browser:
        browser.press(browser.open("/accounts/guest/"), "Play as a guest", nickname="Two tabs")
        guest, rival = enter(scripts, room, browser), scripts.enter(room, token)
        for seats, socket in enumerate((guest, rival), 1):
            socket.send("sit")
            socket.until("room", lambda room, seats=seats: len(room["seats"]) == seats)
            socket.send("ready")
        guest.until("frame")
        browser.press(browser.open("/accounts/password/"), "Set password", **NEW)
        # The end of another socket shows that all of them have been checked since.
        (other,) = scripts.tokens(1)
        witness = scripts.enter(room, other)
        site.query("update lobby_user set is_active = false where username = ?", witness.name)
        assert witness.until("error")["code"] == "login_ended"
        guest.send("act", action="d3", turn=0)
        guest.until("frame", turn=1)

        stolen = httpx.Cookies(dict(browser.cookies))
        change = {"old_password": NEW_PASSWORD, **dict.fromkeys(NEW, PASSWORD)}
        browser.press(browser.open("/accounts/password/"), "Change password", **change)
        assert guest.close_code() == 4012
        assert enter(scripts, room, browser).until("frame")["turn"] == 1
        assert httpx.get(f"{site.url}/accounts/", cookies=stolen, timeout=PATIENCE).is_redirect


@pytest.mark.parametrize("way", ["admin site", "command"])
def test_a_password_reset_revokes_the_tokens(client, ada, monkeypatch, way):
    root = User.objects.create_superuser("root")
    for user in (ada, root):
        Token.objects.issue(user)
    if way == "command":
        monkeypatch.setattr("getpass.getpass", lambda prompt: NEW_PASSWORD)
        call_command("changepassword", "Ada")
    else:
        client.force_login(root)
        fields = dict.fromkeys(["password1", "password2"], NEW_PASSWORD)
        client.post(f"/admin/lobby/user/{ada.pk}/password/", fields)
    assert Token.objects.get().user == root


def test_tokens_outlive_a_stronger_hash_and_their_owners_own_change(client, ada):
    Token.objects.issue(ada)
    User.objects.update(password=(weak := MD5PasswordHasher().encode(PASSWORD, "short")))
    log_in(client, "Ada")
    assert User.objects.get().password != weak
    assert client.get("/admin/password_change/").url == "/accounts/password/"
    client.post("/accounts/password/", {"old_password": PASSWORD, **NEW})
    assert User.objects.get().check_password(NEW_PASSWORD)
    assert ada.tokens.exists()


def set_active(user, active):
    user.is_active = active
    user.save(update_fields=["is_active"])


def test_a_banned_player_is_told_and_gets_in_once_the_ban_is_lifted(client, ada, settings):
    set_active(ada, False)
    for _ in range(settings.PLAYHALL_MAX_FAILED_LOGINS + 1):
        assert "has banned this account" in log_in(client, "Ada").text
    assert get_user(client).is_anonymous
    for _ in range(settings.PLAYHALL_MAX_FAILED_LOGINS):
        assert "banned" not in log_in(client, "Ada", "wrong").text
    set_active(ada, True)
    assert log_in(client, "Ada").url == "/"


def test_a_banned_guest_is_told_and_is_back_once_the_ban_is_lifted(client, db):
    be_guest(client, "Ada")
    set_active(guest := get_user(client), False)
    assert "has banned this account" in client.get("/accounts/", follow=True).text
    set_active(guest, True)
    assert client.get("/accounts/").status_code == 200


def test_a_renamed_player_is_told_on_their_next_page_or_login(client, ada):
    log_in(client, "Ada")
    ada.username = "Zola"
    ada.save(update_fields=["username"])
    assert "You are now “Zola”" in client.get("/").text
    assert "You are now" not in client.get("/").text
    elsewhere = Client()
    assert "Zola" not in log_in(elsewhere, "ada", "wrong").text
    assert "Log in as “Zola”" in log_in(elsewhere, "ada").text
    assert get_user(elsewhere).is_anonymous
    users("Ada")
    log_in(elsewhere, "Ada")
    assert get_user(elsewhere).username == "Ada"


def test_a_guest_is_warned_before_an_old_login_page_replaces_them(client, ada):
    be_guest(client, "Bo")
    play(get_user(client), ada)
    page = log_in(client, "Ada").text
    assert ("loses that account" in page, 'name="warned"' in page) == (True, True)
    assert get_user(client).is_guest
    log_in(client, "Ada", warned="")
    assert get_user(client) == ada


def test_a_login_cookie_with_a_nul_counts_as_none(client, db):
    cookie = f'{own_name("")}="abcdefgh\\000i"'
    assert identify({"origin": "here", "cookie": cookie}) == (None, None)
    assert "Log in" in client.get("/", HTTP_COOKIE=cookie).text
