"""Sites made of real processes on loopback, each of which can be signalled and started again."""

import signal
import subprocess
import sys
from contextlib import ExitStack, contextmanager

from tests.services import PostgreSQL, Redis, free_port
from tests.site import PATIENCE, ROOT, STOCK_PROGRAM, Site, eventually

FAULTS_PROGRAM = (sys.executable, "-m", "tests.faults.playhall")
SECRET_KEY = "the-key-that-all-processes-share"
PASSWORD = "correct-horse"  # The services accept any password, but no log may show it.


class Process:
    def __init__(self, site, name, *arguments, port=None):
        self.port = port
        self._site = site
        self._command = [*site.program, *arguments, *(["--port", str(port)] if port else [])]
        self._log = site.folder / f"{name}.log"
        self._log.touch()
        self._popen = None
        self._has_started = False

    @property
    def pid(self):
        return self._popen.pid

    @property
    def running(self):
        return self._popen is not None and self._popen.poll() is None

    def launch(self):
        if not self.running:
            self._launched_at, self._has_started = len(self.log()), False
            with self._log.open("a") as log:
                self._popen = subprocess.Popen(
                    self._command, env=self._site.variables, cwd=ROOT, stdout=log, stderr=log
                )

    def start(self):
        def has_started():
            assert self.running, self.log()
            return "Ctrl+C stops it" in self.log()[self._launched_at :]

        self.launch()
        if not self._has_started:  # The log may have been cleared since.
            self._has_started = eventually(has_started, "a process to start")

    def signal(self, number):
        self._popen.send_signal(number)

    def stop(self):
        if self.running:
            self.signal(signal.SIGTERM)
            assert self._popen.wait(PATIENCE) == 0, self.log()

    def kill(self):
        if self.running:
            self.signal(signal.SIGKILL)
            self._popen.wait(PATIENCE)

    def log(self):
        return self._log.read_text()

    def clear_log(self):
        self._log.write_text("")


class Cluster(Site):
    """A site of four processes on Redis and PostgreSQL, or of one that does everything."""

    def __init__(self, folder, program, postgresql=None, redis=None):
        super().__init__(folder, program, PLAYHALL_SECRET_KEY=SECRET_KEY, PYTHONPATH=str(ROOT))
        self.postgresql, self.redis = postgresql, redis
        if redis:
            self.variables |= {
                "PLAYHALL_DATABASE_URL": postgresql.new_database().replace("@", f":{PASSWORD}@"),
                "PLAYHALL_REDIS_URL": redis.url.replace("//", f"//default:{PASSWORD}@"),
            }
            self.workers = [Process(self, f"worker{n}", "worker") for n in range(2)]
            self.webs = [
                Process(self, f"web{n}", "serve", "--no-worker", port=free_port()) for n in range(2)
            ]
            self.processes = self.webs + self.workers
        else:
            self.processes = [Process(self, "server", "serve", port=free_port())]
            self.webs = self.workers = self.processes
        self.port = self.webs[0].port

    def start(self):
        """Starts all the processes that are not running, at the same time."""
        for process in self.processes:
            process.launch()
        for process in self.processes:
            process.start()
        return self

    def stop(self):
        for process in self.processes:
            process.kill()

    def log(self):
        return "".join(process.log() for process in self.processes)

    def rooms_of(self, worker):
        held = "select code from lobby_room where worker_id like ?"
        return {code for (code,) in self.query(held, f"%-{worker.pid}-______")}

    def close_rooms(self, condition="true"):
        """Orders the rooms to close, as the admin site does."""
        self.query(
            """insert into lobby_roomcommand (room_id, data) select id, '{"type": "close_room"}' """
            f"from lobby_room where closed_at is null and {condition}"
        )


@contextmanager
def single_server(folder, program=STOCK_PROGRAM):
    with ExitStack() as stack:
        stack.callback((cluster := Cluster(folder, program)).stop)
        yield cluster.start()


@contextmanager
def several_processes(folder, program=STOCK_PROGRAM):
    """Two web processes and two workers, which start together on an empty database."""
    with ExitStack() as stack:
        services = stack.enter_context(PostgreSQL()), stack.enter_context(Redis())
        stack.callback((cluster := Cluster(folder, program, *services)).stop)
        yield cluster.start()
