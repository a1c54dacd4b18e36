"""Actions that a room's worker carries out. They are reported as done only once they are."""

import time
from collections import defaultdict
from collections.abc import Iterable
from typing import Any, NamedTuple

from django.contrib import admin, messages
from django.db import transaction
from django.db.models import Model
from django.db.models.functions import Now
from django.http import HttpRequest
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _
from msgspec.structs import replace

from games.core.room.commands import AbortMatch, AnyRoomCommand, CloseRoom, RemoveUser, UnbarUser
from lobby.admin.actions import NOTHING_CHANGED, report
from lobby.admin.log_summaries import Summary, summary_text
from lobby.models import Room, RoomCommand, Worker
from lobby.text import joined, noted
from lobby.worker.leases import LEASE

LOOK_EVERY_SECONDS = 0.1
AWAITED = {
    CloseRoom: _("a worker has yet to close the room"),
    AbortMatch: _("a worker has yet to abort the match"),
    RemoveUser: _("a worker has yet to remove somebody"),
    UnbarUser: _("a worker has yet to lift a bar"),
}


class RoomAction(NamedTuple):
    record: Model  # The action is logged and reported under this record.
    room: Room
    command: AnyRoomCommand


def send_to_rooms(
    model_admin: admin.ModelAdmin[Any],
    request: HttpRequest,
    actions: Iterable[RoomAction],
    summary: str,
) -> None:
    by_record = defaultdict(list)
    for action in actions:
        by_record[action.record].append(action)
    if not by_record:
        messages.warning(request, NOTHING_CHANGED)
        return
    sent = [action for own in by_record.values() for action in own]
    aborted = {a.record: _aborted(a.room) for a in sent if isinstance(a.command, AbortMatch)}
    for record, own in by_record.items():
        with transaction.atomic():  # One long transaction would hold up the worker.
            if new := [action for action in own if not _is_waiting(action)]:
                for action in new:
                    action.room.send(action.command)
                model_admin.log_change(request, record, f"{summary}.")

    silent = _wait_for([action.room for action in sent])
    outcomes = defaultdict(list)
    for record, own in by_record.items():
        if any(action.room.pk in silent for action in own):
            words = gettext(
                "Not done yet, as no worker has answered. It will be done when one does"
            )
            outcomes[messages.WARNING, words].append(record)
        elif record in aborted and aborted[record] == _aborted(own[0].room):
            model_admin.log_change(request, record, f"{Summary.NOT_ABORTED}.")
            outcomes[messages.WARNING, summary_text(Summary.NOT_ABORTED)].append(record)
        else:
            outcomes[messages.SUCCESS, summary_text(summary)].append(record)
    for (level, words), records in outcomes.items():
        report(request, level, words, records)


def with_awaited(state: str, room: Room | None) -> str:
    """Add to a room's or a match's state what its worker has yet to do."""
    kinds = {type(row.command) for row in room.commands.all()} if room else ()
    return noted(state, joined(words for kind, words in AWAITED.items() if kind in kinds))


def _aborted(room: Room) -> int:
    return room.matches.filter(reason="aborted").count()


def _is_waiting(action: RoomAction) -> bool:
    """A second click must not send the command again, or it might abort the next match too."""
    last = RoomCommand.objects.filter(room=action.room).order_by("pk").last()
    return bool(last and last.command == replace(action.command, id=last.pk))


def _wait_for(rooms: list[Room]) -> set[int]:
    """Wait while a worker may yet act, and return the rooms whose commands are still not done.

    A worker deletes a command in the transaction that stores its effects.
    """
    commands = RoomCommand.objects.filter(room__in=rooms, room__closed_at=None)
    workers = Worker.objects.filter(seen_at__gt=Now() - LEASE)
    give_up_at = time.monotonic() + LEASE.total_seconds()
    while commands.exists() and workers.exists() and time.monotonic() < give_up_at:
        time.sleep(LOOK_EVERY_SECONDS)
    return set(commands.values_list("room", flat=True))
