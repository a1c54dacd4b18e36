"""Real Redis and PostgreSQL servers, on free loopback ports."""

import os
import shutil
import signal
import socket
import subprocess
import tempfile
from itertools import count
from pathlib import Path

import psycopg
import redis

from tests import needs
from tests.site import PATIENCE, eventually


def free_port():
    """Returns a port below those that the kernel hands out, so that a restart finds it free."""
    for port in count(10_000 + os.getpid() * 61 % 15_000):
        with socket.socket() as probe:
            if port not in free_port.given and probe.connect_ex(("127.0.0.1", port)):
                free_port.given.add(port)
                return port
    raise AssertionError


free_port.given = set()


class Service:
    def __init__(self):
        self.port = free_port()
        self.folder = Path(tempfile.mkdtemp(prefix="playhall-service-"))

    def launch(self, *command, **options):
        self.process = subprocess.Popen(
            command,
            cwd=self.folder,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            **options,
        )
        eventually(lambda: self.process.poll() is not None or self.answers(), "a server to start")
        assert self.process.poll() is None, f"{command[0]} did not start"
        return self

    def __enter__(self):
        return self.start()

    def __exit__(self, *error):
        self.stop()
        shutil.rmtree(self.folder, ignore_errors=True)


class Redis(Service):
    @property
    def url(self):
        return f"redis://127.0.0.1:{self.port}"

    def start(self):
        server = needs.program("redis-server", advice="install it (apt install redis-server)")
        return self.launch(server, "--bind", "127.0.0.1", "--port", str(self.port), "--save", "")

    def stop(self):
        self.process.kill()
        self.process.wait(PATIENCE)

    def answers(self):
        try:
            with redis.Redis.from_url(self.url) as client:
                return client.ping()
        except redis.ConnectionError:
            return False


class PostgreSQL(Service):
    def __init__(self):
        debians = sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"), reverse=True)
        initdb = needs.program("initdb", *debians, advice="install it (apt install postgresql)")
        self.programs = Path(initdb).resolve().parent
        super().__init__()
        self._databases = count()
        # PostgreSQL refuses to run as root.
        self._user = {"user": "nobody"} if os.geteuid() == 0 else {}
        if self._user:
            shutil.chown(self.folder, "nobody")
        options = ["--username=playhall", "--auth=trust", "--encoding=UTF8", "--locale=C.UTF-8"]
        command = [initdb, "--no-sync", *options, "data"]
        subprocess.run(command, cwd=self.folder, check=True, capture_output=True, **self._user)

    def url(self, database="postgres"):
        return f"postgresql://playhall@127.0.0.1:{self.port}/{database}"

    def new_database(self):
        name = f"site{next(self._databases)}"
        with psycopg.connect(self.url(), autocommit=True) as connection:
            connection.execute(f"create database {name}")
        return self.url(name)

    def start(self):
        options = ["-D", "data", "-h", "127.0.0.1", "-p", str(self.port), "-k", "", "-F"]
        return self.launch(self.programs / "postgres", *options, **self._user)

    def stop(self):
        """Stops as a crash would: connections are cut, and the next start recovers from the log."""
        self.process.send_signal(signal.SIGQUIT)
        self.process.wait(PATIENCE)

    def answers(self):
        try:
            psycopg.connect(self.url()).close()
        except psycopg.OperationalError:
            return False
        return True
