"""`playhall restore FILE`: puts a backup in the place of a stopped SQLite site."""

import sqlite3
from argparse import ArgumentParser
from contextlib import closing
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management import BaseCommand, CommandError

from config.process import data_folder_lock
from config.sqlite_files import is_intact, is_site, open_read_only, set_aside
from lobby.sqlite.database_file import has_data


class Command(BaseCommand):
    help = "Replaces the SQLite database with a backup. The one it replaces is kept beside it."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path)

    def handle(self, *args: str, file: Path, **options: Any) -> None:
        if not settings.PLAYHALL_ON_SQLITE:
            raise CommandError("This site is on PostgreSQL: restore it with pg_restore.")
        file, database = file.expanduser(), settings.PLAYHALL_SQLITE_FILE
        if not is_site(file) or not is_intact(file) or file.resolve() == database.resolve():
            raise CommandError(f"{file} is not a whole backup of a Playhall site.")
        with data_folder_lock(shared=False):
            if has_data(database):
                aside = set_aside(database, "replaced")
                self.stdout.write(f"The database that was there is now {aside}")
            database.touch(mode=0o600)
            with (
                closing(open_read_only(file)) as backup,
                closing(sqlite3.connect(database)) as site,
            ):
                backup.backup(site)
        self.stdout.write(f"Restored from {file}")
