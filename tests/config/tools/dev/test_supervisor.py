"""`serve --dev` as a real process: whom it lets in, and how it ends."""

import os
import re
import signal
import socket

import httpx
import pytest
from django.core.management import CommandError, call_command
from websockets.exceptions import InvalidStatus

from tests.client import Scripts
from tests.site import PATIENCE, Site, eventually


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        (["--host", "0.0.0.0"], "--host must be a loopback"),
        (["--host", "[::]"], "--host must be a loopback"),
        (["--host", ""], "--host must be a loopback"),
        (["--host", "laptop.invalid"], "--host must be a loopback"),
        (["--metrics-host", "0.0.0.0"], "--metrics-host must be a loopback"),
        (["--no-worker"], "own worker"),
    ],
)
def test_it_refuses_to_be_reached_from_elsewhere(arguments, complaint):
    with pytest.raises(CommandError, match=complaint):
        call_command("serve", "--dev", "--port", "-1", *arguments)


def test_it_refuses_a_public_address(settings):
    settings.PLAYHALL_URL = "https://play.example.org"
    with pytest.raises(CommandError, match="Unset PLAYHALL_URL"):
        call_command("serve", "--dev", "--port", "-1")


def test_a_game_that_is_nowhere_stops_the_start(settings):
    settings.PLAYHALL_GAMES = ["chess"]
    with pytest.raises(CommandError, match="Cannot find the game 'chess'"):
        call_command("serve", "--dev", "--port", "-1")


def test_without_the_option_nothing_of_it_is_there(scripts, tokens):
    room = scripts.room(tokens[0], "duel")
    rehearsal = f"/dev/rehearsals/{room['code']}/"
    for path in (
        "/dev/",
        "/dev/state",
        "/dev/rehearsals/",
        rehearsal,
        f"{rehearsal}0/",
        "/static/dev/live.js",
    ):
        assert scripts.get(path).status_code == 404
    assert "dev-live" not in scripts.get("/").text
    assert scripts.open(f"{room['socket']}?token={tokens[0]}").next()["name"] is None


@pytest.fixture
def dev(tmp_path):
    (tmp_path / "tmp").mkdir()
    site = Site(
        tmp_path,
        TMPDIR=str(tmp_path / "tmp"),
        PLAYHALL_DATABASE_URL=f"postgresql:///real?host={tmp_path}",
        PLAYHALL_REDIS_URL=f"unix://{tmp_path}/redis",
    )
    yield site.start("--dev", "--host", " LocalHost")
    site.stop()


def is_closed(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) != 0


def test_only_its_own_pages_can_act_and_ctrl_c_leaves_nothing(dev):
    assert f"Play every seat at http://localhost:{dev.port}/dev/" in dev.log()
    with httpx.Client(base_url=dev.url, timeout=PATIENCE) as browser, Scripts(dev) as scripts:
        browser.get("/dev/")
        form = {"game": "duel", "players": "2"}
        assert browser.post("/dev/rehearsals/", data=form).status_code == 403
        form["csrfmiddlewaretoken"] = browser.cookies["dev-csrftoken"]
        foreign = {"Origin": "http://localhost:1"}
        assert browser.post("/dev/rehearsals/", data=form, headers=foreign).status_code == 403
        assert browser.get("/dev/", headers={"Host": "rebound.example"}).status_code == 400
        assert browser.get("/dev/", headers={"X-Forwarded-For": "192.0.2.1"}).status_code == 403
        wrong = browser.post(
            "/dev/rehearsals/", data={**form, "players": "x"}, follow_redirects=True
        )
        assert "Choose a number of players" in wrong.text

        rehearsal = browser.post("/dev/rehearsals/", data=form).headers["Location"]
        assert browser.get(f"{rehearsal}2/").status_code == 404
        panes = [browser.get(f"{rehearsal}{viewer}/") for viewer in (0, 1, "watch")]
        assert "frame-ancestors 'self'" in panes[0].headers["Content-Security-Policy"]
        paths = [re.search(r'"socket": "(.*?)"', pane.text)[1] for pane in panes]
        for headers in (foreign, {"Forwarded": "for=192.0.2.1"}):
            with pytest.raises(InvalidStatus):
                scripts.open(paths[0], headers=headers)
        sockets = [scripts.open(path, headers={"Origin": dev.url}) for path in paths]
        assert [each.next()["name"] for each in sockets] == ["Player 0", "Player 1", None]
        first, second, public = (each.until("frame").get("secret") for each in sockets)
        assert (len(first["hand"]), len(second["hand"]), public) == (2, 1, None)

        browser.post("/dev/rehearsals/", data={**form, "last": rehearsal.split("/")[-2]})
        sockets[0].until("error", code="room_closed")
        assert browser.get(rehearsal).headers["Location"] == "/dev/"

    dev.process.send_signal(signal.SIGINT)
    assert dev.process.wait(PATIENCE) == 0
    assert is_closed(dev.port)
    assert list((dev.folder / "tmp").iterdir()) == []
    assert sorted(os.listdir(dev.data)) == ["key.lock", "secret-key"]  # noqa: PTH208
    assert "Traceback" not in dev.log()


@pytest.mark.slow
def test_the_server_does_not_outlive_a_killed_supervisor(dev):
    dev.kill()
    assert eventually(lambda: is_closed(dev.port), "the server to end")
