"""What keeps one script from taking the whole site. A classroom stays well below all of it."""

from datetime import timedelta
from ipaddress import IPv6Address, ip_address, ip_network
from typing import NamedTuple

from django.conf import settings
from django.db import connection
from django.http import HttpRequest
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from games.core.protocol import RefusedError
from lobby.models import Room, Strike, User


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


class Allowance(NamedTuple):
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


SIGNUPS = Allowance(
    "signup",
    "PLAYHALL_MAX_SIGNUPS",
    timedelta(hours=1),
    gettext_noop("Too many accounts were made from your network. Try again in an hour."),
)
WRONG_CODES = Allowance(
    "wrong code",
    "PLAYHALL_MAX_WRONG_CODES",
    timedelta(minutes=10),
    gettext_noop("Too many wrong codes were tried from your network. Try again in ten minutes."),
)


def site_is_full() -> bool:
    return Room.objects.playable().count() >= settings.PLAYHALL_MAX_ROOMS


def _count_in_turn() -> None:
    """Until this transaction ends. On SQLite, transactions take turns anyway."""
    if connection.vendor == "postgresql":
        with connection.cursor() as cursor:
            cursor.execute("SELECT pg_advisory_xact_lock(%s)", [int.from_bytes(b"rooms")])


def check_new_room(owner: User | None, address: str) -> None:
    _count_in_turn()
    rooms = Room.objects.playable()
    if site_is_full():
        message = _("Every room on this site is in use. Join one, or try again later.")
    elif owner and rooms.filter(owner=owner).count() >= settings.PLAYHALL_MAX_ROOMS_PER_USER:
        message = _(
            "You have as many open rooms as one person may. Use one, or wait for one to close."
        )
    elif (
        address and rooms.filter(address=address).count() >= settings.PLAYHALL_MAX_ROOMS_PER_ADDRESS
    ):
        message = _(
            "Too many open rooms were made from your network. Join one, or try again later."
        )
    else:
        return
    raise RefusedError("too_many_rooms", message)


def check_new_bot_room() -> None:
    _count_in_turn()
    if Room.objects.with_bots().count() >= settings.PLAYHALL_MAX_BOT_MATCHES:
        raise RefusedError("too_many_bots", _("All the site's bots are busy. Try later."))
