"""Leases say which worker holds which room. Each new lease on a room raises the room's epoch."""

from collections.abc import Collection, Sequence
from datetime import timedelta
from math import ceil
from typing import NamedTuple, TypeVar

from django.db import transaction
from django.db.models import F, Model, Q, QuerySet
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


def mark_stopping(worker: str) -> None:
    """The other workers then divide all the rooms between themselves."""
    Worker.objects.filter(name=worker).update(stopping=True)


@transaction.atomic
def release_all_but(worker: str, kept: Collection[str]) -> None:
    rooms = in_lock_order(Room.objects.filter(worker=worker).exclude(code__in=kept))
    Room.objects.filter(pk__in=list(rooms.values_list("pk", flat=True))).update(worker=None)


def any_free(codes: Collection[str]) -> bool:
    return Room.objects.playable().filter(code__in=codes, worker=None).exists()


def other_takers(worker: str) -> int:
    """Count the other workers that are taking rooms."""
    active = Worker.objects.filter(seen_at__gt=Now() - LEASE / 2, stopping=False)
    return active.exclude(name=worker).count()


def release_all() -> None:
    """A server that knows it is the only one need not wait for old leases to run out."""
    Worker.objects.all().delete()


def claimable_rooms(worker: str) -> set[str]:
    return set(Room.objects.playable().filter(_free_for(worker)).values_list("code", flat=True))


def claim(worker: str, codes: Sequence[str]) -> tuple[list[Lease], set[str]]:
    """Take this worker's share of the rooms. Return the leases, and the codes of closed rooms."""
    rooms = Room.objects.open().filter(code__in=codes).values_list("code", "game", "worker")
    closed = set(codes) - {code for code, _, _ in rooms}
    # A game may be missing here in a rolling restart that adds it.
    holders = {code: holder for code, game, holder in rooms if game in registry.installed()}
    wanted = [code for code, holder in holders.items() if holder == worker]
    if free := [code for code in codes if code in holders and holders[code] is None]:
        wanted += free[: _rest_of_share(worker)]
    taken = _take(worker, wanted) if wanted else []
    return sorted(taken, key=lambda lease: codes.index(lease.code)), closed


def still_held(leases: Collection[Lease]) -> set[Lease]:
    """Call it inside a transaction: nobody can take these rooms until that ends."""
    rooms = Room.objects.open().filter(pk__in=[lease.room for lease in leases])
    epochs = dict(in_lock_order(rooms).values_list("pk", "epoch"))
    return {lease for lease in leases if epochs.get(lease.room) == lease.epoch}


def in_lock_order(rows: QuerySet[M]) -> QuerySet[M]:
    """Reading these rows locks them, always in one order. New rows can still refer to them."""
    return rows.order_by("pk").select_for_update(no_key=True)


@transaction.atomic
def _remove(workers: QuerySet[Worker]) -> None:
    """The rows are locked first, so a worker that wakes meanwhile renews in time or finds out."""
    names = list(workers.order_by("pk").select_for_update().values_list("pk", flat=True))
    list(in_lock_order(Room.objects.filter(worker__in=names)).values_list("pk"))
    Worker.objects.filter(pk__in=names).delete()


@transaction.atomic
def _take(worker: str, codes: Sequence[str]) -> list[Lease]:
    if not in_lock_order(Worker.objects.filter(name=worker)).values_list("pk"):
        return []  # This worker stalled, and another has taken it for dead.
    free = in_lock_order(Room.objects.open().filter(_free_for(worker), code__in=codes))
    rows = free.values_list("pk", "code", "game", "epoch")
    taken = [Lease(pk, code, game, epoch + 1) for pk, code, game, epoch in rows]
    rooms = Room.objects.filter(pk__in=[lease.room for lease in taken])
    rooms.update(worker=worker, epoch=F("epoch") + 1, game_missing_since=None)
    return taken


def _rest_of_share(worker: str) -> int | None:
    """Return how many more rooms the worker may take, or None if no other worker is active."""
    if not (others := other_takers(worker)):
        return None
    rooms = Room.objects.playable()
    return max(0, ceil(rooms.count() / (others + 1)) - rooms.filter(worker=worker).count())


def _free_for(worker: str) -> Q:
    return Q(worker=None) | Q(worker=worker)
