import errno
import socket
from unittest.mock import MagicMock

import ifaddr
import pytest

from lobby.rooms import links
from lobby.rooms.links import shareable


@pytest.mark.parametrize(
    ("public", "lan", "host", "link"),
    [
        ("", "", "localhost:8000", "http://localhost:8000/room/"),
        ("", "http://192.0.2.7:8000", "localhost:8000", "http://192.0.2.7:8000/room/"),
        ("", "http://192.0.2.7:8000", "127.0.0.1:8000", "http://192.0.2.7:8000/room/"),
        ("", "http://192.0.2.7:8000", "laptop.local:8000", "http://laptop.local:8000/room/"),
        ("https://play.example", "", "localhost:8000", "https://play.example/room/"),
    ],
)
def test_a_link_leads_another_device_to_the_site(rf, settings, public, lan, host, link):
    settings.PLAYHALL_URL, settings.PLAYHALL_LAN_URL, settings.ALLOWED_HOSTS = public, lan, ["*"]
    assert shareable(rf.get("/", headers={"Host": host}), "/room/") == link


@pytest.fixture
def network(monkeypatch, settings):
    """Returns a function that makes up this machine's adapters and its default route."""
    settings.PLAYHALL_LAN_URL, settings.ALLOWED_HOSTS = "http://0.0.0.0:8000", ["*"]

    def network(routed, **adapters):
        sockets = MagicMock(AF_INET=socket.AF_INET, SOCK_DGRAM=socket.SOCK_DGRAM)
        probe = sockets.socket.return_value.__enter__.return_value
        probe.getsockname.return_value = (routed, 50_000)
        probe.connect.side_effect = None if routed else OSError(errno.ENETUNREACH, "")
        found = [
            ifaddr.Adapter(name, name, [ifaddr.IP(address, 24, name)])
            for name, address in {"lo": "127.0.0.1", **adapters}.items()
        ]
        monkeypatch.setattr(links, "socket", sockets)
        monkeypatch.setattr(ifaddr, "get_adapters", lambda: found)
        return sockets, probe

    return network


def site_in_link(rf, host="localhost:8000", peer="127.0.0.1"):
    return shareable(rf.get("/", headers={"Host": host}, REMOTE_ADDR=peer), "/").split("/")[2]


@pytest.mark.parametrize(
    ("routed", "adapters", "address"),
    [
        ("10.0.0.5", {"vboxnet0": "192.168.56.1", "wlan0": "10.0.0.5"}, "10.0.0.5"),
        ("10.0.0.5", {"eth0": "192.168.1.2", "vEthernet": "10.0.0.5"}, "10.0.0.5"),
        ("10.8.0.2", {"tun0": "10.8.0.2", "wlan0": "172.20.1.4"}, "172.20.1.4"),
        ("10.8.0.2", {"docker0": "172.17.0.1", "tun0": "10.8.0.2"}, "10.8.0.2"),
        (None, {"vboxnet0": "192.168.56.1", "wlan0": "10.42.0.1"}, "10.42.0.1"),
        (None, {"eth0": "169.254.3.4"}, "localhost"),
    ],
)
def test_a_link_names_the_address_that_others_can_reach(rf, network, routed, adapters, address):
    network(routed, **adapters)
    assert site_in_link(rf) == f"{address}:8000"


def test_links_follow_an_address_that_changes_while_serving(rf, network):
    for address in ("192.168.1.9", "10.0.0.5"):
        network(address, wlan0=address)
        assert site_in_link(rf) == f"{address}:8000"


@pytest.mark.parametrize("host", ["[::1]:8000", "[::]:8000", "0.0.0.0:8000", "play.localhost:8000"])
def test_every_name_for_this_machine_is_replaced(rf, network, host):
    network("10.0.0.5", wlan0="10.0.0.5")
    assert site_in_link(rf, host, "::1") == "10.0.0.5:8000"


@pytest.mark.parametrize("host", ["localhost:9000", "192.168.1.9:9000"])
def test_through_a_forwarded_port_a_link_names_what_the_page_was_opened_by(rf, network, host):
    network("172.17.0.2", eth0="172.17.0.2")
    assert site_in_link(rf, host, peer="172.17.0.1") == host


def test_finding_the_default_route_sends_nothing(network):
    sockets, probe = network("10.0.0.5")
    assert links.default_route_address() == "10.0.0.5"
    sockets.socket.assert_called_once_with(socket.AF_INET, socket.SOCK_DGRAM)
    assert [name for name, _, _ in probe.method_calls] == ["connect", "getsockname"]
