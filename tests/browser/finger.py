"""A finger on a phone's screen. Playwright itself can only tap."""

from itertools import count

from playwright.sync_api import expect

_moments = count(0, 2000)


class Finger:
    def __init__(self, visitor):
        self.page = visitor.page
        self.session = self.page.context.new_cdp_session(self.page)
        box = visitor.stage.bounding_box()
        self.x, self.y = box["x"] + box["width"] / 2, box["y"] + box["height"] * 0.75

    def land(self):
        self._send("touchStart", [{"x": self.x, "y": self.y}])

    def slide(self, across, down):
        for _ in range(4):
            self.x, self.y = self.x + across / 4, self.y + down / 4
            self._send("touchMove", [{"x": self.x, "y": self.y}])

    def tap_with_another(self, control):
        """A second finger taps the control while this one stays down."""
        box = control.bounding_box()
        other = {"x": box["x"] + box["width"] / 2, "y": box["y"] + box["height"] / 2, "id": 1}
        self._send("touchStart", [{"x": self.x, "y": self.y, "id": 0}, other])
        self._send("touchEnd", [other])

    def lift(self):
        """Also checks that the gesture has neither scrolled nor zoomed the page."""
        self._send("touchEnd", [])
        assert self.page.evaluate("[scrollX, scrollY, visualViewport.scale]") == [0, 0, 1]

    def _send(self, kind, points):
        self.session.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})


def tap_at(page, box, ms):
    """Taps the middle of a box. The page is told that it happened at `ms`, however slow it is."""
    point = {"x": box["x"] + box["width"] / 2, "y": box["y"] + box["height"] / 2}
    touches = (
        {"type": "touchStart", "touchPoints": [point]},
        {"type": "touchEnd", "touchPoints": []},
    )
    _send_at(page, ms, "Input.dispatchTouchEvent", touches)


def tap_apart(control):
    """Taps as if two seconds had passed, as a script is quick enough to make double taps."""
    expect(control).to_be_enabled()
    control.scroll_into_view_if_needed()  # This also waits until the control has stopped moving.
    tap_at(control.page, control.bounding_box(), next(_moments))


def press_enter_at(page, ms):
    keys = {"type": "keyDown", "key": "Enter", "text": "\r"}, {"type": "keyUp", "key": "Enter"}
    _send_at(page, ms, "Input.dispatchKeyEvent", keys)


def _send_at(page, ms, method, events):
    opened = page.evaluate("performance.timeOrigin")
    session = page.context.new_cdp_session(page)
    for event in events:
        session.send(method, {**event, "timestamp": (opened + 10_000 + ms) / 1000})
    page.evaluate("new Promise(requestAnimationFrame)")
    session.detach()
