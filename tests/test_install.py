"""Playhall installed outside the checkout, as its users would install it."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from tests import needs
from tests.client import Scripts
from tests.site import ROOT, Site


def run(*command):
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_an_installed_copy_serves_pages_styles_the_admin_site_and_a_match(tmp_path, source):
    beside_python = Path(sys.executable).with_name("uv")
    uv = needs.program("uv", beside_python, advice="run `make test`, or `pip install uv`")
    if source == "wheel":
        run(uv, "build", "--out-dir", tmp_path, ROOT)  # by way of the source archive
        (package,) = tmp_path.glob("*.whl")
    else:
        needs.program("git", advice="install it with `apt-get install git`")
        if not (ROOT / ".git").exists():
            needs.missing("The git repository", "run the tests in a clone")
        package = f"git+{ROOT.as_uri()}"
    run(uv, "venv", "--python", sys.executable, tmp_path / "venv")
    run(uv, "pip", "install", "--python", tmp_path / "venv", package)

    program = tmp_path / "venv" / ("Scripts" if os.name == "nt" else "bin") / "playhall"
    with Site(tmp_path, [program], PYTHONPATH="") as site, Scripts(site) as scripts:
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
            "/static/games/reversi.js": "javascript",
        }.items():
            response = scripts.get(path)
            assert response.status_code == 200, path
            assert kind in response.headers["Content-Type"]
