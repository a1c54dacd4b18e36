"""Reads from the database what a worker's tables need. Many rooms share each query."""

import logging
from collections import defaultdict
from collections.abc import Collection, Sequence
from functools import lru_cache
from typing import NamedTuple, cast

from django.db import transaction
from django.db.models import OuterRef, Subquery, Sum

from games import Level
from games.core.match.journal import Player
from games.core.protocol import MatchResult, Phase, Reason
from games.core.room.commands import AnyRoomCommand
from games.core.room.policy import HostControls
from games.core.room.records import (
    AccessChanged,
    CommandOffset,
    SavedMatch,
    SavedPosition,
    SavedRoom,
    SavedSeat,
)
from lobby.models import (
    JournalPage,
    Match,
    ReplayChunk,
    Room,
    RoomCommand,
    Seat,
    StartingPosition,
)
from lobby.results.replays import last_frames
from lobby.worker.leases import Lease

logger = logging.getLogger(__name__)

# It runs four times a second, and the ORM would take far longer to build it than it takes to run.
WAITING_COMMANDS = """
    SELECT command.*, room.code FROM lobby_roomcommand command
    JOIN lobby_room room ON room.id = command.room_id WHERE room.worker_id = %s ORDER BY command.id
"""


class LoadedRoom(NamedTuple):
    lease: Lease
    saved: SavedRoom
    offsets: dict[str, CommandOffset]


@transaction.atomic
def load(leases: Sequence[Lease]) -> list[LoadedRoom]:
    """A room that has been deleted since it was claimed is left out."""
    rooms = Room.objects.select_related("owner").in_bulk([lease.room for lease in leases])
    seats, live, barred = _seats(rooms), live_matches(rooms), _barred_users(rooms)
    results = _last_results([pk for pk, room in rooms.items() if room.started and pk not in live])
    positions = {
        each.pk: SavedPosition(each.version, bytes(each.seed), bytes(each.line))
        for each in StartingPosition.objects.filter(room__in=list(rooms))
    }
    return [
        LoadedRoom(
            lease,
            SavedRoom(
                policy=room.policy,
                options=room.options,
                owner=Player(room.owner.username, room.owner.pk) if room.owner else None,
                started=room.started,
                phase=cast(Phase, room.phase),
                seats=seats[room.pk],
                live=live.get(room.pk),
                last_result=results.get(room.pk),
                barred_users=barred[room.pk],
                access=AccessChanged(**room.access),
                held=room.held,
                controls=HostControls(**room.controls),
                position=positions.get(room.pk),
            ),
            {relay: CommandOffset(*offset) for relay, offset in room.command_offsets.items()},
        )
        for lease in leases
        if (room := rooms.get(lease.room))
    ]


def live_matches(rooms: Collection[int]) -> dict[int | None, SavedMatch]:
    matches = Match.objects.filter(room__in=list(rooms), ended_at=None)
    pages: dict[str, list[bytes]] = {match.id: [] for match in matches}
    journals = JournalPage.objects.filter(match__in=pages).order_by("pk")
    for match_id, entries in journals.values_list("match", "entries"):
        pages[match_id].append(bytes(entries))
    chunks = ReplayChunk.objects.filter(match__in=pages)
    frames = dict(chunks.values_list("match").annotate(Sum("frames")))
    return {
        match.room_id: SavedMatch(
            match.setup,
            match.version,
            pages[match.id],
            match.rated,
            match.tries,
            frames.get(match.id, 0),
            match.pages_written,
        )
        for match in matches
    }


def commands_for(worker: str) -> list[tuple[str, AnyRoomCommand]]:
    """Return the commands for the worker's rooms, oldest first, each with its room's code."""
    commands = []
    for row in RoomCommand.objects.raw(WAITING_COMMANDS, [worker]):
        if command := row.command:
            commands.append((vars(row)["code"], command))
        else:
            _warn_once_of_unknown_command(row.pk)
    return commands


def rooms_with_bots() -> set[str]:
    return set(Room.objects.with_bots().values_list("code", flat=True))


@lru_cache(maxsize=1000)
def _warn_once_of_unknown_command(pk: int) -> None:
    logger.warning("Room command %d is unknown to this version, and is left for a newer one", pk)


def _barred_users(rooms: Collection[int]) -> defaultdict[int, list[int]]:
    barred = defaultdict(list)
    rows = Room.barred.through.objects.filter(room__in=list(rooms))
    for room, user in rows.values_list("room", "user"):
        barred[room].append(user)
    return barred


def _seats(rooms: Collection[int]) -> defaultdict[int, list[SavedSeat]]:
    seats = defaultdict(list)
    for seat in Seat.objects.filter(room__in=list(rooms)):
        player = Player(seat.name, seat.user_id, cast(Level, seat.bot) or None)
        seats[seat.room_id].append(
            SavedSeat(seat.number, player, seat.colour, seat.ready, seat.out)
        )
    return seats


def _last_results(rooms: Collection[int]) -> dict[int | None, MatchResult]:
    if not rooms:  # Even a query that is never sent takes time to build.
        return {}
    latest = Match.objects.filter(room=OuterRef("pk")).order_by("-started_at").values("pk")[:1]
    ids = Room.objects.filter(pk__in=rooms).values_list(Subquery(latest), flat=True)
    matches = list(Match.objects.filter(pk__in=list(ids)).prefetch_related("results"))
    views = {match: frame["view"] for match, frame in last_frames(matches).items()}
    return {
        match.room_id: MatchResult(
            match.id,
            cast(Reason, match.reason),
            match.standings(),
            views.get(match.id),
            match.detail,
            match.detail_key,
            match.departures(),
            match.rated,
        )
        for match in matches
    }
