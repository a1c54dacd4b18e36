"""Two ways to send WebDriver's commands to a browser. Both start a session when they are made."""

import json
import socket
from contextlib import closing

import httpx

from tests.client import NO_CERTIFICATES
from tests.site import PATIENCE

# Each command's method and path over HTTP, and its name in Marionette.
COMMANDS = {
    "open": ("POST", "/url", "Navigate"),
    "run": ("POST", "/execute/sync", "ExecuteScript"),
    "act": ("POST", "/actions", "PerformActions"),
    "release": ("DELETE", "/actions", "ReleaseActions"),
    "back": ("POST", "/back", "Back"),
    "forward": ("POST", "/forward", "Forward"),
    "resize": ("POST", "/window/rect", "SetWindowRect"),
    "forget": ("DELETE", "/cookie", "DeleteAllCookies"),
    "screenshot": ("GET", "/screenshot", "TakeScreenshot"),
}


class DriverError(Exception):
    pass


class HttpDriver:
    """The standard protocol, which chromedriver and WebKitWebDriver speak."""

    def __init__(self, port, capabilities):
        self._http = httpx.Client(timeout=PATIENCE, verify=NO_CERTIFICATES, trust_env=False)
        self._url = f"http://127.0.0.1:{port}/session"
        session = self._request("POST", "", {"capabilities": {"alwaysMatch": capabilities}})
        self._url += f"/{session['sessionId']}"
        self.version = session["capabilities"]["browserVersion"]

    def send(self, command, **parameters):
        method, path, _ = COMMANDS[command]
        return self._request(method, path, parameters if method == "POST" else None)

    def close(self):
        with closing(self._http):
            self._request("DELETE", "", None)

    def _request(self, method, path, body):
        response = self._http.request(method, self._url + path, json=body)
        if response.is_error:
            raise DriverError(response.json()["value"])
        return response.json()["value"]


class Marionette:
    """Firefox's own protocol. It saves geckodriver, which Debian does not have."""

    def __init__(self, port):
        self._socket = socket.create_connection(("127.0.0.1", port), PATIENCE)
        self._stream = self._socket.makefile("rb")
        self._receive()  # a greeting
        self.version = self._request("NewSession", {})["capabilities"]["browserVersion"]

    def send(self, command, **parameters):
        return self._request(COMMANDS[command][2], parameters).get("value")

    def close(self):
        self._stream.close()
        self._socket.close()

    def _request(self, name, parameters):
        message = json.dumps([0, 1, f"WebDriver:{name}", parameters]).encode()
        self._socket.sendall(b"%d:%b" % (len(message), message))
        _, _, error, result = self._receive()
        if error:
            raise DriverError(error)
        return result

    def _receive(self):
        length = b"".join(iter(lambda: self._stream.read(1) or b":", b":"))
        return json.loads(self._stream.read(int(length)))
