"""Playhall installed outside the checkout, as its users would install it."""

import os
import subprocess
import sys
from contextlib import closing

import httpx
import pytest
from playwright.sync_api import expect

from games import catalogues
from tests import needs
from tests.browser.conftest import browser  # noqa: F401
from tests.browser.visitor import Visitors
from tests.client import Scripts
from tests.site import PATIENCE, ROOT, Site

pytestmark = pytest.mark.slow

ARABIC = ROOT / "locale/ar/LC_MESSAGES/django.po"


def run(*command):
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr


def install(source, folder):
    """Returns the `playhall` command."""
    uv = needs.uv()
    if source == "wheel":
        run(uv, "build", "--out-dir", folder, ROOT)  # This builds it from the source archive.
        (package,) = folder.glob("*.whl")
    else:
        needs.program("git", advice="install it with `apt-get install git`")
        if not (ROOT / ".git").exists():
            needs.missing("The git repository", "run the tests in a clone")
        package = f"git+{ROOT.as_uri()}"
    run(uv, "venv", "--python", sys.executable, folder / "venv")
    run(uv, "pip", "install", "--python", folder / "venv", package)
    return folder / "venv" / ("Scripts" if os.name == "nt" else "bin") / "playhall"


@pytest.fixture(scope="module")
def from_wheel(tmp_path_factory):
    return install("wheel", tmp_path_factory.mktemp("wheel"))


def test_the_wheel_holds_every_file_of_the_site(from_wheel):
    (marker,) = from_wheel.parent.parent.glob("[Ll]ib/**/games/py.typed")
    packages = marker.parent.parent
    homes = dict.fromkeys(["config", "lobby", "games"], packages)
    homes |= dict.fromkeys(["locale", "static", "templates"], packages / "config")
    for folder, home in homes.items():
        for file in (ROOT / folder).rglob("[!.]*"):
            if file.is_file() and file.suffix not in (".pyc", ".mo"):
                assert (home / file.relative_to(ROOT)).is_file()
    sources = catalogues.files_in(packages / "config/locale")
    assert sources
    assert all(po.with_suffix(".mo").is_file() for po in sources)


def test_a_copy_installed_from_git_serves_pages_styles_the_admin_site_and_a_match(tmp_path):
    program = install("git", tmp_path)
    with Site(tmp_path, [program], PYTHONPATH="", PATH="") as site, Scripts(site) as scripts:
        tokens = scripts.tokens(2)
        room, (black, white) = scripts.start_match("reversi", tokens)
        white.until("frame")
        black.send("act", action="d3", turn=0)
        white.until("frame", turn=1)
        black.send("resign")
        match = white.until("result")["match"]
        for path, kind in {
            "/": "html",
            f"/rooms/{room['code']}/watch/": "html",
            f"/matches/{match}/": "html",
            "/admin/login/": "html",
            "/static/css/theme.css": "css",
            "/static/admin/css/base.css": "css",
            "/static/installed/reversi/renderer.js": "javascript",
            "/static/installed/reversi/styles.css": "css",
            "/static/installed/reversi/picture.svg": "svg",
        }.items():
            response = scripts.get(path)
            assert response.status_code == 200, path
            assert kind in response.headers["Content-Type"]

        # The empty PATH shows that translations need none of gettext's programs.
        hall = httpx.get(site.url, headers={"Accept-Language": "ar"}, timeout=PATIENCE).text
        assert catalogues.load(ARABIC).gettext("Play the computer") in hall
        assert "Play the computer" not in hall
        assert "\\u0627" in scripts.get("/static/catalogue-ar.js").text


def test_a_new_game_is_checked_played_recovered_and_replayed(from_wheel, tmp_path, browser):  # noqa: F811
    site = Site(tmp_path, [from_wheel], PYTHONPATH="")
    assert "playhall checkgame" in site.command("newgame", "last-stone")
    assert "no fault" in site.command("checkgame", "./last-stone", "--matches", "50")
    run(sys.executable, "-m", "pytest", "--rootdir", tmp_path, "-q", tmp_path / "last-stone")

    site.variables["PLAYHALL_GAMES"] = "./last-stone"
    with site, closing(Visitors(browser, site)) as visitors:
        ada = visitors.player()
        ada.expect_error("WebSocket connection")
        ada.press("Play the computer")
        ada.press("Easy")
        ada.press("Take 3")
        before = ada.wait_for("frame", turn=2)

        sockets = ada.sockets
        site.kill()
        site.start()
        ada.until(lambda: ada.sockets > sockets, "a new socket")
        frame = ada.wait_for("frame")
        assert frame == before
        while frame:
            ada.press(f"Take {frame['legal'][-1]}")
            frame = next_turn(ada, frame["turn"])
        result = ada.wait_for_result()
        assert result["reason"] == "finished"

        ada.page.goto(f"/matches/{result['match']}/")
        expect(ada.stage).to_contain_text("0 left")
        ada.page.get_by_label("Position").fill("1")
        expect(ada.stage).to_contain_text("10 left")
        assert visitors.faults() == []
    assert "Traceback" not in site.log()


def next_turn(visitor, after):
    """Returns the frame in which the visitor may move again, or None once the match is over."""

    def frame():
        newest = visitor.last("frame")
        return newest if newest["turn"] > after and newest["legal"] else None

    visitor.until(lambda: frame() or visitor.last("result"), "the bot's move")
    return frame()
