"""How often an address may do something, such as sign up. A full event stays below each limit."""

from datetime import timedelta
from ipaddress import IPv6Address, ip_address, ip_network
from typing import NamedTuple

from django.conf import settings
from django.http import HttpRequest
from django.utils import timezone

from games.core.messages import Message
from games.core.protocol import RefusedError
from lobby.models import RateLimitHit


def network_of(client: str) -> str:
    """Limits count by IPv4 address, or by the whole /64 network that one IPv6 subscriber has."""
    try:
        address = ip_address(client)
    except ValueError:  # The client is on a Unix socket, or a proxy wrote something else.
        return "unknown"
    if isinstance(address, IPv6Address):
        return str(address.ipv4_mapped or ip_network((int(address), 64), strict=False))
    return str(address)


def address_of(request: HttpRequest) -> str:
    return network_of(request.META.get("REMOTE_ADDR", ""))


class RateLimit(NamedTuple):
    """Each address may do something only so many times within a window of time."""

    kind: str
    setting: str
    window: timedelta
    refusal: Message

    def check(self, address: str) -> None:
        hits = RateLimitHit.objects.filter(kind=self.kind, address=address)
        if hits.filter(expires_at__gt=timezone.now()).count() >= getattr(settings, self.setting):
            raise RefusedError(self.refusal)

    def spend(self, address: str, times: int = 1) -> None:
        hit = {"kind": self.kind, "address": address, "expires_at": timezone.now() + self.window}
        RateLimitHit.objects.bulk_create(RateLimitHit(**hit) for _ in range(times))


SIGNUPS = RateLimit("signup", "PLAYHALL_MAX_SIGNUPS", timedelta(hours=1), Message.SIGNUP_LIMIT)
WRONG_CODES = RateLimit(
    "wrong code", "PLAYHALL_MAX_WRONG_CODES", timedelta(minutes=10), Message.WRONG_CODE_LIMIT
)
ADDRESS_IMPORTS = RateLimit(
    "import", "PLAYHALL_MAX_IMPORTS_PER_ADDRESS", timedelta(hours=1), Message.ADDRESS_IMPORT_LIMIT
)
USER_IMPORTS = RateLimit(  # A user's ID stands in for the address.
    "user's import", "PLAYHALL_MAX_IMPORTS_PER_USER", timedelta(hours=1), Message.USER_IMPORT_LIMIT
)
