"""Links that work from another device."""

from ipaddress import ip_address

import ifaddr
from django.conf import settings
from django.http import HttpRequest
from django.http.request import split_domain_port


def shareable(request: HttpRequest, path: str) -> str:
    """Whoever hosts the site may have opened it as localhost, which leads nobody else to it."""
    domain, _port = split_domain_port(request.get_host())
    local = domain in ("localhost", "[::1]", "0.0.0.0") or domain.startswith("127.")
    site = settings.PLAYHALL_URL or (settings.PLAYHALL_LAN_URL if local else "")
    return request.build_absolute_uri(site + path)


def lan_addresses() -> list[str]:
    """This machine's IPv4 addresses, the likeliest first: containers and VPNs avoid 192.168."""
    found = [ip.ip for adapter in ifaddr.get_adapters() for ip in adapter.ips]
    addresses = [ip_address(ip) for ip in found if isinstance(ip, str)]
    usable = [str(each) for each in addresses if not (each.is_loopback or each.is_link_local)]
    return sorted(usable, key=lambda ip: (not ip.startswith("192.168."), not ip.startswith("10.")))
