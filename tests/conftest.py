"""What every test shares."""

import pytest
from hypothesis import settings

from tests.client import Scripts
from tests.site import Site

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

LIMITS_FOR_A_WHOLE_RUN = {
    f"PLAYHALL_MAX_{name}": "1000"
    for name in ("ROOMS_PER_USER", "ROOMS_PER_ADDRESS", "SIGNUPS", "WRONG_CODES")
}


def quiet_site(folder, **variables):
    with Site(folder, **variables) as site:
        yield site
    assert "Traceback" not in site.log(), site.log()


@pytest.fixture(scope="session")
def site(tmp_path_factory):
    yield from quiet_site(tmp_path_factory.mktemp("site"), **LIMITS_FOR_A_WHOLE_RUN)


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
