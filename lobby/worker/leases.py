"""Which worker holds which room."""

from collections.abc import Collection
from datetime import timedelta
from typing import NamedTuple

from django.db.models import Q
from django.db.models.functions import Now

from games import registry
from lobby.models import Room, Worker
from lobby.models.rooms import RoomQuerySet

LEASE_MS = 6000
LEASE = timedelta(milliseconds=LEASE_MS)


class Lease(NamedTuple):
    room: int
    code: str
    game: str
    epoch: int


def renew(worker: str) -> bool:
    """Keep the worker's leases, and free those of dead workers. False if it had none to keep.

    Times are the database's, so that the workers' clocks need not agree.
    """
    kept = Worker.objects.filter(name=worker).update(seen_at=Now())
    if not kept:
        Worker.objects.create(name=worker, seen_at=Now())
    if (dead := Worker.objects.filter(seen_at__lt=Now() - LEASE)).exists():
        dead.delete()
    return bool(kept)


def release(worker: str) -> None:
    Worker.objects.filter(name=worker).delete()


def release_all() -> None:
    """For a server that knows it is the only one, and need not wait for leases to run out."""
    Worker.objects.all().delete()


def claimable_rooms(worker: str) -> set[str]:
    return set(_open_rooms().filter(_free_for(worker)).values_list("code", flat=True))


def claim(worker: str, code: str) -> Lease | None:
    """None if the room is for another worker. Raises Room.DoesNotExist if it is closed."""
    room = _open_rooms().get(code=code)
    if room.worker_id != worker and (room.worker_id or _has_its_share(worker)):
        return None
    free = Room.objects.filter(_free_for(worker), pk=room.pk, epoch=room.epoch)
    if free.update(worker=worker, epoch=room.epoch + 1):
        return Lease(room.pk, room.code, room.game, room.epoch + 1)
    return None


def still_held(leases: Collection[Lease]) -> set[Lease]:
    """Call it inside a transaction: nobody can take these rooms until that ends."""
    rooms = Room.objects.open().filter(pk__in=[lease.room for lease in leases]).order_by("pk")
    epochs = dict(rooms.select_for_update().values_list("pk", "epoch"))
    return {lease for lease in leases if epochs.get(lease.room) == lease.epoch}


def _has_its_share(worker: str) -> bool:
    """One that has gone quiet is not counted on to take any."""
    others = Worker.objects.filter(seen_at__gt=Now() - LEASE / 2).exclude(name=worker).count()
    if not others:
        return False
    return _open_rooms().filter(worker=worker).count() * (others + 1) >= _open_rooms().count()


def _open_rooms() -> RoomQuerySet:
    return Room.objects.open().filter(game__in=registry.installed())


def _free_for(worker: str) -> Q:
    return Q(worker=None) | Q(worker=worker)
