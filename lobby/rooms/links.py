"""Links that work from another device."""

import re
import socket
from ipaddress import ip_address
from urllib.parse import urlsplit

import ifaddr
from django.conf import settings
from django.http import HttpRequest

EVERY_ADDRESS = "0.0.0.0"
BEYOND_THIS_NETWORK = ("203.0.113.1", 9)  # This address is reserved for examples, so nobody has it.
# Other devices cannot reach the adapters with these names.
TUNNEL = re.compile(r"^(u?tun|wg|tailscale|ipsec|tap-)|vpn|tunnel", re.IGNORECASE)
VIRTUAL = re.compile(r"^(docker|podman|br-|veth|virbr|vboxnet|vmnet)|virtual", re.IGNORECASE)


def shareable(request: HttpRequest, path: str) -> str:
    """Whoever hosts the site may have opened it as localhost, which leads nobody else to it."""
    site = settings.PLAYHALL_URL
    # A request for localhost from another address came through a forwarded port, as into a
    # container. The addresses that this process sees are then of no use to anybody outside.
    from_here = _is_this_machine(request.META.get("REMOTE_ADDR", ""))
    if not site and from_here and leads_only_here(request.build_absolute_uri("/")):
        site = next(iter(lan_urls()), "")
    return request.build_absolute_uri(site + path)


def leads_only_here(link: str) -> bool:
    return _is_this_machine(urlsplit(link).hostname or "")


def lan_urls() -> list[str]:
    """List the site's present URLs on the network, best first. A laptop's may change any time."""
    url: str = settings.PLAYHALL_LAN_URL
    if urlsplit(url).hostname == EVERY_ADDRESS:
        return [url.replace(EVERY_ADDRESS, address) for address in lan_addresses()]
    return [url] if url else []


def lan_addresses() -> list[str]:
    """List this machine's IPv4 addresses. The default route's comes first, unless it is a VPN's."""
    routed = default_route_address()
    adapters = {routed: ""} if routed else {}
    for adapter in ifaddr.get_adapters():
        adapters |= {ip.ip: adapter.nice_name for ip in adapter.ips if isinstance(ip.ip, str)}

    def rank(address: str) -> tuple[bool, ...]:
        name = adapters[address]
        unreachable = TUNNEL.search(name) or (address != routed and VIRTUAL.search(name))
        return bool(unreachable), address != routed, not address.startswith("192.168.")

    addresses = map(ip_address, sorted(adapters, key=rank))
    return [str(each) for each in addresses if not (each.is_loopback or each.is_link_local)]


def default_route_address() -> str | None:
    """Connecting a UDP socket sends no packet. It only makes the system choose a route."""
    try:
        with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as probe:
            probe.connect(BEYOND_THIS_NETWORK)
            return str(probe.getsockname()[0])
    except OSError:  # A network without a way to the internet may have no default route.
        return None


def _is_this_machine(host: str) -> bool:
    try:
        address = ip_address(host)
    except ValueError:
        return f".{host}".rstrip(".").endswith(".localhost")
    return address.is_loopback or address.is_unspecified
