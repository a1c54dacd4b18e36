"""Passwords are hashed with Argon2id, and a login upgrades an older hash and ends nothing."""

import asyncio
import threading

import argon2
import pytest
from asgiref.sync import sync_to_async
from django.contrib.auth import get_user, hashers
from django.contrib.auth.hashers import make_password
from django.db import connections
from django.test import Client

from config.settings import PASSWORD_HASHERS
from config.thread_pools import HASHES_AT_ONCE
from lobby.accounts.passwords import OLD_ALGORITHM, Argon2idHasher
from lobby.models import LoginCard, Token, User
from lobby.roster.cards import shut_out
from lobby.sockets.identity import identify, valid_logins
from tests.lobby.asgi import Request
from tests.lobby.people import PASSWORD

pytestmark = pytest.mark.django_db


@pytest.fixture(autouse=True)
def real_hashers(settings, monkeypatch):
    settings.PASSWORD_HASHERS = PASSWORD_HASHERS
    monkeypatch.setattr(hashers.PBKDF2PasswordHasher, "iterations", 1)


@pytest.fixture
def ada():
    """Her password is stored as 0.1.0 stored it."""
    return User.objects.create(
        username="Ada", password=make_password(PASSWORD, hasher=OLD_ALGORITHM)
    )


@pytest.fixture
def hashes(monkeypatch):
    """Lists the kind and the thread of each hash that is worked out."""
    found = []

    def watch(kind, owner, name):
        real = getattr(owner, name)

        def watched(*arguments, **options):
            found.append((kind, threading.get_ident()))
            return real(*arguments, **options)

        monkeypatch.setattr(owner, name, watched)

    monkeypatch.setattr(Argon2idHasher, "memory_cost", 8)
    watch("old", hashers, "pbkdf2")
    watch("new", argon2.low_level, "hash_secret")
    watch("new", argon2.PasswordHasher, "verify")
    return found


def log_in(name, password=PASSWORD):
    return Client().post("/accounts/login/", {"username": name, "password": password}).status_code


def test_a_login_upgrades_an_old_hash_once(ada):
    assert log_in("Ada") == 302
    stored = User.objects.get().password
    assert stored.startswith("argon2$argon2id$v=19$m=19456,t=2,p=1$")
    assert (log_in("Ada"), log_in("Ada", "wrong")) == (302, 200)
    assert User.objects.get().password == stored


def test_upgrades_end_no_login_socket_token_or_card(client, ada, monkeypatch):
    client.force_login(ada)
    Token.objects.issue(ada)
    LoginCard.objects.create(user=ada, digest="card")
    _, socket = identify({"origin": "here", "cookie": f"sessionid={client.session.session_key}"})
    stored = {ada.password}
    for memory in 8, 16:
        monkeypatch.setattr(Argon2idHasher, "memory_cost", memory)
        assert log_in("Ada") == 302
        stored.add(User.objects.get().password)
        assert get_user(client) == ada
        assert valid_logins([socket]).account_of(socket)
    assert len(stored) == 3
    assert ada.tokens.exists()
    assert LoginCard.objects.get().digest == "card"


def reset(users):
    user = users.get()
    user.set_password(PASSWORD)
    user.save(update_fields=["password"])


@pytest.mark.parametrize("change", [reset, shut_out])
def test_a_change_of_password_still_ends_logins_after_an_upgrade(client, ada, hashes, change):
    client.force_login(ada)
    log_in("Ada")
    change(User.objects.all())
    assert get_user(client).is_anonymous


def test_an_upgrade_does_not_undo_a_reset_that_came_first(ada, hashes):
    User.objects.update(password=make_password("another password"))
    assert ada.check_password(PASSWORD)
    now = User.objects.get()
    assert now.check_password("another password")
    assert now.get_session_auth_hash() != ada.get_session_auth_hash()


def test_a_failed_login_costs_the_same_hashes_whoever_it_names(ada, hashes):
    User.objects.create_user("Bo", PASSWORD)
    User.objects.create_user("Script")

    def cost(name):
        hashes.clear()
        assert log_in(name, "wrong") == 200
        return " ".join(sorted(kind for kind, _ in hashes))

    names = ["ADA", "Bo", "Script", "Nobody"]
    assert set(map(cost, names)) == {"new old"}
    log_in("Ada")
    assert set(map(cost, names)) == {"new"}


@pytest.mark.django_db(transaction=True)
async def test_a_crowd_of_logins_hashes_a_few_at_a_time(hashes):
    await sync_to_async(User.objects.create_user)("Bo", PASSWORD)
    hashes.clear()
    form = {"username": "Bo", "password": PASSWORD, "csrfmiddlewaretoken": "t" * 32}
    crowd = [
        Request("/accounts/login/", form | {"visitor": number}, f"csrftoken={'t' * 32}")
        for number in range(12)
    ]
    assert await asyncio.gather(*crowd) == [302] * 12
    assert len(hashes) == 12
    assert len({thread for _, thread in hashes}) <= HASHES_AT_ONCE
    await sync_to_async(connections.close_all)()
