"""What every test shares."""

import signal

import pytest
from django.db import connections
from hypothesis import settings

from config import environment
from tests.client import Scripts
from tests.services import PostgreSQL, Redis
from tests.site import Site

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")
# A shell's background job ignores Ctrl+C, and so would the servers that tests send it to.
signal.signal(signal.SIGINT, signal.default_int_handler)

LIMITS_FOR_A_WHOLE_RUN = {
    f"PLAYHALL_MAX_{name}": "1000"
    for name in ("ROOMS_PER_USER", "ROOMS_PER_ADDRESS", "SIGNUPS", "WRONG_CODES")
}


def quiet_site(folder, **variables):
    with Site(folder, **variables) as site:
        yield site
    assert "Traceback" not in site.log(), site.log()


def pytest_addoption(parser):
    parser.addoption("--scaled", action="store_true", help="test on PostgreSQL and Redis")


@pytest.fixture(scope="session")
def postgresql():
    with PostgreSQL() as server:
        yield server


@pytest.fixture(scope="session")
def redis():
    with Redis() as server:
        yield server


@pytest.fixture(scope="session")
def backing(request):
    """Gives the variables that put one more site on the database and layer under test."""
    if not request.config.getoption("scaled"):
        return dict
    postgresql, redis = map(request.getfixturevalue, ["postgresql", "redis"])
    return lambda: {
        "PLAYHALL_DATABASE_URL": postgresql.new_database(),
        "PLAYHALL_REDIS_URL": redis.url,
    }


@pytest.fixture(scope="session")
def django_db_modify_db_settings(request, django_db_modify_db_settings_parallel_suffix):
    if request.config.getoption("scaled"):
        with pytest.MonkeyPatch.context() as patch:
            patch.setenv("URL", request.getfixturevalue("postgresql").url())
            connections.settings["default"].update(environment.database("URL", None))
        connections.settings["default"]["TEST"]["NAME"] = "tests"
        del connections["default"]


@pytest.fixture(scope="session")
def site(tmp_path_factory, backing):
    yield from quiet_site(tmp_path_factory.mktemp("site"), **backing(), **LIMITS_FOR_A_WHOLE_RUN)


@pytest.fixture
def own_site(tmp_path, backing):
    """For a test that stops the server, or counts what is on it."""
    yield from quiet_site(tmp_path, **backing())


@pytest.fixture
def scripts(site):
    with Scripts(site) as scripts:
        yield scripts


@pytest.fixture(scope="session")
def tokens(site):
    return Scripts(site).tokens(5)
