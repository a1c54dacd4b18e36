"""One browser at a phone's size, driven by real input. Elements are named by CSS selectors."""

import math
from base64 import b64decode
from contextlib import suppress

from tests.browser.engines.drivers import DriverError
from tests.site import eventually

WIDTH, HEIGHT = 360, 640
FINGER_PX, DOUBLE_TAP_MS = 32, 500  # as in static/client/double-tap.js

VISIBLE = """[...document.querySelectorAll(arguments[0])]
  .filter((each) => each.checkVisibility() && each.textContent.includes(arguments[1]))"""
# The middle of the first such element, once the page's scripts have run and nothing covers it.
MIDDLE = f"""
  const [found] = {VISIBLE};
  if (!found || document.readyState !== "complete") return null;
  found.scrollIntoView({{ block: "nearest", behavior: "instant" }});
  const box = found.getBoundingClientRect();
  const [x, y] = [box.x + box.width / 2, box.y + box.height / 2].map(Math.round);
  return found.contains(document.elementFromPoint(x, y)) ? {{ x, y }} : null;
"""
# The times are kept in the tab's storage, because a tap may lead to another page.
TIME_TAPS = """
  const times = [];
  sessionStorage.removeItem("apart");
  addEventListener("pointerup", ({ timeStamp }) => {
    if (times.push(timeStamp) === 2) sessionStorage.setItem("apart", times[1] - times[0]);
  }, true);
"""
DOWN, UP = ({"type": kind, "button": 0} for kind in ("pointerDown", "pointerUp"))


class Phone:
    def __init__(self, driver, site, pointer):
        self.driver = driver
        self.site = site
        self.pointer = pointer
        self._last_tap = {"x": 0, "y": 0}
        self.open("/accounts/login/")

    def open(self, path):
        self.driver.send("open", url=self.site.url + path)

    def run(self, script, *arguments):
        return self.driver.send("run", script=script, args=arguments)

    def until(self, script, *arguments):
        """Runs a script until its result is true, in whichever page is there by then."""

        def result():
            with suppress(DriverError):  # The page may be unloaded under the script.
                return self.run(script, *arguments)

        return eventually(result, f"{script} with {arguments}")

    def see(self, selector, text=""):
        """Waits for an element with this text, and returns all of its text."""
        return self.until(f"return {VISIBLE}.map((each) => each.textContent)", selector, text)[0]

    def see_no(self, selector):
        self.until(f"return !{VISIBLE}.length", selector, "")

    def count(self, selector):
        return self.run(f"return {VISIBLE}.length", selector, "")

    def tap(self, selector, text=""):
        self._tap_at(self.middle(selector, text))

    def double_tap(self, selector, text="", pause=60):
        """Taps twice on one spot, whatever has come to be there after the first.

        Returns the milliseconds between the taps, which a busy machine may stretch.
        """
        point = self.middle(selector, text)
        self.run(TIME_TAPS)
        self._tap_at(point, _pause(pause), DOWN, UP)
        return float(self.until("return sessionStorage.getItem('apart')"))

    def press_and_slide(self, selector, across, down):
        """The finger stays down until `lift`."""
        start = self.middle(selector)
        steps = [
            {"x": start["x"] + across * n // 4, "y": start["y"] + down * n // 4} for n in range(5)
        ]
        self._point(_move(steps[0]), DOWN, *map(_move, steps[1:]))

    def lift(self):
        if self.pointer == "mouse":  # WebKit's driver leaves the button down after "release".
            self._point(UP)
        self.driver.send("release")

    def type(self, text):
        keys = [{"type": kind, "value": key} for key in text for kind in ("keyDown", "keyUp")]
        self.driver.send("act", actions=[{"type": "key", "id": "keys", "actions": keys}])

    def middle(self, selector, text=""):
        return self.until(MIDDLE, selector, text)

    def screenshot(self):
        return b64decode(self.driver.send("screenshot", full=False))

    def take_errors(self):
        """The errors that record-errors.js has noted since the last call."""
        errors = self.run("return localStorage.getItem('errors')") or ""
        self.run("localStorage.removeItem('errors')")
        return errors.splitlines()

    def _tap_at(self, point, *afterwards):
        """A script is quick enough to make double taps, so it pauses if the spot is the same."""
        is_near = math.dist(point.values(), self._last_tap.values()) <= FINGER_PX
        self._point(_move(point), _pause(DOUBLE_TAP_MS * is_near), DOWN, UP, *afterwards)
        self._last_tap = point

    def _point(self, *actions):
        source = {"type": "pointer", "id": "finger", "parameters": {"pointerType": self.pointer}}
        self.driver.send("act", actions=[{**source, "actions": actions}])


def _pause(ms):
    return {"type": "pause", "duration": ms}


def _move(point):
    return {"type": "pointerMove", "duration": 0, **point}
