import pytest

from config.proxy import BehindProxy
from lobby.rate_limits import network_of


@pytest.mark.parametrize(
    ("url", "peer", "forwarded", "client"),
    [
        ("https://play.example", "127.0.0.1", [b"192.0.2.1"], "192.0.2.1"),
        ("https://play.example", "::1", [b"forged, 192.0.2.9", b"forged,192.0.2.1"], "192.0.2.1"),
        ("https://play.example", "127.0.0.1", [], "127.0.0.1"),
        ("https://play.example", "192.0.2.1", [b"192.0.2.9"], "192.0.2.1"),
        ("https://play.example", "::ffff:127.0.0.1", [b"192.0.2.1"], "192.0.2.1"),
        ("", "::ffff:127.0.0.1", [], "127.0.0.1"),
        ("", "127.0.0.1", [b"192.0.2.9"], "127.0.0.1"),
    ],
)
async def test_only_the_proxys_own_word_counts(settings, url, peer, forwarded, client):
    seen = {}

    async def application(scope, receive, send):
        seen.update(scope)

    settings.PLAYHALL_URL = url
    headers = [(b"x-forwarded-for", value) for value in forwarded]
    scope = {"type": "http", "client": [peer, 1], "headers": headers}
    await BehindProxy(application)(scope, None, None)
    assert seen["client"][0] == client


def test_an_ipv6_subscriber_counts_as_one_address():
    assert network_of("2001:db8::1") == network_of("2001:db8::2") != network_of("2001:db8:0:1::1")
    assert network_of("::ffff:192.0.2.1") == network_of("192.0.2.1") != network_of("192.0.2.2")
