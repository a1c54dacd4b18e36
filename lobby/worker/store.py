"""Commits tables' records, and reads what the rest of the site wants of them."""

from collections.abc import Mapping, Sequence
from typing import Any, cast

from django.db import OperationalError, transaction

from games.core.room import effects
from lobby.models import Order, Room
from lobby.worker import loading
from lobby.worker.database import DEADLOCK, sqlstate
from lobby.worker.leases import Lease, still_held
from lobby.worker.writer import Writer


def commit(work: Mapping[Lease, Sequence[effects.Record]]) -> set[Lease]:
    """Store several rooms' records in one transaction. Returns the leases that were still good."""
    while True:
        try:
            return _commit(work)
        except OperationalError as error:
            if sqlstate(error) != DEADLOCK:  # which stored nothing, and let the other side finish
                raise


def close(lease: Lease, why: str) -> None:
    """For a room that no table can be made for."""
    commit({lease: [*loading.aborted(lease.room, why), effects.RoomClosed([])]})


def orders_for(worker: str) -> list[tuple[str, effects.Order]]:
    """Each with its room's code, oldest first."""
    orders = Order.objects.filter(room__worker=worker).order_by("pk")
    rows = orders.values_list("room__code", "pk", "kind", "match", "user")
    return [
        (code, effects.Order(pk, cast(Any, kind), match, user))
        for code, pk, kind, match, user in rows
    ]


def rooms_with_bots() -> set[str]:
    return set(Room.objects.with_bots().values_list("code", flat=True))


@transaction.atomic
def _commit(work: Mapping[Lease, Sequence[effects.Record]]) -> set[Lease]:
    held = still_held(work)
    Writer([(lease, record) for lease in held for record in work[lease]]).write()
    return held
