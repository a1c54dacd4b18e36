"""What every test shares."""

import pytest
from hypothesis import settings

from tests.client import Scripts
from tests.site import Site

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


def quiet_site(folder):
    with Site(folder) as site:
        yield site
    assert "Traceback" not in site.log(), site.log()


@pytest.fixture(scope="session")
def site(tmp_path_factory):
    yield from quiet_site(tmp_path_factory.mktemp("site"))


@pytest.fixture
def own_site(tmp_path):
    """For a test that stops the server, or counts what is on it."""
    yield from quiet_site(tmp_path)


@pytest.fixture
def scripts(site):
    with Scripts(site) as scripts:
        yield scripts


@pytest.fixture(scope="session")
def tokens(site):
    return Scripts(site).tokens(5)
