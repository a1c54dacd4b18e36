"""The real settings, with a temporary data folder and without the costs that slow tests down."""

import atexit
import os
import shutil
import tempfile

for _name in [name for name in os.environ if name.startswith("PLAYHALL_")]:
    del os.environ[_name]
os.environ["PLAYHALL_DATA_DIR"] = _folder = tempfile.mkdtemp(prefix="playhall-tests-")
atexit.register(shutil.rmtree, _folder, ignore_errors=True)

from config.settings import *  # noqa: E402, F403

# The database is a file, as in real use, because one in memory has other locking rules.
DATABASES["default"]["TEST"] = {"NAME": f"{_folder}/test.sqlite3"}  # noqa: F405
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
# Tests install games of their own, which a snapshot of the files would not have.
STORAGES = {"staticfiles": {"BACKEND": "lobby.static_files.storage.LiveStorage"}}
