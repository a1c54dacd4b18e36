"""Passwords are hashed a few at a time, so that a crowd of logins leaves a core for play."""

import os
import threading
from concurrent.futures import ThreadPoolExecutor

from django.contrib.auth.hashers import PBKDF2PasswordHasher
from django.db import transaction

from lobby.accounts.passwords import QueuedHasher
from tests.site import PATIENCE, eventually

CORES = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
AT_ONCE = max(1, CORES - 1)
CROWD = AT_ONCE + 3


def hashed(password):
    return QueuedHasher().encode(password, "salt", 100_000)


def test_hashes_wait_their_turn_and_are_djangos_own(transactional_db, monkeypatch):
    running, counts, encode = set(), [], PBKDF2PasswordHasher.encode

    def count_running(*arguments):
        running.add(threading.get_ident())
        counts.append(len(running))
        result = encode(*arguments)
        running.remove(threading.get_ident())
        return result

    monkeypatch.setattr(PBKDF2PasswordHasher, "encode", count_running)
    with ThreadPoolExecutor(CROWD) as threads:
        (result,) = set(threads.map(hashed, ["secret"] * CROWD))
    assert max(counts) <= AT_ONCE
    assert PBKDF2PasswordHasher().verify("secret", result)


def test_a_hash_that_holds_a_transaction_open_does_not_wait(db, monkeypatch):
    started, released = [], threading.Event()

    def hold_up_the_crowd(hasher, password, *arguments):
        if password == "crowd":
            started.append(password)
            assert released.wait(PATIENCE), "the hash in a transaction waited for the crowd"

    monkeypatch.setattr(PBKDF2PasswordHasher, "encode", hold_up_the_crowd)
    with ThreadPoolExecutor(AT_ONCE) as threads:
        crowd = [threads.submit(hashed, "crowd") for _ in range(AT_ONCE)]
        eventually(lambda: len(started) == AT_ONCE, "the crowd to take every turn")
        with transaction.atomic():
            hashed("secret")
        released.set()
    assert [each.exception() for each in crowd] == [None] * AT_ONCE
