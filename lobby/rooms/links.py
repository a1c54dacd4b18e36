"""Links that work from another device."""

from ipaddress import ip_address
from urllib.parse import urlsplit

import ifaddr
from django.conf import settings
from django.http import HttpRequest


def shareable(request: HttpRequest, path: str) -> str:
    """Whoever hosts the site may have opened it as localhost, which leads nobody else to it."""
    local = leads_only_here(request.build_absolute_uri("/"))
    site = settings.PLAYHALL_URL or (settings.PLAYHALL_LAN_URL if local else "")
    return request.build_absolute_uri(site + path)


def leads_only_here(link: str) -> bool:
    host = urlsplit(link).hostname or ""
    return host in ("localhost", "::1", "0.0.0.0") or host.startswith("127.")


def lan_addresses() -> list[str]:
    """List this machine's IPv4 addresses. 192.168 comes first, as containers and VPNs avoid it."""
    found = [ip.ip for adapter in ifaddr.get_adapters() for ip in adapter.ips]
    addresses = [ip_address(ip) for ip in found if isinstance(ip, str)]
    usable = [str(each) for each in addresses if not (each.is_loopback or each.is_link_local)]
    return sorted(usable, key=lambda ip: (not ip.startswith("192.168."), not ip.startswith("10.")))
