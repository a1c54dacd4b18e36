"""Looks into SQLite files without changing them."""

import sqlite3
from contextlib import closing
from pathlib import Path


def open_read_only(file: Path) -> sqlite3.Connection:
    return sqlite3.connect(f"{file.resolve().as_uri()}?mode=ro", uri=True, timeout=20)


def is_site(file: Path) -> bool:
    return _ask(file, "SELECT 'yes' FROM django_migrations WHERE app = 'lobby'") == "yes"


def is_whole(file: Path) -> bool:
    return _ask(file, "PRAGMA integrity_check") == "ok"


def _ask(file: Path, query: str) -> object:
    try:
        with closing(open_read_only(file)) as database:
            row = database.execute(query).fetchone()
    except sqlite3.Error:
        return None
    return row and row[0]
