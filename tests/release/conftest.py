"""The site on which the programs of the release's manual run."""

import shutil
from pathlib import Path

import pytest

from tests.client import Scripts
from tests.conftest import quiet_site

# The games' own tests are run as their authors would run them, in a process of their own.
collect_ignore = ["programs"]


@pytest.fixture(scope="session")
def programs(tmp_path_factory):
    """Copies the programs out of the repository, so that none of its settings apply to them."""
    folder = tmp_path_factory.mktemp("release") / "programs"
    return shutil.copytree(Path(__file__).parent / "programs", folder)


@pytest.fixture(scope="session")
def manual_site(programs, backing):
    games = "reversi,./programs/connect-four,./programs/stones,./programs/coins"
    yield from quiet_site(programs.parent, PLAYHALL_GAMES=games, **backing())


@pytest.fixture(scope="session")
def manual_tokens(manual_site):
    return Scripts(manual_site).tokens(2)


@pytest.fixture
def manual_scripts(manual_site):
    with Scripts(manual_site) as scripts:
        yield scripts
