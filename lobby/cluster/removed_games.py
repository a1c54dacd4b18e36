"""Closes the rooms of a game that was removed, which no worker will ever hold again.

A game may only seem to be gone: left out of one start by mistake, or unknown to this process in a
rolling restart that adds it. So a room must be seen to lie unclaimed for a day first.
"""

import logging
from datetime import timedelta

from django.db.models import Q
from django.utils import timezone

from games import registry
from lobby.models import Match, Room
from lobby.worker import store
from lobby.worker.leases import Lease

logger = logging.getLogger(__name__)

KEPT_FOR = timedelta(days=1)


def close_overdue() -> None:
    """Also those that an administrator has ordered to stop, as no worker will obey."""
    rooms = Room.objects.open().filter(worker=None).exclude(game__in=registry.installed())
    now, new = timezone.now(), rooms.filter(stranded_at=None)
    if games := sorted(set(new.values_list("game", flat=True))):
        logger.warning(
            "PLAYHALL_GAMES lacks %s. Its open rooms (%d) will close in a day unless it returns.",
            ", ".join(games),
            new.update(stranded_at=now),  # a worker that claims one meanwhile clears this
        )
    live_match = Q(orders__match__in=Match.objects.filter(ended_at=None).values("pk"))
    ordered = Q(orders__kind="close") | Q(orders__kind="abort") & live_match
    for room in set(rooms.filter(ordered | Q(stranded_at__lte=now - KEPT_FOR))):
        _close(room)


def _close(room: Room) -> None:
    """Under an epoch of its own, like a worker: one that claims the room meanwhile keeps it."""
    lease = Lease(room.pk, room.code, room.game, room.epoch + 1)
    if Room.objects.filter(pk=room.pk, epoch=room.epoch, worker=None).update(epoch=lease.epoch):
        store.close(lease, "The game was removed from this site.")
