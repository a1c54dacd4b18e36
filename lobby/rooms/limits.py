"""The limits on open rooms, which keep one script from taking the whole site."""

from typing import Any

from django.conf import settings
from django.db import connection
from django.db.models import Count, Q, QuerySet

from games.core.messages import Message
from games.core.protocol import RefusedError
from lobby.models import Room, User
from lobby.models.prepared import Parameter, PreparedQuery


def free_rooms() -> int:
    return int(settings.PLAYHALL_MAX_ROOMS) - Room.objects.playable().count()


def check_new_round(needed: int, closing: int) -> None:
    """The last round's rooms are about to close, so they do not count."""
    lock_room_count()
    if needed > (free := max(0, free_rooms() + closing)):
        raise RefusedError(Message.TOO_FEW_ROOMS, needed=needed, free=free)


def check_new_room(owner: User | None, address: str) -> None:
    lock_room_count()
    counts = _count_rooms.first(owner.pk if owner else None, address)
    on_site, of_owner, of_address = counts or (0, 0, 0)
    if on_site >= settings.PLAYHALL_MAX_ROOMS:
        raise RefusedError(Message.SITE_ROOM_LIMIT)
    if of_owner >= settings.PLAYHALL_MAX_ROOMS_PER_USER:
        raise RefusedError(Message.USER_ROOM_LIMIT)
    if address and of_address >= settings.PLAYHALL_MAX_ROOMS_PER_ADDRESS:
        raise RefusedError(Message.ADDRESS_ROOM_LIMIT)


def check_new_bot_room() -> None:
    lock_room_count()
    if Room.objects.with_bots().count() >= settings.PLAYHALL_MAX_BOT_MATCHES:
        raise RefusedError(Message.SITE_BOT_LIMIT)


def lock_room_count() -> None:
    """Nobody else makes a room until this transaction ends. SQLite has only one writer anyway."""
    if connection.vendor == "postgresql":
        with connection.cursor() as cursor:
            cursor.execute("SELECT pg_advisory_xact_lock(%s)", [int.from_bytes(b"rooms")])


@PreparedQuery
def _count_rooms(owner: Parameter, address: Parameter) -> QuerySet[Room, Any]:
    """`aggregate` would run at once, so this groups by a column that is null in every open room."""
    all_in_one_group = Room.objects.playable().values("closed_at")
    return all_in_one_group.annotate(
        on_site=Count("pk"),
        of_owner=Count("pk", filter=Q(owner=owner)),
        of_address=Count("pk", filter=Q(address=address)),
    ).values_list("on_site", "of_owner", "of_address")
