"""Signing up, logging in and out, and passwords, on the pages and the command line."""

import html
import io
import re

import pytest
from django.contrib.auth import get_user
from django.core.management import CommandError, call_command
from django.db import IntegrityError
from django.test import Client

from lobby.accounts.forms import SignupForm
from lobby.models import User
from tests.lobby.people import PASSWORD, log_in, sign_up

pytestmark = pytest.mark.django_db

NEW_PASSWORD = "eight grey wagtails"
RETYPED = ["Émile Z", "ÉMILE z", "e\u0301mile z", "  émile   Z ", "Émile\u3000\uff3a"]


@pytest.fixture
def emile():
    return User.objects.create_user("Émile Z", PASSWORD)


def change_password(client, old, new):
    fields = {"old_password": old, "new_password1": new, "new_password2": new}
    return client.post("/accounts/password/", fields, follow=True)


def link(page, path):
    """The address of the link under the page's form."""
    panel = page.text.partition('class="panel narrow"')[2]
    return html.unescape(re.search(rf'href="({path}[^"]*)"', panel)[1])


def hidden_next(page):
    panel = page.text.partition('class="panel narrow"')[2]
    return html.unescape(re.search(r'name="next" value="([^"]*)"', panel)[1])


def test_signing_up_logs_in_an_ordinary_user(client):
    assert sign_up(client, "Ada", is_staff="on", is_superuser="on").url == "/"
    user = get_user(client)
    assert (user.username, user.is_staff, user.is_superuser) == ("Ada", False, False)


@pytest.mark.parametrize(
    ("typed", "shown"),
    [("  McÉwan   Jr ", "McÉwan Jr"), ("E\u0301mile", "Émile"), ("น้ำ", "น้ำ"), ("ｻｸﾗ", "ｻｸﾗ")],
)
def test_a_name_is_kept_as_typed_and_logs_in(client, typed, shown):
    sign_up(Client(), typed)
    log_in(client, typed)
    assert get_user(client).username == shown


@pytest.mark.parametrize("typed", RETYPED)
def test_a_name_is_taken_however_it_is_typed(client, emile, typed):
    assert "That name is taken." in sign_up(client, typed).text
    with pytest.raises(IntegrityError):
        User.objects.create_user(typed)


def test_losing_a_race_for_a_name_is_a_form_error(client, monkeypatch):
    save = SignupForm.save

    def save_after_a_rival(form, commit):
        User.objects.create_user("ADA")
        return save(form, commit)

    monkeypatch.setattr(SignupForm, "save", save_after_a_rival)
    assert "That name is taken." in sign_up(client, "ada").text
    assert get_user(client).is_anonymous


@pytest.mark.parametrize(
    ("name", "password", "reason"),
    [
        ("ada\u3164", PASSWORD, "invisible character (U+3164)"),
        ("a\0da", PASSWORD, "Null characters"),
        ("\u0430lice", PASSWORD, "mixes Latin and Cyrillic"),
        ("<b>ada</b>", PASSWORD, "cannot hold “&lt;”"),
        ("a" * 200, PASSWORD, "at most 30 characters"),
        ("ada", "short", "too short"),
        ("ada", "password123", "too common"),
        ("Ada Lovelace", "ada lovelace", "too similar to the name"),
    ],
)
def test_a_refused_sign_up_says_why_and_keeps_the_name(client, name, password, reason):
    page = sign_up(client, name, password)
    assert reason in page.text
    assert page.text.count("<li>", page.text.index("errorlist"), page.text.rindex("<button")) == 1
    assert f'value="{html.escape(name)}"' in page.text
    assert not User.objects.exists()


def test_closed_sign_up_refuses_and_is_not_offered(client, settings):
    settings.PLAYHALL_SIGNUP = "closed"
    for page in (client.get("/accounts/signup/"), sign_up(client, "ada")):
        assert page.status_code == 403
        assert "Sign-up is closed" in page.text
    assert not User.objects.exists()
    assert "New here?" not in client.get("/accounts/login/").text


@pytest.mark.parametrize("typed", RETYPED)
def test_a_name_logs_in_however_it_is_typed(client, emile, typed):
    assert log_in(client, typed).url == "/"
    assert get_user(client) == emile


def test_a_password_works_in_either_unicode_form(client):
    sign_up(Client(), "ada", "cre\u0300me brûlée")
    log_in(client, "ada", "crème bru\u0302le\u0301e")
    assert get_user(client).username == "ada"


def test_failed_logins_all_get_one_answer(client, emile):
    User.objects.create_user("banned", PASSWORD, is_active=False)
    marks = "\u0301\u0316" * 100_000
    attempts = [("Émile Z", "wrong"), ("Emile Z", PASSWORD), ("banned", "wrong"), (marks, marks)]
    for name, password in attempts:
        assert "do not match an account" in log_in(client, name, password).text
    assert get_user(client).is_anonymous


def test_a_renamed_user_answers_to_the_new_name_alone(emile):
    emile.username = "Zola"
    emile.save(update_fields=["username"])
    assert User.objects.get(username="ZOLA") == emile
    assert not User.objects.filter(username="Émile Z").exists()


def test_a_room_link_survives_login_sign_up_and_mistakes(client):
    room = "/rooms/ABC234/?a=1&b=%2F"
    page = client.get("/accounts/login/", {"next": room})
    page = client.get(link(page, "/accounts/signup/"))
    page = sign_up(client, "a/b", next=hidden_next(page))
    assert sign_up(Client(), "ada", next=hidden_next(page)).url == room
    page = client.get(link(page, "/accounts/login/"))
    page = log_in(client, "ada", "wrong", next=hidden_next(page))
    assert log_in(client, "ada", next=hidden_next(page)).url == room


@pytest.mark.parametrize(
    "target",
    [
        "https://elsewhere.invalid/",
        "//elsewhere.invalid",
        "/\\elsewhere.invalid",
        "/\t/elsewhere.invalid",
        "javascript:elsewhere",
        "http://[elsewhere",
    ],
)
def test_next_never_leads_to_another_site(client, target):
    assert sign_up(client, "ada", next=target).url == "/"
    assert client.post("/accounts/logout/", {"next": target}).url == "/"
    assert log_in(client, "ada", next=target).url == "/"


def test_logging_out_takes_a_post(client, emile):
    client.force_login(emile)
    assert client.get("/accounts/logout/").status_code == 405
    assert get_user(client) == emile
    client.post("/accounts/logout/")
    assert get_user(client).is_anonymous


def test_a_new_password_keeps_this_login_and_ends_the_others(client, emile):
    other = Client()
    client.force_login(emile)
    other.force_login(emile)
    assert "not your password" in change_password(client, "wrong", NEW_PASSWORD).text
    assert "Your password is changed." in change_password(client, PASSWORD, NEW_PASSWORD).text
    assert get_user(client).check_password(NEW_PASSWORD)
    assert get_user(other).is_anonymous


def test_changing_a_password_needs_a_login(client):
    assert client.get("/accounts/password/").url == "/accounts/login/?next=/accounts/password/"


class Terminal(io.StringIO):
    def isatty(self):
        return True


def test_createsuperuser_asks_for_a_free_name_and_a_password(emile, monkeypatch, capsys):
    monkeypatch.setattr("sys.stdin", Terminal("ÉMILE z\nroot\u200b\n  Root \n"))
    monkeypatch.setattr("getpass.getpass", lambda prompt="": PASSWORD)
    call_command("createsuperuser")
    asked, complaints = capsys.readouterr()
    assert asked == "Name: Name: Name: Superuser created successfully.\n"
    assert "already taken" in complaints
    assert "invisible" in complaints
    root = User.objects.get(is_superuser=True, is_staff=True)
    assert root.username == "Root"
    assert root.check_password(PASSWORD)


def test_createsuperuser_without_input_checks_the_name_too():
    with pytest.raises(CommandError, match="Cyrillic"):
        call_command("createsuperuser", "--noinput", "--username", "r\u043eot")


def test_changepassword_finds_a_name_however_it_is_typed(emile, monkeypatch):
    monkeypatch.setattr("getpass.getpass", lambda prompt: NEW_PASSWORD)
    call_command("changepassword", " e\u0301MILE  z")
    emile.refresh_from_db()
    assert emile.check_password(NEW_PASSWORD)
