"""People in browsers, doing what players do."""

import json
import re
from itertools import count
from urllib.parse import urlsplit

from playwright.sync_api import expect

from tests.site import PATIENCE, eventually

PASSWORD = "a tall green ladder"
DESKTOP = {"viewport": {"width": 1280, "height": 720}}
PHONE = {"viewport": {"width": 360, "height": 640}, "is_mobile": True, "has_touch": True}

_serials = count(1)


class Visitors:
    def __init__(self, browser, site):
        self.browser = browser
        self.site = site
        self._everybody = []

    def stranger(self, *, phone=False, **settings):
        """Somebody with a browser of their own. `settings` are those of a Playwright context."""
        device = PHONE if phone else DESKTOP
        context = self.browser.new_context(**{"base_url": self.site.url, **device, **settings})
        context.set_default_timeout(PATIENCE * 1000)
        return self._add(context)

    def player(self, name="player", **settings):
        """Somebody who has signed up. A serial number after `name` makes it unique."""
        visitor = self.stranger(**settings)
        visitor.name = f"{name}{next(_serials)}"
        browser = visitor.page.context.request  # This shares the cookies, and draws nothing.
        blank = browser.get("/accounts/signup/").text()
        form = {"username": visitor.name, "password1": PASSWORD, "password2": PASSWORD}
        form["csrfmiddlewaretoken"] = re.search(r'csrfmiddlewaretoken" value="(\w+)', blank)[1]
        assert browser.post("/accounts/signup/", form=form, max_redirects=0).status == 302
        visitor.page.goto("/")
        return visitor

    def second_tab(self, visitor):
        tab = self._add(visitor.page.context)
        tab.name = visitor.name
        return tab

    def administrator(self, **settings):
        visitor = self.player("keeper", **settings)
        self.site.query(
            "UPDATE lobby_user SET is_staff = TRUE, is_superuser = TRUE WHERE username = ?",
            visitor.name,
        )
        return visitor

    def seat(self, game, *players, private=False, **options):
        """The first creates a room and the others join it, in order. Returns its code."""
        code = players[0].create_room(game, private=private, **options)
        for player in players[1:]:
            player.join(code)
            player.wait_for_seat()
        return code

    def start_match(self, game, *players, **options):
        """Like `seat`, for a game that needs `ready`. Returns once all have the first frame."""
        code = self.seat(game, *players, **options)
        for player in players:
            player.ready()
        for player in players:
            player.wait_for("frame")
        return code

    def assert_recorded(self, result):
        """Asserts that a `result` message agrees with the database and with the admin site."""
        match = result["match"]
        standings = sorted(result["standings"], key=lambda each: (each["rank"], each["seat"]))
        ended = "SELECT reason FROM lobby_match WHERE id = ? AND ended_at IS NOT NULL"
        assert self.site.query(ended, match) == [(result["reason"],)]
        rows = "SELECT name, rank, score FROM lobby_result WHERE match_id = ? ORDER BY rank, seat"
        assert self.site.query(rows, match) == [
            (each["name"], each["rank"], each["score"]) for each in standings
        ]
        page = self.administrator().page
        page.goto(f"/admin/lobby/match/{match}/change/")
        expect(page.locator(".field-reason")).to_contain_text(result["reason"])
        for column, key in (("player", "name"), ("rank", "rank"), ("score", "score")):
            cells = page.locator(f".has_original td.field-{column}")
            expect(cells).to_have_text([str(each[key]) for each in standings])

    def faults(self):
        return [fault for visitor in self._everybody for fault in visitor.faults()]

    def close(self):
        for visitor in self._everybody:
            visitor.page.context.close()

    def _add(self, context):
        self._everybody.append(Visitor(context.new_page()))
        return self._everybody[-1]


class Visitor:
    """One tab. `received` and `sent` hold its newest socket's messages, and no others."""

    def __init__(self, page):
        self.page = page
        self.name = None
        self.received = []
        self.sent = []
        self.sockets = 0  # how many it has opened to rooms and queues
        self._taken_over = 0
        self._errors = []
        self._expected = []
        page.on("websocket", self._listen)
        page.on("pageerror", lambda error: self._errors.append(error.stack or error.message))
        page.on("console", self._note)  # Chromium reports breaches of the CSP here too.

    def sign_up(self, name="player"):
        """Fills in the sign-up form, which has to be open."""
        self.name = f"{name}{next(_serials)}"
        self.page.get_by_label("Name", exact=True).fill(self.name)
        self.page.get_by_label("Password", exact=True).fill(PASSWORD)
        self.page.get_by_label("Password again").fill(PASSWORD)
        self.press("Sign up")
        expect(self.button(self.name)).to_be_visible()

    def be_guest(self, name="guest"):
        """Fills in the nickname form, which has to be open."""
        self.name = f"{name}{next(_serials)}"
        self.page.get_by_label("Nickname").fill(self.name)
        self.press("Play as a guest")

    def go_to_hall(self):
        if urlsplit(self.page.url).path != "/":
            self.page.goto("/")
        self.page.wait_for_load_state()  # The hall's buttons need its script.

    def create_room(self, game, *, private=False, **options):
        """Creates a room from the hall. Returns its code once the visitor has a seat."""
        self.go_to_hall()
        self.card(game).get_by_role("button", name="Create a room").click()
        for name, value in options.items():
            self.dialog.locator(f"[name=option-{name}]").select_option(str(value))
        if private:
            self.dialog.get_by_label("Private room").check()
        self.press("Create the room")
        self.wait_for_seat()
        return self.code

    def queue(self, game):
        self.go_to_hall()
        self.card(game).get_by_role("link", name="Play", exact=True).click()

    def say(self, text):
        self.page.get_by_label("Message", exact=True).fill(text)
        self.page.keyboard.press("Enter")

    def join(self, code):
        """Joins a room through the hall's form, and takes a seat if one is free."""
        self.go_to_hall()
        self.page.get_by_label("Room code").fill(code)
        self.press("Join")
        self.wait_for("room")

    def watch(self, code):
        self.page.goto(f"/rooms/{code}/watch/")
        self.wait_for("room")

    def reload(self):
        sockets = self.sockets
        self.page.reload()
        self.until(lambda: self.sockets > sockets, "a new socket")
        self.wait_for("room")

    def ready(self):
        self.press("Ready")

    def resign(self):
        self.press("Resign")
        self.press("Yes, resign")

    def button(self, name):
        """Browsers present a menu's <summary> as a button, but Playwright gives it no role."""
        menu = self.page.locator(".dropdown > summary", has=self.page.get_by_text(name, exact=True))
        return self.page.get_by_role("button", name=name, exact=True).or_(menu)

    def press(self, name):
        self.button(name).click()

    def follow(self, name):
        self.page.get_by_role("link", name=name, exact=True).click()

    def card(self, game):
        """A game's card in the hall."""
        return self.page.locator(f"article[aria-labelledby=game-{game}]")

    @property
    def code(self):
        """The code of the room that the page shows."""
        return re.search(r"/rooms/(\w+)/", self.page.url)[1]

    @property
    def dialog(self):
        return self.page.get_by_role("dialog")

    @property
    def stage(self):
        """The element that the game's renderer draws in."""
        return self.page.locator("#stage")

    @property
    def status(self):
        return self.page.locator("#status")

    @property
    def result(self):
        return self.page.get_by_role("region", name="Result")

    @property
    def farewell(self):
        """What the page says once its socket has closed for good."""
        return self.page.locator("#stopped")

    @property
    def chat(self):
        """The lines of chat that the visitor is shown."""
        return self.page.locator("#chat-lines p:not([hidden])")

    @property
    def feed(self):
        return self.page.get_by_role("log")

    @property
    def seat(self):
        """The number of the visitor's seat, or None."""
        room = self.last("room") or {"seats": []}
        return next((each["seat"] for each in room["seats"] if each["name"] == self.name), None)

    def line(self, name):
        """A player's line on the scoreboard."""
        return self.page.locator("#scoreboard li", has=self.page.get_by_text(name, exact=True))

    def messages(self, kind):
        return [message for message in self.received if message["type"] == kind]

    def last(self, kind):
        return next((each for each in reversed(self.received) if each["type"] == kind), None)

    def wait_for(self, kind, check=lambda message: True, **fields):
        """The newest such message on the present socket, whether it has come or is yet to."""

        def found():
            for message in reversed(self.messages(kind)):
                if fields.items() <= message.items() and check(message):
                    return message
            return None

        message = self.until(found, f"a {kind} message with {fields}")
        if self._taken_over < self.sockets:  # A message may come before the page's script.
            self.page.wait_for_function("() => !window.earlySocket", polling=10)
            self._taken_over = self.sockets
        return message

    def wait_for_seat(self):
        self.until(lambda: self.seat is not None, "a seat")
        self.wait_for("room")

    def wait_for_result(self, seconds=0):
        """The `result` message. `seconds` is how long the match may take, beyond usual patience."""
        if seconds:
            shown = self.page.locator("#result:visible, #feed a").first
            expect(shown).to_be_attached(timeout=(seconds + PATIENCE) * 1000)
        return self.wait_for("result")

    def until(self, check, what="the condition"):
        """Like `eventually`, but Playwright hands over its events only when it is called."""
        return eventually(lambda: self.page.wait_for_timeout(1) or check(), what)

    def expect_error(self, text):
        """Lets console errors pass that hold this text."""
        self._expected.append(text)

    def faults(self):
        return [each for each in self._errors if not any(text in each for text in self._expected)]

    def _note(self, message):
        if message.type == "error":
            self._errors.append(f"{message.text} ({message.location['url']})")

    def _listen(self, socket):
        if "/ws/inbox/" in socket.url:
            return
        received, sent = self.received, self.sent = [], []
        if not socket.url.endswith("/ws/hall/"):
            self.sockets += 1
            socket.on("framereceived", lambda text: received.append(json.loads(text)))
            socket.on("framesent", lambda text: sent.append(json.loads(text)))
