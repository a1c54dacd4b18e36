"""Which worker holds which room."""

from collections.abc import Collection
from contextlib import suppress
from datetime import timedelta
from typing import NamedTuple, TypeVar

from django.db import IntegrityError, transaction
from django.db.models import Model, Q, QuerySet
from django.db.models.functions import Now

from games import registry
from lobby.models import Room, Worker

M = TypeVar("M", bound=Model)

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
        _remove(dead)
    return bool(kept)


def release(worker: str) -> None:
    _remove(Worker.objects.filter(name=worker))


def release_all() -> None:
    """For a server that knows it is the only one, and need not wait for leases to run out."""
    Worker.objects.all().delete()


def claimable_rooms(worker: str) -> set[str]:
    return set(Room.objects.playable().filter(_free_for(worker)).values_list("code", flat=True))


def claim(worker: str, code: str) -> Lease | None:
    """None if the room is for another worker. Raises Room.DoesNotExist if it is closed."""
    room = Room.objects.open().get(code=code)
    if room.game not in registry.installed():  # as in a rolling restart that adds a game
        return None
    if room.worker_id != worker and (room.worker_id or _has_its_share(worker)):
        return None
    free = Room.objects.filter(_free_for(worker), pk=room.pk, epoch=room.epoch)
    with suppress(IntegrityError):  # this worker stalled, and has been taken for dead
        if free.update(worker=worker, epoch=room.epoch + 1, stranded_at=None):
            return Lease(room.pk, room.code, room.game, room.epoch + 1)
    return None


def still_held(leases: Collection[Lease]) -> set[Lease]:
    """Call it inside a transaction: nobody can take these rooms until that ends."""
    rooms = Room.objects.open().filter(pk__in=[lease.room for lease in leases])
    epochs = dict(in_lock_order(rooms).values_list("pk", "epoch"))
    return {lease for lease in leases if epochs.get(lease.room) == lease.epoch}


def in_lock_order(rows: QuerySet[M]) -> QuerySet[M]:
    """Reading these locks them, in one order for all, but lets others still refer to them."""
    return rows.order_by("pk").select_for_update(no_key=True)


@transaction.atomic
def _remove(workers: QuerySet[Worker]) -> None:
    """Locked first, so that a worker which wakes meanwhile either renews in time or finds out."""
    names = list(workers.order_by("pk").select_for_update().values_list("pk", flat=True))
    list(in_lock_order(Room.objects.filter(worker__in=names)).values_list("pk"))
    Worker.objects.filter(pk__in=names).delete()


def _has_its_share(worker: str) -> bool:
    """One that has gone quiet is not counted on to take any."""
    others = Worker.objects.filter(seen_at__gt=Now() - LEASE / 2).exclude(name=worker).count()
    if not others:
        return False
    rooms = Room.objects.playable()
    return rooms.filter(worker=worker).count() * (others + 1) >= rooms.count()


def _free_for(worker: str) -> Q:
    return Q(worker=None) | Q(worker=worker)
