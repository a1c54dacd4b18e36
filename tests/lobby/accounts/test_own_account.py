"""The page of one's own account: tokens, and deleting it."""

import re

import pytest
from django.contrib.admin.models import CHANGE, LogEntry
from django.contrib.auth import get_user
from django.contrib.sessions.models import Session
from django.test import Client

from lobby.accounts.operations import MAX_TOKENS, delete_account
from lobby.models import Token, User
from tests.lobby.people import PASSWORD, be_guest, users

pytestmark = pytest.mark.django_db

TOKEN = re.compile(r"ph_[\w-]{43}")


@pytest.fixture
def ada(client):
    client.force_login(ada := User.objects.create_user("Ada", PASSWORD))
    return ada


def make_token(client, label="my bot"):
    return client.post("/accounts/", {"label": label}, follow=True)


def delete(client, **confirmation):
    return client.post("/accounts/delete/", confirmation, follow=True).text


@pytest.mark.parametrize("path", ["/accounts/", "/accounts/delete/"])
def test_the_pages_need_a_login(client, path):
    assert client.post(path).url == f"/accounts/login/?next={path}"


def test_a_token_is_shown_once_and_a_reload_makes_no_other(client, ada):
    made = client.post("/accounts/", {"label": "<i>bot</i>"})
    assert not TOKEN.search(str([session.get_decoded() for session in Session.objects.all()]))
    page = client.get(made.url)
    assert Token.objects.bearer(f"Bearer {TOKEN.search(page.text)[0]}").user == ada
    assert "no-store" in page["Cache-Control"]
    again = client.get(made.url).text
    assert not TOKEN.search(again)
    assert "&lt;i&gt;bot" in again
    assert Token.objects.count() == 1


def test_a_new_token_is_not_shown_to_the_next_user_of_the_browser(client, ada):
    client.post("/accounts/", {"label": "bot"})
    client.force_login(*users("Bo"))
    assert not TOKEN.search(client.get("/accounts/").text)


@pytest.mark.parametrize(
    ("label", "reason"), [(" ", "required"), ("a" * 51, "at most 50"), ("a\0", "Null characters")]
)
def test_a_bad_label_makes_no_token(client, ada, label, reason):
    assert reason in make_token(client, label).text
    assert not Token.objects.exists()


def test_tokens_are_bounded_until_one_is_revoked(client, ada):
    for _ in range(MAX_TOKENS):
        Token.objects.issue(ada)
    assert "Revoke one first" in make_token(client).text
    client.post(f"/accounts/tokens/{ada.tokens.first().pk}/revoke/")
    assert TOKEN.search(make_token(client).text)
    assert ada.tokens.count() == MAX_TOKENS


def test_only_its_owner_revokes_a_token_and_only_by_post(client, ada):
    Token.objects.issue(ada)
    path = f"/accounts/tokens/{ada.tokens.get().pk}/revoke/"
    (other := Client()).force_login(*users("Bo"))
    other.post(path)
    Client().post(path)
    client.get(path)
    assert ada.tokens.exists()
    assert "revoked" in client.post(path, follow=True).text
    assert not ada.tokens.exists()


def test_a_guest_gets_no_token(client):
    be_guest(client, "Ada")
    assert "Set a password before" in make_token(client).text
    assert not Token.objects.exists()


def test_deleting_takes_the_password(client, ada):
    assert "not your password" in delete(client, password="wrong")
    assert "required" in delete(client, name="Ada")
    assert get_user(client) == ada
    assert "Your account is deleted." in delete(client, password=PASSWORD)
    assert not User.objects.exists()


def test_a_guest_confirms_with_the_name_however_it_is_typed(client):
    be_guest(client, "Émile")
    assert "not your name" in delete(client, name="Bo")
    assert "Your account is deleted." in delete(client, name=" e\u0301MILE ")
    assert not User.objects.exists()


def test_a_moderator_cannot_take_the_log_of_their_actions_with_them(db):
    moderator = User.objects.create_user("moderator", is_staff=True)
    LogEntry.objects.log_actions(moderator.pk, [moderator], CHANGE)
    delete_account(moderator)
    assert not User.objects.filter(username="moderator").exists()
    assert LogEntry.objects.count() == 1


def test_the_last_active_administrator_stays(client):
    client.force_login(User.objects.create_superuser("root", PASSWORD))
    User.objects.create_user("deputy", is_staff=True, is_superuser=True, is_active=False)
    User.objects.create_user("moderator", is_staff=True)
    assert "last administrator" in delete(client, password=PASSWORD)
    User.objects.update(is_active=True)
    assert "Your account is deleted." in delete(client, password=PASSWORD)
