"""Playing under a nickname, and keeping or losing it."""

import pytest
from django.contrib.auth import get_user
from django.test import Client

from lobby.models import User
from tests.lobby.people import PASSWORD, be_guest, log_in, play, sign_up, users

pytestmark = pytest.mark.django_db

ROOM = "/rooms/ABC234/"


@pytest.fixture
def guest(client):
    be_guest(client, "Ada")
    return get_user(client)


def test_a_nickname_logs_in_and_leads_on(client):
    page = client.get("/accounts/login/", {"next": ROOM}).text
    assert page.index('name="nickname"') < page.index('name="username"')
    assert (page.count(f'name="next" value="{ROOM}"'), page.count("autofocus")) == (2, 1)
    assert be_guest(client, "  E\u0301mile ", next=ROOM, is_staff="on").url == ROOM
    guest = get_user(client)
    assert (guest.username, guest.is_guest, guest.is_staff) == ("Émile", True, False)
    assert not guest.has_usable_password()


def test_a_nickname_never_leads_to_another_site(client):
    assert be_guest(client, "Ada", next="//elsewhere.invalid").url == "/"


@pytest.mark.parametrize(
    ("nickname", "reason"),
    [
        (" BO ", "That name is taken."),
        ("", "required"),
        ("<b>", "cannot hold “&lt;”"),
        ("=1+1", "cannot hold “=”"),
        ("a\N{GRINNING FACE}", "cannot hold"),
        ("a\0", "Null characters"),
        ("a" * 5000, "at most 30"),
    ],
    ids=lambda value: ascii(value[:12]),
)
def test_a_refused_nickname_says_why_and_keeps_the_way(client, nickname, reason):
    users("Bo")
    page = be_guest(client, nickname, next=ROOM).text
    assert reason in page
    assert f'name="next" value="{ROOM}"' in page
    assert User.objects.count() == 1


@pytest.mark.parametrize(
    ("setting", "guests", "accounts"),
    [("open", True, True), ("accounts", False, True), ("closed", False, False)],
)
def test_the_setting_governs_guests_and_sign_up(client, settings, setting, guests, accounts):
    settings.PLAYHALL_SIGNUP = setting
    login = client.get("/accounts/login/").text
    assert ("Nickname" in login, "/accounts/signup/" in login) == (guests, accounts)
    assert be_guest(Client(), "Ada").status_code == (302 if guests else 403)
    assert sign_up(Client(), "Bo").status_code == (302 if accounts else 403)
    assert User.objects.count() == guests + accounts


def test_a_guest_is_not_replaced_by_a_second_account(client, guest):
    assert be_guest(client, "Bo", next=ROOM).url == ROOM
    assert sign_up(client, "Bo").url.startswith("/accounts/password/")
    assert "loses that account" in client.get("/accounts/login/").text
    assert get_user(client) == User.objects.get() == guest


def test_a_password_makes_an_account_with_the_same_history(client, guest):
    match = play(guest, *users("Bo"))
    fields = {"new_password1": PASSWORD, "new_password2": PASSWORD, "next": ROOM}
    assert client.post("/accounts/password/", fields).url == ROOM
    assert not get_user(client).is_guest
    log_in(elsewhere := Client(), "ada")
    assert get_user(elsewhere).results.get().match == match


def test_a_password_from_an_administrator_makes_an_account_too(guest):
    guest.set_password(PASSWORD)
    guest.save(update_fields=["password"])
    assert not User.objects.get().is_guest


@pytest.mark.parametrize("played", [False, True])
def test_logging_out_warns_first_and_frees_an_unplayed_name(client, guest, played):
    if played:
        play(guest, *users("Bo"))
    assert "Log out for good?" in client.post("/accounts/logout/").text
    assert get_user(client) == guest
    assert client.post("/accounts/logout/", {"for_good": ""}).url == "/"
    assert get_user(client).is_anonymous
    assert User.objects.filter(username="Ada").exists() == played
