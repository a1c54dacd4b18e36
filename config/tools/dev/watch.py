"""Notices edits to Playhall's files and to its games'."""

import time
from collections.abc import Iterable, Iterator
from pathlib import Path

from django.utils.autoreload import StatReloader

EDITS = "edits"  # a file in the data folder, which grows with each edit that pages should show
SERVERS = {".py", ".json", ".toml", ".txt", ".csv", ".gz"}
PAGES = {".html", ".js", ".mjs", ".css", ".svg", ".png", ".jpg", ".webp"}
NOT_SOURCE = {"node_modules", "venv", "__pycache__"}


class Watcher(StatReloader):
    """Django's own loop runs inside the server, and misses files that come or go."""

    SLEEP_TIME = 0.3  # type: ignore[assignment]

    def __init__(self, folders: Iterable[Path]) -> None:
        super().__init__()
        self._folders = list(folders)
        self._seen = set(self.snapshot_files())

    def watched_files(self, include_globs: bool = True) -> Iterator[Path]:
        for folder in self._folders:
            for entry in folder.glob("[!.]*"):
                if entry.name not in NOT_SOURCE:
                    files = (entry, *entry.rglob("[!.]*"))
                    yield from (file for file in files if file.suffix in SERVERS | PAGES)

    def edited(self) -> dict[Path, bool]:
        """Waits a moment. Returns the files written, made or deleted, and which need a restart."""
        time.sleep(self.SLEEP_TIME)
        before, self._seen = self._seen, set(self.snapshot_files())
        known = dict(before)  # ServeStatic learns of a new folder only as it starts
        return {
            file: file.suffix in SERVERS or file not in known for file, _ in before ^ self._seen
        }
