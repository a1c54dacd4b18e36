"""The ASGI application under servers that know nothing of Playhall, beside a worker."""

import subprocess
import sys
from contextlib import contextmanager, suppress

import httpx
import pytest

from tests.client import Scripts
from tests.deploy.manual import documented
from tests.services import free_port
from tests.site import PATIENCE, ROOT, Site, eventually


@contextmanager
def running(site, *command):
    with (site.folder / "server.log").open("a") as log:
        process = subprocess.Popen(command, env=site.variables, cwd=ROOT, stdout=log, stderr=log)
    try:
        yield
    finally:
        process.terminate()
        process.wait(PATIENCE)


@pytest.mark.slow
@pytest.mark.parametrize("server", ["daphne", "uvicorn"])
def test_matches_are_played_under(server, tmp_path, redis):
    site = Site(tmp_path, PLAYHALL_REDIS_URL=redis.url, DJANGO_SETTINGS_MODULE="config.settings")
    site.port = free_port()
    command = documented("hosting.md", f"{server} ").replace("8000", str(site.port))
    web = [sys.executable, "-m", *command.split()]

    def is_healthy():
        with suppress(httpx.TransportError):
            return scripts.get("/healthz").status_code == 200

    scripts = Scripts(site)
    tokens = scripts.tokens(2)
    with running(site, *site.program, "worker"), running(site, *web), scripts:
        eventually(is_healthy, "the site")
        assert scripts.get("/static/css/site.css").status_code == 200
        assert scripts.open("/ws/snake/NOWHERE/").next()["code"] == "no_such_room"
        _, (black, white) = scripts.start_match("reversi", tokens)
        black.until("frame")
        black.send("act", action="d3", turn=0)
        white.until("frame", turn=1)
        white.send("resign")
        assert black.until("result")["reason"] == "resigned"
        room, (snake,) = scripts.start_match("snake", tokens[:1])
        snake.until("frame", lambda frame: frame["tick"] > 2)
        scripts.enter(room, tokens[0])
        assert snake.close_code() == 4001
    assert "Traceback" not in site.log()
    assert "NOWHERE" not in site.log()
