"""Finds a room by its code, and lists the public rooms."""

from collections.abc import Mapping
from typing import NamedTuple

from msgspec import Struct

from games import registry
from lobby.models import Room, User
from lobby.rate_limits import WRONG_CODES
from lobby.rooms.codes import clean_code

PAGE_SIZE = 50


class Listing(Struct):
    code: str
    game: str
    phase: str
    players: int
    spectators: int
    capacity: int
    owner: str | None
    options: Mapping[str, int | str]


class Page(NamedTuple):
    rooms: list[Listing]
    before: int | None  # A request for the next page passes this.


def find_room(typed: str, address: str = "", user: User | None = None) -> Room | None:
    """Return the open room with this code, however it was typed.

    An address that has tried too many wrong codes finds only rooms that it could know of anyway.
    """
    rooms = Room.objects.filter(code=clean_code(typed))
    room = rooms.first()
    known = room and (not room.private or (user and rooms.known_to(user).exists()))
    if not known and address:
        WRONG_CODES.check(address)
        if room is None:
            WRONG_CODES.spend(address)
    return room if room and not room.closed_at and room.game in registry.installed() else None


def public_rooms(before: int | None = None) -> Page:
    query = Room.objects.listed().playable().select_related("owner")
    if before is not None:
        query = query.filter(pk__lt=before)
    rooms = list(query[: PAGE_SIZE + 1])
    listings = [
        Listing(
            code=room.code,
            game=room.game,
            phase=room.phase,
            players=room.players,
            spectators=room.spectators,
            capacity=room.capacity,
            owner=room.owner.username if room.owner else None,
            options=room.options,
        )
        for room in rooms[:PAGE_SIZE]
    ]
    return Page(listings, rooms[PAGE_SIZE - 1].pk if len(rooms) > PAGE_SIZE else None)
