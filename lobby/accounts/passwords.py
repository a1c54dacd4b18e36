"""Django's password hasher, made to wait its turn so that a crowd of logins cannot stall play."""

import os
import threading

from django.contrib.auth.hashers import PBKDF2PasswordHasher
from django.db import connection

_cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
_turns = threading.BoundedSemaphore(max(1, _cores - 1))


class QueuedHasher(PBKDF2PasswordHasher):
    def encode(self, password: str, salt: str, iterations: int | None = None) -> str:
        if connection.in_atomic_block:  # as in the admin site: commits would wait behind the crowd
            return super().encode(password, salt, iterations)
        connection.close()  # or those who wait would hold the whole pool between them
        with _turns:
            return super().encode(password, salt, iterations)
