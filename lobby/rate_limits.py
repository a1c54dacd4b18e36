"""How often one address may sign up or try a wrong code. A classroom stays well below both."""

from datetime import timedelta
from ipaddress import IPv6Address, ip_address, ip_network
from typing import NamedTuple

from django.conf import settings
from django.http import HttpRequest
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from games.core.protocol import RefusedError
from lobby.models import Strike


def network_of(client: str) -> str:
    """What limits count by: an IPv4 address, or the whole /64 that one IPv6 subscriber has."""
    try:
        address = ip_address(client)
    except ValueError:  # a Unix socket, or a proxy that wrote something else
        return "unknown"
    if isinstance(address, IPv6Address):
        return str(address.ipv4_mapped or ip_network((int(address), 64), strict=False))
    return str(address)


def address_of(request: HttpRequest) -> str:
    return network_of(request.META.get("REMOTE_ADDR", ""))


class RateLimit(NamedTuple):
    """So many of something for each address, within a window of time."""

    kind: str
    setting: str
    window: timedelta
    refusal: str

    def check(self, address: str) -> None:
        strikes = Strike.objects.filter(kind=self.kind, address=address)
        if strikes.filter(expires_at__gt=timezone.now()).count() >= getattr(settings, self.setting):
            raise RefusedError("rate_limited", _(self.refusal))

    def spend(self, address: str) -> None:
        expires_at = timezone.now() + self.window
        Strike.objects.create(kind=self.kind, address=address, expires_at=expires_at)


SIGNUPS = RateLimit(
    "signup",
    "PLAYHALL_MAX_SIGNUPS",
    timedelta(hours=1),
    gettext_noop("Too many accounts were made from your network. Try again in an hour."),
)
WRONG_CODES = RateLimit(
    "wrong code",
    "PLAYHALL_MAX_WRONG_CODES",
    timedelta(minutes=10),
    gettext_noop("Too many wrong codes were tried from your network. Try again in ten minutes."),
)
