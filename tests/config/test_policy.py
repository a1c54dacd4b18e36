"""The Content-Security-Policy names the site's sockets, which Safari 15 needs."""

import pytest

from config.middleware import content_security_policy


@pytest.mark.parametrize(
    ("public", "host", "sources"),
    [
        ("", "192.0.2.7:8000", "ws://192.0.2.7:8000"),
        ("", "[::1]:8000", "ws: wss:"),
        ("", "other.example; script-src *", ""),
        ("", "other.example", ""),
        ("https://play.example:8443", "play.example", "wss://play.example:8443"),
        ("http://play.example", "192.0.2.7:8000", "ws://192.0.2.7:8000"),
    ],
)
def test_a_page_may_open_sockets_to_the_address_that_it_came_from(
    rf, settings, public, host, sources
):
    settings.PLAYHALL_URL = public
    settings.ALLOWED_HOSTS = ["192.0.2.7", "[::1]", "play.example"]
    policy = content_security_policy(rf.get("/", headers={"Host": host}))
    assert f"connect-src 'self' {sources}" in policy.split("; ")
