import pytest
from django.core.exceptions import ImproperlyConfigured

from config import environment


@pytest.mark.parametrize(
    ("typed", "origin"),
    [
        (" HTTPS://Play.Example.org/ ", "https://play.example.org"),
        ("https://play.example.org:443", "https://play.example.org"),
        ("http://[::1]:8080", "http://[::1]:8080"),
    ],
)
def test_the_public_address_is_spelled_as_a_browser_would(monkeypatch, typed, origin):
    monkeypatch.setenv("PLAYHALL_URL", typed)
    assert environment.site_address("PLAYHALL_URL").geturl() == origin


@pytest.mark.parametrize("typed", ["ftp://example.org", "https://example.org/play", "http://a:b"])
def test_an_address_that_cannot_work_is_refused(monkeypatch, typed):
    monkeypatch.setenv("PLAYHALL_URL", typed)
    with pytest.raises(ImproperlyConfigured, match="PLAYHALL_URL"):
        environment.site_address("PLAYHALL_URL")
