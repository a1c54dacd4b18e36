"""What the site serves, and shows, for a game from outside."""

import re
from pathlib import Path

import pytest

from lobby.rooms.creating import create_room
from lobby.static_files.storage import SnapshotStorage, site_storage
from tests.games.outside import GUESS, write
from tests.lobby.people import users

pytestmark = pytest.mark.django_db


def served(path):
    return site_storage().get(path.removeprefix("/static/")) is not None


def files_of_a_room(client, slug):
    room = create_room(*users("ada"), slug, {}, private=False)
    page = client.get(f"/rooms/{room.code}/watch/")
    files = set(re.findall(r'"(/static/[^"#]+)', page.text))
    assert [file for file in files if not served(file)] == []
    return {file.removeprefix("/static/") for file in files}


def test_rules_alone_get_the_defaults_even_under_a_built_in_slug(client, settings, tmp_path):
    settings.PLAYHALL_GAMES = [write(tmp_path / "a-game", GUESS.replace('"guess"', '"snake"'))]
    files = files_of_a_room(client, "snake")
    assert {"client/shared/default-renderer.js", "css/kits.css", "images/game.svg"} <= files
    assert not any("snake" in file for file in files)
    hall = client.get("/").text
    for words in (">Highest card<", 'value="sudden_death" selected>sudden death<', "Random moves"):
        assert words in hall


def test_its_static_folder_is_served_and_nothing_else(client, settings, tmp_path):
    settings.PLAYHALL_GAMES = [folder := write(tmp_path / "a-game")]
    own = ["renderer.js", "styles.css", "picture.png"]
    for name in [*own, "cards/ace.svg", ".env", ".git/config"]:
        (file := Path(folder, "static", name)).parent.mkdir(exist_ok=True)
        file.write_text("text")
    Path(folder, "static/link.txt").symlink_to("../rules.py")
    assert {f"installed/guess/{name}" for name in own} <= files_of_a_room(client, "guess")
    for storage in (site_storage(), SnapshotStorage()):
        assert storage.get("installed/guess/cards/ace.svg").body == b"text"
        for name in ("rules.py", "../rules.py", "link.txt", ".env", ".git/config", "cards", "\0"):
            assert storage.get(f"installed/guess/{name}") is None
