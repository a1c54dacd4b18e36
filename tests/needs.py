"""Skips a test whose program is missing, unless TESTS_REQUIRE_PROGRAMS makes that a failure."""

import os
import shutil
import sys
from pathlib import Path

import pytest


def missing(what, advice):
    message = f"{what} is missing: {advice}"
    if os.environ.get("TESTS_REQUIRE_PROGRAMS"):
        pytest.fail(message, pytrace=False)
    pytest.skip(message)


def program(*names, advice):
    """Returns the path of the first of these programs that is installed."""
    return next(filter(None, map(shutil.which, names)), None) or missing(names[0], advice)


def uv():
    beside_python = Path(sys.executable).with_name("uv")
    return program(beside_python, "uv", advice="run `make test`, or `pip install uv`")
