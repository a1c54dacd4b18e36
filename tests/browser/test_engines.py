"""One walk through the site at a phone's size, in Chromium, in Firefox and in WebKit."""

import math
import signal
import time
from contextlib import contextmanager
from threading import Timer

import pytest

from tests.browser.engines.launch import ENGINES, launch
from tests.browser.engines.phone import HEIGHT, WIDTH
from tests.client import Scripts
from tests.conftest import LIMITS_FOR_A_WHOLE_RUN, quiet_site
from tests.site import ROOT, eventually

OWN_ROOMS = """SELECT code FROM lobby_room
    WHERE owner_id = (SELECT id FROM lobby_user WHERE username = ?)"""
# The middle of all that is painted in the player's own colour, as shares of the canvas.
OWN_PLACE = """
  const canvas = document.querySelector("#stage canvas");
  const colour = getComputedStyle(document.querySelector("#scoreboard .own .swatch"))
    .backgroundColor.match(/\\d+/g);
  const { data, width, height } = canvas.getContext("2d")
    .getImageData(0, 0, canvas.width, canvas.height);
  let [x, y, found] = [0, 0, 0];
  for (let at = 0; at < width * height; at++) {
    if (colour.some((value, channel) => Math.abs(data[4 * at + channel] - value) > 8)) continue;
    [x, y, found] = [x + at % width, y + Math.floor(at / width), found + 1];
  }
  return found ? [x / found / width, y / found / height] : null;
"""
RECORD = """
  window.moves = [];
  const { send } = WebSocket.prototype;
  WebSocket.prototype.send = function (text) {
    if (JSON.parse(text).type === "act") moves.push(text);
    send.call(this, text);
  };
"""
STILL = """return document.getAnimations().every(
  (each) => each.playState !== "running" || each.effect.getTiming().iterations === Infinity)"""
ONLY_THE_BOARD = """addEventListener("click", (tap) => {
  if (tap.target.closest("#stage")) return;
  tap.preventDefault();
  tap.stopPropagation();
}, true)"""
PLAYABLE = "#stage button[aria-disabled=false]"
CLOSE_MS = 350  # Every engine and every guard treats two taps within this time as a double tap.


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    recorder = str(ROOT / "tests/browser/engines/record-errors.js")
    folder = tmp_path_factory.mktemp("site")
    yield from quiet_site(folder, TESTS_FIRST_SCRIPT=recorder, **LIMITS_FOR_A_WHOLE_RUN)


@pytest.fixture(scope="module", params=ENGINES)
def engine(request, site, tmp_path_factory):
    with launch(request.param, tmp_path_factory.mktemp(request.param), site) as phone:
        yield phone


@pytest.fixture
def phone(engine):
    """A new guest in the hall. An error in one of the pages fails the test."""
    engine.driver.send("forget")
    engine.open("/accounts/login/")
    engine.name = f"pupil{next(Scripts.serials)}"
    engine.tap("[name=nickname]")
    engine.type(engine.name)
    engine.tap("button", "Play as a guest")
    engine.see(".account", engine.name)
    assert engine.run("return [innerWidth, innerHeight]") == [WIDTH, HEIGHT]
    yield engine
    assert engine.take_errors() == []


def play_the_computer(phone, game):
    phone.tap(f"[data-opens={game}-computer]")
    phone.tap("dialog[open] [value=easy]")
    phone.see("#room[data-phase=playing]")


def resign(phone):
    phone.tap("[data-control=resign]")
    phone.see("#resign")
    assert phone.run("return document.querySelector('dialog[open]').offsetHeight") < HEIGHT / 2
    phone.tap("#resign")
    phone.see("#result", "resigned")


def follows_a_drag(phone):
    """Whether the player is painted moving that way. A crash or a rival's dash may prevent it."""
    start = phone.until(OWN_PLACE)
    way = 1 if start[0] < 0.5 else -1

    def elsewhere():
        place = phone.until(OWN_PLACE)
        return (math.dist(place, start) > 0.15 or time.monotonic() > give_up_at) and place

    phone.press_and_slide("#stage canvas", way * 120, 0)
    # A snake that crashes may come back nearby, and then it stands still until the next drag.
    give_up_at = time.monotonic() + 5
    place = eventually(elsewhere, "the player to move")
    phone.lift()
    return math.dist(place, start) > 0.15 and way * (place[0] - start[0]) > 0.05


@contextmanager
def answering_late(site):
    """Suspends the server. A timer resumes it, because some drivers wait for the next page."""
    resume = Timer(3, site.process.send_signal, [signal.SIGCONT])
    site.process.send_signal(signal.SIGSTOP)
    resume.start()
    yield
    resume.join()


def assert_fits(phone):
    assert phone.run("return document.documentElement.scrollWidth") == WIDTH
    box = phone.run("return document.querySelector('#stage').getBoundingClientRect().toJSON()")
    assert 0 <= box["left"] < box["right"] <= WIDTH
    assert 0 <= box["top"] < box["top"] + HEIGHT / 3 < box["bottom"] <= HEIGHT


def test_reversi_is_played_and_goes_on_after_back_and_forward(phone):
    def move(discs):
        phone.see("#status", "Your turn")
        phone.tap(PLAYABLE)
        eventually(lambda: phone.count(".reversi-disc") == discs, "the computer's answer")

    play_the_computer(phone, "reversi")
    phone.see(PLAYABLE)
    discs = phone.count(".reversi-disc")
    move(discs + 2)
    assert_fits(phone)

    phone.driver.send("back")
    phone.see("#inbox .banner", "Reversi")
    assert phone.run("return location.pathname") == "/"
    assert phone.count("dialog[open]") == 0
    phone.driver.send("forward")
    phone.see("#connection[data-state=open]")
    move(discs + 4)
    resign(phone)


def test_a_duel_is_played_to_its_end_and_a_double_tap_plays_one_card(phone):
    play_the_computer(phone, "duel")
    phone.run(RECORD)
    # By the second tap the computer has answered, and the next card is sliding under the finger.
    # A busy machine may deliver the two too far apart for a double tap, and then we try again.
    apart = math.inf
    while apart > CLOSE_MS:
        phone.until(STILL)
        phone.run("moves.length = 0")
        apart = phone.double_tap(PLAYABLE, pause=200)
    phone.see(f"[aria-label={phone.name}] .gone")
    phone.tap("#status")  # Input is handled in order, so the second click has come by now.
    assert len(phone.run("return moves")) == 1

    # The match may end just before a tap, and put one of the result's links under the finger.
    phone.run(ONLY_THE_BOARD)
    while phone.see(f"{PLAYABLE}:not(.sent), #result") and not phone.count("#result"):
        phone.until(STILL)
        phone.tap(f"{PLAYABLE}:last-child, #result h2")
    assert phone.run("return document.visibilityState") == "visible"
    assert_fits(phone)


def test_the_arena_is_played_by_dragging(phone):
    play_the_computer(phone, "arena")
    eventually(lambda: follows_a_drag(phone), "the figure to move")
    assert_fits(phone)
    resign(phone)


def test_snake_is_played_by_swiping(phone):
    play_the_computer(phone, "snake")
    eventually(lambda: follows_a_drag(phone), "the snake to move")
    assert_fits(phone)
    phone.tap("[data-control=stand]")
    phone.see_no("#scoreboard .own")


def test_a_double_tap_makes_one_room(phone, site):
    def open_the_form():
        phone.open("/")
        return phone.double_tap("[data-opens=reversi-room]") <= CLOSE_MS

    eventually(open_the_form, "two taps close together")
    # Both taps must reach the hall. One that comes as the page is replaced breaks the driver.
    with answering_late(site):
        phone.double_tap("dialog[open] button", "Create the room")
    phone.see("#seats .own", phone.name)
    [(code,)] = site.query(OWN_ROOMS, phone.name)
    assert code in phone.run("return location.pathname")


def test_a_scanned_card_outlasts_a_change_of_language(phone):
    phone.open("/card/#ABCDEFGHJKMN")
    phone.tap(".language-menu summary")
    phone.tap("[name=language][value=zh-hans]")
    phone.see("html[lang=zh-hans] #id_code")
    assert phone.until("return document.querySelector('#id_code').value") == "ABCD-EFGH-JKMN"


def test_the_account_menu_opens_and_closes(phone):
    phone.tap(".account")
    phone.see(".menu button", "Log out")
    phone.tap("article .picture")
    phone.see_no(".menu")


def test_a_script_error_would_be_noticed(phone):
    phone.run("HTMLDialogElement.prototype.showModal = null")
    phone.tap("[data-opens=reversi-room]")
    assert "showModal" in eventually(phone.take_errors, "the error to be logged")[0]
