"""A finger on a phone's screen. Playwright itself can only tap."""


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

    def lift(self):
        """Also checks that the gesture has neither scrolled nor zoomed the page."""
        self._send("touchEnd", [])
        assert self.page.evaluate("[scrollX, scrollY, visualViewport.scale]") == [0, 0, 1]

    def _send(self, kind, points):
        self.session.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
