"""Real Chromium, and people who visit the real site with it."""

import os

import pytest
from playwright.sync_api import expect, sync_playwright

from tests import needs
from tests.browser.visitor import Visitors
from tests.site import PATIENCE

expect.set_options(timeout=PATIENCE * 1000)

DISABLED_FEATURES = [
    # Chromium loads these two hidden pages for every visitor, which doubles what a visitor costs.
    "WebUIOmniboxPopup",
    "WebUIOmniboxAimPopup",
    # Chromium reads only the last --disable-features, so Playwright's own list is repeated here.
    "AimEnabled",
    "AvoidCorsURLLoaderRestartOnRedirect",
    "AvoidUnnecessaryBeforeUnloadCheckSync",
    "DestroyProfileOnBrowserClose",
    "HttpsFirstBalancedModeAutoEnable",
    "HttpsUpgrades",
    "LensOverlay",
    "MediaRouter",
    "NetworkTimeServiceQuerying",
    "OptimizationHints",
    "PaintHolding",
    "PreconnectToSearch",
    "SuppressFullscreenFromUnfocusedView",
    "TcpPortRandomizationWin",
    "ThirdPartyStoragePartitioning",
]
ARGUMENTS = ["--mute-audio", f"--disable-features={','.join(DISABLED_FEATURES)}"]


@pytest.fixture(scope="module")
def browser():
    """Lasts for one module only, because async tests cannot run while Playwright does."""
    chromium = os.environ.get("CHROMIUM") or needs.program(
        "chromium",
        "chromium-browser",
        "google-chrome",
        advice="install it (apt install chromium), or set CHROMIUM to the path of one",
    )
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium, args=ARGUMENTS)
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
