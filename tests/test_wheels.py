"""The locked dependencies install without a compiler on each system that docs/hosting.md lists."""

import os
import shutil
import subprocess
import sys

import pytest

from tests import needs
from tests.site import ROOT

PYTHONS = ["3.11", "3.12", "3.13", "3.14", "3.15"]
# Each has uv's name for the platform, and the oldest macOS if it is a Mac.
SYSTEMS = {
    "Windows": ("x86_64-pc-windows-msvc", ""),
    "Linux on x86-64": ("x86_64-manylinux_2_28", ""),
    "Linux on Arm": ("aarch64-manylinux_2_28", ""),
    "Intel Mac": ("x86_64-apple-darwin", "10.15"),
    "Apple silicon": ("aarch64-apple-darwin", "11.0"),
}
RUN_TIME = ["--frozen", "--no-dev", "--extra", "postgres"]
ENVIRONMENT = os.environ | {"UV_NO_WRAP": "1"}  # A line break must not split a phrase of uv's.


def uv(*arguments, **variables):
    command = [needs.uv(), *arguments, "--offline"]
    env = ENVIRONMENT | variables
    return subprocess.run(command, cwd=ROOT, env=env, capture_output=True, text=True)


@pytest.fixture(scope="module")
def dry_runs(tmp_path_factory):
    """Gives a function that returns what uv says against installing a system's wheels.

    `uv sync` judges only for a Python that is installed, so it is asked about the one that runs
    this test. For the others, uv is given the same lock in the standard format.
    """
    folder = tmp_path_factory.mktemp("wheels")
    lock = folder / "pylock.toml"
    assert uv("export", *RUN_TIME, "--no-emit-project", "--output-file", lock).returncode == 0
    commands = {"this Python": ["sync", *RUN_TIME, "--no-install-project"]} | {
        python: ["pip", "install", "-r", lock, "--target", folder, "--python-version", python]
        for python in PYTHONS
    }

    def complaints(platform, macos):
        options = ["--no-build", "--dry-run", "--python", sys.executable, "--python-platform"]
        variables = {"MACOSX_DEPLOYMENT_TARGET": macos, "UV_PROJECT_ENVIRONMENT": f"{folder}/venv"}
        runs = {name: uv(*each, *options, platform, **variables) for name, each in commands.items()}
        return {name: done.stderr for name, done in runs.items() if done.returncode}

    return complaints, list(commands)


@pytest.mark.parametrize("system", SYSTEMS)
def test_every_dependency_has_a_wheel(dry_runs, system):
    complaints, _ = dry_runs
    assert complaints(*SYSTEMS[system]) == {}


def test_a_missing_wheel_is_noticed_for_every_python(dry_runs):
    complaints, pythons = dry_runs
    found = complaints("x86_64-apple-darwin", "10.9")
    assert [python for python, text in found.items() if "can't be installed" in text] == pythons


def failed_make_run(tmp_path, *files):
    """Returns the errors of `make run` in a folder with these files, on a system without wheels."""
    make = needs.program("make", advice="install it with `apt-get install make`")
    for name in ("Makefile", *files):
        shutil.copy(ROOT / name, tmp_path)
    (uv_on_windows_32 := tmp_path / ".venv/bin/uv").parent.mkdir(parents=True)
    uv_on_windows_32.write_text(
        f'#!/bin/sh\nexec "{needs.uv()}" "$@" --offline --python "{sys.executable}" '
        "--python-platform i686-pc-windows-msvc"
    )
    uv_on_windows_32.chmod(0o700)
    env = ENVIRONMENT | {"MAKEFLAGS": "", "UV_PROJECT_ENVIRONMENT": "installed"}
    done = subprocess.run([make, "run"], cwd=tmp_path, env=env, capture_output=True, text=True)
    assert done.returncode != 0
    return done.stderr


def test_make_run_explains_a_missing_wheel_and_installs_nothing(tmp_path):
    errors = failed_make_run(tmp_path, "pyproject.toml", "uv.lock")
    assert "can't be installed" in errors
    assert f"There are wheels for Python {PYTHONS[0]} to {PYTHONS[-1]}," in errors
    assert not (tmp_path / "installed").exists()


def test_make_run_does_not_blame_wheels_for_another_failure(tmp_path):
    errors = failed_make_run(tmp_path, "pyproject.toml")
    assert errors.count("Unable to find lockfile") == 1
    assert "wheel" not in errors
