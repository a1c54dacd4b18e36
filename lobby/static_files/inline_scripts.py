"""The two scripts that are written into pages.

As files of their own, they would cost a new visitor a round trip. The Content-Security-Policy
allows them by their hashes, and so allows no other inline script.
"""

from base64 import b64encode
from functools import cache
from hashlib import sha256
from pathlib import Path

from django.conf import settings


def _read(name: str) -> str:
    return Path(str(settings.STATICFILES_DIRS[0]), "client", name).read_text("utf-8")


EARLY_SOCKET = _read("early-socket.js")
"""Opens a page's socket while the page's files are still loading."""

OLD_BROWSER = _read("old-browser.js")
"""Writes templates/old_browser.html in place of the page, if the browser is too old.

It looks for two features: `throwIfAborted` came with Safari 15.4 and Chrome 100, and
`Intl.Segmenter` with Firefox 125.
"""


@cache
def policy_sources() -> str:
    hashes = (sha256(script.encode()).digest() for script in (EARLY_SOCKET, OLD_BROWSER))
    return " ".join(f"'sha256-{b64encode(each).decode()}'" for each in hashes)
