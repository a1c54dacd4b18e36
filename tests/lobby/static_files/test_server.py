"""How a site's static files are addressed, cached and sent."""

import asyncio
import re
import threading
from pathlib import Path

import httpx
import pytest
from django.template.loader import get_template

from lobby.static_files.server import StaticFiles
from lobby.static_files.storage import SnapshotStorage, site_storage
from tests.games.outside import write

SOUND = bytes(range(256)) * 600
RENDERER = """
import { element } from "/static/client/kit.js";
import "./cards/deck.js";
/** @import { Card } from "./types.js" */
"""
FILES = {"renderer.js": RENDERER, "cards/deck.js": 'import "../renderer.js";', "types.js": ""}


@pytest.fixture
def folder(settings, tmp_path):
    settings.PLAYHALL_GAMES = [game := write(tmp_path / "a-game")]
    settings.STORAGES = {"staticfiles": {"BACKEND": "lobby.static_files.storage.SnapshotStorage"}}
    (folder := Path(game, "static/cards")).mkdir(parents=True)
    for name, text in FILES.items():
        (folder.parent / name).write_text(text)
    (folder.parent / "win.mp3").write_bytes(SOUND)
    return folder.parent


@pytest.fixture
async def browser(folder):
    """There is no Django behind its server, so a request that got there would fail."""
    transport = httpx.ASGITransport(StaticFiles(None))
    async with httpx.AsyncClient(transport=transport, base_url="http://localhost") as client:
        yield client


def url(name):
    return site_storage().url(name)


async def test_a_hashed_address_is_kept_for_good_and_a_plain_one_is_checked(browser):
    hashed, plain = [
        await browser.get(at) for at in (url("client/kit.js"), "/static/client/kit.js")
    ]
    assert re.fullmatch(r"/static/v-[0-9a-f]{16}/client/kit.js", hashed.url.path)
    assert "immutable" in hashed.headers["Cache-Control"]
    assert plain.headers["Cache-Control"] == "no-cache"
    assert plain.text == hashed.text
    assert plain.headers["Content-Type"] == "text/javascript; charset=utf-8"
    for tag, status in ((plain.headers["ETag"], 304), ('W/"v-0/"', 200)):
        assert (await browser.get(plain.url, headers={"If-None-Match": tag})).status_code == status


@pytest.mark.parametrize(
    ("accepted", "encoding"),
    [("gzip, br", "gzip"), ("gzip;q=0.5", "gzip"), ("gzip;q=0, br", None), ("identity", None)],
)
async def test_a_file_is_compressed_for_those_who_accept_that(browser, accepted, encoding):
    response = await browser.get(url("css/base.css"), headers={"Accept-Encoding": accepted})
    assert response.headers.get("Content-Encoding") == encoding
    assert response.headers["Vary"] == "Accept-Encoding"
    assert "--accent:" in response.text


async def test_an_upgrade_changes_nothing_until_a_restart_and_then_every_address(browser, folder):
    assert SnapshotStorage().version == site_storage().version
    (folder / "types.js").write_text("upgraded")
    (folder / "win.mp3").unlink()
    assert (await browser.get(url("installed/guess/types.js"))).text == ""
    assert (await browser.get(url("installed/guess/win.mp3"))).content == SOUND

    of_the_other_process = await browser.get(SnapshotStorage().url("installed/guess/types.js"))
    assert of_the_other_process.status_code == 404
    assert of_the_other_process.headers["Cache-Control"] == "no-store"


def test_the_sites_templates_are_not_read_from_the_disk_later():
    assert not Path(get_template("room.html").origin.name).is_absolute()


async def test_a_games_imports_stay_in_its_version_and_are_fetched_side_by_side(browser):
    renderer = url("installed/guess/renderer.js")
    kit, deck = url("client/kit.js"), url("installed/guess/cards/deck.js")
    assert (await browser.get(renderer)).text == RENDERER.replace("/static/client/kit.js", kit)
    assert site_storage().scripts_needed_by(renderer) == [renderer, kit, deck]


@pytest.mark.parametrize(
    ("asked", "status", "body"),
    [
        ("bytes=0-1", 206, SOUND[:2]),
        ("bytes=70000-", 206, SOUND[70000:]),
        ("bytes=5-999999", 206, SOUND[5:]),
        ("bytes=999999-", 416, b""),
        ("bytes=0-1,5-6", 200, SOUND),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
async def test_a_part_of_a_sound_can_be_asked_for(browser, asked, status, body):
    response = await browser.get(url("installed/guess/win.mp3"), headers={"Range": asked})
    assert (response.status_code, response.content) == (status, body)


async def test_a_file_can_only_be_read(browser):
    head = await browser.head(url("installed/guess/win.mp3"), headers={"Accept-Encoding": ""})
    assert (head.headers["Content-Length"], head.content) == (str(len(SOUND)), b"")
    assert (await browser.post(url("css/base.css"))).status_code == 405


async def test_a_crowd_of_new_visitors_starts_no_thread(browser, monkeypatch):
    started = []
    monkeypatch.setattr(threading.Thread, "start", lambda thread: started.append(thread))
    names = ["css/base.css", "catalogue.js", "client/shared/site.js"] * 100
    responses = await asyncio.gather(*(browser.get(url(name)) for name in names))
    assert {response.status_code for response in responses} == {200}
    assert started == []
