"""Brings the database up to date, in one process at a time."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.conf import settings
from django.core.files import locks
from django.core.management import call_command
from django.db import connection

from lobby.sqlite.database_file import file_at

LOCK_ID = int.from_bytes(b"playhall")


@contextmanager
def migrated() -> Iterator[None]:
    """Migrate, and keep other starting processes waiting until the block ends."""
    with _file_lock() if connection.vendor == "sqlite" else _advisory_lock():
        call_command("migrate", interactive=False, verbosity=0)
        yield


@contextmanager
def _file_lock() -> Iterator[None]:
    file_at(connection.settings_dict["NAME"]).prepare()  # It must come before `start.lock` is made.
    with (settings.PLAYHALL_DATA_DIR / "start.lock").open("w") as file:
        locks.lock(file, locks.LOCK_EX)
        yield


@contextmanager
def _advisory_lock() -> Iterator[None]:
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_advisory_lock(%s)", [LOCK_ID])
        try:
            yield
        finally:
            cursor.execute("SELECT pg_advisory_unlock(%s)", [LOCK_ID])
