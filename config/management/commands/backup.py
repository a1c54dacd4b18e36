"""`playhall backup FILE`: a consistent copy of a SQLite site, which may be running."""

import sqlite3
from argparse import ArgumentParser
from contextlib import closing
from pathlib import Path
from typing import Any

from django.conf import settings
from django.contrib.sessions.backends.db import SessionStore
from django.core.management import BaseCommand, CommandError
from django.core.signing import BadSignature, Signer

from config.sqlite_files import is_site, open_read_only


class Command(BaseCommand):
    help = (
        "Copies the SQLite database and the secret key to a new file, while the site runs or not."
    )

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path)

    def handle(self, *args: str, file: Path, **options: Any) -> None:
        if not settings.PLAYHALL_ON_SQLITE:
            raise CommandError("This site is on PostgreSQL: back it up with pg_dump.")
        database = settings.PLAYHALL_SQLITE_FILE
        if not is_site(database):
            raise CommandError(f"There is no site in {settings.PLAYHALL_DATA_DIR} to back up.")
        file = file.expanduser()
        try:
            file.touch(mode=0o600, exist_ok=False)  # It will hold all the site's secrets.
        except OSError as error:
            raise CommandError(f"Cannot make {file}: {error.strerror}.") from None
        try:
            with closing(open_read_only(database)) as site:
                site.execute("VACUUM INTO ?", [str(file.resolve())])
            with closing(sqlite3.connect(file)) as backup, backup:
                self._add_key(backup)
        except sqlite3.Error as error:
            file.unlink()
            raise CommandError(f"The backup failed: {error}.") from None
        self.stdout.write(f"Backed up to {file}")

    def _add_key(self, backup: sqlite3.Connection) -> None:
        backup.execute("DROP TABLE IF EXISTS secret_key")  # The site may be a copy of a backup.
        logins = [data for (data,) in backup.execute("SELECT session_data FROM django_session")]
        if not logins or any(map(_is_signed_with_our_key, logins)):
            backup.execute("CREATE TABLE secret_key AS SELECT ? AS key", [settings.SECRET_KEY])
        else:
            self.stderr.write(
                "The backup holds no secret key, as the site's logins were made with another key "
                "than this command has. Give it the site's PLAYHALL_SECRET_KEY."
            )


def _is_signed_with_our_key(session_data: str) -> bool:
    try:
        Signer(salt=SessionStore().key_salt).unsign(session_data)
    except BadSignature:
        return False
    return True
