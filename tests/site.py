"""Real `playhall serve` processes, each on a free loopback port with its own data folder."""

import os
import re
import sqlite3
import subprocess
import sys
import tempfile
import time
from contextlib import closing
from functools import cache
from pathlib import Path

import psycopg

ROOT = Path(__file__).parent.parent
PATIENCE = 60  # The seconds that a test waits for anything. Only a failing test waits so long.
STOCK_PROGRAM = (sys.executable, str(ROOT / "manage.py"))
QUICK_PROGRAM = (sys.executable, "-m", "tests.quick_playhall")


def eventually(check, what="the condition"):
    """Calls `check` until its result is true, and returns that result."""
    deadline = time.monotonic() + PATIENCE
    while not (result := check()):
        assert time.monotonic() < deadline, f"gave up waiting for {what}"
        time.sleep(0.02)
    return result


class Site:
    """The server exactly as a host runs it."""

    def __init__(self, folder, program=STOCK_PROGRAM, **variables):
        self.folder = folder
        self.data = folder / "data"
        self.program = list(program)
        outside = {k: v for k, v in os.environ.items() if not k.startswith("PLAYHALL_")}
        self.variables = {**outside, "PLAYHALL_DATA_DIR": str(self.data), **variables}
        self.port = 0
        self.process = None
        self.accounts_at_a_time = 1  # `Scripts.tokens` makes at least so many with one command.
        self.spare_tokens = []
        self._log = folder / "server.log"
        self._log.touch()

    @property
    def url(self):
        return f"http://127.0.0.1:{self.port}"

    def start(self, *arguments):
        """Returns once the server is open. A second start uses the same port."""
        before = len(self.log())
        with self._log.open("a") as log:
            self.process = subprocess.Popen(
                [*self.program, "serve", "--port", str(self.port), *arguments],
                env=self.variables,
                cwd=self.folder,
                stdout=log,
                stderr=log,
            )

        def opened():
            assert self.process.poll() is None, self.log()
            return re.search(r"is open at \S+:(\d+)/ ", self.log()[before:])

        self.port = int(eventually(opened, "the server to open")[1])
        return self

    def stop(self):
        self.process.terminate()
        return self.process.wait(PATIENCE)

    def kill(self):
        self.process.kill()
        self.process.wait(PATIENCE)

    def log(self):
        return self._log.read_text()

    def setup_links(self):
        return re.findall(r"^http\S+/setup/#\w+$", self.log(), re.MULTILINE)

    def setup_secret(self):
        return self.setup_links()[-1].partition("#")[2]

    def run(self, *arguments, **variables):
        return subprocess.run(
            [*self.program, *arguments],
            env={**self.variables, **variables},
            cwd=self.folder,
            capture_output=True,
            text=True,
            timeout=PATIENCE,
        )

    def command(self, *arguments, **variables):
        done = self.run(*arguments, **variables)
        assert done.returncode == 0, done.stderr
        return done.stdout

    def query(self, sql, *parameters):
        if url := self.variables.get("PLAYHALL_DATABASE_URL"):
            with psycopg.connect(url) as db:
                cursor = db.execute(sql.replace("%", "%%").replace("?", "%s"), parameters)
                return cursor.fetchall() if cursor.description else []
        file = self.data / "playhall.sqlite3"
        with closing(sqlite3.connect(file, timeout=PATIENCE)) as db, db:
            return db.execute(sql, parameters).fetchall()

    def __enter__(self):
        return self.start()

    def __exit__(self, *error):
        self.stop()


class QuickSite(Site):
    """The real server, with the cheap hashes and short waits of tests/quick_playhall.py.

    Its SQLite database starts as a copy of a migrated one. Use `Site` to measure anything, or to
    test a first start or a real wait.
    """

    def __init__(self, folder, **variables):
        super().__init__(folder, QUICK_PROGRAM, **{"PYTHONPATH": str(ROOT), **variables})
        if "PLAYHALL_DATABASE_URL" not in variables and not self.data.exists():
            self.data.mkdir(mode=0o700)
            database = self.data / "playhall.sqlite3"
            database.touch(mode=0o600)
            database.write_bytes(_migrated_database())


@cache
def _migrated_database():
    with tempfile.TemporaryDirectory() as folder:
        site = Site(Path(folder))
        site.command("migrate")
        site.query("pragma wal_checkpoint(truncate)")
        return (site.data / "playhall.sqlite3").read_bytes()
