"""A SQLite database's files: making them, noticing what is wrong with them, and checkpoints.

SQLite before 3.51.3 can corrupt a database if one connection starts a checkpoint while another
commits (the "WAL-reset bug" of sqlite.org/wal.html). So automatic checkpoints are off in every
process, and `checkpoint_if_due` holds the write lock. The only other checkpoint is that of the last
connection to close, which has the database to itself.
"""

import logging
import os
import sqlite3
import threading
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from functools import cache
from pathlib import Path
from urllib.parse import quote

from django.core.files import locks
from django.db import OperationalError

logger = logging.getLogger(__name__)

WAL_LIMIT = 4 * 2**20  # This is about the size at which SQLite itself would make a checkpoint.
WAL_CHECK_EVERY_SECONDS = 0.25
LOOK_EVERY_SECONDS = 1
READ_ALL_EVERY_SECONDS = 3
READ_ALL_SHARE = 0.002  # A larger database is read less often, to use only this share of a core.
HEADER_BYTES = 100

RESTORE = "put a backup in its place with `playhall restore FILE`"


class DatabaseFileError(OperationalError):
    """Its message is whole sentences that name the cause and the cure."""


class DatabaseFile:
    def __init__(self, path: Path) -> None:
        self.lost = ""  # This says why the open connections must not be used.
        self._damage = ""
        self._path = path
        self._wal, self._shm = Path(f"{path}-wal"), Path(f"{path}-shm")
        self._inodes: dict[Path, int] = {}
        self._preparing = threading.Lock()
        self._wal_check_at = 0.0

    def prepare(self) -> None:
        """Call it before connecting. The first call makes the file, or checks that it is whole."""
        with self._preparing:
            if not self._inodes:
                with self._path.with_name("key.lock").open("w") as lock:
                    locks.lock(lock, locks.LOCK_EX)  # Processes may start together.
                    self._make_or_check()
                self._inodes = {self._path: self._path.stat().st_ino}
        if lost := self._look_for_loss():
            raise DatabaseFileError(lost)

    def problem(self) -> str:
        """Return what is known to be wrong, with its cure. It reads only the folder."""
        return self._look_for_loss() or self._read_only() or self._damage

    def explain(self, error: sqlite3.Error) -> str:
        """Return the problem that caused an error, if the files are to blame."""
        name = getattr(error, "sqlite_errorname", "")
        if _shows_damage(error):
            self._note_damage(error)
        elif not name.startswith(("SQLITE_READONLY", "SQLITE_CANTOPEN", "SQLITE_IOERR")):
            return ""
        return self.problem()

    def checkpoint_if_due(self) -> None:
        if (now := time.monotonic()) < self._wal_check_at:
            return
        self._wal_check_at = now + WAL_CHECK_EVERY_SECONDS
        # The next write cuts the WAL back to its limit. If this fails, a later commit tries again.
        with suppress(sqlite3.Error, OSError):
            if self._wal.stat().st_size > WAL_LIMIT:
                with self._connect("rw", timeout=0.1) as writer, self._connect("rw") as copier:
                    # A FULL checkpoint takes this lock too, but goes on if it cannot get it.
                    writer.execute("BEGIN IMMEDIATE")
                    copier.execute("PRAGMA wal_checkpoint(PASSIVE)")

    @contextmanager
    def watched(self) -> Iterator[None]:
        """Look for problems in a thread, as no query may meet one for a long time."""
        stopping = threading.Event()
        with self._connect("rw") as keeper:  # While it is open, SQLite keeps the side files.
            keeper.execute("PRAGMA schema_version").fetchall()
            self._inodes = {
                part: part.stat().st_ino
                for part in (self._path, self._wal, self._shm)
                if part.exists()
            }
            threading.Thread(target=self._watch, args=[stopping], daemon=True).start()
            try:
                yield
            finally:
                stopping.set()
                self._inodes = {self._path: self._inodes[self._path]}

    def _watch(self, stopping: threading.Event) -> None:
        read_at = time.monotonic() + READ_ALL_EVERY_SECONDS
        while not stopping.wait(LOOK_EVERY_SECONDS):
            if time.monotonic() >= read_at and not self._look_for_loss():
                began = time.thread_time()
                self._read_all()
                rest = (time.thread_time() - began) / READ_ALL_SHARE
                read_at = time.monotonic() + max(READ_ALL_EVERY_SECONDS, rest)
            if problem := self.problem():
                logger.error(problem, exc_info=DatabaseFileError(problem))

    def _read_all(self) -> None:
        """Only the slower check sees all that a query may have met, such as a wrong index."""
        check = "integrity_check" if self._damage else "quick_check"
        try:
            with self._connect("ro") as database:
                database.execute("PRAGMA cache_size=-256")
                (verdict,) = database.execute(f"PRAGMA {check}(1)").fetchone()
        except sqlite3.Error as error:
            if _shows_damage(error):
                self._note_damage(error)
        else:
            if verdict == "ok":
                self._damage = ""
            else:
                self._note_damage(verdict.splitlines()[-1])

    def _note_damage(self, how: object) -> None:
        self._damage = self._damage or (
            f"The database {self._path} is damaged ({how}). Stop the site, and {RESTORE}."
        )

    def _look_for_loss(self) -> str:
        gone = next((part for part, inode in self._inodes.items() if _inode(part) != inode), None)
        self.lost = (
            f"{gone} was deleted, emptied or replaced while it was in use. Stop the site. If the "
            f"database is gone, {RESTORE}."
            if gone
            else ""
        )
        return self.lost

    def _read_only(self) -> str:
        for part in self._path.parent, *self._inodes:
            if not os.access(part, os.W_OK):
                return (
                    f"{part} is read-only. Let the site's user write to the data folder and to "
                    "every file in it."
                )
        return ""

    def _make_or_check(self) -> None:
        """This makes a new file whole or not at all, so an empty one is a sign of a loss.

        The exception is that version 0.1.0 left an empty file after any command, even `help`. In
        such a folder there is no `start.lock`.
        """
        started = self._path.with_name("start.lock")
        if not has_data(self._path) and not (self._path.exists() and started.exists()):
            (new := self._path.with_suffix(".new")).unlink(missing_ok=True)
            new.touch(mode=0o600)  # SQLite would let everyone read it. Side files copy this mode.
            with closing(sqlite3.connect(new)) as database:
                database.execute("PRAGMA journal_mode=WAL")
            new.replace(self._path)
        elif flaw := self._flaw():
            raise DatabaseFileError(
                f"The database {self._path} is {flaw}. To get the site back, {RESTORE}. To begin "
                f"a new site, move away every file whose name begins with {self._path.name}."
            )
        started.touch()

    def _flaw(self) -> str:
        if not _size(self._path):
            return "empty" if self._path.exists() else "missing"
        with self._path.open("rb") as file:  # Once connected, this would drop SQLite's locks.
            header = file.read(HEADER_BYTES)
        if len(header) < HEADER_BYTES or not header.startswith(b"SQLite format 3\0"):
            return "cut short or damaged"
        page_bytes, pages = int.from_bytes(header[16:18]), int.from_bytes(header[28:32])
        if _size(self._path) >= page_bytes * pages:
            return ""
        self._read_all()  # During a checkpoint, or after a crash in one, the rest is in the WAL.
        ends_in_a_page = _size(self._path) % page_bytes and not _size(self._wal)
        return "cut short" if self._damage or ends_in_a_page else ""

    def _connect(self, mode: str, timeout: float = 20) -> closing[sqlite3.Connection]:
        address = sqlite_uri(self._path, mode)
        return closing(sqlite3.connect(address, timeout=timeout, isolation_level=None, uri=True))


@cache
def file_at(path: Path | str) -> DatabaseFile:
    """All of a process's connections share one of these."""
    return DatabaseFile(Path(path))


def sqlite_uri(file: Path | str, mode: str) -> str:
    """`Path.as_uri` would name the host of a Windows network drive, and SQLite refuses a host."""
    return f"file:{quote(os.fsencode(file), safe='')}?mode={mode}"


def has_data(database: Path) -> bool:
    return bool(_size(database) or _size(Path(f"{database}-wal")))


def _shows_damage(error: sqlite3.Error) -> bool:
    return getattr(error, "sqlite_errorname", "").startswith(("SQLITE_CORRUPT", "SQLITE_NOTADB"))


def _size(file: Path) -> int:
    try:
        return file.stat().st_size
    except OSError:
        return 0


def _inode(file: Path) -> int | None:
    """An emptied database counts as gone, but it is normal for a WAL to be empty."""
    try:
        status = file.stat()
    except OSError:
        return None
    return status.st_ino if status.st_size or file.name.endswith("-wal") else None
