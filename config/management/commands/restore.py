"""`playhall restore FILE`: puts a backup in the place of a stopped SQLite site."""

import sqlite3
from argparse import ArgumentParser
from contextlib import closing, suppress
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management import BaseCommand, CommandError

from config import environment
from config.process import data_folder_lock
from config.sqlite_files import is_intact, is_site, open_read_only, set_aside
from lobby.sqlite.database_file import has_data


class Command(BaseCommand):
    help = (
        "Replaces the SQLite database and the secret key with a backup's, and keeps the old ones."
    )

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path)

    def handle(self, *args: str, file: Path, **options: Any) -> None:
        if not settings.PLAYHALL_ON_SQLITE:
            raise CommandError("This site is on PostgreSQL: restore it with pg_restore.")
        file, database = file.expanduser(), settings.PLAYHALL_SQLITE_FILE
        if not is_site(file) or not is_intact(file) or file.resolve() == database.resolve():
            raise CommandError(f"{file} is not a whole backup of a Playhall site.")
        key = _key_of(file)
        with data_folder_lock(shared=False):
            if has_data(database):
                aside = set_aside(database, "replaced")
                _write_key(_key_beside(aside), settings.SECRET_KEY)
                self.stdout.write(f"The database that was there is now {aside}")
            database.touch(mode=0o600)
            with (
                closing(open_read_only(file)) as backup,
                closing(sqlite3.connect(database)) as site,
            ):
                backup.backup(site)
                site.execute("DROP TABLE IF EXISTS secret_key")
            if key:
                _write_key(settings.PLAYHALL_DATA_DIR / "secret-key", key)
        self.stdout.write(f"Restored from {file}")
        if not key:
            self.stdout.write(
                "This backup holds no secret key. Its logins, and so its guests, last only if "
                "this site has the key that the backed-up site had."
            )
        elif environment.text("PLAYHALL_SECRET_KEY", key) != key:
            self.stdout.write(
                "PLAYHALL_SECRET_KEY is not the backup's key. Unset it before you start the site, "
                "or everybody is logged out and guests lose their names."
            )


def _key_of(file: Path) -> str:
    """A backup holds its key, a replaced database has it beside it, and one from 0.1.0 has none."""
    with suppress(sqlite3.OperationalError), closing(open_read_only(file)) as backup:
        return str(backup.execute("SELECT key FROM secret_key").fetchone()[0])
    return _key_beside(file).read_text() if _key_beside(file).exists() else ""


def _key_beside(database: Path) -> Path:
    return database.with_suffix(".secret-key")


def _write_key(file: Path, key: str) -> None:
    file.touch(mode=0o600)
    file.write_text(key)
