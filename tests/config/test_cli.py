"""The options that every `playhall` command has."""

import httpx
import pytest

from tests.games.outside import write
from tests.site import Site

pytestmark = pytest.mark.slow


@pytest.fixture
def club(tmp_path):
    write(tmp_path / "own/club_game")
    text = "from config.settings import *\nPLAYHALL_GAMES = ['club_game']"
    (tmp_path / "own/club.py").write_text(text)
    (tmp_path / "own/blog.py").write_text("DEBUG = True")
    return Site(tmp_path)


def test_a_site_is_served_with_the_settings_and_the_path_that_were_given(club):
    club.start("--settings", "club", "--pythonpath=own")
    try:
        games = httpx.get(f"{club.url}/api/games").json()["games"]
    finally:
        club.stop()
    assert [game["slug"] for game in games] == ["guess"]


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        ("token ada --settings=club", "No module named 'club'"),
        ("check --settings=blog --pythonpath=own", "must begin with"),
        ("serve --dev --settings=club --pythonpath=own", "Leave out --settings"),
    ],
)
def test_settings_that_cannot_be_used_are_refused(club, arguments, said):
    done = club.run(*arguments.split())
    assert (done.returncode, said in done.stderr, "Traceback" in done.stderr) == (1, True, False)
