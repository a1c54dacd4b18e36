"""What keeps one script from taking the whole site. A classroom stays well below all of it."""

from django.conf import settings
from django.db import connection
from django.utils.translation import gettext as _

from games.core.protocol import RefusedError
from lobby.models import Room, User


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
