"""Looks into SQLite files, and sets them aside, without changing what they hold."""

import sqlite3
from contextlib import closing
from datetime import UTC, datetime
from pathlib import Path

from lobby.sqlite.database_file import sqlite_uri


def open_read_only(file: Path) -> sqlite3.Connection:
    return sqlite3.connect(sqlite_uri(file.resolve(), "ro"), uri=True, timeout=20)


def is_site(file: Path) -> bool:
    return _query(file, "SELECT 'yes' FROM django_migrations WHERE app = 'lobby'") == "yes"


def is_intact(file: Path) -> bool:
    return _query(file, "PRAGMA integrity_check") == "ok"


def set_aside(database: Path, why: str) -> Path:
    """Renames a database with its side files, which SQLite would apply to its successor."""
    aside = database.with_name(f"{why}-{datetime.now(UTC):%Y%m%d-%H%M%S-%f}.sqlite3")
    for suffix in ("", "-wal", "-shm"):
        if (part := Path(f"{database}{suffix}")).exists():
            part.rename(f"{aside}{suffix}")
    return aside


def _query(file: Path, query: str) -> object:
    try:
        with closing(open_read_only(file)) as database:
            row = database.execute(query).fetchone()
    except sqlite3.Error:
        return None
    return row and row[0]
