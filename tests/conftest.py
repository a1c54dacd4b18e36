"""What every test shares."""

import math
import signal

import pytest
from django.db import connections
from django.utils import translation
from hypothesis import settings

from config import environment
from games import registry
from lobby.branding.cache import branding_cache
from lobby.models import prepared
from lobby.templatetags import cached_parts
from tests.client import Scripts
from tests.services import PostgreSQL, Redis
from tests.site import ROOT, QuickSite, Site

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")
# A shell makes its background jobs ignore Ctrl+C. The servers that tests start must not inherit
# that, because some tests stop them with it.
signal.signal(signal.SIGINT, signal.default_int_handler)

LIMITS_FOR_A_WHOLE_RUN = {
    f"PLAYHALL_MAX_{name}": "1000"
    for name in ("ROOMS_PER_USER", "EVENTS_PER_USER", "ROOMS_PER_ADDRESS", "SIGNUPS", "WRONG_CODES")
}
SLOW_FOLDERS = [ROOT / "tests" / name for name in ("browser", "deploy", "faults")]
QUICK_FILES_IN_SLOW_FOLDERS = [
    ROOT / "tests/browser/test_first_match.py",
    ROOT / "tests/deploy/test_settings_page.py",
]


def quiet_site(folder, *, kind=QuickSite, accounts_at_a_time=1, **variables):
    """Runs a site for a fixture, which fails if the site has logged a traceback."""
    with kind(folder, **variables) as site:
        site.accounts_at_a_time = accounts_at_a_time
        yield site
    assert "Traceback" not in site.log(), site.log()


@pytest.fixture(autouse=True)
def capacities_forgotten():
    """The registry remembers capacities, but a test may change a game's rules."""
    registry._capacity.cache_clear()


@pytest.fixture(autouse=True)
def queries_forgotten():
    """A prepared query keeps the settings and constants in it, but a test may change them."""
    prepared._compiled.cache_clear()


@pytest.fixture(autouse=True)
def last_page_forgotten():
    """Django's test client leaves its language active, and a test may change static addresses."""
    translation.deactivate()
    cached_parts._render.cache_clear()


@pytest.fixture(autouse=True)
def branding_forgotten():
    """A test starts with Playhall's own name, and no clock adds a query to those that it counts."""
    branding_cache.__init__()
    branding_cache.expires_at = math.inf


def pytest_addoption(parser):
    parser.addoption("--scaled", action="store_true", help="test on PostgreSQL and Redis")
    parser.addoption(
        "--quick", action="store_true", help="leave out slow tests, unless paths or -m are given"
    )


def pytest_configure(config):
    names_paths = config.args_source == pytest.Config.ArgsSource.ARGS
    if config.getoption("quick") and not names_paths and not config.option.markexpr:
        config.option.markexpr = "not slow"


def pytest_itemcollected(item):
    in_slow_folder = any(map(item.path.is_relative_to, SLOW_FOLDERS))
    if in_slow_folder and item.path not in QUICK_FILES_IN_SLOW_FOLDERS:
        item.add_marker(pytest.mark.slow)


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
    """A function that returns the variables for one more site's database and channel layer."""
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
            connections.settings["default"].update(
                environment.database("URL", None), CONN_MAX_AGE=0
            )
        connections.settings["default"]["TEST"]["NAME"] = "tests"
        del connections["default"]


@pytest.fixture(scope="session")
def site(tmp_path_factory, backing):
    """The site that most tests share. Its countdowns are short."""
    folder = tmp_path_factory.mktemp("site")
    yield from quiet_site(folder, accounts_at_a_time=30, **backing(), **LIMITS_FOR_A_WHOLE_RUN)


@pytest.fixture(scope="session")
def stock_site(tmp_path_factory, backing):
    """A shared site for tests of the first start, of real countdowns, or of real hashing."""
    folder = tmp_path_factory.mktemp("stock")
    yield from quiet_site(folder, kind=Site, **backing(), **LIMITS_FOR_A_WHOLE_RUN)


@pytest.fixture
def own_site(tmp_path, backing):
    """A site for one test alone, which may stop the server or count what is on it."""
    yield from quiet_site(tmp_path, **backing())


@pytest.fixture
def scripts(site):
    with Scripts(site) as scripts:
        yield scripts


@pytest.fixture(scope="session")
def tokens(site):
    return Scripts(site).tokens(5)
