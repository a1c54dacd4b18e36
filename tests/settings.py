"""The real settings, kept away from the developer's own site."""

import atexit
import os
import shutil
import tempfile

for _name in [name for name in os.environ if name.startswith("PLAYHALL_")]:
    del os.environ[_name]
os.environ["PLAYHALL_DATA_DIR"] = _folder = tempfile.mkdtemp(prefix="playhall-tests-")
atexit.register(shutil.rmtree, _folder, ignore_errors=True)

from config.settings import *  # noqa: E402, F403

# A file, as in use: threads share an in-memory database under other locking rules.
DATABASES["default"]["TEST"] = {"NAME": f"{_folder}/test.sqlite3"}  # noqa: F405
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
