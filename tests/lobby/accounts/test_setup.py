"""The link that makes the first administrator."""

from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

import pytest
from django.contrib.auth import get_user
from django.core.management import call_command
from django.db import connections
from django.test import Client

from lobby.accounts import setup
from lobby.accounts.operations import administrators
from lobby.models import Branding, SetupSeed, Token, User
from tests.site import PATIENCE

pytestmark = pytest.mark.django_db

PASSWORD = "a tall green ladder"


@pytest.fixture
def form():
    names = {"site_name": "Chess club", "username": "admin"}
    return {"secret": setup.issue_secret(), "password1": PASSWORD, "password2": PASSWORD, **names}


@pytest.mark.parametrize("signup", ["open", "closed"])
def test_the_link_makes_an_administrator_names_the_site_and_logs_in(client, form, settings, signup):
    settings.PLAYHALL_SIGNUP = signup
    for _ in range(2):
        assert form["secret"] not in Client().get("/setup/").text
    hall = client.post("/setup/", form, follow=True)
    assert hall.redirect_chain == [("/", 302)]
    assert "Chess club" in hall.text
    assert '<a href="/admin/lobby/branding/">' in hall.text
    assert client.get("/admin/lobby/branding/").status_code == 200
    assert administrators().get().check_password(PASSWORD)
    assert client.post("/setup/", form | {"username": "second"}).url == "/admin/"
    assert Client().post("/setup/", form | {"username": "third"}).status_code == 404
    assert (User.objects.count(), setup.issue_secret()) == (1, None)


def test_every_process_prints_one_secret_which_the_database_alone_does_not_give(form, settings):
    assert setup.issue_secret() == form["secret"] != SetupSeed.objects.get().seed
    settings.SECRET_KEY = "another " * 5
    assert setup.present_secret() != form["secret"]


@pytest.mark.parametrize("secret", ["", "0" * 32, "é" * 32, "abc"])
def test_a_wrong_secret_makes_nobody(client, form, secret):
    assert client.post("/setup/", form | {"secret": secret}).context["form"].has_error("secret")
    assert not User.objects.exists()
    assert not Branding.objects.exists()


def test_no_secret_works_before_one_has_been_printed(client, form):
    SetupSeed.objects.all().delete()
    assert client.post("/setup/", form | {"secret": ""}).status_code == 404


@pytest.mark.parametrize("typed", ["http://localhost:8000/setup/#{}).", " {} "])
def test_the_link_may_be_pasted_whole_or_typed_in_capitals(client, form, typed):
    assert client.post("/setup/", form | {"secret": typed.format(form["secret"].upper())}).url


def test_a_wrong_form_keeps_the_link_and_the_names(client, form):
    User.objects.create_user("Bo")
    for mistake in {"password2": "other"}, {"username": "BO"}, {"site_name": "x" * 61}:
        refused = client.post("/setup/", form | mistake)
        assert refused.context["form"].errors.keys() == mistake.keys()
        for name in "secret", "site_name", "username":
            assert f'name="{name}" value="{(form | mistake)[name]}"' in refused.text
    assert client.post("/setup/", form | {"site_name": ""}).url == "/"
    assert [user.username for user in administrators()] == ["admin"]


@pytest.mark.parametrize("removal", ["deleted", "demoted"])
def test_an_old_link_stays_dead_after_the_administrator_is_removed(client, form, removal):
    call_command("createsuperuser", "--noinput", "--username", "root", verbosity=0)
    User.objects.all().delete() if removal == "deleted" else User.objects.update(is_staff=False)
    assert client.post("/setup/", form).status_code == 404
    new = setup.issue_secret()
    assert client.post("/setup/", form).context["form"].has_error("secret")
    assert client.post("/setup/", form | {"secret": new}).url == "/"


def test_an_administrator_who_was_made_in_sql_ends_the_link_too(client, form):
    User.objects.create_user("Bo")
    User.objects.update(is_staff=True, is_superuser=True)
    assert client.post("/setup/", form).status_code == 404


@pytest.mark.parametrize("password", [None, "an earlier password"])
def test_somebody_who_keeps_their_name_keeps_their_account(client, form, password):
    ada = User.objects.create_user("Ada", password, is_guest=password is None)
    Token.objects.issue(ada)
    for browser in client, (elsewhere := Client()):
        browser.force_login(ada)
    assert 'value="Ada"' in client.get("/setup/").text
    client.post("/setup/", form | {"username": "ada "})
    assert get_user(client) == administrators().get() == ada
    assert not User.objects.get().is_guest
    assert elsewhere.get("/admin/").status_code == 302
    assert not Token.objects.exists()


def test_another_name_leaves_the_account_that_was_logged_in_as_it_is(client, form):
    client.force_login(User.objects.create_user("Pupil", is_guest=True))
    client.post("/setup/", form)
    assert get_user(client).username == administrators().get().username == "admin"
    assert User.objects.get(username="Pupil").is_guest


@pytest.mark.django_db(transaction=True)
def test_two_forms_at_once_make_one_administrator(form, monkeypatch):
    both_are_valid, set_up = Barrier(2, timeout=PATIENCE), setup.set_up
    monkeypatch.setattr(setup, "set_up", lambda *given: (both_are_valid.wait(), set_up(*given))[1])

    def send(name):
        try:
            return Client().post("/setup/", form | {"username": name, "site_name": name})
        finally:
            connections.close_all()

    with ThreadPoolExecutor(2) as threads:
        assert sorted(each.status_code for each in threads.map(send, ["Ada", "Bo"])) == [302, 404]
    assert User.objects.get().username == Branding.current().name
