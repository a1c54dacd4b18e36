"""deploy/compose.yaml as Compose reads it, and its Playhall services as plain processes."""

import json
import os
import re
import shutil
import subprocess
import sys
from contextlib import contextmanager
from ipaddress import ip_network

import httpx
import pytest

from tests import needs
from tests.client import Scripts
from tests.deploy.manual import documented, shell
from tests.services import free_port
from tests.site import PATIENCE, ROOT, Site, eventually

BARE = {"PATH": os.environ["PATH"]}


def read_by_compose(folder):
    compose = needs.program("docker-compose", advice="install it (apt install docker-compose)")
    shutil.copy(ROOT / "deploy/compose.yaml", folder)
    return shell(f"{compose} --file compose.yaml config", folder, BARE)


@pytest.fixture(scope="module")
def dotenv(tmp_path_factory):
    needs.program("openssl", advice="install it (apt install openssl)")
    folder = tmp_path_factory.mktemp("dotenv")
    shell(documented("hosting.md", "(umask 077", "END"), folder, BARE).check_returncode()
    return (folder / ".env").read_text()


@pytest.fixture(scope="module")
def project(tmp_path_factory, dotenv):
    yq = needs.program("yq", advice="install it (apt install yq)")
    folder = tmp_path_factory.mktemp("compose")
    (folder / ".env").write_text(dotenv + "PLAYHALL_SIGNUP=closed\n")
    read = read_by_compose(folder)
    assert read.returncode == 0, read.stderr
    return json.loads(subprocess.check_output([yq, "-r", "tojson"], input=read.stdout, text=True))


@pytest.mark.parametrize("name", ["PLAYHALL_URL", "PLAYHALL_SECRET_KEY", "POSTGRES_PASSWORD"])
def test_compose_refuses_to_start_without_a_required_variable(tmp_path, dotenv, name):
    (tmp_path / ".env").write_text(re.sub(f"{name}=.*", f"{name}=", dotenv))
    read = read_by_compose(tmp_path)
    assert read.returncode != 0
    assert re.search(r"put .* in \.env", read.stderr)
    assert name in read.stderr


def test_only_the_web_port_is_published_and_only_on_loopback(project):
    ports = {name: each["ports"] for name, each in project["services"].items() if "ports" in each}
    ((name, (port,)),) = ports.items()
    assert name == "web"
    assert port == "127.0.0.1:8000:8000/tcp" or port["host_ip"] == "127.0.0.1"  # Compose 1, or 2


def test_the_services_settings_agree(project):
    web, worker, postgres = (
        project["services"][name]["environment"] for name in ("web", "worker", "postgres")
    )
    (network,) = project["networks"]["default"]["ipam"]["config"]
    assert web == worker
    assert ip_network(web["PLAYHALL_PROXIES"]) == ip_network(network["subnet"])
    assert web["PGPASSWORD"] == postgres["POSTGRES_PASSWORD"]
    url = "postgresql://{POSTGRES_USER}@postgres:5432/{POSTGRES_DB}".format(**postgres)
    assert web["PLAYHALL_DATABASE_URL"] == url


class Container:
    """A service on this machine: its addresses are replaced, and nothing else."""

    def __init__(self, folder, service, addresses):
        self.port, self.metrics_port = free_port(), free_port()
        own = {"0.0.0.0": "127.0.0.1", "8000": str(self.port), "9100": str(self.metrics_port)}

        def local(words):
            return [re.sub("|".join(own), lambda found: own[found[0]], word) for word in words]

        self._command = local(service["command"])
        kind, python, *self._check = local(service["healthcheck"]["test"])
        assert (kind, python) == ("CMD", "python")
        folder.mkdir()
        variables = {key: addresses.get(text, text) for key, text in service["environment"].items()}
        self.site = Site(folder, **variables)
        self.site.port = self.port

    def is_healthy(self):
        assert self.process.poll() is None, self.site.log()
        return subprocess.run([sys.executable, *self._check], capture_output=True).returncode == 0

    def metrics(self):
        return httpx.get(f"http://127.0.0.1:{self.metrics_port}/metrics", timeout=PATIENCE).text

    @contextmanager
    def running(self):
        with (self.site.folder / "server.log").open("a") as log:
            command = [*self.site.program, *self._command]
            self.process = subprocess.Popen(
                command, env=self.site.variables, stdout=log, stderr=log
            )
        try:
            yield
            self.process.terminate()
            assert self.process.wait(PATIENCE) == 0, self.site.log()
        finally:
            self.process.kill()
            self.process.wait()
        assert "Traceback" not in self.site.log()


def test_the_services_play_a_match_across_a_restart_of_the_worker(
    tmp_path, project, postgresql, redis
):
    addresses = {
        "postgresql://playhall@postgres:5432/playhall": postgresql.new_database(),
        "redis://redis:6379": redis.url,
    }
    web, worker = (
        Container(tmp_path / name, project["services"][name], addresses)
        for name in ("web", "worker")
    )
    with web.running(), Scripts(web.site) as scripts:
        with worker.running():
            tokens = scripts.tokens(2)
            eventually(web.is_healthy)
            assert worker.is_healthy()
            room, (black, white) = scripts.start_match("reversi", tokens)
            assert room["url"].startswith("https://play.example.org/")
            black.until("frame")
            black.send("act", action="d3", turn=0)
            white.until("frame", turn=1)
            assert "playhall_rooms 1.0" in worker.metrics()
            assert "playhall_sockets 2.0" in web.metrics()
            assert scripts.get("/metrics").status_code == 404
            assert scripts.get("/accounts/signup/").status_code == 403  # by the setting in .env
            (link,) = web.site.setup_links()
            assert link.startswith("https://play.example.org/setup/#")
        assert not web.is_healthy()

        with worker.running():
            eventually(web.is_healthy)
            white = scripts.enter(room, tokens[1])
            white.until("frame", turn=1)
            white.send("resign")
            assert white.until("result")["reason"] == "resigned"
