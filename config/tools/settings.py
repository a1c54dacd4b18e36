"""The settings of `contest`, `connect` and `translate`, which have no database or data folder."""

import os
from tempfile import TemporaryDirectory

# A site's variables mean nothing here, and bots must not inherit its secrets.
for _name in list(os.environ):
    if _name.startswith("PLAYHALL_") and _name != "PLAYHALL_GAMES":
        del os.environ[_name]

with TemporaryDirectory() as os.environ["PLAYHALL_DATA_DIR"]:
    from config.settings import *  # noqa: F403
del os.environ["PLAYHALL_DATA_DIR"]

DATABASES = {}
# A contest's pages come with plain copies of the files.
STORAGES = {"staticfiles": {"BACKEND": "lobby.static_files.storage.LiveStorage"}}
