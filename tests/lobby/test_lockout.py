"""Failed logins are throttled by name and address together."""

from datetime import timedelta

import pytest
from axes.models import AccessAttempt, AccessFailureLog, AccessLog
from django.contrib.auth import get_user
from django.db.models import F
from django.test import Client

from lobby.cluster import housekeeping
from lobby.models import User
from tests.lobby.people import PASSWORD, log_in, users

pytestmark = pytest.mark.django_db

LIMIT = 10


@pytest.fixture(autouse=True)
def emile():
    return User.objects.create_superuser("Émile", PASSWORD)


def fail(times=LIMIT, address="127.0.0.1", name="Émile"):
    return [log_in(Client(REMOTE_ADDR=address), name, "wrong").status_code for _ in range(times)]


def gets_in(address="127.0.0.1", name="Émile", password=PASSWORD):
    log_in(client := Client(REMOTE_ADDR=address), name, password)
    return get_user(client).is_authenticated


def pass_minutes(minutes):
    AccessAttempt.objects.update(attempt_time=F("attempt_time") - timedelta(minutes=minutes))


def test_the_limit_locks_one_name_at_one_address(client):
    users("Bo")
    assert fail() == [200] * (LIMIT - 1) + [429]
    page = log_in(client, "Émile", next="/rooms/ABC234/")
    assert (page.status_code, page["Retry-After"]) == (429, "600")
    assert "up to 10 minutes" in page.text
    assert 'primary" href="/accounts/login/?next=/rooms/ABC234/"' in page.text
    assert get_user(client).is_anonymous
    assert gets_in(name="Bo")
    assert gets_in(address="192.0.2.7")
    assert not gets_in()  # neither of those logins has lifted it


def test_spellings_browsers_and_one_subscribers_addresses_count_together():
    for number, name in enumerate(["ÉMILE", "e\u0301mile", " émile ", "Émi\u200ble", "émilE"] * 2):
        client = Client(REMOTE_ADDR=f"2001:db8::{number}", HTTP_USER_AGENT=f"browser {number}")
        log_in(client, name, "wrong")
    assert not gets_in("2001:db8::ff")
    assert gets_in("2001:db8:1::ff")


@pytest.mark.parametrize("address", ["2001:db8::1", "::ffff:192.0.2.7", "nonsense", ""])
def test_any_client_is_stored_as_a_plain_address(address):
    fail(1, address)
    AccessAttempt.objects.get().clean_fields(exclude=["get_data"])


@pytest.mark.parametrize(
    ("path", "field"),
    [
        ("/admin/login/", "password"),
        ("/accounts/delete/", "password"),
        ("/accounts/password/", "old_password"),
    ],
)
def test_every_form_that_takes_the_password_is_throttled(client, emile, path, field):
    if path.startswith("/accounts/"):
        client.force_login(emile)
    fields = {"username": "Émile", "new_password1": "a secret one", "new_password2": "a secret one"}
    for _ in range(LIMIT):
        client.post(path, {**fields, field: "a secret guess"})
    assert client.post(path, {**fields, field: PASSWORD}).status_code == 429
    assert User.objects.get().check_password(PASSWORD)
    assert "secret" not in str(AccessAttempt.objects.values().get())
    assert not gets_in()


def test_trying_during_the_cool_off_does_not_extend_it():
    fail()
    pass_minutes(9)
    assert fail(1) == [429]
    pass_minutes(1)
    assert gets_in()


def test_a_login_starts_the_count_afresh():
    for _ in range(2):
        fail(LIMIT - 1)
        assert gets_in()


def test_a_new_password_works_at_once(emile):
    fail()
    emile.set_password("eight grey wagtails")
    emile.save()
    assert gets_in(password="eight grey wagtails")


def test_a_right_guess_among_many_at_once_is_refused(monkeypatch):
    check = User.check_password

    def check_while_others_fail(user, password):
        if password == PASSWORD:
            fail()
        return check(user, password)

    monkeypatch.setattr(User, "check_password", check_while_others_fail)
    assert not gets_in()


def test_nothing_typed_is_kept_or_logged_and_failures_expire(client, caplog):
    for name in ("my secret", "secret" * 50_000, "\ufdfa" * 150, "secret\0"):
        assert log_in(client, name, "secret", next="/rooms/secret/").status_code == 200
    fail(LIMIT + 1)
    assert gets_in("192.0.2.7")
    assert "secret" not in str(list(AccessAttempt.objects.values()))
    assert not caplog.records
    housekeeping.sweep()
    assert AccessAttempt.objects.exists()
    pass_minutes(10)
    housekeeping.sweep()
    assert not any(log.objects.exists() for log in (AccessAttempt, AccessLog, AccessFailureLog))
