"""Notices edits to Playhall's files and to its games'."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from django.utils.autoreload import StatReloader

EDITS = "edits"  # a file in the data folder, which grows with each edit that pages should show
SERVER_SUFFIXES = {".py", ".json", ".toml", ".txt", ".csv", ".gz", ".po"}
SUFFIXES = SERVER_SUFFIXES | {".html", ".js", ".mjs", ".css", ".svg", ".png", ".jpg", ".webp"}
NOT_SOURCE = {"node_modules", "venv", "__pycache__"}


class Watcher(StatReloader):
    """Replaces Django's loop, which runs inside the server and misses new and deleted files."""

    def __init__(self, folders: Iterable[Path]) -> None:
        super().__init__()
        self._folders = list(folders)
        self._seen = set(self.snapshot_files())

    def watched_files(self, include_globs: bool = True) -> Iterator[Path]:
        for folder in self._folders:
            for entry in folder.glob("[!.]*"):
                if entry.name not in NOT_SOURCE:
                    files = (entry, *entry.rglob("[!.]*"))
                    yield from (file for file in files if file.suffix in SUFFIXES)

    def edited(self) -> dict[Path, bool]:
        """Returns each file changed since the last call, with True if it calls for a restart."""
        before, self._seen = self._seen, set(self.snapshot_files())
        return {file: file.suffix in SERVER_SUFFIXES for file, _ in before ^ self._seen}
