"""Closes the rooms of a game that was removed, which no worker will ever hold again.

A game may only seem to be gone. It may have been left out of one start by mistake, or be unknown to
this process during a restart that adds it. So a room is closed only after a day without a worker.
"""

import logging
from datetime import timedelta

from django.utils import timezone

from games import registry
from games.core.messages import Message
from games.core.room.commands import AbortMatch, CloseRoom, EndMatch
from lobby.models import Room, RoomCommand
from lobby.worker import store
from lobby.worker.leases import Lease

logger = logging.getLogger(__name__)

KEPT_FOR = timedelta(days=1)


def close_overdue() -> None:
    """Close the rooms that have waited for a day, or that an administrator or host ends."""
    rooms = Room.objects.open().filter(worker=None).exclude(game__in=registry.installed())
    now, new = timezone.now(), rooms.filter(game_missing_since=None)
    if games := sorted(set(new.values_list("game", flat=True))):
        logger.warning(
            "PLAYHALL_GAMES lacks %s. Its open rooms (%d) will close in a day unless it returns.",
            ", ".join(games),
            new.update(game_missing_since=now),  # A worker that claims a room clears this.
        )
    due = set(rooms.filter(game_missing_since__lte=now - KEPT_FOR))
    for row in RoomCommand.objects.filter(room__in=rooms):
        match row.command:
            case CloseRoom() | EndMatch():
                due.add(row.room)
            case AbortMatch(match) if row.room.matches.filter(pk=match, ended_at=None).exists():
                due.add(row.room)
    for room in due:
        _close(room)


def _close(room: Room) -> None:
    """Take a new epoch as a worker would, so that a worker which claims the room first wins."""
    lease = Lease(room.pk, room.code, room.game, room.epoch + 1)
    if Room.objects.filter(pk=room.pk, epoch=room.epoch, worker=None).update(epoch=lease.epoch):
        store.close(lease, Message.GAME_REMOVED)
