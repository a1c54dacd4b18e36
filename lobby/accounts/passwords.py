"""Django's password hasher, limited to all cores but one so that many logins cannot stall play."""

import os
import threading

from django.contrib.auth.hashers import PBKDF2PasswordHasher
from django.db import connection

_cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
_slots = threading.BoundedSemaphore(max(1, _cores - 1))


class QueuedHasher(PBKDF2PasswordHasher):
    def encode(self, password: str, salt: str, iterations: int | None = None) -> str:
        # The admin site hashes inside a transaction. If it waited, the worker would too.
        if connection.in_atomic_block:
            return super().encode(password, salt, iterations)
        connection.close()  # Otherwise the waiting requests could hold the whole connection pool.
        with _slots:
            return super().encode(password, salt, iterations)
