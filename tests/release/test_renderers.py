"""The renderers in the manual of release 0.1.0 still draw and take input in Chromium."""

import pytest
from playwright.sync_api import expect

from tests.browser.conftest import browser  # noqa: F401
from tests.release.pages import Reader
from tests.release.playing import open_with_login
from tests.site import PATIENCE

pytestmark = pytest.mark.slow


@pytest.fixture(scope="session")
def login(manual_site):
    with Reader(manual_site) as reader:
        reader.sign_up("viewer")
        return reader.login


@pytest.fixture
def page(browser, manual_site, login):  # noqa: F811
    """A logged-in page. An error in it or in its console fails the test."""
    errors = []
    with browser.new_context(base_url=manual_site.url) as context:
        context.set_default_timeout(PATIENCE * 1000)
        context.add_cookies([{"name": "sessionid", "value": login, "url": manual_site.url}])
        page = context.new_page()
        page.on("pageerror", lambda error: errors.append(error.message))
        page.on("console", lambda line: line.type == "error" and errors.append(line.text))
        yield page
    assert errors == []


@pytest.fixture
def start(page, login, manual_scripts, manual_tokens):
    """Starts a match over sockets, gives seat 0 to the page, and returns the rival's socket."""

    def start(game, **options):
        room = manual_scripts.room(manual_tokens[1], game, **options)
        own = open_with_login(manual_scripts, room, login)
        rival = manual_scripts.enter(room, manual_tokens[1])
        for count, socket in enumerate([own, rival], 1):
            socket.send("sit")
            socket.until("room", lambda room, count=count: len(room["seats"]) == count)
        for socket in (own, rival):
            socket.send("ready")
        rival.until("room", lambda room: room["phase"] != "waiting")
        page.goto(f"/rooms/{room['code']}/")
        return rival

    return start


def test_connect_four_draws_its_rack_and_takes_a_click_and_a_key(page, start):
    rival = start("connect-four")
    expect(page.locator(".rack span")).to_have_count(42)
    expect(page.locator(".rack")).to_have_css("background-color", "rgb(36, 86, 201)")
    page.get_by_label("Column 4").click()
    assert rival.until("frame", turn=1)["view"]["rows"][-1][3] == 0
    expect(page.get_by_label("Column 4, viewer")).to_be_disabled()
    rival.send("act", action="1", turn=1)
    expect(page.get_by_label("Column 7")).to_be_enabled()
    page.keyboard.press("7")
    assert rival.until("frame", turn=3)["view"]["rows"][-1][6] == 0


def test_the_turn_starter_draws_its_stones_and_takes_a_click(page, start):
    rival = start("stones")
    expect(page.locator(".pile .stone")).to_have_count(13)
    page.get_by_role("button", name="Take 2").click()
    assert rival.until("frame", turn=1)["view"]["taken"] == [0, 0]
    expect(page.locator(".pile .stone.taken")).to_have_count(2)


def test_the_ticked_starter_draws_its_runners_and_takes_a_key(page, start):
    rival = start("coins", seconds=60)
    expect(page.locator(".track .runner")).to_have_count(2)
    expect(page.get_by_role("button", name="right", exact=True)).to_be_enabled()
    page.keyboard.press("ArrowRight")
    rival.until("frame", lambda frame: frame["view"]["runners"][0][1] > 0)
    expect(page.locator(".runner.own")).not_to_have_css("--x", "0")
