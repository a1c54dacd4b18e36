"""How the tests and the benchmarks start Chromium."""

import os

from tests import needs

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


def launch_options():
    chromium = os.environ.get("CHROMIUM") or needs.program(
        "chromium",
        "chromium-browser",
        "google-chrome",
        advice="install it (apt install chromium), or set CHROMIUM to the path of one",
    )
    return {"executable_path": chromium, "args": ARGUMENTS}
