"""Real Chromium, and people who visit the real site with it."""

import os

import pytest
from playwright.sync_api import expect, sync_playwright

from tests import needs
from tests.browser.visitor import Visitors
from tests.site import PATIENCE

expect.set_options(timeout=PATIENCE * 1000)


@pytest.fixture(scope="module")
def browser():
    """For one module only: Playwright holds the thread's event loop, which async tests need."""
    chromium = os.environ.get("CHROMIUM") or needs.program(
        "chromium",
        "chromium-browser",
        "google-chrome",
        advice="install it (apt install chromium), or set CHROMIUM to the path of one",
    )
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium, args=["--mute-audio"])
        yield browser
        browser.close()


@pytest.fixture
def visitors(browser, request):
    """Makes visitors, of `own_site` if the test has one. An error in their pages fails it."""
    site = request.getfixturevalue("own_site" if "own_site" in request.fixturenames else "site")
    visitors = Visitors(browser, site)
    yield visitors
    visitors.close()
    assert visitors.faults() == []
