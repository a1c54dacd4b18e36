"""The limits on open rooms, which keep one script from taking the whole site."""

from django.conf import settings
from django.db import connection

from games.core.messages import Message
from games.core.protocol import RefusedError
from lobby.models import Room, User


def free_rooms() -> int:
    return int(settings.PLAYHALL_MAX_ROOMS) - Room.objects.playable().count()


def site_is_full() -> bool:
    return free_rooms() <= 0


def check_new_round(needed: int, closing: int) -> None:
    """The last round's rooms are about to close, so they do not count."""
    lock_room_count()
    if needed > (free := max(0, free_rooms() + closing)):
        raise RefusedError(Message.TOO_FEW_ROOMS, needed=needed, free=free)


def check_new_room(owner: User | None, address: str) -> None:
    lock_room_count()
    rooms = Room.objects.playable()
    if site_is_full():
        raise RefusedError(Message.SITE_ROOM_LIMIT)
    if owner and rooms.filter(owner=owner).count() >= settings.PLAYHALL_MAX_ROOMS_PER_USER:
        raise RefusedError(Message.USER_ROOM_LIMIT)
    if address and rooms.filter(address=address).count() >= settings.PLAYHALL_MAX_ROOMS_PER_ADDRESS:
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
