"""The one inline script, which opens a page's socket while the page's files are still loading.

As a file of its own, it would cost a new visitor a round trip. The Content-Security-Policy allows
it by its hash, and so allows no other inline script.
"""

from base64 import b64encode
from hashlib import sha256
from pathlib import Path

from django.conf import settings

SCRIPT = Path(str(settings.STATICFILES_DIRS[0]), "client/early-socket.js").read_text("utf-8")
POLICY_SOURCE = f"'sha256-{b64encode(sha256(SCRIPT.encode()).digest()).decode()}'"
