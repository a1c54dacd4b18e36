"""Checks that a page suits every visitor and every screen."""

from playwright.sync_api import expect

from tests.browser.axe import assert_accessible

SCREENS = [(360, 640), (640, 360), (768, 1024), (1280, 720)]


def check(visitor):
    """Asserts that the page is accessible, and no wider than the screen."""
    assert_accessible(visitor.page)
    width = visitor.page.evaluate("document.documentElement.scrollWidth")
    assert width == visitor.page.viewport_size["width"], visitor.page.url


def assert_fits(visitor, *parts):
    """Asserts that no screen has to be scrolled, and each shows these parts whole."""
    page = visitor.page
    own = page.viewport_size
    for width, height in SCREENS:
        page.set_viewport_size({"width": width, "height": height})
        for part in parts:
            expect(part).to_be_in_viewport(ratio=0.99)
        size = "[document.documentElement.scrollWidth, document.documentElement.scrollHeight]"
        assert page.evaluate(size) == [width, height]
    page.set_viewport_size(own)
