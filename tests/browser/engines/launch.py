"""Starts Chromium, Firefox or WebKit with a phone's screen, and with no way to another host."""

import json
import os
import signal
import socket
import subprocess
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

import httpx

from tests import needs
from tests.browser.chromium import launch_options
from tests.browser.engines.drivers import HttpDriver, Marionette
from tests.browser.engines.phone import HEIGHT, WIDTH, Phone
from tests.services import free_port
from tests.site import PATIENCE, eventually

ENGINES = ["chromium", "firefox", "webkit"]


@contextmanager
def launch(engine, folder, site):
    with ExitStack() as stack:
        try:
            driver = getattr(Launcher(stack, folder), engine)()
        except httpx.ReadTimeout:
            # On rare occasions WebKit's driver never opens a session. No page is involved yet.
            driver = getattr(Launcher(stack, folder), engine)()
        stack.callback(driver.close)
        # WebKitGTK is a desktop browser, with no touch screen to emulate.
        yield Phone(driver, site, "mouse" if engine == "webkit" else "touch")


class Launcher:
    def __init__(self, stack, folder):
        self._stack = stack
        self._folder = folder
        self._port = free_port()
        self._log = folder / "browser.log"
        # Every host but the site is reached through this proxy, which refuses all connections.
        dead_end = stack.enter_context(socket.socket())
        dead_end.bind(("127.0.0.1", 0))
        self._proxy_port = dead_end.getsockname()[1]

    def chromium(self):
        driver = needs.program("chromedriver", advice="apt install chromium-driver")
        options = launch_options()
        self._start(driver, f"--port={self._port}")
        arguments = [
            "--headless",
            "--no-sandbox",  # It does not run as root otherwise.
            "--disable-dev-shm-usage",
            f"--proxy-server=127.0.0.1:{self._proxy_port}",
            "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
        ]
        chromium = {
            "binary": options["executable_path"],
            "args": [*options["args"], *arguments],
            "mobileEmulation": {
                "deviceMetrics": {"width": WIDTH, "height": HEIGHT, "pixelRatio": 1}
            },
        }
        return HttpDriver(self._port, {"goog:chromeOptions": chromium})

    def firefox(self):
        firefox = needs.program("firefox-esr", "firefox", advice="apt install firefox-esr")
        preferences = {
            "marionette.port": self._port,
            "network.proxy.type": 1,
            "network.proxy.http": "127.0.0.1",
            "network.proxy.http_port": self._proxy_port,
            "network.proxy.ssl": "127.0.0.1",
            "network.proxy.ssl_port": self._proxy_port,
            "network.proxy.failover_direct": False,
            "network.proxy.allow_bypass": False,
            "network.dns.disabled": True,
            "network.captive-portal-service.enabled": False,
            "network.connectivity-service.enabled": False,
            "datareporting.policy.dataSubmissionEnabled": False,
            "dom.w3c_touch_events.enabled": 1,
            "ui.primaryPointerCapabilities": 1,  # coarse, as a finger is
            "ui.allPointerCapabilities": 1,
            "ui.useOverlayScrollbars": 1,
            "toolkit.legacyUserProfileCustomizations.stylesheets": True,
        }
        lines = (f'user_pref("{name}", {json.dumps(it)});\n' for name, it in preferences.items())
        self._write("profile/user.js", "".join(lines))
        # Its toolbars would keep the window wider than a phone.
        self._write(
            "profile/chrome/userChrome.css",
            ":root { min-width: 0 !important } #navigator-toolbox { display: none }",
        )
        profile = self._folder / "profile"
        self._start(firefox, "--headless", "--marionette", "--no-remote", "--profile", profile)
        return _resized(Marionette(self._port))

    def webkit(self):
        advice = "apt install webkit2gtk-driver xvfb xauth"
        driver, xvfb, _ = (
            needs.program(name, advice=advice) for name in ("WebKitWebDriver", "xvfb-run", "xauth")
        )
        found = Path("/usr/lib").glob("*/webkit2gtk-*/MiniBrowser")
        browser = next(found, None) or needs.missing("MiniBrowser", advice)
        # Its toolbar, too, would keep the window wider than a phone.
        self._write(".config/gtk-3.0/gtk.css", "* { min-width: 0; padding: 0; font-size: 4px }")
        self._start(xvfb, "--auto-servernum", driver, f"--port={self._port}")
        proxy = f"127.0.0.1:{self._proxy_port}"
        capabilities = {
            "webkitgtk:browserOptions": {"binary": str(browser), "args": ["--automation"]},
            "proxy": {
                "proxyType": "manual",
                "httpProxy": proxy,
                "sslProxy": proxy,
                "noProxy": ["127.0.0.1"],
            },
        }
        return _resized(HttpDriver(self._port, capabilities))

    def _write(self, name, text):
        (self._folder / name).parent.mkdir(parents=True, exist_ok=True)
        (self._folder / name).write_text(text)

    def _start(self, *command):
        """Returns once the program listens. It gets a home of its own, and none of our proxies."""
        process = subprocess.Popen(
            command,
            env={"PATH": os.environ["PATH"], "HOME": str(self._folder), "LANG": "C.UTF-8"},
            stdout=self._stack.enter_context(self._log.open("a")),
            stderr=subprocess.STDOUT,
            start_new_session=True,
        )
        self._stack.callback(_stop, process)

        def listens():
            assert process.poll() is None, self._log.read_text()
            with socket.socket() as probe:
                return probe.connect_ex(("127.0.0.1", self._port)) == 0

        eventually(listens, f"{command[0]} to start")


def _resized(driver):
    toolbar = driver.send("run", script="return outerHeight - innerHeight", args=[])
    driver.send("resize", width=WIDTH, height=HEIGHT + toolbar)
    return driver


def _stop(process):
    with suppress(ProcessLookupError):
        os.killpg(process.pid, signal.SIGTERM)
    process.wait(PATIENCE)
