"""Finds a room by its code, and lists the public rooms."""

import re
from collections.abc import Mapping
from datetime import timedelta
from typing import Any, NamedTuple

from django.db.models import Q, QuerySet
from django.utils import timezone
from django.utils.crypto import constant_time_compare
from msgspec import Struct

from lobby.models import Room, User
from lobby.models.prepared import Parameter, PreparedQuery
from lobby.models.rooms import IN_PLAY
from lobby.rate_limits import WRONG_CODES
from lobby.rooms.codes import clean_code

PAGE_SIZE = 50
NEW_FOR = timedelta(seconds=60)  # A room is listed for this long while its maker is on the way.
WATCH_KEY = "([0-9]{1,18})-[0-9a-f]{24}"
ABOVE_EVERY_KEY = 2**63 - 1


class Listing(Struct):
    code: str
    game: str
    phase: str
    players: int
    spectators: int
    capacity: int
    owner: str | None
    options: Mapping[str, int | str]
    locked: bool


class Page(NamedTuple):
    rooms: list[Listing]
    before: int | None  # A request for the next page passes this.


def find_room(typed: str, address: str = "", user: User | None = None) -> Room | None:
    """Return the open room with this code, however it was typed.

    An address that has tried too many wrong codes finds only rooms that it could know of anyway.
    """
    room = _room_with_code.first(clean_code(typed))
    known = room and (not room.private or (user and _is_known_to(room.pk, user.pk)))
    if not known and address:
        WRONG_CODES.check(address)
        if room is None:
            WRONG_CODES.spend(address)
    return room if room and room.is_playable else None


def find_by_watch_key(key: str) -> Room | None:
    """Return the room, even if it has closed. A key is too long to guess, so tries are free."""
    parts = re.fullmatch(WATCH_KEY, key := key.lower())
    room = Room.objects.filter(pk=parts[1]).first() if parts else None
    return room if room and constant_time_compare(room.watch_key, key) else None


def public_rooms(before: int | None = None) -> Page:
    rooms = _listed(ABOVE_EVERY_KEY if before is None else before, timezone.now() - NEW_FOR)
    listings = [
        Listing(
            code=room.code,
            game=room.game,
            phase=room.phase,
            players=room.players,
            spectators=room.spectators,
            capacity=Room.capacity_of(room.game, room.options, room.stored_policy),
            owner=room.owner__username,
            options=room.options,
            locked=room.locked,
        )
        for room in rooms[:PAGE_SIZE]
    ]
    return Page(listings, rooms[PAGE_SIZE - 1].pk if len(rooms) > PAGE_SIZE else None)


@PreparedQuery
def _listed(before: Parameter, new_since: Parameter) -> QuerySet[Room, Any]:
    """A room that everybody has left is not listed, even if it keeps a seat for its maker."""
    new = Q(occupied=None, created_at__gt=new_since)
    in_use = Q(occupied=True) | Q(phase__in=IN_PLAY) | new
    rooms = Room.objects.listed().playable().filter(in_use, pk__lt=before)
    # Making whole models of the rooms and their owners would cost more than all the rest.
    return rooms.values_list(
        *("pk", "code", "game", "phase", "players", "spectators", "options", "locked"),
        *("stored_policy", "owner__username"),
    )[: PAGE_SIZE + 1]


@PreparedQuery
def _room_with_code(code: Parameter) -> QuerySet[Room]:
    return Room.objects.filter(code=code)


@PreparedQuery
def _is_known_to(room: Parameter, user: Parameter) -> QuerySet[Room, Any]:
    return Room.objects.filter(pk=room).known_to(user).values_list("pk")
