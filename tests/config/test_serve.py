"""The `serve` command, as a real process."""

import os
import socket
import stat

import httpx
import pytest

from tests.client import Scripts
from tests.conftest import quiet_site
from tests.site import ROOT, QuickSite, Site


def one_line(done):
    assert done.returncode != 0
    (line,) = done.stderr.splitlines()
    return line


@pytest.fixture
def site(stock_site):
    """The subject here is the stock command, started on an empty data folder."""
    return stock_site


@pytest.fixture
def new_site(tmp_path, backing):
    yield from quiet_site(tmp_path, kind=Site, **backing())


def test_a_fresh_site_is_healthy_and_safe(site, scripts):
    assert scripts.get("/healthz").status_code == 200
    for path in ("/", "/admin/login/", "/no/such/page"):
        response = scripts.get(path)
        policy = response.headers["Content-Security-Policy"]
        assert "default-src 'self'" in policy
        assert "unsafe" not in policy
        assert "DEBUG" not in response.text
    assert httpx.get(site.url, headers={"Host": "rebound.example"}).status_code == 400


def test_it_listens_on_the_loopback_address_alone(site):
    with socket.socket() as other:  # This would clash with a server on every address.
        other.bind(("127.0.0.2", site.port))
        assert other.getsockname()[1] == site.port


@pytest.mark.skipif(os.name != "posix", reason="file modes")
def test_only_the_owner_can_read_the_data(site):
    private = [site.data, site.data / "secret-key", *site.data.glob("*.sqlite3*")]
    assert [path for path in private if stat.S_IMODE(path.stat().st_mode) & 0o077] == []


def test_each_site_makes_its_own_key_once_and_says_how_to_make_an_administrator(site, new_site):
    key = (new_site.data / "secret-key").read_text()
    assert key != (site.data / "secret-key").read_text()
    assert new_site.query("select * from lobby_user") == []
    assert new_site.setup_links() == [f"{new_site.url}/setup/#{new_site.setup_secret()}"]
    assert new_site.setup_secret() != site.setup_secret()
    new_site.command("createsuperuser", "--noinput", "--username", "root")
    assert new_site.stop() == 0
    new_site.start()
    assert len(new_site.setup_links()) == 1
    assert (new_site.data / "secret-key").read_text() == key


def test_a_port_in_use_gets_one_clear_line(site, tmp_path):
    line = one_line(Site(tmp_path).run("serve", "--port", str(site.port)))
    assert f"Port {site.port} is in use" in line


def test_two_servers_cannot_share_a_data_folder_without_redis(site):
    done = site.run("serve", "--port", "0", PLAYHALL_REDIS_URL="")
    assert "Another server is using" in one_line(done)


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("PLAYHALL_MAX_ROOMS", "lots"),
        ("PLAYHALL_SIGNUP", "ajar"),
        ("PLAYHALL_URL", "play.example.org"),
        ("PLAYHALL_GAMES", "reversi,chess"),
        ("PLAYHALL_SECRET_KEY", "short"),
        ("PLAYHALL_DATA_DIR", os.devnull),
    ],
)
def test_a_wrong_setting_stops_the_start_with_its_name(tmp_path, name, value):
    assert name in one_line(Site(tmp_path).run("serve", "--port", "0", **{name: value}))


def test_settings_may_be_typed_loosely(tmp_path):
    loose = {"PLAYHALL_GAMES": " Duel , reversi,", "PLAYHALL_SIGNUP": "Closed "}
    with QuickSite(tmp_path, **loose) as site:
        games = Scripts(site).get("/api/games").json()["games"]
    assert [game["slug"] for game in games] == ["duel", "reversi"]


@pytest.mark.parametrize("ending", ["stop", "kill"])
def test_matches_outlive_the_server(own_site, ending):
    with Scripts(own_site) as scripts:
        tokens = scripts.tokens(2)
        duel, (ada, bo) = scripts.start_match("duel", tokens)
        ada.until("frame")
        ada.send("act", action="auto", turn=0)
        before = bo.until("frame", turn=1)
        snake, (_, crawler) = scripts.start_match("snake", tokens)
        seen = crawler.until("frame", lambda frame: frame["tick"] >= 25)["tick"]

        getattr(own_site, ending)()
        if ending == "stop":
            assert bo.close_code() == 4012
        own_site.start()

        after = scripts.enter(duel, tokens[1]).next()
        assert {**after, "clocks": None} == {**before, "clocks": None}
        assert scripts.enter(snake).received[1]["phase"] == "paused"
        players = [scripts.enter(snake, token) for token in tokens]
        assert players[0].next()["tick"] >= seen - (0 if ending == "stop" else 20)
        players[0].until("room", phase="playing")


NO_IPV6 = pytest.mark.skipif(not socket.has_dualstack_ipv6(), reason="this machine lacks IPv6")


@pytest.mark.parametrize("host", ["0.0.0.0", pytest.param("::", marks=NO_IPV6)])
def test_on_a_network_it_shows_its_address_and_needs_no_further_setting(tmp_path, host):
    site = QuickSite(tmp_path).start("--host", host)  # Its default route is made up.
    with Scripts(site) as scripts:
        scripts.callback(site.stop)
        (token,) = scripts.tokens(1)
        room = scripts.room(token, "duel")
        scripts.enter(room, token)
        assert httpx.get(site.url, headers={"Host": "laptop.local"}).status_code == 200
    assert room["url"].startswith(f"http://192.0.2.7:{site.port}/rooms/")
    assert f"On this network: http://192.0.2.7:{site.port}/" in site.log()
    assert "█" in site.log()


def test_the_image_never_offers_the_containers_own_address(tmp_path):
    assert "PLAYHALL_IN_CONTAINER=yes" in (ROOT / "Dockerfile").read_text()
    site = QuickSite(tmp_path, PLAYHALL_IN_CONTAINER="yes").start("--host", "0.0.0.0")
    with Scripts(site) as scripts:
        scripts.callback(site.stop)
        assert scripts.room(*scripts.tokens(1), "duel")["url"].startswith(site.url)
    assert "On this network" not in site.log()
