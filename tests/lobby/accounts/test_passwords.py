from concurrent.futures import ThreadPoolExecutor
from unittest.mock import MagicMock

import pytest
from django.contrib.auth.hashers import PBKDF2PasswordHasher
from django.db import transaction

from lobby.accounts import passwords


@pytest.fixture
def turns(monkeypatch):
    monkeypatch.setattr(passwords, "_turns", turns := MagicMock())
    return turns


def hashed():
    return passwords.QueuedHasher().encode("secret", "salt", 10)


def test_a_hash_waits_its_turn_and_is_djangos_own(transactional_db, turns):
    with ThreadPoolExecutor(1) as thread:
        assert PBKDF2PasswordHasher().verify("secret", thread.submit(hashed).result())
    assert turns.__enter__.called


def test_a_hash_that_holds_a_transaction_open_does_not_wait(db, turns):
    with transaction.atomic():
        hashed()
    assert not turns.__enter__.called
