"""Real Chromium, and people who visit the real site with it."""

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.browser.chromium import launch_options
from tests.browser.visitor import Visitors
from tests.site import PATIENCE

expect.set_options(timeout=PATIENCE * 1000)


@pytest.fixture(scope="module")
def browser():
    """Lasts for one module only, because async tests cannot run while Playwright does."""
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(**launch_options())
        yield browser
        browser.close()


@pytest.fixture
def visitors(browser, request):
    """Makes visitors. An error in one of their pages fails the test.

    They visit `own_site` or `stock_site` if the test asks for that fixture, and otherwise `site`.
    """
    asked_for = (name for name in ("own_site", "stock_site") if name in request.fixturenames)
    visitors = Visitors(browser, request.getfixturevalue(next(asked_for, "site")))
    yield visitors
    visitors.close()
    assert visitors.faults() == []
