"""How the PLAYHALL_ variables are read."""

from ipaddress import ip_network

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


@pytest.mark.parametrize(
    ("read", "default", "typed", "meant"),
    [
        (environment.positive_number, 7, " 12 ", 12),
        (environment.positive_number, 7, "  ", 7),
        (environment.one_of, ["open", "closed"], " Closed", "closed"),
        (environment.one_of, ["open", "closed"], "", "open"),
        (environment.names, "arena", " my game , ,$HOME,", ["my game", "$HOME"]),
        (environment.names, "arena", "$HOME", ["$HOME"]),
        (environment.networks, "::1", "10.1.2.3/8 , ", [ip_network("10.0.0.0/8")]),
        (environment.secret_key, None, "$" + "k" * 32, "$" + "k" * 32),
    ],
)
def test_a_value_is_taken_as_it_was_meant(monkeypatch, read, default, typed, meant):
    monkeypatch.setenv("SETTING", typed)
    assert read("SETTING", default) == meant


@pytest.mark.parametrize(
    ("read", "default", "typed", "reason"),
    [
        (environment.positive_number, 7, "0", "be a whole number from 1"),
        (environment.positive_number, 7, "1.5", "be a whole number from 1"),
        (environment.one_of, ["open", "closed"], "ajar", "be one of open, closed"),
        (environment.names, "arena", ", ,", "name something"),
        (environment.networks, "::1", "::1,proxy", "list addresses or networks"),
    ],
)
def test_a_wrong_value_is_refused_with_the_reason(monkeypatch, read, default, typed, reason):
    monkeypatch.setenv("SETTING", typed)
    with pytest.raises(ImproperlyConfigured, match=f"SETTING is '{typed}', but it must {reason}"):
        read("SETTING", default)


@pytest.mark.parametrize(
    ("read", "typed"),
    [
        (lambda name: environment.secret_key(name, None), "hunter2"),
        (lambda name: environment.database(name, None), "mysql://ada:hunter2@host/name"),
        (lambda name: environment.database(name, None), "postgresql://ada:hunter2@host"),
        (lambda name: environment.database(name, None), "postgresql://ada:hunter2/x@host/name"),
        (environment.redis_url, "http://:hunter2@host"),
        (environment.site_address, "https://ada:hunter2@play.example.org"),
    ],
)
def test_a_refusal_never_repeats_a_secret(monkeypatch, read, typed):
    monkeypatch.setenv("SETTING", typed)
    with pytest.raises(ImproperlyConfigured, match="SETTING") as refusal:
        read("SETTING")
    assert "hunter2" not in str(refusal.value)
