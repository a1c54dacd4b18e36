"""The manual's Redis user, on a real Redis."""

import pytest
import redis
from django.core.management import CommandError

from config.redis_rights import check_rights
from tests.client import Scripts
from tests.deploy.manual import documented
from tests.services import Redis
from tests.site import QuickSite

ACL = documented("hosting.md", "ACL SETUSER playhall").split()
RIGHTS = [word for word in ACL if word[0] in "~&+"]


@pytest.fixture
def url_of_user():
    """Returns a function that makes the manual's user, less some rights."""
    with Redis() as server, redis.Redis.from_url(server.url) as admin:

        def url_of_user(without=()):
            admin.acl_deluser("playhall")
            admin.execute_command(*(word for word in ACL if word not in without))
            return server.url.replace("//", "//playhall:PASSWORD@") + "/1"

        yield url_of_user


def test_a_site_plays_with_the_rights_that_the_manual_gives(tmp_path, url_of_user):
    with QuickSite(tmp_path, PLAYHALL_REDIS_URL=url_of_user()) as site, Scripts(site) as scripts:
        _, players = scripts.start_match("reversi", scripts.tokens(2))
        players[0].until("frame")
        players[0].send("resign")
        players[1].until("result")
        for player in players:
            player.close()
        assert scripts.get("/healthz").status_code == 200
    assert "ERROR" not in site.log()


@pytest.mark.parametrize("missing", [*([right] for right in RIGHTS), ["+get", "+publish"]], ids=str)
def test_missing_rights_are_named(settings, url_of_user, missing):
    settings.PLAYHALL_REDIS_URL = url_of_user(without=missing)
    settings.CHANNEL_LAYERS = {"default": {"CONFIG": {"prefix": "playhall.site."}}}
    with pytest.raises(CommandError) as refusal:
        check_rights()
    assert f"lacks {' '.join(missing)}. " in str(refusal.value)
    assert str(refusal.value).endswith(" ".join(RIGHTS))


@pytest.mark.parametrize(
    ("without", "words"), [("&playhall.*", "lacks &playhall.*"), (">PASSWORD", "refuses the login")]
)
def test_a_user_that_will_not_do_stops_the_start_with_one_line(
    tmp_path, url_of_user, without, words
):
    site = QuickSite(tmp_path, PLAYHALL_REDIS_URL=url_of_user([without]))
    done = site.run("serve", "--port", "0")
    (line,) = done.stderr.splitlines()
    assert done.returncode != 0
    assert words in line
    assert "PASSWORD" not in line
